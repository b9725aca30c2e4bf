"""The kinds of catalog entry that make a chapter: rooms, and the finds and traps in them.

They may name what is not in the catalog yet, so that a chapter can be written in any order.
`rules.freakfest.rooms.faults` says what is still missing.
"""

from dataclasses import dataclass
from typing import Annotated

from rules.freakfest.catalog.entry import Box, CatalogEntry, Figure
from rules.freakfest.catalog.kinds import Names
from rules.freakfest.catalog.vocabulary import OBSERVE, SOCIAL
from rules.freakfest.damage_dice import read_damage
from rules.freakfest.limits import STATS
from rules.names import NAME_LIMIT, clean_name, find, fold, listing
from rules.refusal import Refusal

ENTER, SEARCH = "enter", "search"
#: Words that `/room` commands take in the place of a room's name.
ALL, NOWHERE = "all", "none"
_MOMENTS = {ENTER: ENTER, "entry": ENTER, "entering": ENTER, SEARCH: SEARCH, "searching": SEARCH}
_SAVES = (*STATS, OBSERVE, "perception", SOCIAL)
_LONGEST_TEXT = 1500


def _text(label: str, hint: str) -> Figure:
    def opening(text: str) -> str:
        return f"“{text[:80]}{'…' * (len(text) > 80)}”"

    return Figure(opening, (0, _LONGEST_TEXT), box=Box(label, hint, _LONGEST_TEXT), prose=True)


def _read_moment(typed: str) -> str:
    if (key := fold(typed).removeprefix("on")) not in _MOMENTS:
        raise Refusal(f"A trap springs on enter or on search, not on “{typed[:60]}”.")
    return _MOMENTS[key]


def _read_save(typed: str) -> str:
    if (stat := find(typed.rstrip("."), _SAVES)) is None:
        raise Refusal(f"A trap is avoided with {listing(_SAVES, 'or')}, not “{typed[:60]}”.")
    return stat


_InRoom = Annotated[str, Figure("in {}", (0, NAME_LIMIT), "Cellar")]
_Dc = Annotated[int, Figure("DC {}", (-20, 99), "12")]


@dataclass(frozen=True, slots=True)
class Room(CatalogEntry):
    word, title = "room", "Rooms"
    hint = "Exits go both ways. Needs (an item) or answer locks it. Encounter is NPCs, such as Ghoul x2"
    advice = "Players hear of it after /room open. /room list checks the chapter."
    for_players, unoffered = False, ("secret",)

    text: Annotated[str, _text("What one sees", "")] = ""
    exits: Annotated[Names, Figure("exits to {}", (0, 20), "Hall, Cellar", aliases=("exit",))] = ()
    #: Anyone who is in no room may go here.
    start: Annotated[bool, Figure("a start")] = False
    #: A name or a mention. With none, it is played wherever its commands are used.
    channel: Annotated[str, Figure("played in #{}", (0, 100), "cellar", lambda it: it.lstrip("# "))] = ""
    needs: Annotated[str, Figure("opened by {}", (0, NAME_LIMIT), "Cellar Key")] = ""
    #: Semicolons part several.
    answer: Annotated[str, Figure("opened by the answer “{}”", (0, 100), "raven")] = ""
    #: NPCs with their counts, or a saved lobby.
    encounter: Annotated[Names, Figure("meets {}", (0, 20), "Ghoul x2, The Maw")] = ()

    @property
    def has_lock(self) -> bool:
        return bool(self.needs or self.answer)

    def check(self) -> None:
        CatalogEntry.check(self)
        _require_plain(self)
        if fold(self.name) in (ALL, NOWHERE):
            raise Refusal(f"“{self.name}” has a meaning of its own in /room, so a room needs another name.")
        if fold(self.name) in map(fold, map(clean_name, self.exits)):
            raise Refusal(f"{self.name} cannot be an exit of its own.")


@dataclass(frozen=True, slots=True)
class Find(CatalogEntry):
    word, title = "find", "Finds"
    hint = "Reward is a list, such as: Bandage x2, 5 coins. Count is how many characters can find it"
    advice = "A search of its room that reaches the DC can find it."
    for_players, always_told, telling_columns = False, ("dc",), ("room",)

    room: _InRoom = ""
    dc: _Dc = 10
    reward: Annotated[str, Figure("gives {}", (0, 1000), "Cellar Key, 5 coins")] = ""
    text: Annotated[str, _text("The clue", "Only the finder reads it")] = ""
    count: Annotated[int, Figure("for {} finders", (1, 999), "1")] = 1

    def check(self) -> None:
        CatalogEntry.check(self)
        _require_room(self.name, self.room)
        if not (self.reward or self.text):
            raise Refusal(f"{self.name} would give nothing. Set a reward, or a clue as its text.")


@dataclass(frozen=True, slots=True)
class Trap(CatalogEntry):
    word, title = "trap", "Traps"
    hint = (
        "On is enter or search. A roll of stat that reaches the DC avoids it. Count is how often it springs"
    )
    advice = "It rolls by itself for whoever springs it."
    for_players, always_told, telling_columns = False, ("on", "stat", "dc"), ("room",)
    unoffered = ("secret",)

    room: _InRoom = ""
    on: Annotated[str, Figure("springs on {}", None, SEARCH, _read_moment)] = ENTER
    stat: Annotated[str, Figure("{}", None, "dexterity", _read_save)] = "dexterity"
    dc: _Dc = 10
    damage: Annotated[str, Figure("{} damage", example="1d4")] = "0"
    inflicts: Annotated[str, Figure("leaves its victim {}", example="poisoned", names=("condition",))] = ""
    text: Annotated[str, _text("What happens", "Told as it springs")] = ""
    count: Annotated[int, Figure("springs {} times", (1, 999), "1")] = 1

    def check(self) -> None:
        CatalogEntry.check(self)
        _require_plain(self)
        _require_room(self.name, self.room)
        _read_moment(self.on), _read_save(self.stat)
        if not (any(read_damage(self.damage)) or self.inflicts):
            raise Refusal(f"{self.name} would do nothing. Set damage, or a condition under inflicts.")


def _require_room(name: str, room: str) -> None:
    if not room:
        raise Refusal(f"{name} needs the room that it is in, such as room=Cellar.")


def _require_plain(entry: CatalogEntry) -> None:
    if entry.secret:
        raise Refusal(f"Players hear of a {entry.word} only when they come upon it, so leave out secret.")
