"""A D&D sheet's figures, as they are shown."""

from bot.views.text import escape, listed, small
from rules.characters.deriving import class_features, class_remarks, subject
from rules.names import signed
from rules.sheet import Ability, Sheet, Training, saves_named


def dnd_lines(sheet: Sheet) -> list[str]:
    scores = [f"{a.name} **{sheet.score(a)}** ({signed(sheet.modifier(a))})" for a in Ability]
    marked = sheet.save_bonuses()
    saves = [f"{a.name} {signed(sheet.save(a))}" for a in Ability]
    saves = [f"**{save}**" if a.value in marked else save for a, save in zip(Ability, saves, strict=True)]
    given = set(map(subject, class_features(sheet)))
    return [
        *([escape(", ".join(map(str, sheet.classes)).title())] if sheet.classes else []),
        f"Level {sheet.level} · {sheet.size.name.title()} · AC {sheet.ac} · HP {sheet.hp}",
        " · ".join(scores[:3]),
        " · ".join(scores[3:]),
        f"**Saves:** {', '.join(saves)}",
        *listed(
            **{
                "From the class": [feature for feature in sheet.granted if not saves_named(feature)],
                "Taken away": [name for name in sheet.declined if name in given],
            },
            Features=sheet.own_features,
            Skills=[_skill(sheet, name, bonus) for name, bonus in sheet.skill_bonuses().items()],
            Remembered=sheet.memories,
        ),
        *(small(escape(remark)) for remark in class_remarks(sheet)),
    ]


def _skill(sheet: Sheet, name: str, bonus: int) -> str:
    is_expert = name not in sheet.skills and sheet.training[name] is Training.EXPERTISE
    return f"{name} {signed(bonus)}" + (" (expertise)" if is_expert else "")
