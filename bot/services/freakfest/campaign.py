"""The changes that /mod sheet makes to one Freak Fest character or NPC."""

import re
from dataclasses import dataclass, replace

from bot.referee import sheet_record
from bot.referee.announcements import record
from bot.referee.match_action import MatchAction
from bot.referee.transaction import Transaction
from bot.services.characters import roster
from bot.services.freakfest import catalog as shelves
from bot.services.freakfest import downtime, subjects
from bot.services.freakfest.alterations import Charging, Confiscating, Healing, Hurting, Ruling
from bot.services.freakfest.sheet_rulings import SheetRuling, ruling_job
from bot.services.freakfest.subjects import Subject
from bot.services.whereabouts import company
from bot.services.whereabouts.company import ALL
from bot.store.characters import CharacterRow
from bot.store.database import each
from bot.store.facts import Fact, Kind
from rules.edits import Call, Damage, Heal
from rules.entries import Entry
from rules.freakfest import FreakFest, coins, healing
from rules.freakfest.advancement import next_medic_rank
from rules.freakfest.catalog import Catalog, spell_rank
from rules.freakfest.character import MOST_COINS, Character
from rules.freakfest.limits import MOST_HEALTH, within
from rules.freakfest.loot import SECRET, gear_names, is_secret
from rules.freakfest.rulings import (
    CALLS,
    LIFT_CONDITION,
    RESTORE_PUSH,
    RESTORE_REROLLS,
    SET_CONDITION,
    SPEND_REROLL,
    parcel,
)
from rules.names import few, find, fold, listing, pick, split_names
from rules.refusal import Refusal

SET_COINS, TAKE_COINS, MAKE_WEAPON = "set coins", "take coins", "make weapon"
RECOVER, WEAPONS, RESET = "recover", "weapons", "reset"
#: The changes that also take several characters, and several things.
SWEEPS = ("confiscate", RECOVER)
CHANGES = {
    **{name: what for name, what in CALLS.items() if name not in (SET_CONDITION, LIFT_CONDITION)},
    "damage": "Hurt them by the amount",
    "heal": "Heal them by the amount",
    "medic": "Make them a medic, or a better one",
    SET_COINS: "Make the amount their balance",
    TAKE_COINS: "Take the amount from their balance",
    RESET: "Put a unique NPC back as its template has it",
    MAKE_WEAPON: "Make an ordinary item a melee weapon, with the amount as its damage",
}
_COINS = re.compile(r"(\d{1,9})? ?coins?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Change:
    """One of the CHANGES, with the gear or rank and the amount that it needs."""

    name: str
    what: str = ""
    amount: int | None = None

    def named(self) -> "Change":
        """With its own name spelled out. To take `5 coins` is to take coins."""
        name = pick(self.name, CHANGES, "change")
        if name == "take" and (found := _COINS.fullmatch(self.what.strip())):
            return Change(TAKE_COINS, amount=int(found[1]) if found[1] else self.amount)
        return replace(self, name=name)

    def settled(self, character: Character, catalog: Catalog) -> "Change":
        """With its names spelled out."""
        name = pick(self.name, CHANGES, "change")
        if name == RESET:
            raise Refusal("Only a unique NPC can be reset, and only between its encounters.")
        if name in ("damage", "heal") and self.amount is None:
            raise Refusal("Give the amount.")
        within("The amount", self.amount, 1, MOST_HEALTH)
        if name == "medic":
            return Change("add rank", next_medic_rank(character, catalog).name)
        if name in ("damage", "heal", "revive"):
            return Change(name, amount=self.amount or 1)
        if name in (RESTORE_PUSH, RESTORE_REROLLS, SPEND_REROLL):
            return Change(name)
        if not self.what.strip():
            wanted = "rank" if name.endswith("rank") else "weapon or item"
            raise Refusal(f"Name the {wanted} in the option what.")
        if name == "give":
            return Change(name, catalog.gear(self.what).name)
        if name == "add rank":
            return Change(name, catalog.rank(self.what).name)
        held = belongings(character, name)
        what = spell_rank(self.what, held) if name == "remove rank" else self.what
        return Change(name, find(what, held) or what)

    def alteration(self) -> Hurting | Healing | Ruling:
        amount = self.amount or 0
        if self.name == "damage":
            return Hurting(amount)
        return Healing(amount) if self.name == "heal" else Ruling(self.name, self.what, amount)

    def act(self, who: str) -> str:
        return _ACTS[self.name].format(who=who, what=self.what, amount=self.amount)

    def veiled(self, catalog: Catalog) -> "Change":
        return replace(self, what=SECRET) if is_secret(self.what, catalog) else self


_ACTS = {
    "give": "gives {what} to {who}",
    "take": "takes {what} from {who}",
    "confiscate": "confiscates {who}’s {what}",
    "drop": "has {who} drop {what}",
    "recover": "returns {what} to {who}",
    "repair": "repairs {who}’s {what}",
    "refill": "refills {who}’s {what}",
    "revive": "revives {who}",
    "add rank": "gives {who} the rank {what}",
    "remove rank": "takes the rank {what} from {who}",
    RESTORE_PUSH: "gives {who} back their Final Push",
    RESTORE_REROLLS: "gives {who} back their rerolls",
    SPEND_REROLL: "spends one of {who}’s rerolls",
    "damage": "deals {amount} damage to {who}",
    "heal": "heals {who} by {amount}",
}


def belongings(character: Character, change: str | None) -> list[str]:
    """The names of the character's own ranks or gear, whichever the change is about."""
    if change == "remove rank":
        return list(character.ranks)
    return list(dict.fromkeys(gear.name for gear in character.inventory))


async def change_sheet(tx: Transaction, row: CharacterRow, change: Change, reason: str) -> SheetRuling:
    """Return the job that makes a change to a stored character, wherever they are."""
    what = f"that change to {row.name}"
    if change.name in (SET_COINS, TAKE_COINS):
        if (amount := change.amount) is None:
            raise Refusal("Give the amount.")
        sets = change.name == SET_COINS
        within("The amount", amount, 0 if sets else 1, MOST_COINS)
        act = f"takes {coins.written(amount)} from {row.name}"
        if sets:
            act = f"sets {row.name}’s coins to {amount:,}"
        return await ruling_job(tx, [row], Charging(amount, sets), what, act, reason)
    character, world = await subjects.as_it_stands(tx, Subject(row.name, row)), await tx.world()
    catalog = Catalog.of(world)
    change = change.settled(character, catalog)
    if change.name in ("damage", "heal"):
        character.require_alive()
    if change.name == "heal" and row.held_by is None:
        healing.room_to_heal(character, healing.may_overheal(world))
    acts = change.veiled(catalog).act(row.name), reason, change.act(row.name)
    return await ruling_job(tx, [row], change.alteration(), what, *acts)


async def is_a_sweep(tx: Transaction, typed: str, what: str) -> bool:
    """Return whether one of the SWEEPS is for several characters, or of several things."""
    known = await subjects.subjects_on_offer(tx)
    if fold(typed) not in map(fold, known) and ("," in typed or fold(typed) == ALL):
        return True
    if await company.here(tx, typed, known):
        return True
    if "," not in what and fold(what) != WEAPONS:
        return False
    character = await subjects.as_it_stands(tx, await subjects.subject_named(tx, typed))
    return fold(what) not in map(fold, belongings(character, None))


async def sweep(tx: Transaction, typed: str, change: Change, reason: str) -> SheetRuling:
    """Return the job that confiscates or returns every one of these things, or all weapons."""
    what, returns = change.what, change.name == RECOVER
    named = await subjects.targets(tx, typed, alive=False)
    rows, who = named.rows, named.who
    sheets, catalog = (
        await each(downtime.sheet_of, await roster.profiles(tx, rows)),
        Catalog.of(await tx.world()),
    )
    held = list({fold(gear.name): gear.name for sheet in sheets for gear in sheet.inventory}.values())
    known = list({fold(it): it for it in (WEAPONS, *held, *gear_names(catalog))}.values())
    if not (things := [pick(part, known, "weapon or item") for part in split_names(what, known)]):
        raise Refusal("Name the weapons or items in the option what, or write weapons for all of those.")
    keys = set(map(fold, things))
    names = [it for it in held if fold(it) in keys or (WEAPONS in things and fold(it) in catalog.weapons)]
    alteration = Confiscating(names, returns=returns)
    having = [row for row, sheet in zip(rows, sheets, strict=True) if alteration.found_on(sheet)]
    if not having:
        raise Refusal(
            f"There is nothing of that kind to {'return to' if returns else 'confiscate from'} {who}."
        )
    # The channel hears who was searched, and not who had what.
    shown = listing(SECRET if is_secret(it, catalog) else it for it in things)
    act = "returns any {1} that {0} had lost" if returns else "searches {0}, and confiscates any {1}"
    acts = act.format(who, shown), reason, act.format(who, listing(things))
    undone = f"the return of gear to {who}" if returns else f"the search of {who}"
    job = await ruling_job(tx, having, alteration, undone, *acts)
    outcome = "went back to" if returns else "was found on"
    job.remarks = [f"Something {outcome} {few([row.name for row in having])}.", *named.remarks]
    return job


async def make_weapon(tx: Transaction, subject: Subject, change: Change, reason: str) -> Entry:
    """Give the catalog a melee weapon of an item's name, which an encounter would not hear of."""
    character, catalog = await subjects.as_it_stands(tx, subject), Catalog.of(await tx.world())
    if (row := subject.row) is None or row.held_by is not None:
        raise Refusal(f"{subject.name} is in an encounter. Use /mod weapon, and then /mod give it to them.")
    ordinary = [name for name in belongings(character, None) if not catalog.find_gear(name)]
    if entry := catalog.find_gear(change.what):
        raise Refusal(f"{entry.name} is in the catalog, so it is no ordinary item. /mod catalog changes it.")
    name = pick(change.what, ordinary, f"ordinary item of {subject.name}’s called")
    if change.amount is None:
        raise Refusal("Give its damage as the amount. /mod weapon can make that dice afterwards.")
    within("The amount", change.amount, 1, MOST_HEALTH)
    await shelves.revise(tx, "weapon", name, {"damage": str(change.amount)})
    act = f"makes {subject.name}’s {name} a weapon of {change.amount} damage"
    ruling = await record(tx, act, reason, own=row.owner_id == tx.caller.user_id)
    fact = Fact(Kind.RULING, f"{name} is now a weapon.", ruling.text, character_id=row.id)
    await sheet_record.note(tx, fact)
    return ruling


async def change_npc(action: MatchAction, name: str, change: Change, reason: str) -> None:
    if change.name in (SET_COINS, TAKE_COINS):
        raise Refusal(f"{name} is an NPC, and NPCs keep no coins.")
    action.require_game(FreakFest.key)
    catalog = Catalog.of(await action.tx.world())
    change = change.settled(subjects.npc_in(action.loaded, name), catalog)
    act, about, amount = change.act(name), [action.match.seat(name)], change.amount or 0
    if name in action.match.hidden and change.amount is None:
        action.rule(f"changes {name}’s sheet", reason, about, secret=f"({act})")
    elif is_secret(change.what, catalog):
        action.rule(change.veiled(catalog).act(name), reason, about, secret=f"({change.what})")
    else:
        action.rule(act, reason, about)
    if change.name in ("damage", "heal"):
        action.play((Damage if change.name == "damage" else Heal)(name, amount))
    else:
        action.play(Call(name, change.name, parcel(change.name, change.what, catalog), amount))
