"""A D&D sheet, and the selects for what is left to choose on it."""

from typing import Any

from discord import SelectOption, ui

from bot.services.characters import sheets
from bot.store.characters import CharacterRow
from bot.views.cards import Row, route_id
from bot.views.text import escape, listed, small
from rules.characters.build import Build
from rules.characters.choices import choices, class_remarks
from rules.characters.classes import Rules
from rules.characters.features import subject
from rules.characters.fixed import fixed_numbers
from rules.characters.wording import skill_words, sources
from rules.names import signed
from rules.sheet import Ability, saves_named

CHOOSE_ROUTE = "sheetchoice"
_PIN = "📌"


def dnd_lines(build: Build) -> list[str]:
    sheet, fixed = build.sheet(), fixed_numbers(build)

    def pinned(words: str, label: str) -> str:
        return f"{words} {_PIN}" if label in fixed else words

    def save(ability: Ability) -> str:
        words = f"{ability.name} {signed(sheet.save(ability))}"
        return pinned(f"**{words}**" if sheet.proficient_in(ability) else words, f"{ability.name} save")

    scores = [f"{it.name} **{sheet.score(it)}** ({signed(sheet.modifier(it))})" for it in Ability]
    given = set(map(subject, build.class_features()))
    classes = ", ".join(map(str, sheet.classes)).title() + " · 2024 rules" * (build.rules is Rules.OF_2024)
    vitals = (pinned(f"AC {sheet.ac}", "AC"), pinned(f"HP {sheet.hp}", "HP"))
    return [
        *([escape(classes)] if sheet.classes else []),
        " · ".join([f"Level {sheet.level}", sheet.size.name.title(), *vitals]),
        *(" · ".join(scores[start : start + 2]) for start in (0, 2, 4)),
        f"**Saves:** {', '.join(map(save, Ability))}",
        *listed(
            Checks=[f"{it.name} {signed(sheet.ability_check(it))}" for it in Ability if it in sheet.checks],
            Skills=[pinned(words, name) for name, words in skill_words(sheet).items()],
            **{label.capitalize(): items for label, items in sources(build).items()},
            **{"From the class": [feature for feature in build.granted() if not saves_named(feature)]},
            **{"Taken away": [name for name in build.declined if name in given]},
            Features=build.features,
            Remembered=build.memories,
        ),
        *([small(_about_fixed(build))] if fixed else []),
        *(small(escape(remark)) for remark in class_remarks(build)),
    ]


def _about_fixed(build: Build) -> str:
    free = build.freed().sheet()
    figures = {
        "AC": (build.ac, free.ac),
        "HP": (build.hp if build.classes or build.hit_dice else None, free.hp),
    }
    otherwise = [f"{label} would be {it}" for label, (held, it) in figures.items() if held not in (None, it)]
    then = f" {' and '.join(otherwise)} if freed." if otherwise else ""
    return f"{_PIN} marks a fixed number.{then} To free one, use `/character edit` with `free`."


def choice_rows(row: CharacterRow) -> list[Row]:
    """Return a select for each thing that is left to choose, after any edit that waits for approval."""
    build = (
        sheets.patched(sheets.load(row), row.proposed) if row.approved and row.proposed else sheets.load(row)
    )
    return [
        [
            ui.Select[Any](
                custom_id=route_id(CHOOSE_ROUTE, row.id, choice.key),
                placeholder=choice.prompt,
                max_values=choice.most,
                options=[SelectOption(label=label, value=value) for value, label in choice.options.items()],
            )
        ]
        for choice in (choices(build) if isinstance(build, Build) else ())
    ]
