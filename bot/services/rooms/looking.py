"""A room as one character finds it, with all that they can do there."""

from dataclasses import dataclass, field

from bot.referee.transaction import Transaction
from bot.services.characters import roster
from bot.services.freakfest.downtime import sheet_of
from bot.services.rooms import explorers, moving, searching, things
from bot.services.rooms.explorers import Explorer
from bot.services.rooms.ways import Way
from bot.services.whereabouts import marks
from bot.services.whereabouts.marks import BodySearch, Peril, Pile, Pondering, Waiting
from bot.store import matches
from bot.store.characters import CharacterRow
from rules.freakfest.catalog import Catalog
from rules.refusal import Refusal


@dataclass(slots=True)
class Look:
    who: Explorer
    ways: list[Way]
    #: Why they can do nothing, or "".
    hindrance: str = ""
    #: If they are down, held by a trap or shut out of the room's channel, that and what ends it.
    plight: str = ""
    #: The others' names, each with a word if they are down.
    company: list[str] = field(default_factory=list)
    piles: dict[str, Pile] = field(default_factory=dict)
    foes: list[str] = field(default_factory=list)
    #: The channel of the room's fight, and whether that is yet to begin there.
    fight_in: int | None = None
    is_waiting: bool = False
    #: What they can do.
    open_ways: list[Way] = field(default_factory=list)
    bodies: list[CharacterRow] = field(default_factory=list)
    may_search: bool = False
    may_guess: bool = False
    may_ponder: list[Way] = field(default_factory=list)
    #: When each puzzle that they are working on will be done, by its room's name.
    pondering: dict[str, float] = field(default_factory=dict)

    @property
    def is_free(self) -> bool:
        return not (self.hindrance or self.foes or self.who.shut_out)


async def look(tx: Transaction, who: Explorer) -> Look:
    found = Look(who, await moving.ways_of(tx, who))
    if not (who.site or found.ways):
        return found
    try:
        await who.require_able(tx)
    except Refusal as refusal:
        found.hindrance, found.plight = str(refusal), await _plight(tx, who)
    if who.shut_out:
        found.plight = found.plight or who.shut_out
    elif who.site:
        await _look_inside(tx, found)
    ways = moving.ways_back(who, found.ways) if found.foes else found.ways
    found.open_ways = [] if found.hindrance else [way for way in ways if not way.bar]
    if found.is_free and (puzzles := [way for way in found.ways if way.is_puzzle]):
        its_class = who.sheet.class_in(Catalog.of(await tx.world(who.sheet.entry_names)))
        found.may_guess = not its_class.no_puzzles
        for way in puzzles if found.may_guess and its_class.puzzle_minutes else ():
            begun = await marks.one(tx, Pondering, f"{who.row.id}:{way.key}")
            if begun and begun.due > tx.now:
                found.pondering[way.room.name] = begun.due
            else:
                found.may_ponder.append(way)
    return found


async def _plight(tx: Transaction, who: Explorer) -> str:
    if who.row.held_by is not None:
        return ""
    if who.sheet.dead:
        return f"{who.name} is dead, until a moderator revives them."
    if peril := await marks.one(tx, Peril, who.row.id):
        return f"{who.name} is held by {peril.trap}, until a moderator says whether it kills."
    if who.sheet.health <= 0:
        return f"{who.name} is unconscious until back at 1 health, by a friend’s healing or by days of rest."
    return ""


async def _look_inside(tx: Transaction, found: Look) -> None:
    who, site = found.who, found.who.inside()
    found.piles, found.foes = await things.piles(tx, site), await who.foes_in_the_way(tx)
    fight, waiting = await explorers.fight_in(tx, site), site.mark(Waiting)
    if waiting and not await matches.open_in(tx.connection, tx.guild_id, waiting.channel_id):
        # The host has erased the match that it waited for.
        waiting = None
    found.fight_in = fight.row.channel_id if fight else waiting.channel_id if waiting and found.foes else None
    found.is_waiting = bool(found.fight_in and not fight)
    found.may_search = found.is_free and not searching.has_searched(tx, who, site)
    others = [row for row in await explorers.rows_in(tx, site) if row.id != who.row.id]
    for profile in await roster.profiles(tx, others, tx.sight):
        row, sheet = profile.row, sheet_of(profile)
        found.company.append(row.name if sheet.health > 0 else f"{row.name} ({sheet.state.lower()})")
        if sheet.health <= 0 and found.is_free and not site.mark(BodySearch, row.id):
            found.bodies.append(row)
