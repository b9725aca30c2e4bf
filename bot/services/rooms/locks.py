"""Keys, answers, and the time that a Nerd takes over a puzzle."""

from contextlib import suppress
from dataclasses import replace
from math import ceil

from bot.referee.announcements import record
from bot.referee.transaction import Transaction
from bot.services.rooms import explorers
from bot.services.rooms.explorers import Explorer
from bot.services.rooms.report import Deed, Report, fact_of, private_fact
from bot.services.rooms.ways import Map, Way
from bot.services.whereabouts import marks, sites
from bot.services.whereabouts.marks import Guesses, Pondering, Unlocked, among
from bot.services.whereabouts.sites import Site
from bot.store import characters, room_marks
from bot.store.facts import Fact, Kind
from rules.entries import Entry, Tone
from rules.freakfest.catalog import Catalog
from rules.freakfest.loot import is_secret
from rules.freakfest.rooms import exploring
from rules.names import counted, listing, pick
from rules.refusal import Refusal

#: The clock's name for the end of a Nerd's work.
PUZZLE = "puzzle"


async def puzzles_of(tx: Transaction, who: Explorer) -> list[Way]:
    """Return the locked ways before a character that an answer would open."""
    return [way for way in (await Map.of(tx)).ways(who.room, who.sheet, who.reader) if way.is_puzzle]


async def turn_key(tx: Transaction, report: Report, who: Explorer, site: Site) -> None:
    key = who.sheet.supply_of(site.room.needs)
    assert key is not None
    is_veiled = is_secret(key.name, Catalog.of(await tx.world([key.name])))
    await _unlock(tx, report, who, site, "with a key" if is_veiled else f"with {key.name}")


async def guess(tx: Transaction, report: Report, who: Explorer, answer: str) -> None:
    """Try an answer on every puzzle that is before a character."""
    puzzles, _ = await _puzzles(tx, who)
    owned = await characters.find(tx.connection, tx.guild_id, owner_id=who.row.owner_id)
    theirs = room_marks.its.kind == Guesses.kind, room_marks.its.character_id.in_([it.id for it in owned])
    earlier = among(await marks.find(tx, *theirs), Guesses)
    wrong = [at for it in earlier for at in it.times]
    if (wait := exploring.next_guess_at(wrong) - tx.now) > 0:
        raise Refusal(f"That is {exploring.GUESSES} wrong answers lately. Try again in {_minutes(wait)}.")
    if right := [way for way in puzzles if exploring.is_answer(answer, way.room)]:
        for way in right:
            await _solve(tx, report, who, way.key, "with the right answer")
        return
    own = next((it for it in earlier if it.character_id == who.row.id), None)
    times = (*(own.times if own else ()), tx.now)[-exploring.GUESSES :]
    # Nobody else hears of it, so there is nothing for a moderator to undo.
    with tx.reversible(None):
        await marks.save(tx, (own, Guesses("", who.row.id, times)))
        await who.write(tx, private_fact(who.row, f"Answered “{answer[:100]}”, and nothing opened."))
    wait = exploring.next_guess_at([*wrong, tx.now]) - tx.now
    later = f" You can try again in {_minutes(wait)}." if wait > 0 else ""
    report.private.append(Entry(None, f"“{answer[:100]}” opens nothing.{later}", Tone.MISS))


async def ponder(tx: Transaction, report: Report, who: Explorer, typed: str | None = None) -> None:
    """Set about a puzzle without its answer. The time is rolled once, and runs wherever they go."""
    puzzles, catalog = await _puzzles(tx, who)
    if (minutes := who.sheet.class_in(catalog).puzzle_minutes) is None:
        raise Refusal(f"{who.name} has no class with a knack for puzzles, so give the answer.")
    names = [way.room.name for way in puzzles]
    if not typed and len(names) > 1:
        raise Refusal(f"Say which to work on, as room: {listing(names[:12], 'or')}.")
    way = puzzles[names.index(pick(typed or names[0], names, "puzzle"))]
    if begun := await marks.one(tx, Pondering, f"{who.row.id}:{way.key}"):
        if begun.due > tx.now:
            raise Refusal(f"{who.name} is working on that, and needs {_minutes(begun.due - tx.now)} more.")
        await _solve(tx, report, who, way.key, "by working it out")
        return
    there, face = who.site.there(tx) if who.site else tx, tx.die(20)
    mark = Pondering(way.key, who.row.id, tx.now + 60 * face * minutes, there.caller.channel_id)
    await marks.save(there, (None, mark))
    stored = await marks.one(tx, Pondering, mark.key)
    await tx.set_timer(PUZZLE, stored.id if stored else 0, mark.due, fixed=True)
    account = f"sets about the lock of {way.room.name}, which will take {counted(face * minutes, 'minute')}"
    report.tell(there, Entry(who.name, f"{account} (d20 {face} × {minutes})", Tone.CLOCK))
    await who.write(there, Fact(Kind.ROOM, f"{who.name} {account}."))


async def time_is_up(tx: Transaction, report: Report, mark_id: int) -> None:
    """Open what a Nerd has been working on. If they are not at the door, it waits for them to come back."""
    mark = await marks.by_id(tx, Pondering, mark_id)
    if not (mark and (who := await explorers.by_id(tx, mark.character_id))):
        return
    channel = tx.channels.by_id(tx.guild_id, mark.channel_id) or (who.site and who.site.channel)
    tx = sites.in_channel(tx, channel) if channel else tx.by(replace(tx.caller, channel_id=mark.channel_id))
    with suppress(Refusal):
        if any(way.key == mark.room for way in (await _puzzles(tx, who))[0]):
            await _solve(tx, report, who, mark.room, "by working it out")
            report.tell(who.site.there(tx) if who.site else tx, calling=[who.row.owner_id])


async def force(tx: Transaction, report: Report, key: str) -> None:
    """Unlock a room by a moderator's ruling."""
    site = await sites.load(tx, key)
    if site is None or not site.is_locked:
        raise Refusal("That room is not locked any more.")
    await site.save(tx, (None, Unlocked(site.key)))
    report.tell(site.there(tx), await record(tx, f"unlocks {site.name}", "", own=False), in_story=False)


async def _puzzles(tx: Transaction, who: Explorer) -> tuple[list[Way], Catalog]:
    await who.require_free_hands(tx)
    if not (puzzles := await puzzles_of(tx, who)):
        raise Refusal(f"There is no puzzle before {who.name}.")
    catalog = Catalog.of(await tx.world(who.sheet.entry_names))
    exploring.require_puzzler(who.sheet, catalog)
    return puzzles, catalog


async def _solve(tx: Transaction, report: Report, who: Explorer, key: str, how: str) -> None:
    site = await sites.load(tx, key)
    assert site is not None
    await _unlock(who.site.there(tx) if who.site else tx, report, who, site, how)


async def _unlock(tx: Transaction, report: Report, who: Explorer, site: Site, how: str) -> None:
    await site.save(tx, (None, Unlocked(site.key)))
    report.tell(tx, Entry(who.name, f"unlocks {site.name} {how}, for everyone", Tone.BOON))
    await who.write(tx, fact_of(who.row, site, Deed.UNLOCKED, f"Unlocked {site.name} {how}."))


def _minutes(seconds: float) -> str:
    return counted(ceil(seconds / 60), "minute")
