"""A scene as it is read: posts, narration and exchanges, with the business of refereeing left out."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from heapq import merge

from markupsafe import Markup

from bot.cogs.checks.messages import roll_lines, title_of
from bot.cogs.events.story import blocks, wording
from bot.referee.announcements import sentence
from bot.referee.loaded_match import LoadedMatch
from bot.services.checks.state import Check
from bot.services.events.falls import Reasons
from bot.services.events.manuscript import Manuscript, SceneSource
from bot.store.story_days import When
from bot.views.entries import story
from bot.views.text import escape
from rules import codec
from rules.board import PUBLIC
from rules.entries import Entry, Tone
from rules.initiative import INITIATIVE
from rules.names import few

_ICON = re.compile(r"[^\x00-\x7f]{1,2} ")


class Kind(StrEnum):
    NARRATION = "narration"
    POST = "post"
    EXCHANGE = "exchange"
    #: A round, or the name of a check.
    HEADING = "heading"


@dataclass
class Beat:
    kind: Kind
    #: A post as it was written, or else a line of Discord's Markdown.
    text: str
    name: str = ""
    portrait: str = ""
    #: The lines that are folded beneath an exchange.
    sums: tuple[str, ...] = ()
    tone: Tone = Tone.NOTE
    #: The message that a post was taken from.
    link: str = ""
    #: The portraits of those in it who are nobody's character, by name.
    npcs: dict[str, str] = field(default_factory=dict)

    @cached_property
    def html(self) -> Markup:
        return blocks.as_html(self.text)


Timed = tuple[When, Beat]


def of_scenes(manuscript: Manuscript) -> list[list[Beat]]:
    """Return each scene's beats. A message that is a move's post is not told again for having been added.

    A scene that goes on from another has its beats in that one.
    """
    fights = [list(_fight(scene)) for scene in manuscript.scenes]
    linked = {beat.link for fight in fights for _, beat in fight} - {""}
    found: list[list[Beat]] = []
    whole: list[Beat] = []
    for scene, fight in zip(manuscript.scenes, fights, strict=True):
        told = merge(
            fight, _checks(scene, manuscript), _passages(scene, manuscript, linked), key=lambda it: it[0]
        )
        found.append([])
        whole = whole if scene.goes_on else found[-1]
        whole += _without_bare_headings([beat for _, beat in told])
    return found


def _fight(scene: SceneSource) -> Iterator[Timed]:
    if scene.match is None:
        return
    loaded = LoadedMatch.of(scene.match)
    portraits = {seat.name: seat.portrait for seat in loaded.match.seats}
    npcs = {seat.name for seat in loaded.match.seats if seat.npc}
    told, has_begun, reasons = [], False, Reasons()
    for number, (_, stored) in enumerate(scene.steps):
        entries = loaded.visible(codec.load_list(Entry, stored), PUBLIC)
        places = {why: index for index, why in reversed(reasons.of_step(entries).items()) if why}
        for why, index in places.items():
            entries.insert(index, Entry(None, sentence(why)))
        for entry in filter(_is_told, entries):
            has_begun = has_begun or not (_is_bare(entry) or entry.tone is Tone.PROSE)
            if has_begun or entry.tone is Tone.PROSE:
                told.append((number, entry))
    beats = []
    for number, entries in _exchanges(told):
        beat = _beat(entries, portraits.get(entries[0].seat or "", ""))
        beat.npcs = {it.seat: portraits[it.seat] for it in entries if it.seat and it.seat in npcs}
        beats.append((scene.steps[number][0], beat))
    yield from _with_summary_folded(beats) if loaded.game.holds_sheets else beats


def _checks(scene: SceneSource, manuscript: Manuscript) -> Iterator[Timed]:
    for when, stored in scene.checks:
        check = codec.load(Check, stored)
        if check.post and not check.struck:
            portrait = manuscript.portraits.get((check.user_id, check.author), "")
            yield when, _beat([Entry(check.author or None, check.post, Tone.PROSE)], portrait)
        if not check.is_own:
            yield when, Beat(Kind.HEADING, escape(title_of(check)))
        for part, line in zip((it for it in check.everyone if it.roll), roll_lines(check), strict=True):
            yield when, _exchange(wording.with_fall_told(line, part.name), Tone.ROLL)
        if check.opponent and not check.opponent.roll:
            yield (
                when,
                _exchange(escape(f"{check.opponent.name} leaves the challenge unanswered."), Tone.NOTE),
            )


def _passages(scene: SceneSource, manuscript: Manuscript, linked: Collection[str]) -> Iterator[Timed]:
    for when, stored, user_id, teller, portrait in scene.passages:
        entries = (
            it for it in codec.load_list(Entry, stored) if it.audience is None and it.link not in linked
        )
        for _, some in _exchanges([(0, entry) for entry in entries if _is_told(entry)]):
            beat = _beat(some, portrait)
            beat.name = beat.name and (teller or beat.name)
            beat.portrait = manuscript.portraits.get((user_id, beat.name)) or portrait
            beat.npcs = {beat.name: portrait} if beat.name and beat.link and user_id is None else {}
            yield when, beat


def _is_told(entry: Entry) -> bool:
    """A moderator's announcement is left out, and what it does to someone is told."""
    is_announcement = entry.tone is Tone.RULING and not (entry.seat or entry.told)
    is_of_the_clock = entry.tone is Tone.CLOCK and not entry.told
    is_a_promise = entry.owed and not entry.seat
    return not (
        is_announcement or is_of_the_clock or is_a_promise or entry.passing or entry.struck or entry.on_board
    )


def _is_bare(entry: Entry) -> bool:
    """Return whether it is words alone, as all is that a lobby says."""
    return entry.tone in (Tone.NOTE, Tone.RULING) and not (
        entry.told or entry.roll or entry.pool or entry.change
    )


def _exchanges(told: list[tuple[int, Entry]]) -> list[tuple[int, list[Entry]]]:
    """Group entries that come with their steps. An exchange stands in its last, after the posts on it."""
    groups: dict[object, tuple[int, list[Entry]]] = {}
    rounds = 0
    for index, (step, entry) in enumerate(told):
        key: object = entry.told.exchange if entry.told and entry.told.exchange else index
        # A latecomer's initiative would otherwise draw everyone's to it.
        rounds += entry.tone is Tone.HEADING
        key = (key, rounds) if key == INITIATIVE else key
        last, entries = groups.get(key, (step, []))
        if step != last:
            del groups[key]
        entries.append(entry)
        groups[key] = step, entries
    return list(groups.values())


def _beat(entries: list[Entry], portrait: str) -> Beat:
    first = entries[0]
    if first.tone is Tone.PROSE:
        return Beat(
            Kind.POST if first.seat else Kind.NARRATION,
            first.text,
            first.seat or "",
            portrait,
            link=first.link,
        )
    if first.tone is Tone.HEADING:
        return Beat(Kind.HEADING, escape(" ".join(filter(None, [first.seat, first.text]))))
    head = next((it for it in reversed(entries) if it.told and it.told.lead), first)
    if head.told and head.told.exchange == INITIATIVE:
        names = list(dict.fromkeys(it.seat for it in entries if it.seat))
        told = replace(head.told, lead=few(names), rest=f"roll{'s' * (len(names) == 1)} for initiative")
        entries = [replace(it, told=told) if it is head else it for it in entries]
    fall = next((it for it in entries if it.tone is Tone.DOWN), None)
    lines = "\n".join(story(map(wording.reworded, entries)))
    if fall and fall.seat:
        lines = wording.with_fall_told(lines, fall.seat)
    return _exchange(lines, Tone.DOWN if fall else head.tone)


def _exchange(lines: str, tone: Tone) -> Beat:
    plain, sums = [], []
    for line in wording.unbracketed(lines).split("\n"):
        if line.startswith("-# "):
            sums.append(line.removeprefix("-# "))
        else:
            plain.append(
                line[icon.end() :] if tone is not Tone.NOTE and (icon := _ICON.match(line)) else line
            )
    return Beat(Kind.EXCHANGE, " · ".join(plain), sums=tuple(sums), tone=tone)


def _with_summary_folded(beats: list[Timed]) -> list[Timed]:
    """An encounter ends with a heading, its outcome and a ledger. The ledger goes beneath the outcome."""
    start = max((index for index, (_, it) in enumerate(beats) if it.kind is Kind.HEADING), default=len(beats))
    rest = beats[start + 1 :]
    lines = [beat for _, beat in rest if beat.kind is Kind.EXCHANGE]
    is_summary = bool(rest) and beats[start][1].text.startswith("Summary")
    if not is_summary or len(lines) < 2 or any(beat.sums or beat.tone is not Tone.NOTE for beat in lines[1:]):
        return beats
    outcome = replace(lines[0], sums=tuple(beat.text for beat in lines[1:]), tone=Tone.RESULT)
    posts = [it for it in rest if it[1].kind is not Kind.EXCHANGE]
    return [*beats[:start], (rest[0][0], outcome), *posts]


def _without_bare_headings(beats: list[Beat]) -> list[Beat]:
    """Return them without the rounds in which nothing is told."""
    after = [*(beat.kind is Kind.HEADING or beat.tone is Tone.RESULT for beat in beats[1:]), True]
    return [
        it for it, is_bare in zip(beats, after, strict=False) if not (it.kind is Kind.HEADING and is_bare)
    ]
