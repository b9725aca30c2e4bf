"""Catch up: what a player has missed, on one screen."""

import asyncio
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from bot.chat.request import Request
from bot.cogs.base import Cog, on_home, route
from bot.cogs.checks.messages import open_line, roll_lines, title_of
from bot.referee.announcements import sentence
from bot.referee.history import Chapter
from bot.referee.transaction import Transaction
from bot.services.events.catching_up import CatchUp, catch_up, earlier
from bot.services.events.falls import Reasons
from bot.services.rooms.report import Deed
from bot.store.matches import MatchRow
from bot.views.cards import Card, button
from bot.views.entries import story
from bot.views.home import Home
from bot.views.match import match_line
from bot.views.text import address, bold, clip, escape, fitting, joined, length, moment, small, user
from rules.freakfest.character import HealthState
from rules.registry import GAMES

#: Of text, for all the sections, and the most lines of any one.
_ROOM, _MOST_LINES = 3400, 8
_DEEDS = {Deed.SPRUNG.value: "sprang", Deed.TAKEN.value: "took"}


class CatchingUp(Cog):
    @on_home(25)
    async def offer(self, tx: Transaction, home: Home) -> None:
        home.buttons.append(button("Catch up", "catchup"))

    @route("catchup")
    async def catch_up(self, request: Request) -> None:
        async with request.read() as tx:
            missed = await catch_up(tx)
        await request.private(await asyncio.to_thread(_card, missed, tx.guild_id, request.user_id))

    @route("catchupearlier")
    async def go_back(self, request: Request, until: float) -> None:
        async with request.read() as tx:
            missed, until = await earlier(tx, until)
        await request.private(await asyncio.to_thread(_card, missed, tx.guild_id, request.user_id, until))


def _card(missed: CatchUp, guild_id: int, user_id: int, until: float = 0) -> Card:
    awaited = [*map(match_line, missed.awaiting), *(open_line(it, guild_id) for it in missed.to_roll)]
    happened = _in_order(
        *(line for row, it in missed.matches for line in _told(row, it.happened)), *_facts(missed, guild_id)
    )
    played = _in_order(
        *(line for row, it in missed.matches for line in _told(row, it.played_for_them, missed.stand_ins)),
        *_rolled(missed, guild_id, user_id),
    )
    sections = {
        "What happened to you": (happened, "`/match log` and `/character show` have all"),
        "Played for you": (played, "`/match log` has all"),
        "In the rooms": (list(_in_rooms(missed)), "`/room look` shows how things stand"),
        "Who fell": (list(_falls(missed, guild_id)), "`/event status` has all"),
        "Waiting for you": (awaited, "`/match list` has all"),
    }
    blocks, room = dict[str, str](), _ROOM
    # The shortest go first, so that the others have the room that those leave.
    waiting = sorted(
        (it for it in sections if sections[it][0]), key=lambda it: sum(map(length, sections[it][0]))
    )
    for done, title in enumerate(waiting):
        blocks[title] = _section(title, *sections[title], room // (len(waiting) - done))
        room -= length(blocks[title])
    span = f"Since you last acted, {moment(missed.since, 'R')}" if missed.since else ""
    nothing = "You have missed nothing, and nobody is waiting for you."
    if until:
        span = f"From {moment(missed.since)} to {moment(until)}" if missed.since else f"Until {moment(until)}"
        nothing = "You missed nothing then."
    head = "\n".join(["### Catch up", *([small(span)] if span else [])])
    body = [blocks[title] for title in sections if title in blocks] or [nothing]
    foot = [small("`/event story` has all of the event so far.")] if missed.is_event_going else []
    rows = [[button("Earlier", "catchupearlier", missed.since)]] if missed.since else []
    return Card([head, *body, *foot], rows)


def _in_order(*lines: tuple[float, str]) -> list[str]:
    return [line for _, line in sorted(lines, key=lambda it: it[0])]


def _section(title: str, lines: Sequence[str], advice: str, room: int) -> str:
    """Return the latest lines that fit."""
    shown = fitting(lines[: -_MOST_LINES - 1 : -1], room - 100, gap=1)[::-1]
    more = [small(f"…and {len(lines) - len(shown)} more: {advice}.")] if len(shown) < len(lines) else []
    return "\n".join([bold(title), *shown, *more])


def _told(
    row: MatchRow, exchanges: Sequence[Chapter], stand_ins: Collection[tuple[int, int | None]] = ()
) -> Iterator[tuple[float, str]]:
    """Yield each exchange without its sums. The last links to the match."""
    lines, reasons = [], Reasons()
    for it in exchanges:
        why = next((escape(clip(sentence(why), 150)) for why in reasons.of_step(it.entries).values()), "")
        who = f"played by {user(it.user_id or 0)}" if (row.id, it.user_id) in stand_ins else ""
        told = story([replace(entry, advice="") for entry in it.entries if not Reasons.announces(entry)])
        lines += [(it.at, joined(clip(line.partition("\n")[0], 400), why, who)) for line in told]
    where = address(row.guild_id, row.channel_id, row.prompt_id)
    link = f"[{escape(row.title or GAMES[row.game].title)}]({where})"
    yield from lines[:-1]
    yield from ((at, joined(line, link)) for at, line in lines[-1:])


def _facts(missed: CatchUp, guild_id: int) -> Iterator[tuple[float, str]]:
    for fact in missed.facts:
        link = f"[Go]({address(guild_id, fact.channel_id)})" if fact.channel_id else ""
        why = joined(escape(clip(fact.why, 150)), link)
        yield fact.at, escape(clip(fact.text, 200)) + (f"\n{small(why)}" if why else "")


def _in_rooms(missed: CatchUp) -> Iterator[str]:
    """What has been unlocked comes last, as the last lines are those that are kept."""
    for name, fact in sorted(missed.in_rooms, key=lambda it: it[1].effect.deed == Deed.UNLOCKED):
        deed, thing, room = fact.effect.deed, fact.effect.thing, fact.effect.room
        yield f"{bold(name)} {_DEEDS.get(deed, deed)} {escape(f'{thing} in {room}' if thing else room)}"


def _rolled(missed: CatchUp, guild_id: int, user_id: int) -> Iterator[tuple[float, str]]:
    for check in missed.rolled:
        own = replace(
            check, parts=[it for it in check.everyone if it.user_id == user_id], opponent=None, is_group=True
        )
        link = f"[{escape(title_of(check))}]({address(guild_id, check.channel_id, check.message_id)})"
        yield from ((check.at, joined(clip(line.partition("\n")[0], 400), link)) for line in roll_lines(own))


def _falls(missed: CatchUp, guild_id: int) -> Iterator[str]:
    for fall, channel_id, message_id in missed.falls:
        news = (
            f"💀 {bold(fall.name)} died"
            if fall.state is HealthState.DEAD
            else f"🔻 {bold(fall.name)} was knocked out"
        )
        yield joined(
            news, escape(clip(fall.cause, 120)), f"[Go]({address(guild_id, channel_id, message_id)})"
        )
