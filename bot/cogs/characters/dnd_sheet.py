"""A D&D sheet's figures, as they are shown."""

from bot.views.text import listed
from rules.names import signed
from rules.sheet import Ability, Sheet


def dnd_lines(sheet: Sheet) -> list[str]:
    scores = [f"{a.name} **{sheet.score(a)}** ({signed(sheet.modifier(a))})" for a in Ability]
    skills = [f"{name} {signed(bonus)}" for name, bonus in sheet.skills.items()]
    return [
        f"Level {sheet.level} · {sheet.size.name.title()} · AC {sheet.ac} · HP {sheet.hp}",
        " · ".join(scores[:3]),
        " · ".join(scores[3:]),
        *listed(Features=sheet.features, Skills=skills, Remembered=sheet.memories),
    ]
