"""What moderators do to Freak Fest characters: on the stored sheet, or through the encounter that has it."""

import re
from dataclasses import dataclass, replace

from bot.referee.announcements import announcement, checked_reason, record
from bot.referee.scene import Scene
from bot.referee.server import Visit
from bot.referee.sitting import Sitting
from bot.services.characters import roster
from bot.services.characters.editing import note, save
from bot.services.characters.sheets import character_of
from bot.services.freakfest import catalog as shelves
from bot.services.freakfest import gifts
from bot.services.freakfest.downtime import encounter_here
from bot.sheet_kinds import FREAK_FEST
from bot.store import matches
from bot.store.characters import CharacterRow
from rules.edits import Call, Damage, Heal
from rules.entries import Entry
from rules.freakfest import coins, healing
from rules.freakfest.advancement import next_medic_rank
from rules.freakfest.catalog import Catalog, spell_rank
from rules.freakfest.character import MOST_COINS, Character
from rules.freakfest.encounter import Fighter
from rules.freakfest.limits import MOST_HEALTH, within
from rules.freakfest.loot import SECRET, is_secret
from rules.freakfest.rulings import CALLS, LIFT_CONDITION, RESTORE_PUSH, SET_CONDITION, parcel, rule_on_sheet
from rules.names import find, pick
from rules.refusal import Refusal

SET_COINS, TAKE_COINS, MAKE_WEAPON = "set coins", "take coins", "make weapon"
CHANGES = {
    **{name: what for name, what in CALLS.items() if name not in (SET_CONDITION, LIFT_CONDITION)},
    "damage": "Hurt them by the amount",
    "heal": "Heal them by the amount",
    "medic": "Make them a medic, or a better one",
    SET_COINS: "Make the amount their balance",
    TAKE_COINS: "Take the amount from their balance",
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
        if name in ("damage", "heal") and self.amount is None:
            raise Refusal("Give the amount.")
        within("The amount", self.amount, 1, MOST_HEALTH)
        if name == "medic":
            return Change("add rank", next_medic_rank(character, catalog).name)
        if name in ("damage", "heal", "revive"):
            return Change(name, amount=self.amount or 1)
        if name == RESTORE_PUSH:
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
    "damage": "deals {amount} damage to {who}",
    "heal": "heals {who} by {amount}",
}


@dataclass(frozen=True, slots=True)
class Subject:
    """A stored character, or an NPC in the channel's encounter."""

    name: str
    character_id: int | None
    #: The encounter that has them.
    match_id: int | None


def belongings(character: Character, change: str | None) -> list[str]:
    """The names of the character's own ranks or gear, whichever the change is about."""
    if change == "remove rank":
        return list(character.ranks)
    return list(dict.fromkeys(gear.name for gear in character.inventory))


async def subjects(visit: Visit) -> dict[str, Subject]:
    """Everyone whom a moderator can name. Seats in this channel's encounter come first."""
    found = {}
    if scene := await encounter_here(visit):
        found = {seat.name: Subject(seat.name, seat.character_id, scene.row.id) for seat in scene.match.seats}
    for row in await roster.owned_by(visit, None, FREAK_FEST):
        found.setdefault(row.name, Subject(row.name, row.id, row.held_by))
    return found


async def subject(visit: Visit, typed: str) -> Subject:
    known = await subjects(visit)
    return known[pick(typed, known, "Freak Fest character")]


async def as_it_stands(visit: Visit, subject: Subject) -> Character:
    if subject.match_id is None:
        return character_of(await _row(visit, subject))
    stored = await matches.by_id(visit.connection, visit.guild_id, subject.match_id)
    assert stored is not None
    return _fighter(Scene.of(stored), subject).character


async def change_sheet(visit: Visit, subject: Subject, change: Change, reason: str) -> list[Entry]:
    row, world = await _row(visit, subject), await visit.world()
    character, catalog = character_of(row), Catalog.of(world)
    change = change.settled(character, catalog)
    amount = change.amount or 0
    if change.name == "damage":
        account = healing.damage(character, amount, catalog)
    elif change.name == "heal":
        account = healing.heal(character, amount, world)
    else:
        account = rule_on_sheet(character, change.name, change.what, amount, catalog, world)
    reason, own = checked_reason(reason), row.owner_id == visit.caller.user_id
    ruling = await record(visit, change.act(row.name), reason, own)
    outcome = [] if change.what else [Entry(None, account)]
    await save(visit, row, character, " ".join(entry.text for entry in [*outcome, ruling]))
    return [announcement(visit, change.veiled(catalog).act(row.name), reason, own), *outcome]


async def change_coins(visit: Visit, subject: Subject, change: Change, reason: str) -> list[Entry]:
    """Wherever the character is, since no encounter keeps coins."""
    if subject.character_id is None:
        raise Refusal(f"{subject.name} is an NPC, and NPCs keep no coins.")
    if change.amount is None:
        raise Refusal("Give the amount.")
    row, amount = await _row(visit, subject), change.amount
    character, sets = character_of(row), change.name == SET_COINS
    within("The amount", amount, 0 if sets else 1, MOST_COINS)
    account = coins.move(character, amount - character.coins if sets else -amount)
    act = (
        f"sets {row.name}’s coins to {amount:,}" if sets else f"takes {coins.written(amount)} from {row.name}"
    )
    ruling = await record(visit, act, reason, own=row.owner_id == visit.caller.user_id)
    await gifts.save_coins(visit, row, character, f"{account} {ruling.text}")
    return [ruling, Entry(None, account)]


async def make_weapon(visit: Visit, subject: Subject, change: Change, reason: str) -> tuple[str, list[Entry]]:
    """The catalog gains a melee weapon of the item's name, which an encounter would not hear of."""
    character, catalog = await as_it_stands(visit, subject), Catalog.of(await visit.world())
    if subject.match_id is not None:
        raise Refusal(f"{subject.name} is in an encounter. Use /mod weapon, and then /mod give it to them.")
    ordinary = [name for name in belongings(character, None) if not catalog.find_gear(name)]
    if entry := catalog.find_gear(change.what):
        raise Refusal(f"{entry.name} is in the catalog, so it is no ordinary item. /mod catalog changes it.")
    name = pick(change.what, ordinary, f"ordinary item of {subject.name}’s called")
    if change.amount is None:
        raise Refusal("Give its damage as the amount. /mod weapon can make that dice afterwards.")
    within("The amount", change.amount, 1, MOST_HEALTH)
    await shelves.revise(visit, "weapon", name, {"damage": str(change.amount)})
    row, act = await _row(visit, subject), f"makes {subject.name}’s {name} a weapon of {change.amount} damage"
    ruling = await record(visit, act, reason, own=row.owner_id == visit.caller.user_id)
    await note(visit, row, ruling.text)
    return name, [ruling]


async def change_fighter(sitting: Sitting, subject: Subject, change: Change, reason: str) -> None:
    visit, fighter = sitting.visit, _fighter(sitting.scene, subject)
    name, catalog = fighter.name, Catalog.of(await visit.world())
    change = change.settled(fighter.character, catalog)
    amount = change.amount or 0
    act, about = change.act(name), [sitting.match.seat(name)]
    if name in sitting.match.hidden and change.amount is None:
        sitting.rule(f"changes {name}’s sheet", reason, about, secret=f"({act})")
    elif is_secret(change.what, catalog):
        sitting.rule(change.veiled(catalog).act(name), reason, about, secret=f"({change.what})")
    else:
        sitting.rule(act, reason, about)
    ruling = sitting.news.entries[-1]
    if change.name == "damage":
        sitting.play(Damage(name, amount))
    elif change.name == "heal":
        sitting.play(Heal(name, amount))
    else:
        sitting.play(Call(name, change.name, parcel(change.name, change.what, catalog), amount))
    if subject.character_id is not None:
        await note(visit, await _row(visit, subject), f"In an encounter: {ruling.text}")


async def _row(visit: Visit, subject: Subject) -> CharacterRow:
    assert subject.character_id is not None
    return await roster.by_id(visit, subject.character_id)


def _fighter(scene: Scene, subject: Subject) -> Fighter:
    fighters: dict[str, Fighter] = scene.progress.state.fighters
    for seat in scene.match.seats:
        same = not seat.npc or seat.name == subject.name
        if same and seat.character_id == subject.character_id and seat.name in fighters:
            return fighters[seat.name]
    raise Refusal(f"{subject.name} is just joining or leaving the encounter. Try again in a moment.")
