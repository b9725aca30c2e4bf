"""Unique NPCs between their encounters: how each stands, and moderators' changes."""

from dataclasses import dataclass, replace

from bot.referee import rulings, unique_npcs
from bot.referee.announcements import checked_reason
from bot.referee.transaction import Transaction
from bot.services.freakfest import conditions, sheet_rulings, subjects
from bot.services.freakfest.alterations import Afflicting, Alteration, Giving, Healing, Hurting, Patient
from bot.services.freakfest.campaign import MAKE_WEAPON, RESET, SET_COINS, TAKE_COINS, Change
from bot.services.whereabouts.company import ALL
from bot.store.matches import MatchRow
from rules import codec
from rules.freakfest import FreakFest
from rules.freakfest.catalog import Catalog, Npc
from rules.freakfest.character import Condition
from rules.freakfest.recruit import recruit_npc
from rules.freakfest.summary import standing
from rules.kept_npcs import KIND, KeptNpc
from rules.names import find, fold
from rules.refusal import Refusal

#: The changes that are for players' characters, or for a template.
_NOT_FOR_THEM = (SET_COINS, TAKE_COINS, MAKE_WEAPON, "add rank", "remove rank", "medic")


@dataclass(frozen=True, slots=True)
class Standing:
    #: As it was last left, in words.
    now: str
    history: list[tuple[float, str]]
    fight: MatchRow | None
    #: Whether its gear is its own by now, and no longer its template's.
    keeps_gear: bool


async def on_server(tx: Transaction) -> dict[str, Npc]:
    return {npc.name: npc for npc in Catalog.of(await tx.world()).npcs.values() if npc.unique}


async def named(tx: Transaction, typed: str) -> Npc | None:
    """Return the unique NPC that a name means, unless it means a character or a seat in this channel."""
    if not (npcs := await on_server(tx)) or fold(typed) == ALL:
        return None
    known, loaded = await subjects.subjects_on_offer(tx), await tx.match_here()
    # A spar has only a copy of it.
    copied = npcs if loaded and loaded.match.spar else {}
    others = [name for name, it in known.items() if it.row or name not in copied]
    name = find(typed, {fold(name): name for name in (*npcs, *others)}.values())
    return None if name in others else npcs.get(name or "")


async def standing_of(tx: Transaction, npc: Npc) -> Standing:
    tx.require_moderator()
    recruit = recruit_npc(npc, Catalog.of(world := await tx.world()), world)
    fight = await unique_npcs.match_with(tx, FreakFest.key, npc.name)
    kept = KeptNpc.of(npc.name, world)
    return Standing(
        standing(recruit.character, recruit.phase), kept.history, fight, bool(kept.sheet or fight)
    )


async def is_meant(tx: Transaction, typed: str) -> bool:
    """Return whether a shared ruling is for a unique NPC. In a match that takes its whole name."""
    npc, loaded = await named(tx, typed), await tx.match_here()
    if npc is None or loaded is None:
        return npc is not None
    return loaded.row.game == FreakFest.key and fold(npc.name) == fold(typed)


async def change(tx: Transaction, npc: Npc, asked: Change, reason: str) -> str:
    """Make a change of /mod sheet, and return its account."""
    at = await _patient(tx, npc)
    if asked.name in _NOT_FOR_THEM:
        raise Refusal(
            f"“{asked.name}” is not for an NPC between its encounters. /mod catalog changes its figures."
        )
    if asked.name == RESET:
        return await _keep(
            tx, npc, "", f"{npc.name} is as its template has it again.", f"resets {npc.name}", reason
        )
    # With no amount, healing is in full.
    room = at.character.base_health - at.character.health
    asked = replace(asked, amount=max(1, room)) if asked.name == "heal" and not asked.amount else asked
    asked = asked.settled(replace(at.character, name=npc.name), at.catalog)
    return await _alter(tx, npc, asked.alteration(), asked.act(npc.name), reason)


async def give(tx: Transaction, npc: Npc, things: str, reason: str) -> str:
    gift, remarks = await sheet_rulings.gift_of(tx, things)
    if gift.coins:
        raise Refusal(f"{npc.name} is an NPC, and NPCs keep no coins.")
    return " ".join([await _alter(tx, npc, Giving(gift), f"gives {gift} to {npc.name}", reason), *remarks])


async def hurt(tx: Transaction, npc: Npc, amount: str, reason: str, *, heals: bool) -> str:
    roll = rulings.roll_amount(amount, tx.die)
    asked = Change("heal" if heals else "damage", amount=roll.total)
    account = await _alter(tx, npc, asked.alteration(), asked.act(npc.name), reason)
    return f"{roll}\n{account}" if roll.dice else account


async def afflict(
    tx: Transaction, npc: Npc, condition: Condition, on: bool, source: str | None, reason: str
) -> str:
    condition, alteration = await sheet_rulings.affliction(tx, condition, on, source)
    return await _alter(tx, npc, alteration, conditions.act(npc.name, condition, on), reason)


async def _patient(tx: Transaction, npc: Npc) -> Patient:
    tx.require_moderator()
    if await unique_npcs.match_with(tx, FreakFest.key, npc.name):
        raise Refusal(f"{npc.name} is in an encounter, so change it in that channel.")
    catalog = Catalog.of(world := await tx.world())
    return Patient(recruit_npc(npc, catalog, world).character, "", catalog, world)


async def _alter(tx: Transaction, npc: Npc, alteration: Alteration, act: str, reason: str) -> str:
    at = await _patient(tx, npc)
    # Its sheet is named for the phase that it has reached.
    phase, at.character.name = at.character.name, npc.name
    if isinstance(alteration, Hurting | Healing | Afflicting):
        at.character.require_alive()
    account = alteration.make(at).account
    return await _keep(tx, npc, codec.dump(replace(at.character, name=phase)), account, act, reason)


async def _keep(tx: Transaction, npc: Npc, sheet: str, account: str, act: str, reason: str) -> str:
    # An undo then has something to put back, and deletes nothing.
    await unique_npcs.store(tx, kept := KeptNpc.of(npc.name, await tx.world()))
    await tx.save_entries([(KIND, npc.name, kept.after(sheet, tx.now, account))])
    await tx.audit(act, checked_reason(reason))
    return account
