"""Searching a room, once for a character on a story day."""

from collections.abc import Sequence
from dataclasses import replace

from bot.referee.journal import Undoing, puts_back
from bot.referee.transaction import Transaction
from bot.services.freakfest.alterations import Giving, Patient
from bot.services.rooms import traps
from bot.services.rooms.explorers import Explorer
from bot.services.rooms.report import Deed, Report, fact_of, private_fact
from bot.services.rooms.things import UNFAMILIAR
from bot.services.whereabouts.marks import Searched
from bot.services.whereabouts.sites import Site
from bot.store import memos, tables
from bot.store.changes import Change
from bot.store.facts import Fact, Kind
from bot.store.memos import Memo, Need
from rules.entries import Entry, Sum, Told, Tone
from rules.freakfest.catalog import Catalog, Find, Item
from rules.freakfest.catalog.rooms import SEARCH
from rules.freakfest.character import Gear
from rules.freakfest.loot import Gift, names_in, read_gift
from rules.freakfest.rooms import exploring
from rules.names import listing
from rules.refusal import Refusal
from rules.table import SelfPlayingTable

#: The kind of change in the journal that a natural 20 leaves in the inbox.
_MEMO = "search memo"


class RerollOnOffer(Refusal):
    """A player who has a reroll says beforehand whether to use it, as a find goes to whoever is first."""


def has_searched(tx: Transaction, who: Explorer, site: Site) -> bool:
    mark = site.mark(Searched, f"{who.row.id}:{site.key}")
    # A later day is one that has been undone since.
    return mark is not None and mark.day >= tx.settings.story_day


async def search(tx: Transaction, report: Report, who: Explorer, reroll: bool | None) -> None:
    site = who.inside()
    await who.require_free_hands(tx)
    if has_searched(tx, who, site):
        raise Refusal(f"{who.name} has searched {site.name} today: once a story day (house rule).")
    tx, finds = site.there(tx), site.left(site.finds)
    finds = [find for find in finds if all(it.by != who.row.id for it in site.spent(find))]
    catalog = Catalog.of(world := await tx.world(who.sheet.entry_names))
    if reroll is None and exploring.has_reroll(who.sheet, catalog, world):
        raise RerollOnOffer("You have a reroll. Spend it if the die shows 10 or less? The new roll stands.")
    if not await traps.spring(tx, report, who, site, SEARCH):
        return
    *first, roll = thrown = exploring.search(
        who.sheet, catalog, world, SelfPlayingTable(tx.die), bool(reroll)
    )
    await traps.note_rolls(tx, who, "check", thrown)
    for it in first:
        told = Told(lead=f"{who.name} rerolls their search", working="first roll")
        report.tell(tx, Entry(who.name, "rerolls their search", Tone.BOON, it, told=told))
    find, searched = exploring.hardest(finds, roll.total), Searched(site.key, who.row.id, world.story_day)
    spent = site.spending(find, who.row.id) if find else None
    await site.save(tx, (site.mark(Searched, searched.key), searched), (None, spent))
    await (_find(tx, report, who, roll, find) if find else _find_nothing(tx, report, who, roll))


async def _find_nothing(tx: Transaction, report: Report, who: Explorer, roll: Sum) -> None:
    site = who.inside()
    report.tell(tx, _entry(who, roll, "nothing", Tone.ROLL))
    await who.write(tx, fact_of(who.row, site, Deed.SEARCHED, f"{_searched(site, roll)} nothing."))
    if roll.natural == 20:
        words = f"{who.name} searches {site.name} with a natural 20 ({roll.total}), and finds nothing"
        await tx.tell_moderators(memo := Memo(Need.ANSWER, words, user_id=who.row.owner_id))
        await tx.journal(Change(_MEMO, str(memo.id), None, "filed"))
        report.tell(tx, Entry(None, "That was a natural 20, so a moderator will say if more comes of it."))


@puts_back(_MEMO)
async def _withdraw(tx: Transaction, undoing: Undoing, made: Sequence[Change]) -> None:
    await memos.remove(tx.connection, memos.OPEN, tables.memos.c.id.in_([int(it.key) for it in made]))


async def _find(tx: Transaction, report: Report, who: Explorer, roll: Sum, find: Find) -> None:
    catalog = Catalog.of(world := await tx.world(names_in(find.reward)))
    site, gift = who.inside(), read_gift(find.reward, catalog, trusting=True) if find.reward else Gift()
    outcome = Giving(gift, as_fits=True).make(Patient(who.sheet, "", catalog, world))
    for name, count in outcome.left.gear.items():
        await site.put_down(tx, [Gear.new(catalog.find_gear(name) or Item(name))] * count, catalog)
    shown = Gift({it: n for it, n in gift.gear.items() if it not in gift.secret}, gift.coins)
    named = [str(shown), UNFAMILIAR * bool(gift.secret), "a clue" * bool(find.text)]
    found = "something" if find.secret else listing(filter(None, named))
    report.tell(tx, _entry(who, roll, found, Tone.BOON))
    no_room = f" There is no room for {outcome.left}, so it lies in the room." if outcome.left.gear else ""
    if gift and (find.secret or gift.secret or no_room):
        report.private.append(Entry(None, f"You find {gift}.{no_room}", Tone.BOON, audience=()))
    if find.text:
        report.private.append(Entry(None, find.text, audience=()))
    account = f"{_searched(site, roll)} {gift or 'a clue'}.{no_room} {find.text}".strip()
    searched = fact_of(who.row, site, Deed.SEARCHED, "")
    given = private_fact(who.row, account) if find.secret else Fact(Kind.ROOM, account)
    await who.write(tx, replace(given, kind=Kind.GIFT, effect=outcome.effect), searched)


def _entry(who: Explorer, roll: Sum, found: str, tone: Tone) -> Entry:
    text, rest = f"searches {who.inside().name}", f"and finds {found}"
    told = Told(lead=f"{who.name} {text}", rest=rest, working="search")
    return Entry(who.name, f"{text} {rest}", tone, roll, told=told)


def _searched(site: Site, roll: Sum) -> str:
    return f"Searched {site.name} with a roll of {roll.total}, and found"
