"""What players' Freak Fest characters do between encounters."""

import asyncio
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field, replace

from bot.referee import lobby, sheet_record
from bot.referee.availability import require_approved
from bot.referee.loaded_match import LoadedMatch
from bot.referee.match_action import MatchReader
from bot.referee.transaction import Transaction
from bot.referee.turns import may_answer
from bot.services.characters import roster
from bot.services.characters.known import as_known
from bot.services.characters.sheets import character_of
from bot.services.freakfest import apply_change
from bot.services.whereabouts import company, sites
from bot.sheet_kinds import FREAK_FEST
from bot.store import characters, matches
from bot.store.characters import CharacterRow
from bot.store.facts import Fact, Kind
from bot.store.memos import Memo, Need
from rules import codec
from rules.board import MODERATOR, Fate
from rules.freakfest import FreakFest, advancement, coins, healing, inventory
from rules.freakfest.catalog import Catalog
from rules.freakfest.character import Character
from rules.freakfest.loot import veil
from rules.game import World
from rules.names import fold
from rules.refusal import Refusal
from rules.table import Die


@dataclass(frozen=True, slots=True)
class Moment:
    """All that a deed needs. With nobody else named, `other` is the actor."""

    actor: Character
    other: Character
    catalog: Catalog
    world: World
    die: Die
    #: What the deed leaves for the moderators' inbox.
    memos: list[Memo] = field(default_factory=list)


#: Changes the characters and gives an account, as the functions of the rules do.
Deed = Callable[[Moment], str]


async def encounter_here(tx: Transaction) -> LoadedMatch | None:
    loaded = await tx.match_here()
    return loaded if loaded and loaded.row.game == FreakFest.key else None


async def fighting_here(tx: Transaction, typed: str | None = None) -> MatchReader | None:
    """The channel's fight, if the caller plays in it; given a name, only as that character. Not a lobby."""
    loaded = await encounter_here(tx)
    if loaded is None or not loaded.match.position.begun:
        return None
    reader = MatchReader(tx, loaded)
    seated = {seat.character_id for seat in loaded.match.seats if not seat.released}
    if typed and (await own(tx, typed)).id not in seated:
        return None
    out_of_play = {view.name for view in loaded.board(MODERATOR).seats if view.fate is not Fate.PLAYING}
    is_up = reader.match.played_by(tx.caller.user_id) - out_of_play
    return reader if is_up or (loaded.ask and may_answer(reader, loaded.ask)) else None


async def fights_in_sight(tx: Transaction, own_match: int | None = None) -> set[int]:
    """Return the ids of the matches that have begun and that the caller can see, or is in."""
    going = await matches.open_on_server(tx.connection, tx.guild_id)
    # A lobby awaits nobody.
    begun = [it for it in going if it.awaited_user or it.awaits_moderator]
    return {it.id for it in begun if it.id == own_match or tx.sight.sees(it.channel_id, it.audience)}


async def own(tx: Transaction, typed: str | None) -> CharacterRow:
    """The caller's character of that name, else their active one."""
    return roster.only(await roster.named(tx, typed, FREAK_FEST))


async def as_it_stands(tx: Transaction, typed: str | None) -> Character:
    """The same character, with the health and gear that it has just now."""
    return sheet_of(await roster.profile_of(tx, await own(tx, typed)))


def sheet_of(profile: roster.Profile) -> Character:
    """Of a profile that is known to be Freak Fest's."""
    assert isinstance(profile.sheet, Character)
    return profile.sheet


async def other_than(tx: Transaction, row: CharacterRow, typed: str) -> CharacterRow:
    """Return the character on the server that one of the caller's is to act on."""
    everyone = await characters.find(tx.connection, tx.guild_id, kind=FREAK_FEST)
    other = (await asyncio.to_thread(roster.called, typed, everyone))[0]
    require_approved(tx, other)
    require_approved(tx, row)
    return other


async def act(tx: Transaction, row: CharacterRow, other: CharacterRow, deed: Deed) -> str:
    """Have a character of the caller's do something, to itself or another, and return the account.

    That names no secret gear, and each history only what its character had or now has.
    """
    account = ""

    async def do() -> None:
        nonlocal account
        involved = await _involved(tx, other, row)
        await company.require_together(tx, row, other)
        world, sheets = await tx.world(), [character for _, character in involved.values()]
        catalog, before = Catalog.of(world), deepcopy(sheets)
        shelved, at = (
            list(catalog),
            Moment(involved[row.id][1], involved[other.id][1], catalog, world, tx.die),
        )
        try:
            whole = deed(at)
        except Refusal:
            # Its words must not tell of a wound or a death that the caller has not heard of.
            (known,) = await as_known(tx, [stored := involved[other.id][0]], tx.sight)
            if other.id == row.id or known == stored:
                raise
            deed(Moment(involved[row.id][1], character_of(known), catalog, world, tx.die))
            raise Refusal(f"That cannot be done for {other.name} just now.") from None
        account, writes = veil(whole, before, catalog), []
        for (each, character), was in zip(involved.values(), before, strict=True):
            character.check()
            await sites.leave_dropped(tx, each.id, was, character, catalog)
            held = [gear.name for gear in (*was.inventory, *character.inventory)]
            told = _with_balance(veil(whole, before, catalog, held), was.coins, character.coins)
            writes.append((each, replace(each, sheet=codec.dump(character)), Fact(Kind.DEED, told)))
        await sheet_record.write(tx, *writes)
        if sold := [now for was, now in zip(shelved, catalog, strict=True) if now is not was]:
            await tx.save_entries([(entry.word, entry.name, entry) for entry in sold])
        for memo in at.memos:
            await tx.tell_moderators(replace(memo, user_id=tx.caller.user_id))

    await lobby.while_free(tx, await apply_change.rows_of(tx, [row.id, other.id]), do)
    return account


def use_item(at: Moment, name: str) -> str:
    """Use an item up. If only its note says what it does, the moderators are asked."""
    at.actor.require_awake()
    item = at.catalog.items.get(fold(inventory.held(at.actor, name).name))
    account = healing.use_item(at.actor, at.other, name, at.catalog, at.world, at.die)
    if item and item.is_for_a_moderator:
        on = "" if at.other is at.actor else f" on {at.other.name}"
        need = Need.PRIVATE_ANSWER if item.secret else Need.ANSWER
        at.memos.append(Memo(need, f"{at.actor.name} uses {item.name}{on}: {item.note}"))
        return f"{account} A moderator will say what comes of it."
    return account


async def pay(tx: Transaction, row: CharacterRow, other: CharacterRow, amount: int) -> str:
    """Pay coins, and return the account. It works in mid-fight too, as no encounter keeps coins."""
    involved = await _involved(tx, row, other)
    payer = payee = sheet_of(await roster.profile_of(tx, involved[row.id][0]))
    if other.id != row.id:
        # A refusal must not tell of a death that the payer has not heard of.
        payee = sheet_of((await roster.profiles(tx, [involved[other.id][0]], tx.sight))[0])
        payee.coins = involved[other.id][1].coins
    account, writes = coins.pay(payer, payee, amount), []
    for (each, stored), sheet in zip(involved.values(), (payer, payee), strict=True):
        fact = Fact(Kind.DEED, _with_balance(account, stored.coins, sheet.coins))
        writes.append((each, replace(each, sheet=codec.dump(replace(stored, coins=sheet.coins))), fact))
    await sheet_record.write(tx, *writes)
    return account


async def solve_puzzle(tx: Transaction, row: CharacterRow) -> str:
    """Roll for a puzzle, and return the account. It changes no sheet, so it works in an encounter too."""
    require_approved(tx, row)
    profile = await roster.profile_of(tx, row)
    account = advancement.puzzle_time(sheet_of(profile), Catalog.of(profile.world), tx.die)
    await sheet_record.note(tx, Fact(Kind.DEED, account, character_id=row.id))
    return account


async def _involved(tx: Transaction, *rows: CharacterRow) -> dict[int, tuple[CharacterRow, Character]]:
    found = {it.id: (it, character_of(it)) for it in await apply_change.rows_of(tx, (row.id for row in rows))}
    if any(row.id not in found for row in rows):
        raise Refusal("That character has been deleted.")
    return found


def _with_balance(account: str, before: int, after: int) -> str:
    return account if before == after else f"{account} {coins.moved(before, after)}"
