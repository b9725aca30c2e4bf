"""Springing traps, and a moderator's word on one that would kill."""

from dataclasses import replace

from bot.referee.announcements import record
from bot.referee.availability import require_free
from bot.referee.transaction import Transaction
from bot.services.dice import rolls
from bot.services.freakfest.alterations import Hurting, Patient
from bot.services.rooms import explorers
from bot.services.rooms.explorers import Explorer
from bot.services.rooms.report import Deed, Report, fact_of
from bot.services.whereabouts import marks, sites
from bot.services.whereabouts.marks import Peril
from bot.services.whereabouts.sites import Site
from bot.store.facts import Effect, Fact, Kind
from rules import codec
from rules.entries import Change, Entry, Sum, Told, Tone
from rules.freakfest.catalog import Catalog, Trap
from rules.freakfest.character import Condition
from rules.freakfest.effects import effects_of
from rules.freakfest.rooms import exploring
from rules.freakfest.wounds import flat, is_worked
from rules.names import fold
from rules.refusal import Refusal
from rules.table import SelfPlayingTable
from rules.tape import Rolled


async def spring(tx: Transaction, report: Report, who: Explorer, site: Site, moment: str) -> bool:
    """Spring the room's traps of one moment, and return whether the character can go on."""
    for trap in site.left(it for it in site.traps if it.on == moment):
        await _spring(tx, report, who, site, trap)
        if who.sheet.health <= 0 or site.mark(Peril, who.row.id):
            return False
    return True


async def note_rolls(tx: Transaction, who: Explorer, what: str, thrown: list[Sum]) -> None:
    """Keep d20s for their player's /luck."""
    faces = [Rolled(20, face) for it in thrown for face in (*it.faces, *it.dropped)]
    row = rolls.row_for(tx, what, codec.dump(thrown[-1]), faces)
    await rolls.add_many(tx.connection, [replace(row, user_id=who.row.owner_id)])


async def _spring(tx: Transaction, report: Report, who: Explorer, site: Site, trap: Trap) -> None:
    catalog = Catalog.of(await tx.world(who.sheet.entry_names))
    sprung = exploring.spring(trap, who.sheet, catalog, SelfPlayingTable(tx.die))
    await site.save(tx, (None, site.spending(trap, who.row.id)))
    await note_rolls(tx, who, "check", [sprung.roll])
    rest = "and gets clear" if sprung.damage is None else "and is caught"
    told = Told(lead=f"{who.name} springs {trap.name}", rest=rest, working=trap.stat)
    tone = Tone.MISS if sprung.damage is None else Tone.MISHAP
    narration = [Entry(None, trap.text, Tone.PROSE)] if trap.text else []
    news = report.tell(
        tx, *narration, Entry(who.name, f"springs {trap.name} {rest}", tone, sprung.roll, told=told)
    )
    account = f"Sprang {trap.name} in {site.name}, with a roll of {sprung.roll.total}."
    await who.write(tx, fact_of(who.row, site, Deed.SPRUNG, account, trap.name))
    if sprung.damage and sprung.kills:
        where = tx.caller.channel_id, tx.now
        await site.save(
            tx, (None, Peril(site.key, who.row.id, trap.name, sprung.damage.total, trap.inflicts, *where))
        )
        news.entries.append(Entry(None, f"That would kill {who.name}, so a moderator decides.", Tone.RULING))
        news.calls_moderators = True
    elif sprung.damage:
        await _harm(tx, report, who, trap.name, sprung.damage, trap.inflicts)


async def decide(tx: Transaction, report: Report, peril_id: int, kills: bool) -> None:
    """Let a trap kill, or have it leave its victim alive."""
    tx.require_moderator()
    peril = await marks.by_id(tx, Peril, peril_id)
    if not (peril and (who := await explorers.by_id(tx, peril.character_id))):
        raise Refusal("That has been settled already.")
    require_free(who.row)
    if channel := tx.channels.by_id(tx.guild_id, peril.channel_id):
        tx = sites.in_channel(tx, channel)
    await marks.remove(tx, peril)
    catalog = Catalog.of(await tx.world(who.sheet.entry_names))
    amount = peril.damage if kills else exploring.survivable(peril.damage, who.sheet, catalog)
    act = (
        f"lets {peril.trap} do its worst to {who.name}"
        if kills
        else f"spares {who.name} the worst of {peril.trap}"
    )
    ruling = await record(tx, act, "", own=who.row.owner_id == tx.caller.user_id)
    report.tell(tx, ruling, calling=[who.row.owner_id])
    if not who.sheet.dead:
        await _harm(tx, report, who, peril.trap, flat(amount), peril.inflicts)


async def _harm(
    tx: Transaction, report: Report, who: Explorer, trap: str, damage: Sum, inflicts: str
) -> None:
    sheet, before = who.sheet, who.sheet.health
    catalog = Catalog.of(world := await tx.world([*sheet.entry_names, inflicts]))
    if damage.total:
        outcome = Hurting(damage.total).make(Patient(sheet, "", catalog, world))
        await who.write(
            tx, Fact(Kind.WOUND, f"{trap}: {outcome.account}", "", replace(outcome.effect, thing=trap))
        )
        damage = damage.plus(*effects_of(sheet, catalog).spared(damage.total))
        told = Told("", f"{trap} hurts {who.name}", "for", damage.total, working="damage" * is_worked(damage))
        change = Change(who.name, "Health", before, sheet.health, sheet.state.value)
        tone, roll = Tone.HIT if sheet.health > 0 else Tone.DOWN, damage if is_worked(damage) else None
        report.tell(tx, Entry(who.name, f"is hurt by {trap}", tone, roll, change=change, told=told))
    if (
        (entry := catalog.conditions.get(fold(inflicts)))
        and not sheet.dead
        and sheet.take_on(Condition.of(entry))
    ):
        await who.write(
            tx, Fact(Kind.WOUND, f"{trap}: {who.name} is now {entry.name}.", "", Effect(thing=trap))
        )
        report.tell(tx, Entry(who.name, f"is now {entry.name}", Tone.MISHAP))
