"""Going from room to room."""

from bot.referee.transaction import Transaction
from bot.services.rooms import explorers, fights, locks, traps
from bot.services.rooms.explorers import Explorer
from bot.services.rooms.report import Deed, Report, fact_of
from bot.services.rooms.ways import Map, Way
from bot.services.whereabouts import marks, sites
from bot.services.whereabouts.marks import Entered, Position
from bot.services.whereabouts.sites import Site
from bot.store.facts import Fact, Kind
from rules.entries import Entry, Tone
from rules.freakfest.catalog.rooms import ENTER
from rules.names import find, fold, suggest
from rules.refusal import Refusal


async def ways_of(tx: Transaction, who: Explorer) -> list[Way]:
    return (await Map.of(tx)).ways(who.room, who.sheet, who.reader)


def ways_back(who: Explorer, ways: list[Way]) -> list[Way]:
    """Return what foes do not bar: the way that they came or, if that is gone, those to a start."""
    came_from = who.position.came_from if who.position else ""
    usable = [way for way in ways if not way.bar]
    return [way for way in usable if way.key == came_from] or [way for way in usable if way.room.start]


async def go(tx: Transaction, report: Report, who: Explorer, typed: str) -> None:
    await who.require_able(tx)
    if not (ways := await ways_of(tx, who)):
        raise Refusal(f"No way leads out of {who.site.name}." if who.site else "No room is open to go to.")
    if fold(typed) == who.room:
        raise Refusal(f"{who.name} is in {who.inside().name} already.")
    if (name := find(typed, known := [way.room.name for way in ways])) is None:
        start = f"from {who.site.name} " if who.site else ""
        raise Refusal(f"No way leads {start}to “{typed[:60]}”. {suggest(typed, known)}")
    way = next(way for way in ways if way.room.name == name)
    if way.bar:
        raise Refusal(way.bar)
    if (names := await who.foes_in_the_way(tx)) and way not in ways_back(who, ways):
        raise explorers.in_the_way(who, names)
    site = await sites.load(tx, way.key)
    assert site is not None
    if (fight := await explorers.fight_in(tx, site)) and not who.reader.reads(fight.row.audience):
        raise Refusal(f"Something is going on in {site.name}, in a channel that you cannot read. Try later.")
    # An undo is asked for where the news went.
    await site.there(tx).reversal_id()
    await enter(tx, report, who, site, "enters")
    await fights.meet(tx, report, site, [who.row.id])


async def enter(tx: Transaction, report: Report, who: Explorer, site: Site, verb: str) -> None:
    """Walk in, past the lock and the traps."""
    there = site.there(tx)
    if site.is_locked:
        await locks.turn_key(there, report, who, site)
    await place(tx, report, who, site, verb)
    await traps.spring(there, report, who, site, ENTER)


async def place(tx: Transaction, report: Report, who: Explorer, site: Site, verb: str) -> None:
    """Move a character, and tell the channels of both rooms. `verb` goes between the two names."""
    there, left, reader = site.there(tx), who.site, who.reader
    position = Position(
        site.key, who.row.id, who.room, there.caller.channel_id, reader.role_ids, reader.moderates
    )
    is_first = site.mark(Entered) is None
    await site.save(there, (who.position, position), (None, Entered(site.key) if is_first else None))
    who.position, who.site = position, site
    is_elsewhere = there.caller.channel_id != tx.caller.channel_id or tx.caller.user_id != who.row.owner_id
    news = report.tell(
        there, Entry(who.name, f"{verb} {site.name}"), calling=[who.row.owner_id] * is_elsewhere
    )
    # Rooms that share a channel would otherwise begin a scene at every step.
    news.scene = site.name if is_first or site.channel else news.scene
    if is_first and site.room.text:
        news.entries.append(Entry(None, site.room.text, Tone.PROSE))
        report.described = "" if is_elsewhere else site.key
    await who.write(there, fact_of(who.row, site, Deed.ENTERED, f"Entered {site.name}."))
    if left and left.there(tx).caller.channel_id != there.caller.channel_id and left.channel:
        report.tell(left.there(tx), Entry(who.name, f"leaves {left.name}"))


async def take_out(tx: Transaction, report: Report, who: Explorer) -> None:
    """Leave a character in no room."""
    await marks.remove(tx, who.position)
    if left := who.site:
        report.tell(left.there(tx), Entry(who.name, f"leaves {left.name}"))
        await who.write(left.there(tx), Fact(Kind.ROOM, f"Left {left.name}."))
    who.position = who.site = None
