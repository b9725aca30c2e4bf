"""A room as its player sees it, with a button for all that can be done there."""

from collections.abc import Iterator, Sequence
from typing import Any

from discord import ButtonStyle, ui

from bot.services.rooms.looking import Look
from bot.services.rooms.things import few_of
from bot.services.rooms.ways import Way
from bot.views.cards import Accent, Card, Row, button
from bot.views.home import back, packed
from bot.views.panel import Picks, choosing
from bot.views.prose import quoted
from bot.views.text import bold, channel, clip, escape, joined, moment, small
from rules.asks import Choice, Field
from rules.freakfest.loot import several

#: With more than these, a select takes the buttons' place.
_WAYS, _THINGS, _OTHERS = 6, 4, 3
WAY, THING = "way", "thing"
_MOST_TEXT = 2200


def room_card(look: Look, picks: Picks | None = None, *, with_text: bool = True) -> Card:
    """Return the panel. It is left `with_text` unless the channel has just been told that."""
    who, site = look.who, look.who.site
    if site is None and not look.ways:
        return Card(["No room is open just now."], [[back("Home")]])
    why = ", as theirs has been closed" if who.position else ""
    heading = f"### {escape(site.name)}" if site else f"{bold(who.name)} is in no room{why}."
    text = (
        clip("\n".join(quoted(site.room.text)), _MOST_TEXT) if site and with_text and site.room.text else ""
    )
    selects: list[Row] = []
    if len(look.open_ways) > _WAYS:
        choices = [Choice(way.room.name) for way in look.open_ways]
        selects += choosing(
            ("roomgoto", who.row.id, who.seal), Field(WAY, "Go to", choices, ()), picks or {}
        )[0]
    if look.is_free and len(look.piles) > _THINGS:
        choices = [Choice(str(it.id), several(name, len(it.gear))) for name, it in look.piles.items()]
        control = "roomtakeone", who.row.id, who.whole_seal
        selects += choosing(control, Field(THING, "Take", choices, ()), picks or {})[0]
    blocks = ["\n".join(filter(None, [heading, text])), clip("\n".join(_state(look)), 1500)]
    rows = [*selects, *packed([*buttons(look), back("Home")])]
    return Card(list(filter(None, blocks)), rows, Accent.WAITING if look.foes else Accent.PLAIN)


def home_lines(look: Look) -> list[str]:
    plight = [f"⛔ {escape(look.plight)}"] if look.plight else []
    if (site := look.who.site) is None:
        return plight
    return [f"📍 {bold(site.name)}", *plight, *(clip(line, 200) for line in _contents(look))]


def buttons(look: Look) -> list[ui.Button[Any]]:
    """Return those that a home has too."""
    who, primary = look.who, ButtonStyle.primary
    here = who.row.id, who.seal
    found = [button("Search", "roomsearch", *here, "ask", style=primary)] if look.may_search else []
    if look.foes and not (look.hindrance or look.is_waiting):
        found.append(button("Fight", "roomfight", *here, style=ButtonStyle.danger))
    if look.is_free and len(look.piles) <= _THINGS:
        sealed = who.row.id, who.whole_seal
        found += [button(f"Take {name}", "roomtake", *sealed, it.id) for name, it in look.piles.items()]
    found += [button("Answer", "roomguess", *here)] if look.may_guess else []
    for way in look.may_ponder[:_OTHERS]:
        label = f"Work out {way.room.name}" if look.may_ponder[1:] else "Work it out"
        found.append(button(label, "roomponder", *here, way.room.name))
    found += [button(f"Search {row.name}", "roombody", *here, row.id) for row in look.bodies[:_OTHERS]]
    for way in look.open_ways if len(look.open_ways) <= _WAYS else ():
        label = f"{'🗝️' if way.is_locked else '→'} {way.room.name}"
        found.append(button(label, "roomgo", *here, way.room.name, style=ButtonStyle.success))
    return found


def _state(look: Look) -> Iterator[str]:
    site = look.who.site
    yield from _contents(look)
    if locked := [way for way in look.ways if way.is_locked and way.bar]:
        yield f"🔒 Locked: {escape(_names(locked))}"
    if look.is_free and not look.may_guess and any(way.is_puzzle for way in locked):
        yield small("Your class cannot solve puzzles, so someone else has to answer.")
    for name, due in look.pondering.items():
        yield f"⏳ You will have worked out {escape(name)} {moment(due, 'R')}."
    yield from (small(escape(way.bar)) for way in look.ways[:_WAYS] if way.bar and not way.is_locked)
    if look.hindrance or look.plight:
        yield small(escape(look.plight or look.hindrance))
    elif site and look.is_free and not look.may_search:
        yield small("You have searched here today.")
    if site and site.channel and not look.who.shut_out:
        yield small(f"Played in {channel(site.channel.id)}")


def _contents(look: Look) -> Iterator[str]:
    if look.foes:
        how = "waiting for the match to end" if look.is_waiting else "the fight is"
        yield joined(
            f"⚔️ {escape(few_of(look.foes, 6))}", f"{how} in {channel(look.fight_in)}" if look.fight_in else ""
        )
    if look.company:
        yield f"👥 Also here: {escape(few_of(look.company))}"
    if look.piles:
        lying = [several(name, len(pile.gear)) for name, pile in look.piles.items()]
        yield f"🎒 Lying about: {escape(few_of(lying))}"


def _names(ways: Sequence[Way]) -> str:
    return few_of(
        [f"{way.room.name} ({'wants an answer' if way.is_puzzle else 'wants a key'})" for way in ways], 6
    )
