"""What lies in a room, and what the fallen carry."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from bot.referee.announcements import record
from bot.referee.availability import require_free
from bot.referee.transaction import Transaction
from bot.services.characters import roster
from bot.services.freakfest.downtime import sheet_of
from bot.services.rooms import explorers
from bot.services.rooms.explorers import Explorer
from bot.services.rooms.report import Deed, Report, fact_of
from bot.services.whereabouts import marks
from bot.services.whereabouts.marks import BodySearch, Pile, among
from bot.services.whereabouts.sites import Site
from bot.store import facts, tables
from bot.store.characters import CharacterRow
from bot.store.facts import Fact, Kind
from rules.entries import Entry, Tone
from rules.freakfest import inventory
from rules.freakfest.catalog import Catalog
from rules.freakfest.character import Gear, Place, Wear
from rules.freakfest.loot import is_secret, several
from rules.names import find, fold, free_name, listing, suggest
from rules.refusal import Refusal

#: What stands for a secret entry until somebody holds it.
UNFAMILIAR = "something unfamiliar"


async def piles(tx: Transaction, site: Site) -> dict[str, Pile]:
    """Return what lies in a room, by the name that players see."""
    lying, found = among(site.marks, Pile), dict[str, Pile]()
    catalog = Catalog.of(await tx.world(it.name for it in lying))
    for pile in lying:
        found[free_name(UNFAMILIAR if pile.secret or is_secret(pile.name, catalog) else pile.name, found)] = (
            pile
        )
    return found


async def bodies(tx: Transaction, who: Explorer) -> list[CharacterRow]:
    """Return the others in the room who are down, as far as the caller knows."""
    others = [row for row in await explorers.rows_in(tx, who.inside()) if row.id != who.row.id]
    return [it.row for it in await roster.profiles(tx, others, tx.sight) if sheet_of(it).health <= 0]


async def take_named(tx: Transaction, report: Report, who: Explorer, typed: str) -> None:
    """Take one of a pile or, given the name of someone who has fallen, ask for leave to search them."""
    await who.require_free_hands(tx)
    lying, fallen = await piles(tx, who.inside()), {row.name: row for row in await bodies(tx, who)}
    if (name := find(typed, dict.fromkeys([*lying, *fallen]))) is None:
        raise Refusal(await _why_not(tx, who, typed, list(lying), list(fallen)))
    await (
        take(tx, report, who, lying[name].id)
        if name in lying
        else ask_leave(tx, report, who, fallen[name].id)
    )


async def _why_not(tx: Transaction, who: Explorer, typed: str, lying: list[str], fallen: list[str]) -> str:
    """Return why a thing cannot be taken, and what can be done instead."""
    room, (holder, thing) = who.inside().name, await _seen_with(tx, who, typed)
    if holder and holder not in fallen:
        return f"{holder} carries {thing}, and can pass it on with /freakfest hand."
    body = holder or next(iter(fallen), "")
    asking = f" To search {body}, ask a moderator’s leave with /room take item: {body}." if body else ""
    if holder:
        return f"{holder} carries {thing}.{asking}"
    if not lying:
        return f"Nothing lies about in {room}.{asking}"
    return f"No “{typed[:60]}” lies in {room}. {suggest(typed, lying)}{asking}"


async def _seen_with(tx: Transaction, who: Explorer, typed: str) -> tuple[str, str]:
    """Return another in the room who has a thing that the caller could see them get, and its name."""
    others = [row for row in await explorers.rows_in(tx, who.inside()) if row.id != who.row.id]
    each = tables.facts.c
    gains = each.character_id.in_([row.id for row in others]), each.kind.in_([Kind.GIFT, Kind.ROOM])
    seen = {
        (it.character_id, name)
        for it in await facts.find(tx.connection, tx.guild_id, facts.STANDING, *gains)
        if tx.sight.sees(it.channel_id, it.audience)
        for name in [*it.effect.gear, it.effect.thing]
    }
    holders = {
        gear.name: it.row.name
        for it in await roster.profiles(tx, others, tx.sight)
        for gear in sheet_of(it).inventory
        if gear.place == Place.HELD and (it.row.id, gear.name) in seen
    }
    return (holders[name], name) if (name := find(typed, holders)) else ("", "")


async def take(tx: Transaction, report: Report, who: Explorer, pile_id: int) -> None:
    site = who.inside()
    await who.require_free_hands(tx)
    shown, pile = next((it for it in (await piles(tx, site)).items() if it[1].id == pile_id), ("", None))
    if pile is None:
        raise Refusal("That is no longer there. /room look shows what is.")
    inventory.require_room(who.sheet)
    tx, (gear, *rest) = site.there(tx), sorted(pile.gear, key=lambda it: (it.wear != Wear.SOUND, -it.charges))
    await site.save(tx, (pile, replace(pile, gear=tuple(rest)) if rest else None))
    who.sheet.inventory.append(replace(gear))
    public = shown if shown == pile.name else UNFAMILIAR
    report.tell(tx, Entry(who.name, f"takes {public}"))
    if public == UNFAMILIAR:
        report.private.append(Entry(None, f"It is {gear}.", audience=()))
    await who.write(tx, fact_of(who.row, site, Deed.TAKEN, f"Took {gear}, in {site.name}.", public))


async def ask_leave(tx: Transaction, report: Report, who: Explorer, body_id: int) -> None:
    site = who.inside()
    await who.require_free_hands(tx)
    if (body := next((row for row in await bodies(tx, who) if row.id == body_id), None)) is None:
        raise Refusal("They are no longer lying there.")
    if site.mark(BodySearch, body.id):
        raise Refusal(f"The moderators have been asked about {body.name} already.")
    tx = site.there(tx)
    asked = BodySearch(site.key, body.id, who.row.id, tx.caller.channel_id, tx.now)
    await site.save(tx, (await marks.one(tx, BodySearch, body.id), asked))
    account = f"would search {body.name}, which needs a moderator’s leave"
    report.tell(tx, Entry(who.name, account, Tone.RULING), in_story=False).calls_moderators = True
    await who.write(tx, Fact(Kind.ROOM, f"{who.name} {account}."))


async def answer(tx: Transaction, report: Report, mark_id: int, allows: bool) -> None:
    """Lay out all that a fallen character carries, or leave it be."""
    tx.require_moderator()
    asked = await marks.by_id(tx, BodySearch, mark_id)
    if not (asked and (body := await explorers.by_id(tx, asked.character_id))):
        raise Refusal("That has been settled already.")
    await marks.remove(tx, asked)
    asker = await explorers.by_id(tx, asked.asker_id)
    act = f"{'lets' if allows else 'does not let'} {asker.name if asker else 'anyone'} search {body.name}"
    players = [it.row.owner_id for it in (asker, body) if it]
    ruling = await record(tx, act, "", own=tx.caller.user_id in players)
    if allows and (body.room != asked.room or body.sheet.health > 0):
        raise Refusal(f"{body.name} is no longer lying there.")
    report.tell(body.site.there(tx) if body.site else tx, ruling, calling=players[:1], in_story=allows)
    if allows:
        await lay_out(tx, report, body)


async def lay_out(tx: Transaction, report: Report, who: Explorer, only: str = "") -> None:
    """Move what a character carries, or all of one name, to the floor of their room."""
    require_free(who.row)
    site, sheet = who.inside(), who.sheet
    tx, catalog = site.there(tx), Catalog.of(await tx.world(sheet.entry_names))
    going = [it for it in sheet.inventory if it.place == Place.HELD and fold(only) in ("", fold(it.name))]
    sheet.inventory = [it for it in sheet.inventory if it not in going]
    await site.put_down(tx, going, catalog)
    report.tell(tx, Entry(None, f"Lying in {site.name}, from {who.name}: {lying_about(going, catalog)}."))
    account = f"Left in {site.name} by a moderator’s ruling: {', '.join(map(str, going)) or 'nothing'}."
    await who.write(tx, Fact(Kind.RULING, account))


def lying_about(things: Iterable[Gear], catalog: Catalog) -> str:
    """Return words for what has come to lie in a room, with no secret named."""
    counts = Counter(UNFAMILIAR if is_secret(it.name, catalog) else it.name for it in things)
    return few_of([several(*it) for it in counts.items()]) or "nothing"


def few_of(names: Sequence[str], most: int = 12) -> str:
    return listing([*names[:most], f"{len(names) - most} more"] if names[most:] else names)
