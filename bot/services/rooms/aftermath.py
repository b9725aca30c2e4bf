"""What follows from a step of a match: a runner arrives, a fight leaves its spoils, or another begins.

That is kept under a reversal of its own, which is taken back when the step is undone.
"""

from collections.abc import Awaitable, Callable, Sequence

from bot.referee import journal
from bot.referee.caller import Caller
from bot.referee.journal import Undoing, puts_back
from bot.referee.match import Seat
from bot.referee.match_action import MatchAction
from bot.referee.transaction import Transaction
from bot.services.rooms import channels, explorers, fights, foes, moving, things
from bot.services.rooms.explorers import Explorer
from bot.services.rooms.report import Report
from bot.services.whereabouts import company, marks, sites
from bot.services.whereabouts.marks import Fight, Foe, Monster, Survivors, Waiting, among
from bot.services.whereabouts.sites import Site
from bot.store import changes, facts, tables
from bot.store.changes import Change, Reversal
from bot.store.facts import Fact, Kind
from rules import codec, kept_npcs
from rules.entries import Entry, Tone
from rules.freakfest import FreakFest
from rules.freakfest.catalog import Catalog
from rules.freakfest.character import Character, Gear, Place, Wear
from rules.freakfest.encounter import FLED, Encounter, Fighter
from rules.kept_npcs import KeptNpc
from rules.names import fold
from rules.refusal import Refusal

#: The change in the journal that ties a reversal to its step.
_AFTER = "after"
Tell = Callable[[Transaction, Report], Awaitable[None]]


async def follow(tx: Transaction, action: MatchAction, tell: Tell) -> None:
    """Do and tell what follows from a step that has been stored."""
    row, is_over = action.loaded.row, action.match.position.over
    site, freed = await _site_of(tx, action), action.channel_freed
    waiting = [it for it in await marks.every(tx, Waiting) if it.channel_id == freed] if freed else []
    report = Report(mover=tx.caller.user_id)
    tx = tx.by(Caller(row.guild_id, row.channel_id, audience=row.audience))
    if waiting or (site and (is_over or action.came_out)):
        await _go_on(tx, action, site, waiting, report, tell)
    if action.fell_idle and any(it.channel_id == row.channel_id for it in await marks.every(tx, Waiting)):
        await channels.make_way(tx)


async def _go_on(
    tx: Transaction,
    action: MatchAction,
    site: Site | None,
    waiting: list[Waiting],
    report: Report,
    tell: Tell,
) -> None:
    row, is_over = action.loaded.row, action.match.position.over
    with tx.reversible(Reversal("that")):
        await tx.journal(Change(_AFTER, f"{row.id}:{action.number}", None, "done"))
        if site:
            await _end(tx, report, action, site) if is_over else None
            for seat in action.came_out:
                await _come_out(tx, report, action, seat, site)
        for mark in waiting:
            if (other := await sites.load(tx, mark.room)) and other.mark(Waiting):
                channel = tx.channels.by_id(tx.guild_id, mark.channel_id)
                await fights.meet(sites.in_channel(tx, channel) if channel else tx, report, other)
        await tell(tx, report)


async def take_back(tx: Transaction, action: MatchAction) -> None:
    """Undo what followed from the steps that an action voids, or refuse if play has gone on from there."""
    row, its = action.loaded.row, tables.changes.c
    steps = its.kind == _AFTER, its.key.in_([f"{row.id}:{number}" for number in action.voids])
    for tie in reversed(await changes.find(tx.connection, tx.guild_id, *steps)):
        undoing = Undoing(reversal_id=tie.reversal_id, target=Reversal("that", id=tie.reversal_id))
        with tx.reversible(None):
            await undoing.apply(tx, [str(it.id) for it in await journal.standing(tx, undoing.target)])
        await facts.mark_undone(tx.connection, tables.facts.c.reversal_id == tie.reversal_id)
        await changes.remove(tx.connection, tie.reversal_id)
    if action.settles and _room_of(action):
        await _require_as_it_was(tx, action)


async def _require_as_it_was(tx: Transaction, action: MatchAction) -> None:
    """Refuse to reopen a fight whose room is no longer there for it, or that someone has walked out of."""
    if (site := await _site_of(tx, action)) is None:
        raise Refusal("Its room has been reset or deleted, or has gone on too long since, so it stays over.")
    rooms = await company.rooms_by_character(tx)
    for seat in action.match.seats:
        if not seat.released and rooms.get(seat.character_id or 0, site.key) != site.key:
            raise Refusal(
                f"{seat.name} is no longer in {site.name}. Undo that move first, where it was told."
            )


@puts_back(_AFTER)
async def _untie(tx: Transaction, undoing: Undoing, made: Sequence[Change]) -> None:
    """There is nothing to put back."""


def _room_of(action: MatchAction) -> str:
    return str(action.loaded.progress.state.room) if action.loaded.row.game == FreakFest.key else ""


async def _site_of(tx: Transaction, action: MatchAction) -> Site | None:
    site = await sites.load(tx, key) if (key := _room_of(action)) else None
    fight = site.mark(Fight) if site else None
    return site if fight and fight.match_id == action.loaded.row.id else None


async def _come_out(tx: Transaction, report: Report, action: MatchAction, seat: Seat, site: Site) -> None:
    """Leave what a character dropped where it fell, and have one who fled arrive."""
    fighter: Fighter | None = action.loaded.progress.state.fighters.get(seat.name)
    if not (fighter and (who := await explorers.by_id(tx, seat.character_id or 0))):
        return
    carried = next((it for it in reversed(action.match.carried) if it.character_id == who.row.id), None)
    if carried and (dropped := sites.take_dropped(codec.load(Character, carried.before), who.sheet)):
        await site.put_down(tx, dropped, fighter.catalog)
        report.tell(
            tx, Entry(None, f"Dropped by {who.name}: {things.lying_about(dropped, fighter.catalog)}.")
        )
        await who.write(tx, Fact(Kind.ROOM, f"Left in {site.name}: {', '.join(it.name for it in dropped)}."))
    if fighter.gone == FLED:
        await _arrive(tx, report, who, fold(fighter.route))


async def _arrive(tx: Transaction, report: Report, who: Explorer, route: str) -> None:
    """If the way that they named has shut since, they go back, or by any other."""
    ways = [way for way in await moving.ways_of(tx, who) if not way.bar]
    ways = [way for way in ways if way.key == route] or moving.ways_back(who, ways) or ways
    if ways and (site := await sites.load(tx, ways[0].key)):
        await moving.enter(tx, report, who, site, "flees to")
        await fights.meet(tx, report, site, [who.row.id])
    else:
        await moving.take_out(tx, report, who)


async def _end(tx: Transaction, report: Report, action: MatchAction, site: Site) -> None:
    await site.save(tx, (site.mark(Fight), None))
    if not action.match.position.begun:
        return
    state: Encounter = action.loaded.progress.state
    catalog = Catalog.of(world := await tx.world())
    seats = [(it, state.fighters[it.name]) for it in action.match.seats if it.name in state.fighters]
    friendly = {fighter.side for seat, fighter in seats if not seat.npc}
    npcs = [(seat, fighter) for seat, fighter in seats if seat.npc]
    monsters, seated = (
        {it.key: it for it in among(site.marks, Monster)},
        {fold(it.template) for it, _ in npcs},
    )
    # A unique NPC that was busy elsewhere is still to be met.
    staying = [it for it in foes.listed(site, world, catalog) if fold(it.template) not in seated]
    names, spoils = list[str](), list[Gear]()
    for seat, fighter in npcs:
        monster, orders = monsters.get(fold(seat.template)), action.match.orders[seat.name]
        if not fighter.standing or fighter.side in friendly:
            await site.save(tx, (monster, None))
            spoils += await _spoils(tx, seat, fighter, catalog)
            continue
        names.append(seat.name)
        sheet = "" if seat.unique else action.game.keep_npc(state, seat.name, world)[0]
        foe = Foe(seat.template, seat.name, fighter.side, orders.left_to_bot, orders.hidden, sheet)
        staying += [] if monster else [foe]
    truce = (
        tuple(seat.character_id or 0 for seat, it in seats if it.standing and not seat.npc) if names else ()
    )
    await site.save(
        tx, (site.mark(Survivors), Survivors(site.key, site.room.encounter, tuple(staying), truce))
    )
    await site.put_down(tx, spoils, catalog)
    if names:
        report.tell(tx, Entry(None, f"Still in {site.name}: {things.few_of(names)}.", Tone.MISHAP))
    if spoils:
        report.tell(
            tx, Entry(None, f"Left lying in {site.name}: {things.lying_about(spoils, catalog)}.", Tone.BOON)
        )
    if any(it.standing and not seat.npc for seat, it in seats):
        over = [] if report.news else [Entry(None, f"The fight in {site.name} is over.")]
        report.tell(tx, *over, in_story=not over).invites = True


async def _spoils(tx: Transaction, seat: Seat, fighter: Fighter, catalog: Catalog) -> list[Gear]:
    """Return what an NPC leaves: all if it fell. One that ran leaves what it dropped, and any key."""
    keys, sheet = {fold(room.needs) for room in catalog.rooms.values()}, fighter.character

    def is_left(gear: Gear) -> bool:
        stays = sheet.health <= 0 or gear.place == Place.DROPPED or fold(gear.name) in keys
        return stays and gear.wear != Wear.BROKEN and gear.place != Place.CONFISCATED

    if not seat.unique:
        return list(filter(is_left, sheet.inventory))
    kept = KeptNpc.of(seat.template, await tx.world([seat.template]))
    own = codec.load(Character, kept.sheet) if kept.sheet else Character(seat.name)
    if left := list(filter(is_left, own.inventory)):
        own.inventory = [gear for gear in own.inventory if not is_left(gear)]
        account = f"Left behind: {', '.join(gear.name for gear in left)}"
        await tx.save_entries([(kept_npcs.KIND, kept.name, kept.after(codec.dump(own), tx.now, account))])
    return left
