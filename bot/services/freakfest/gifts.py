"""Giving gear and coins to characters, wherever they are. See `reach`."""

from collections.abc import Sequence

from bot.referee.server import Visit
from bot.services.characters.editing import note
from bot.services.characters.sheets import character_of
from bot.services.freakfest import reach
from bot.services.freakfest.reach import Applied
from bot.store import characters
from bot.store.characters import CharacterRow
from rules import codec
from rules.edits import Call
from rules.entries import Entry, Tone
from rules.freakfest import coins, inventory
from rules.freakfest.catalog import Catalog, Item, Weapon
from rules.freakfest.character import MOST_COINS, Character
from rules.freakfest.encounter import Fighter
from rules.freakfest.loot import Gift, read_gift
from rules.freakfest.rulings import wrapped


async def read(visit: Visit, typed: str) -> Gift:
    """A moderator's list, such as `Bandage x3, Rusty Key, 50 coins`. `codec` can store the result."""
    return read_gift(typed, Catalog.of(await visit.world()))


async def give(
    visit: Visit, rows: Sequence[CharacterRow], gift: Gift, why: str, *, as_fits: bool = False
) -> Applied:
    """Give each of them the whole gift. `why` is a sentence, such as "Reward for a search."

    Someone with no room for it has it refused, or with `as_fits` takes what they can and is told so.
    Only the receivers' histories name a secret entry, so `why` should not: see `Gift.veiled`.
    """
    catalog = Catalog.of(await visit.world())

    veils: dict[str, str] = {}

    def share(character: Character) -> tuple[Gift, Gift]:
        """What they take, and the rest."""
        if as_fits:
            return by_room(gift, character)
        if gift.gear:
            inventory.require_room(character, sum(gift.gear.values()))
        return gift, Gift()

    def account(name: str, taken: Gift, left: Gift, balance: str = "") -> str:
        whole = _account(name, taken, left, balance)
        veils[whole] = _account(name, taken.veiled(catalog), left.veiled(catalog), balance)
        return whole

    def on_sheet(character: Character) -> str:
        taken, left = share(character)
        for name, count in taken.gear.items():
            inventory.receive(character, _entry(name, catalog), count)
        return account(character.name, taken, left, coins.move(character, taken.coins) if taken.coins else "")

    def in_encounter(fighter: Fighter) -> tuple[str, list[Call]]:
        taken, left = share(fighter.character)
        return account(fighter.name, Gift(taken.gear), Gift(left.gear)), calls(fighter.name, taken, catalog)

    applied = await reach.apply(visit, rows, why, Tone.BOON, on_sheet, in_encounter)
    for entry in applied.entries:
        entry.text = veils[entry.text]
    for row in await reach.afresh(visit, rows) if gift.coins else ():
        character = character_of(row)
        amount = by_room(gift, character)[0].coins if as_fits else gift.coins
        if row.held_by is not None and amount:
            told = _account(row.name, Gift(coins=amount), Gift(), coins.move(character, amount))
            await save_coins(visit, row, character, f"{told} {why}")
            applied.entries.append(Entry(None, told, Tone.BOON))
    return applied


def calls(seat: str, gift: Gift, catalog: Catalog) -> list[Call]:
    """The rulings that bring a gift's gear into an encounter."""
    return [Call(seat, "give", wrapped(_entry(name, catalog)), count) for name, count in gift.gear.items()]


async def save_coins(visit: Visit, row: CharacterRow, character: Character, account: str) -> None:
    """Store a new balance. No encounter keeps coins, so its ending and its undo cannot touch them."""
    stored = character_of(row)
    stored.coins = character.coins
    row.sheet = codec.dump(stored)
    await characters.change(visit.connection, row, sheet=row.sheet)
    await note(visit, row, account)


def _entry(name: str, catalog: Catalog) -> Weapon | Item:
    return catalog.find_gear(name) or Item(name)


def _account(name: str, taken: Gift, left: Gift, balance: str) -> str:
    parts = [taken and f"{name} receives {taken}.", balance, left and f"{name} has no room for {left}."]
    return " ".join(str(part) for part in parts if part)


def by_room(gift: Gift, character: Character) -> tuple[Gift, Gift]:
    """What they have room for, and the rest."""
    room, taken = inventory.room(character), Gift(coins=min(gift.coins, MOST_COINS - character.coins))
    left = Gift(coins=gift.coins - taken.coins)
    for name, count in gift.gear.items():
        fits = min(count, room)
        room -= fits
        for part, number in ((taken, fits), (left, count - fits)):
            if number:
                part.gear[name] = number
    return taken, left
