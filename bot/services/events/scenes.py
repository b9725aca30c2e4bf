"""An event as scenes: each fight, and each stretch of play in one channel between fights."""

import asyncio
import math
from collections.abc import Collection
from dataclasses import dataclass, field

from sqlalchemy import func, select

from bot.referee.audience import Visibility
from bot.referee.loaded_match import LoadedMatch
from bot.referee.transaction import Transaction
from bot.services.checks import queries as check_queries
from bot.services.checks.state import Check
from bot.store import matches, passages, post_messages, results, story_days, tables
from bot.store.database import each as each_of
from bot.store.events import Event
from bot.store.passages import Passage
from bot.store.results import Placing, Result
from bot.store.story_days import Calendar, When
from rules import codec
from rules.board import PUBLIC
from rules.entries import Entry, Tone
from rules.registry import GAMES

#: Higher than any id of Discord's.
_LAST = 2**64


@dataclass(slots=True)
class Part:
    #: Such as `match:7`, `check:3` or `passage:12`.
    key: str
    when: When
    what: Result | Check | Passage
    #: Of a fight: its end.
    until: When = (0, 0)
    #: The channel and the message in which it begins, as far as they are known.
    place: tuple[int, int | None] = (0, None)

    def is_seen_by(self, sight: Visibility) -> bool:
        return sight.sees(self.what.channel_id, self.what.audience)


@dataclass(slots=True)
class Scene:
    """Its parts have one channel and one audience. A fight is the first of its scene."""

    parts: list[Part]
    day: int
    title: str = ""
    left_out: bool = False

    @property
    def key(self) -> str:
        return self.parts[0].key

    @property
    def is_fight(self) -> bool:
        return isinstance(self.parts[0].what, Result)

    @property
    def keys(self) -> set[str]:
        return {part.key for part in self.parts}

    @property
    def label(self) -> str:
        """Its title, or else its first words, but for any under a spoiler."""
        first = self.parts[0].what
        if self.title or isinstance(first, Result):
            return self.title
        if isinstance(first, Check):
            words = "" if first.struck else first.post
            return in_a_line(words) or first.noun.capitalize()
        told = [it for it in codec.load_list(Entry, first.entries) if it.audience is None and not it.struck]
        lines = (it.text if it.tone is Tone.PROSE else f"{it.seat or ''} {it.text}" for it in told)
        return next(filter(None, map(in_a_line, lines)), "Interlude")

    def split(self, keys: Collection[str]) -> list["Scene"]:
        """Return its parts that have these keys, and the others. The title stays with the first part."""
        groups: dict[bool, list[Part]] = {}
        for part in self.parts:
            groups.setdefault(part.key in keys, []).append(part)
        return [Scene(parts, self.day, "" if n else self.title) for n, parts in enumerate(groups.values())]


@dataclass(slots=True)
class Outline:
    scenes: list[Scene] = field(default_factory=list)
    #: The checks that someone made alone, with no post. They are in no scene.
    alone: list[Check] = field(default_factory=list)


def in_a_line(post: str) -> str:
    """Return the start of a post without its emphasis. It stops at a spoiler."""
    start, spoiler, _ = post[:400].partition("||")
    return " ".join(start.replace("*", "").split()) + ("…" if spoiler else "")


def title_of(result: Result) -> str:
    game = GAMES[result.game]
    return result.title or game.full_noun[:1].upper() + game.full_noun[1:] or game.title


async def fights(tx: Transaction, event: Event) -> list[Result]:
    during = event.covers(tables.results) | tables.results.c.match_id.in_(event.unfinished)
    return await results.find(tx.connection, tx.guild_id, during=during)


async def open_fights(tx: Transaction, event: Event) -> list[Result]:
    """Return how the event's fights stand that have begun and not ended. Each has the id 0."""

    def standing(stored: matches.Stored) -> Result | None:
        loaded = LoadedMatch.of(stored)
        row, match = loaded.row, loaded.match
        is_of_it = loaded.game.holds_sheets or row.updated_at >= event.start.at
        if match.spar or not (match.position.begun and is_of_it):
            return None
        board = loaded.board(PUBLIC)
        views = {view.name: view for view in board.seats}
        seats = [
            Placing(
                it.name, it.user_id, it.character_id, it.name if it.npc else None, "", 0, False, view.fate
            )
            for it in match.seats
            if (view := views.get(it.name))
        ]
        where = row.id, row.guild_id, row.channel_id, row.game
        return Result(0, *where, match.title, row.updated_at, board.round, seats, row.audience)

    rows = await matches.open_on_server(tx.connection, tx.guild_id)
    ids = [row.id for row in rows if event.end is None or row.id in event.unfinished]
    return list(
        filter(None, await each_of(standing, await matches.by_ids(tx.connection, tx.guild_id, ids), few=2))
    )


def is_open_fight(what: Result | Check | Passage) -> bool:
    return isinstance(what, Result) and not what.id


def released_to(event: Event, sight: Visibility) -> set[str]:
    """Return the keys of the parts, and of the steps of moved fights, that a reader has been let in on."""
    return {key for it in event.releases if sight.sees(it.channel_id, it.audience) for key in it.keys}


def step_key(match_id: int, number: int) -> str:
    return f"step:{match_id}:{number}"


def title_given(passage: Passage) -> str:
    """Return the title of its scene, which is struck with the note that gave it."""
    entries = codec.load_list(Entry, passage.entries) if passage.scene else []
    return "" if len(entries) == 1 and entries[0].struck and not entries[0].seat else passage.scene


async def checks(tx: Transaction, event: Event) -> list[Check]:
    made = await check_queries.find(tx, event.covers(tables.checks))
    return [check for check in made if not check.undone and any(part.roll for part in check.everyone)]


async def outline(tx: Transaction, event: Event) -> Outline:
    """Return all of an event, whoever may see it. `seen` narrows that to one reader's."""
    rolled = [check for check in await checks(tx, event) if not check.blind]
    told = tables.passages.c.in_story, event.holds_passages()
    things: list[Check | Passage] = [
        *(it for it in rolled if it.post or not it.is_own),
        *await passages.find(tx.connection, tx.guild_id, *told),
    ]
    played = await _fight_parts(tx, [*await fights(tx, event), *await open_fights(tx, event)])
    calendar = await story_days.calendar(tx.connection, tx.guild_id, tx.settings.story_day)
    others = await asyncio.to_thread(lambda: [*map(_part, things)])
    # What no interaction brought about stands where it was posted: after the step that it followed from.
    followed = [part for part in others if _has_followed(part.what)]
    await find_messages(tx, followed)
    for part in followed:
        part.when = part.when[0], part.place[1] or _LAST
    scenes = await asyncio.to_thread(_scenes, tx, [*played, *others], calendar)
    return Outline(scenes, [it for it in rolled if it.is_own and not it.post])


def seen(whole: Outline, event: Event, sight: Visibility) -> Outline:
    """Return what a reader may see, with what has been released to them."""
    released, left_out = released_to(event, sight), {*event.left_out}
    found = Outline([], [it for it in whole.alone if sight.sees(it.channel_id, it.audience)])
    for scene in whole.scenes:
        is_open = scene.parts[0].is_seen_by(sight)
        for shown in [scene] if is_open else [it for it in scene.split(released) if it.key in released]:
            for it in shown.split(left_out):
                it.left_out = it.key in left_out
                found.scenes.append(it)
    return found


def as_read(some: list[Scene]) -> list[list[Scene]]:
    """Return those that are left in, grouped as they are read: a place is one with the fight there."""
    groups: list[list[Scene]] = []
    latest: dict[tuple[int, str], list[Scene]] = {}
    for scene in (it for it in some if not it.left_out):
        first = scene.parts[0]
        group = latest.get(where := (first.what.channel_id, first.what.audience))
        # Another channel may be told something at the moment at which a fight begins.
        is_next = group and (group is groups[-1] or group[-1].parts[-1].when[0] == first.when[0])
        if group and is_next and _belongs_to(group, scene):
            group.append(scene)
        else:
            groups.append([scene])
            latest[where] = groups[-1]
    return groups


def _belongs_to(group: list[Scene], scene: Scene) -> bool:
    place = group[0]
    if place.is_fight or not place.title or scene.day != place.day:
        return False
    if scene.is_fight:
        return scene.title == place.title
    return group[-1].is_fight and scene.title in ("", place.title)


def _has_followed(what: Result | Check | Passage) -> bool:
    return isinstance(what, Passage) and not what.sequence


async def find_messages(tx: Transaction, parts: list[Part]) -> None:
    """Give parts the first message that shows each, where that is on record."""
    firsts = await post_messages.firsts(tx.connection, tx.guild_id, [part.key for part in parts])
    for part in parts:
        if first := firsts.get(part.key):
            part.place = first.channel_id, first.message_id


def _part(thing: Check | Passage) -> Part:
    if isinstance(thing, Check):
        return Part(
            thing.card, (thing.at, thing.message_id or 0), thing, place=(thing.channel_id, thing.message_id)
        )
    # Only one that was taken from someone's message has no message of the bot's on record.
    return Part(
        f"passage:{thing.id}", (thing.at, thing.sequence), thing, place=(thing.channel_id, thing.sequence)
    )


async def _fight_parts(tx: Transaction, played: list[Result]) -> list[Part]:
    """A fight begins with its first die, however long its lobby has stood open."""
    its, steps, each = tables.matches.c, tables.steps.c, tables.steps.alias().c
    first = select(func.min(each.number)).where(each.match_id == its.id, each.dice != "[]").scalar_subquery()
    query = select(its.id, its.prompt_id, steps.at, steps.interaction_id).select_from(
        tables.matches.outerjoin(tables.steps, (steps.match_id == its.id) & (steps.number == first))
    )
    rows = {
        it.id: it for it in await tx.connection.execute(query.where(its.id.in_([r.match_id for r in played])))
    }
    unasked = [f"match:{it.id}" for it in rows.values() if not it.interaction_id]
    parts, openings = [], await post_messages.firsts(tx.connection, tx.guild_id, unasked)
    for result in played:
        _, last_message, at, sent = rows[result.match_id]
        if opening := openings.get(f"match:{result.match_id}"):
            sent = opening.message_id
        when, until = (at or result.at, sent or last_message or 0), (result.at, last_message or 0)
        until = (math.inf, 0) if is_open_fight(result) else until
        parts.append(Part(f"match:{result.match_id}", when, result, until, (result.channel_id, last_message)))
    return parts


def _scenes(tx: Transaction, parts: list[Part], calendar: Calendar) -> list[Scene]:
    scenes: list[Scene] = []
    #: The scene that is going on in each channel, by that and its audience.
    going: dict[tuple[int, str], Scene] = {}
    for part in sorted(parts, key=lambda part: part.when):
        # What is told as a day ends belongs to that day.
        what, day = part.what, calendar.day_at((part.when[0], part.when[1] - 1))
        scene = going.get(where := (what.channel_id, what.audience))
        if isinstance(what, Result):
            # A fight breaks off only the scenes of those who may know of it.
            going = {
                key: it
                for key, it in going.items()
                if it.parts[0].until > part.when or not part.is_seen_by(tx.sight_of(*key))
            }
            title, goes_on = title_of(what), False
        else:
            title = what.scene if isinstance(what, Passage) else ""
            goes_on = scene is not None and _goes_on(scene, part, day, title)
            title = title_given(what) if isinstance(what, Passage) else ""
        if scene and goes_on:
            scene.parts.append(part)
        else:
            going[where] = Scene([part], day, title)
            scenes.append(going[where])
    return scenes


def _goes_on(scene: Scene, part: Part, day: int, title: str) -> bool:
    if scene.is_fight:
        until = scene.parts[0].until
        is_aftermath = _has_followed(part.what) and part.when[0] == until[0] and title in ("", scene.title)
        return part.when <= until or is_aftermath
    return day == scene.day and title in ("", scene.title)
