"""All that a story is made from, as text and tuples that pass to the worker quickly. Only it reads them."""

import asyncio
import json
import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import select

from bot.referee.transaction import Transaction
from bot.services.checks.state import Check
from bot.services.events.falls import Fall
from bot.services.events.recaps import Recap
from bot.services.events.scenes import Scene, as_read, released_to, step_key
from bot.store import characters, matches, tables
from bot.store.database import loaded
from bot.store.matches import Stored
from bot.store.passages import Passage
from bot.store.results import Result
from bot.store.story_days import When
from rules import codec
from rules.entries import Entry, Tone


@dataclass(slots=True)
class SceneSource:
    day: int
    title: str
    #: Whether it is read as one with the scene before it.
    goes_on: bool = False
    match: Stored | None = None
    #: The JSON of each step's entries, of each check, and of each passage's entries with whose they are.
    steps: list[tuple[When, str]] = field(default_factory=list)
    checks: list[tuple[When, str]] = field(default_factory=list)
    passages: list[tuple[When, str, int | None, str, str]] = field(default_factory=list)


@dataclass(slots=True)
class Manuscript:
    name: str
    start: float
    end: float | None
    opening: str
    scenes: list[SceneSource]
    #: By name, with a portrait or "".
    cast: dict[str, str]
    #: Of every player's character, by its owner and name.
    portraits: dict[tuple[int | None, str], str]
    finds: dict[str, str]
    fallen: list[Fall]
    revived: set[str]


async def gather(tx: Transaction, recap: Recap) -> Manuscript:
    """Return the story of a recap that was made for the caller's channel."""
    event, sight, groups = recap.event, tx.channel_sight, as_read(recap.scenes)
    scenes = [scene for group in groups for scene in group]
    ids = [first.match_id for it in scenes if isinstance(first := it.parts[0].what, Result)]
    fights = {it.row.id: it for it in await matches.by_ids(tx.connection, tx.guild_id, ids)}
    each = tables.steps.c
    columns = each.match_id, each.number, each.at, each.interaction_id, each.audience, each.entries
    query = select(*columns, each.voids, each.voids_to).where(each.match_id.in_(ids))
    rows: list[Any] = await loaded(tx.connection, query.order_by(each.match_id, each.number), tuple)
    everyone = [row for row in await characters.find(tx.connection, tx.guild_id) if not row.npc]

    released = released_to(event, sight)

    def made() -> Manuscript:
        voided = {(it[0], n) for it in rows if it[6] for n in range(it[6], (it[7] or it[6]) + 1)}
        steps, sequence = defaultdict[int, list[tuple[When, str]]](list), 0
        told = (part.what for scene in scenes for part in scene.parts)
        causes = {it.at: it.sequence + 1 for it in told if isinstance(it, Passage) and it.sequence}
        before = None
        for match_id, number, at, sent, audience, entries, *_ in rows:
            # A latecomer is seated by the referee, once they have walked in.
            cause, before = causes.get(at, 0) if at != before else 0, at
            sequence = sent or (max(sequence, cause) if number > 1 else 0)
            # A match that was moved keeps its earlier steps for those who could read them.
            is_seen = audience in (None, fights[match_id].row.audience) or sight.sees(0, audience)
            if (match_id, number) not in voided:
                is_seen = is_seen or step_key(match_id, number) in released
                steps[match_id].append(((at, sequence), entries if is_seen else _rounds_in(entries)))
        pictures = {row.id: json.loads(row.sheet).get("portrait") or "" for row in everyone}
        portraits: dict[tuple[int | None, str], str] = {}
        for row in sorted(everyone, key=lambda row: bool(pictures[row.id])):
            portraits[row.owner_id, row.name] = pictures[row.id]
        return Manuscript(
            event.name,
            event.start.at,
            event.end.at if event.end else None,
            recap.opening,
            [_source(scene, group[0], fights, steps) for group in groups for scene in group],
            {name: pictures.get(id_, "") for name, id_ in recap.cast.items()},
            portraits,
            recap.finds,
            list(recap.fallen.values()),
            recap.revived,
        )

    return await asyncio.to_thread(made)


def _rounds_in(stored: str) -> str:
    """Return all that is told of a step that the reader may not see: the round that the rest goes on in."""
    headings = (it for it in codec.load_list(Entry, stored) if it.tone is Tone.HEADING and not it.seat)
    return codec.dump_list(Entry, [it for it in headings if re.fullmatch(r"Round \d+", it.text)])


def _source(
    scene: Scene, first: Scene, fights: dict[int, Stored], steps: dict[int, list[tuple[When, str]]]
) -> SceneSource:
    source = SceneSource(first.day, first.title, scene is not first)
    for part in scene.parts:
        match part.what:
            case Result(match_id=match_id):
                source.match, source.steps = fights[match_id], steps[match_id]
            case Check() as check:
                source.checks.append((part.when, codec.dump(check)))
            case Passage() as passage:
                source.passages.append(
                    (part.when, passage.entries, passage.user_id, passage.teller, passage.portrait)
                )
    return source
