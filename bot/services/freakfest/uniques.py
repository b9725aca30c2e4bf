"""Unique NPCs between their encounters: how each stands, and moderators' changes."""

from dataclasses import dataclass, replace

from bot.referee import unique_npcs
from bot.referee.announcements import checked_reason
from bot.referee.transaction import Transaction
from bot.services.freakfest import sheet_rulings
from bot.services.freakfest.alterations import Patient
from bot.services.freakfest.campaign import MAKE_WEAPON, RESET, SET_COINS, TAKE_COINS, Change
from bot.store.matches import MatchRow
from rules import codec
from rules.freakfest import FreakFest
from rules.freakfest.catalog import Catalog, Npc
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


async def on_server(tx: Transaction) -> dict[str, Npc]:
    return {npc.name: npc for npc in Catalog.of(await tx.world()).npcs.values() if npc.unique}


async def named(tx: Transaction, typed: str) -> Npc | None:
    """Return the unique NPC that a name means, unless it means a character or a seat in this channel."""
    npcs, others = await on_server(tx), await sheet_rulings.subjects_on_offer(tx)
    name = find(typed, {fold(name): name for name in (*npcs, *others)}.values()) if npcs else None
    return None if name in others else npcs.get(name or "")


async def standing_of(tx: Transaction, npc: Npc) -> Standing:
    tx.require_moderator()
    recruit = recruit_npc(npc, Catalog.of(world := await tx.world()), world)
    fight = await unique_npcs.match_with(tx, FreakFest.key, npc.name)
    return Standing(standing(recruit.character, recruit.phase), KeptNpc.of(npc.name, world).history, fight)


async def change(tx: Transaction, npc: Npc, asked: Change, reason: str) -> str:
    """Make a change of /mod sheet, and return its account."""
    tx.require_moderator()
    if await unique_npcs.match_with(tx, FreakFest.key, npc.name):
        raise Refusal(f"{npc.name} is in an encounter, so change it in that channel.")
    if asked.name in _NOT_FOR_THEM:
        raise Refusal(
            f"“{asked.name}” is not for an NPC between its encounters. /mod catalog changes its figures."
        )
    catalog, sheet = Catalog.of(world := await tx.world()), ""
    act, account = f"resets {npc.name}", f"{npc.name} is as its template has it again."
    if asked.name != RESET:
        character = recruit_npc(npc, catalog, world).character
        # With no amount, healing is in full.
        room = character.base_health - character.health
        asked = replace(asked, amount=max(1, room)) if asked.name == "heal" and not asked.amount else asked
        asked = asked.settled(character, catalog)
        if asked.name in ("damage", "heal"):
            character.require_alive()
        account = asked.alteration().make(Patient(character, "", catalog, world)).account
        act, sheet = asked.act(npc.name), codec.dump(character)
    # An undo then has something to put back, and deletes nothing.
    await unique_npcs.store(tx, kept := KeptNpc.of(npc.name, world))
    await tx.save_entries([(KIND, npc.name, kept.after(sheet, tx.now, account))])
    await tx.audit(act, checked_reason(reason))
    return account
