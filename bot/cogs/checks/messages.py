"""A check's card, and the lines that tell of it elsewhere."""

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import Any

from discord import ButtonStyle, ui

from bot.services.checks.state import Check, Part, Verdict
from bot.sheet_kinds import DND, FREAK_FEST
from bot.views.cards import Accent, Card, Row, button, cards
from bot.views.entries import itemised, story
from bot.views.text import address, bold, channel, clip, escape, length, moment, number, small, user
from rules.entries import Entry, Sum, Tone
from rules.freakfest.checks import HOUSE_RULES
from rules.freakfest.loot import Gift
from rules.names import listing

#: A longer post goes ahead of the card, which needs its room for the rolls.
_SHORT_POST = 600
_ROOM = 3800
_MOST_NAMED = 50
_ICONS = {Verdict.SUCCESS: "✅", Verdict.FAILURE: "❌", Verdict.TIE: "🤝", None: "🎲"}


class _Detail(Enum):
    """How much is told of each roll."""

    SUMS = auto()
    OUTCOMES = auto()
    TOTALS = auto()


def opening(check: Check, deadline: float | None, calling: str = "") -> list[Card]:
    """`calling` mentions whoever should look at a blind result."""
    post = _post(check)
    return [*(cards(post) if _is_long(post) else []), card(check, deadline, calling)]


def card(check: Check, deadline: float | None, calling: str = "") -> Card:
    if check.undone:
        words = f"↩️ {bold(title_of(check))} was undone, and its rolls are void."
        return Card([words], accent=Accent.STOPPED)
    post = _post(check)
    head = [*([] if _is_long(post) else post), *([] if check.is_own else [_heading(check)])]
    alert = [blind_alert(calling, check)] if calling else []
    foot = [*_standing(check, deadline), *alert, *map(small, _notes(check))]
    rolls, is_whole = _rolls(check, _ROOM - sum(length(line) + 1 for line in (*head, *foot)))
    blocks = [head, [*rolls, *foot]] if check.is_own else [head, rolls, foot]
    accent = Accent.WAITING if check.is_open else Accent.PLAIN
    texts = [text for block in blocks if (text := "\n".join(block).strip())]
    return Card(texts, _buttons(check, is_whole), accent)


def details(check: Check, *, moderator: bool) -> list[Card]:
    """Every roll with its sum. A moderator also gets what is hidden."""
    terms = [
        "" if check.dc is None else f"DC {check.dc}",
        f"failure deals {check.damage}" if check.damage else "",
        f"success gives {check.reward}" if check.reward else "",
    ]
    head = [f"{bold(title_of(check))} · check {check.id}{' · undone' if check.undone else ''}"]
    head += [f"🔒 {escape(' · '.join(filter(None, terms)))}"] if moderator and any(terms) else []
    blind, rolled = check.blind and not moderator, [part for part in check.everyone if part.roll]
    lines = [_line(check, part, not moderator, _Detail.SUMS, blind=blind) for part in rolled]
    return cards(head, lines or ["Nobody has rolled."])


def roll_lines(check: Check) -> list[str]:
    """Return every roll with its sum, as the channel may know it."""
    return [_line(check, part, True, _Detail.SUMS, blind=check.blind) for part in check.everyone if part.roll]


def own_results(check: Check, parts: Sequence[Part]) -> list[Card]:
    """Return the rolls for those who made them, who may know what they now hold."""
    return cards([_line(check, part, False, _Detail.SUMS, blind=check.blind) for part in parts])


def blind_alert(calling: str, check: Check) -> str:
    waits = " Nobody is hurt or rewarded until one presses **Reveal**." if check.has_stakes else ""
    return f"{calling} A blind check is in. **Details** shows it to moderators.{waits}"


def no_room_alert(calling: str, parts: Sequence[Part]) -> str:
    names = escape(clip(listing(part.name for part in parts), 300))
    advice = "**Details** says what is left for `/mod give`."
    return f"{calling} {names} had no room for all of a reward. {advice}"


def moderators_buttons(check: Check) -> list[ui.Button[Any]]:
    reveal = [button("Reveal", "checkreveal", check.id)] if check.blind else []
    return [button("Details", "checkdetails", check.id), *reveal]


def open_line(check: Check, guild_id: int) -> str:
    """What it is and where, with a link, and whom it has awaited since when."""
    whom = _mentions(check.awaited) or ("anyone" if check.is_open else "a moderator to reveal it")
    return f"{link(check, guild_id)} · waits for {whom} since {moment(check.at, 'R')}"


def own_line(check: Check, guild_id: int, due: float | None) -> str:
    """Return a line for someone who has yet to roll."""
    return f"🎲 {link(check, guild_id)} · your roll" + (f", due {moment(due, 'R')}" if due else "")


def link(check: Check, guild_id: int) -> str:
    card = address(guild_id, check.channel_id, check.message_id)
    return f"[{escape(title_of(check))}]({card}) in {channel(check.channel_id)}"


def tally(check: Check) -> str:
    """`3 passed, 1 failed`"""
    verdicts = Counter(part.verdict for part in check.parts if part.roll)
    if check.blind:
        return f"{verdicts.total()} rolled"
    words = {Verdict.SUCCESS: "passed", Verdict.FAILURE: "failed", Verdict.TIE: "tied", None: "rolled"}
    return ", ".join(f"{verdicts[verdict]} {word}" for verdict, word in words.items() if verdicts[verdict])


def title_of(check: Check) -> str:
    return check.noun[:1].upper() + check.noun[1:]


def _heading(check: Check) -> str:
    if not check.opponent:
        return f"🎲 {bold(title_of(check))}{' for anyone' if check.for_anyone else ''}"
    stat = "" if check.opposing_stat == check.stat else f"’s {escape(check.opposing_stat)}"
    who = "" if check.is_group else f": {escape(check.parts[0].name)}"
    return f"🎲 {bold(title_of(check))}{who} against {escape(check.opponent.name)}{stat}"


def _post(check: Check) -> list[str]:
    return story([Entry(check.author or None, check.post, Tone.PROSE)]) if check.post else []


def _is_long(post: Sequence[str]) -> bool:
    return sum(length(line) + 1 for line in post) > _SHORT_POST


def _rolls(check: Check, room: int) -> tuple[list[str], bool]:
    """As much as there is room for, and whether that is all."""
    lines = list[str]()
    rolled = [part for part in check.everyone if part.roll]
    for detail in _Detail:
        lines = [_line(check, part, True, detail, blind=check.blind) for part in rolled]
        if sum(length(line) + 1 for line in lines) <= room:
            return lines, detail is _Detail.SUMS
    while lines and sum(length(line) + 1 for line in lines) > room - 40:
        lines.pop()
    return [*lines, f"…and {len(rolled) - len(lines)} more, under **Details**."], False


def _line(check: Check, part: Part, veil: bool, detail: _Detail, *, blind: bool) -> str:
    """Return one roll. With `veil`, it has no secret entry and no hidden NPC's dice or modifiers."""
    assert part.roll is not None
    what = f" for {escape(check.stat)}" if check.is_own else ""
    if blind:
        return f"🎲 {bold(part.name)} rolls{what}, blind"
    icon, total = _ICONS[part.verdict], f"**{number(part.roll.total)}**"
    if detail is _Detail.TOTALS:
        return f"{icon} {escape(part.name)} {number(part.roll.total)}"
    verdict = f": {part.verdict}" if part.verdict and (detail is _Detail.SUMS) else ""
    rolls = f"{icon} {bold(part.name)} rolls {total}{what}{verdict}"
    line = " · ".join([rolls, *_effects(check, part, veil)])
    if detail is _Detail.OUTCOMES:
        return line
    fine = [
        "" if veil and part.is_hidden else itemised(part.roll),
        "" if part.first_total is None else f"a reroll, after {number(part.first_total)}",
        f"DC {check.dc}" if check.dc is not None and check.dc_is_public else "",
        _damage_working(part.damage) if part.damage else "",
        "rolled for them" if part.by_proxy else "",
    ]
    return f"{line}\n{small(' · '.join(filter(None, fine)).replace('**', ''))}" if any(fine) else line


def _damage_working(damage: Sum) -> str:
    """`damage 2d6 = 8, less 2 for their class`"""
    dealt, *spared = damage.terms
    dice = f"{escape(dealt.label)} = " if dealt.label else ""
    less = "".join(f", less {-term.value} {term.label}" for term in spared)
    return f"damage {dice}{dealt.value}{less}" if dice or less else ""


def _effects(check: Check, part: Part, veil: bool) -> Iterator[str]:
    if part.damage:
        yield f"takes **{part.damage.total}** damage"
    if change := part.change:
        fate = f", **{change.condition}**" if change.after <= 0 else ""
        yield f"{number(change.before)} → {number(change.after)}{fate}"
    if given := check.given_to(part):
        yield f"gets {_things(given, veil)}"
    if part.left:
        yield f"has no room for {_things(part.left, veil)}"
    if part.remark:
        yield escape(part.remark)


def _things(gift: Gift, veil: bool) -> str:
    return escape(str(gift.veiled() if veil else gift))


def _standing(check: Check, deadline: float | None) -> Iterator[str]:
    unrolled = [part for part in check.everyone if part.roll is None]
    if check.awaited:
        yield f"Waiting for {_mentions(check.awaited)}"
    if check.is_open and deadline:
        ending = "It closes" if check.for_anyone else "The bot rolls for the missing"
        yield f"⏳ {ending} {moment(deadline, 'R')}."
    if not check.is_open and (check.is_group or unrolled):
        yield f"**Closed:** {tally(check) or 'nobody rolled'}."
        if missed := [part.name for part in unrolled if not part.excuse]:
            yield small(f"Did not roll: {escape(clip(', '.join(missed), 300))}")
    if excused := [f"{part.name} ({part.excuse})" for part in unrolled if part.excuse]:
        yield small(f"Could not roll: {escape(clip(', '.join(excused), 300))}")


def _mentions(parts: Sequence[Part]) -> str:
    users = list(dict.fromkeys(part.user_id for part in parts))
    more = f" and {len(users) - _MOST_NAMED} more" if len(users) > _MOST_NAMED else ""
    return " ".join(map(user, users[:_MOST_NAMED])) + more


def _notes(check: Check) -> Iterator[str]:
    kinds = {part.kind for part in check.everyone}
    stakes = ["failure hurts" if check.damage else "", "success is rewarded" if check.reward else ""]
    if check.is_open and any(stakes):
        yield f"{listing(filter(None, stakes), 'and').capitalize()}."
    if check.blind:
        waits = ", and nothing comes of it until they reveal it" if check.has_stakes else ""
        yield f"Only moderators see a blind roll{waits}."
    if FREAK_FEST in kinds:
        yield from (rule for stat, rule in HOUSE_RULES.items() if stat in (check.stat, check.opposing_stat))
    if any(stakes) and DND in kinds:
        yield "A D&D sheet keeps no wounds or gear, so note those yourself."


def _buttons(check: Check, is_whole: bool) -> list[Row]:
    has_more = check.blind or not is_whole or (check.is_group and check.dc is not None)
    has_more = has_more or any(part.is_hidden for part in check.everyone)
    more = moderators_buttons(check) if has_more else []
    if not check.is_open:
        return [more] if more else []
    for_missing = [button("Roll for the missing", "checkmissing", check.id)] if check.awaited else []
    return [
        [button("Roll", "checkroll", check.id, style=ButtonStyle.primary), *more],
        [*for_missing, button("Close", "checkclose", check.id)],
    ]
