"""The private panel on which an answer with details is put together.

The panel keeps no state of its own: what has been picked so far is read back from the message's selects.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from discord import ButtonStyle, SelectOption, ui

from bot.referee.loaded_match import LoadedMatch
from bot.referee.match import Seat
from bot.views.cards import Card, Row, button, button_rows, route_id
from bot.views.prompt import open_fields
from bot.views.text import bold, clip, escape, joined, small
from rules.asks import Answer, Ask, Choice, Field, Incomplete, Option
from rules.refusal import Refusal

#: The name under which the option itself is picked, on a panel that is not tied to one.
OPTION = "*"
#: In the place of the option that a panel is tied to: it is for the turn's second action.
SECOND = "+"
_SELECT_SIZE = 25
#: The value of the choice that turns a select's page, before a number. No name is this long.
_MORE = "more choices, from the one numbered "
Picks = Mapping[str, Sequence[str]]


def plan_for(seat: int) -> int:
    """A panel's controls name their ask by its step. For a plan they name its seat, by a number below 0."""
    return -1 - seat


def drafted(ask: Ask, tied_to: str, picks: Picks) -> Answer:
    """The answer that the picks amount to. Those that belong to another option are dropped."""
    chosen = (
        (tied_to != SECOND and tied_to)
        or next(iter(picks.get(OPTION, ())), "")
        or ask.opens_on
        or ask.options[0].value
    )
    option = ask.option(chosen)
    details = {}
    for field in option.fields:
        offered = {choice.value for choice in field.choices}
        if values := tuple(value for value in picks.get(field.name, field.opening) if value in offered):
            details[field.name] = values[: field.most]
    return Answer(option.value, details)


def picks_of(answer: Answer) -> Picks:
    return {OPTION: (answer.choice,), **{name: values for name, values in answer.details.items() if values}}


def unused(picks: Picks, draft: Answer) -> list[str]:
    """The picks that a change of option has dropped."""
    return [
        f"{name} {value}"
        for name, values in picks.items()
        for value in values
        if name != OPTION and value not in draft.many(name)
    ]


def panel(
    loaded: LoadedMatch,
    ask: Ask,
    tied_to: str,
    draft: Answer,
    dropped: Sequence[str] = (),
    asked: int | None = None,
) -> Card:
    """`asked` is what its controls name in the place of the open ask: see `plan_for`."""
    about = (loaded.row.id, loaded.match.asked if asked is None else asked, tied_to)
    option, is_plan, is_second = ask.option(draft.choice), asked is not None and asked < 0, tied_to == SECOND
    rows: list[Row] = []
    if is_second or not tied_to:
        choices = [Choice(it.value, it.label, it.note) for it in ask.options if not (is_second and it.free)]
        rows += selects(("pick", *about), Field(OPTION, "", choices), (option.value,))
    for field in open_fields(option, ahead=is_plan):
        rows += selects(("pick", *about), field, draft.details.get(field.name, field.fallback or ()))
    verdict, legal = _verdict(ask, option, draft)
    label = option.label if tied_to and not is_second else "Confirm"
    confirm = button(label, "confirm", *about, style=ButtonStyle.success)
    if is_plan:
        moves = loaded.match.orders[ask.seat or ""].moves
        confirm.custom_id = route_id("confirmplan", *about[:2], moves, tied_to)
    confirm.disabled = not legal
    lines = [
        joined(bold(ask.seat or "Moderator"), "Second action" if is_second else "", escape(option.label))
    ]
    lines += [small(escape(option.note))] if option.note else []
    lines += [escape(ask.notice)] if ask.notice and not is_second else []
    if dropped:
        lines.append(escape(f"⚠️ Dropped, as this cannot use them: {clip(', '.join(dropped), 300)}"))
    buttons = [confirm, *(_planning_buttons(loaded, ask, is_second) if is_plan else [])]
    return Card(
        ["\n".join(lines), *([clip(verdict, 3000)] if verdict else [])], [*rows, *button_rows(buttons)]
    )


def _planning_buttons(loaded: LoadedMatch, ask: Ask, is_second: bool) -> list[ui.Button[Any]]:
    match_id, seat = loaded.row.id, loaded.match.seats.index(loaded.match.seat(ask.seat or ""))
    buttons = [button("Odds", "odds", match_id, plan_for(seat)), button("Write", "writefor", match_id, seat)]
    if ask.has_second and not (is_second or ask.follows or loaded.at_rest):
        buttons.append(button("Second action", "second", match_id, seat))
    return buttons + ([button("Standing orders", "orders", match_id, seat)] if loaded.game.orders else [])


def plan_panel(
    loaded: LoadedMatch, ask: Ask, picks: Picks, tied_to: str = "", dropped: Sequence[str] = ()
) -> Card:
    """Return the panel of a seat's coming move."""
    seat = loaded.match.seats.index(loaded.match.seat(ask.seat or ""))
    return panel(loaded, ask, tied_to, drafted(ask, tied_to, picks), dropped, plan_for(seat))


def orders_panel(loaded: LoadedMatch, seat: Seat) -> Card:
    """Return a select for each standing order. A pick is kept at once."""
    standing, about = loaded.match.orders[seat.name].standing, (loaded.row.id, loaded.match.seats.index(seat))
    rows = [
        row
        for it in loaded.game.orders
        for row in selects(("order", *about), it, [standing.get(it.name, "")])
    ]
    advice = (
        f"They hold for this {loaded.game.noun}, and a choice made with a move comes first. "
        "With none, the bot spends nothing and starts nothing."
    )
    return Card([f"{bold(seat.name)} · Standing orders\n{small(advice)}"], rows)


def _verdict(ask: Ask, option: Option, draft: Answer) -> tuple[str, bool]:
    try:
        return _preview(ask.preview(draft)), True
    except Incomplete:
        missing = [f.label for f in option.fields if f.fallback is None and f.name not in draft.details]
        return escape(f"Pick the {' and '.join(map(str.lower, missing))}."), False
    except Refusal as refusal:
        return f"⚠️ {escape(str(refusal))}", False


def _preview(text: str) -> str:
    """An indented line is an aside on the line above it, which is then a headline."""
    lines = text.splitlines()
    return "\n".join(
        small(escape(line.strip())) if line[:1] == " " else bold(line) if below[:1] == " " else escape(line)
        for line, below in zip_longest(lines, lines[1:], fillvalue="")
    )


def selects(control: tuple[str, *tuple[object, ...]], field: Field, picked: Sequence[str]) -> list[Row]:
    """A select for the field, or several where it has more choices than one can hold.

    `control` is the route of its picks, and what they are about.
    """
    route, *about = control
    rows: list[Row] = []
    for part, start in enumerate(range(0, min(len(field.choices), 2 * _SELECT_SIZE), _SELECT_SIZE)):
        choices = field.choices[start : start + _SELECT_SIZE]
        optional = field.default == () or len(field.choices) > _SELECT_SIZE
        select: ui.Select[Any] = ui.Select(
            custom_id=route_id(route, *about, part, field.name),
            placeholder=f"{field.label} (more)" if part else field.label or None,
            min_values=0 if optional else 1,
            required=not optional,
            max_values=min(field.most, len(choices)),
            options=[_select_option(field, choice, choice.value in picked) for choice in choices],
        )
        rows.append([select])
    return rows


def is_page_turn(picked: str) -> bool:
    return picked.startswith(_MORE)


def choosing(
    control: tuple[str, *tuple[object, ...]], field: Field, picks: Picks
) -> tuple[list[Row], str | None]:
    """Return one select for any number of choices, and its pick: one that is still on offer, or the default.

    It shows the page that has the pick, and a last choice that turns the page.
    """
    values, sent = [choice.value for choice in field.choices], next(iter(picks.get(field.name, ())), "")
    turned_to = int(sent.removeprefix(_MORE)) if is_page_turn(sent) else None
    fallback = field.fallback or () if turned_to is None else ()
    picked = next((value for value in (sent, *fallback) if value in values), None)
    if len(values) > _SELECT_SIZE:
        size = _SELECT_SIZE - 1
        start = (values.index(picked) if picked else (turned_to or 0) % len(values)) // size * size
        following = start + size if start + size < len(values) else 0
        more = Choice(f"{_MORE}{following}", "more…", f"{len(values)} in all")
        field = replace(field, choices=[*field.choices[start : start + size], more])
    return selects(control, field, [picked] if picked else []), picked


def _select_option(field: Field, choice: Choice, picked: bool) -> SelectOption:
    # A select shows only its picked label, so the label says what it is a choice of.
    label = choice.label or choice.value
    named = f"{field.label}: {label}" if field.label and field.most == 1 else label
    return SelectOption(
        label=clip(named, 100), value=choice.value, description=clip(choice.note, 100) or None, default=picked
    )
