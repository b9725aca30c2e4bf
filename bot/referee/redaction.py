"""Takes one user out of a match's record, and leaves the others theirs."""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import fields, is_dataclass, replace
from typing import Any

from bot.referee.match import Match, Orders
from bot.store.matches import StepRow
from rules import codec
from rules.engine import opening
from rules.entries import Entry, Tone
from rules.game import AnyGame, World
from rules.tape import Rolled

FORGOTTEN = "Forgotten player"
#: Stands where a user's id is required.
NOBODY = 0
_WITHDRAWN = Entry(None, "Someone acted here whose data has since been deleted.", Tone.RULING)
#: Entries about no seat, in these tones, hold the name and the words of whoever acted.
_SIGNED = (Tone.NOTE, Tone.RULING, Tone.CLOCK, Tone.ROLL)
#: Discord's ids are all larger, and a smaller number could be anything.
_SMALLEST_ID = 10**15
#: A word's character, but for the underscore that people put around a name for emphasis.
_LETTER = r"[^\W_]"


class Renamer:
    """Replaces a user's id and names wherever they stand as whole words, in any letter case.

    Within the names of `others` they stay.
    """

    def __init__(self, user_id: int, names: Collection[str] = (), others: Collection[str] = ()) -> None:
        names = {*names, *([str(user_id)] if user_id >= _SMALLEST_ID else [])}
        self._names = {name.casefold() for name in names}
        longer = {it for it in (*others, FORGOTTEN) if any(name in it.casefold() for name in self._names)}
        words = sorted(names | longer, key=len, reverse=True)
        whole = (f"(?<!{_LETTER}){re.escape(word)}(?!{_LETTER})" for word in words)
        self._pattern = re.compile("|".join([f"(?P<mention><@!?{user_id}>)", *whole]), re.IGNORECASE)

    def text(self, text: str) -> str:
        return self._pattern.sub(
            lambda it: FORGOTTEN if it["mention"] or it[0].casefold() in self._names else it[0], text
        )

    def within(self, value: Any) -> Any:
        """A dataclass with every plain string in it renamed. Its enums are not words, and stay."""
        if type(value) is str:
            return self.text(value)
        if isinstance(value, list | tuple):
            return type(value)(map(self.within, value))
        if isinstance(value, dict):
            return {key: self.within(item) for key, item in value.items()}
        if is_dataclass(value) and not isinstance(value, type):
            return replace(value, **{f.name: self.within(getattr(value, f.name)) for f in fields(value)})
        return value

    def entries(self, stored: str) -> str:
        loaded = codec.load_list(Entry, stored)
        renamed = self.within(loaded)
        return stored if renamed == loaded else codec.dump_list(Entry, renamed)

    def json(self, stored: str) -> str:
        loaded = json.loads(stored)
        renamed = self.within(loaded)
        return stored if renamed == loaded else json.dumps(renamed, ensure_ascii=False)

    def conditions(self, stored: str) -> str:
        """Rename only in the conditions that some JSON has, which are a moderator's words on a sheet."""

        def walk(value: Any, key: str = "", is_inside: bool = False) -> Any:
            if isinstance(value, dict):
                return {name: walk(it, name, is_inside or name == "conditions") for name, it in value.items()}
            if isinstance(value, list):
                return [walk(it, key, is_inside) for it in value]
            if isinstance(value, str) and key == "sheet":
                return self.conditions(value)
            return self.text(value) if is_inside and key == "name" else value

        if "conditions" not in stored or self.text(stored) == stored or not stored.startswith("{"):
            return stored
        renamed = walk(loaded := json.loads(stored))
        return stored if renamed == loaded else json.dumps(renamed, ensure_ascii=False, separators=(",", ":"))


class Redaction:
    """One user's part in all the steps of one match.

    `things` are names that may have theirs as a word, and `aliases` what they go by outside it.
    """

    def __init__(
        self,
        user_id: int,
        steps: Sequence[StepRow],
        things: Collection[str] = (),
        aliases: Collection[str] = (),
    ) -> None:
        self._user_id = user_id
        self._history = [(step, codec.load(Match, step.snapshot)) for step in steps]
        self._last = self._history[-1][1]
        self.people = {user for step, match in self._history for user in _people(step, match) if user}
        self.names = {name for _, match in self._history for name in _names(match, user_id)}
        others = {seat.name for seat in self._last.seats if seat.npc or seat.user_id != user_id}
        self.names -= others
        #: Everyone else who ever had a seat.
        self.others = {name for _, match in self._history for name in match.orders} - self.names
        self.renamer = Renamer(
            user_id, self.names | apart_from(aliases, self.others), {*self.others, *things}
        )
        #: Who wrote each piece of prose that waited for a seat's move.
        self._authors: dict[tuple[str, str], int | None] = {}
        for step, match in self._history:
            for waiting in _waiting_prose(match):
                self._authors.setdefault(waiting, step.user_id)

    @property
    def needed(self) -> bool:
        prose = (text for _, text in (*self._authors, ("", self._last.title)))
        return (
            self._user_id in self.people
            or any(self.renamer.text(text) != text for text in prose)
            or any(self.renamer.conditions(it.position.state) != it.position.state for _, it in self._history)
            or any(self.renamer.entries(step.entries) != step.entries for step, _ in self._history)
            or any(
                str(self._user_id) in step.snapshot
                for step, _ in self._history
                if self._user_id >= _SMALLEST_ID
            )
        )

    def steps(self, game: AnyGame) -> list[StepRow]:
        """Every step gets the latest snapshot: older ones serve undo, which would bring the user back."""
        snapshot = codec.dump(self._standing(game))
        return [self._step(step, match, snapshot) for step, match in self._history]

    def _step(self, step: StepRow, match: Match, snapshot: str) -> StepRow:
        entries = codec.load_list(Entry, step.entries)
        kept = [entry for entry in entries if not self._is_theirs(entry, step, match)]
        if step.user_id == self._user_id:
            step = replace(step, user_id=None, interaction_id=None)
            if any(entry.tone is Tone.RULING and entry.audience is None for entry in entries):
                kept.insert(0, _WITHDRAWN)
        dice = [rolled for rolled in codec.load_list(Rolled, step.dice) if rolled.seat not in self.names]
        return replace(
            step,
            dice=codec.dump_list(Rolled, dice),
            entries=codec.dump_list(Entry, self.renamer.within(kept)),
            snapshot=snapshot,
        )

    def _is_theirs(self, entry: Entry, step: StepRow, match: Match) -> bool:
        acted = step.user_id == self._user_id
        if entry.seat is None:
            return acted and entry.tone in _SIGNED and not (entry.roll or entry.pool or entry.change)
        if entry.tone is Tone.CLOCK:
            return entry.seat in match.orders and match.orders[entry.seat].stand_in == self._user_id
        if entry.tone is not Tone.PROSE:
            return False
        # One player's action can play another's plan, and a post can follow a draft that another wrote.
        words = entry.struck or entry.text
        authors = {
            author
            for (seat, text), author in self._authors.items()
            if seat == entry.seat and f"{words}\n".startswith(f"{text}\n")
        }
        if (entry.seat, words) not in self._authors:
            authors.add(step.user_id)
        return entry.seat in self.names or self._user_id in authors

    def _standing(self, game: AnyGame) -> Match:
        match = replace(self._last, carried=[], lapsed=[], undoable=None)
        # Orders are kept by name, and those of a seat that has left would still give it away.
        match.orders = {seat.name: match.orders[seat.name] for seat in match.seats}
        if seat := match.own_seat(self._user_id):
            if match.position.begun:
                match.winners = list(game.winners(game.load(match.position.state, match.position.version)))
            match.winners = [FORGOTTEN if name == seat.name else name for name in match.winners]
            # The game's state holds their sheet, in a shape that only the game knows, so all of it goes.
            match.position = replace(opening(game, {}, World()), over=True)
            match.seats = [other for other in match.seats if other.npc or other.user_id != seat.user_id]
            match.orders = {other.name: Orders(hidden=other.name in match.hidden) for other in match.seats}
        match.position = replace(match.position, state=self.renamer.conditions(match.position.state))
        disown(match, self._user_id)
        match.title = self.renamer.text(match.title)
        for name, orders in match.orders.items():
            orders.draft, orders.move_posts = self._prose(name, orders.draft), {}
            orders.withheld = [it for it in orders.withheld if it != self._user_id]
            linked = (it for it in orders.linked if it.author != self._user_id)
            orders.linked = [replace(it, text=self.renamer.text(it.text)) for it in linked]
            guests = orders.guest_drafts.items()
            orders.guest_drafts = {
                id_: self.renamer.text(text) for id_, text in guests if id_ != self._user_id
            }
        return match

    def _prose(self, seat: str, text: str) -> str:
        return "" if self._authors.get((seat, text)) == self._user_id else self.renamer.text(text)


def apart_from(names: Collection[str], others: Collection[str]) -> set[str]:
    """Return the names that none of the others has too, in any letter case."""
    taken = {other.casefold() for other in others}
    return {name for name in names if name.casefold() not in taken}


def disown(match: Match, user_id: int) -> None:
    """Leave to the moderators what the user ran, and to the bot the seats that they stood in for."""
    if match.starter_id == user_id:
        match.starter_id = NOBODY
    for seat in match.seats:
        if seat.npc and seat.user_id == user_id:
            seat.user_id = NOBODY
        if match.orders[seat.name].stand_in == user_id:
            match.orders[seat.name].stand_in = None


def _people(step: StepRow, match: Match) -> Iterator[int | None]:
    yield from (step.user_id, match.starter_id, match.invitation.user_id if match.invitation else None)
    yield from (seat.user_id for seat in match.seats)
    yield from (orders.stand_in for orders in match.orders.values())
    yield from (author for orders in match.orders.values() for author in orders.guest_drafts)


def _names(match: Match, user_id: int) -> Iterator[str]:
    if seat := match.own_seat(user_id):
        yield seat.name
    if match.invitation and match.invitation.user_id == user_id:
        yield match.invitation.name


def _waiting_prose(match: Match) -> Iterator[tuple[str, str]]:
    for name, orders in match.orders.items():
        yield from (
            (name, text)
            for text in (orders.draft, *orders.guest_drafts.values(), *(it.text for it in orders.linked))
            if text
        )
