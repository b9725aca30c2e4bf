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
    """
    catalog = Catalog.of(await visit.world())

    def share(character: Character) -> tuple[Gift, str]:
        """What they take, and a sentence about the rest."""
        if not as_fits:
            if gift.gear:
                inventory.require_room(character, sum(gift.gear.values()))
            return gift, ""
        taken, left = _split(gift, character)
        return taken, f"{character.name} has no room for {left}." if left else ""

    def on_sheet(character: Character) -> str:
        taken, rest = share(character)
        for name, count in taken.gear.items():
            inventory.receive(character, _entry(name, catalog), count)
        return " ".join(filter(None, [_received(character, taken), rest]))

    def in_encounter(fighter: Fighter) -> tuple[str, list[Call]]:
        taken, rest = share(fighter.character)
        gear = Gift(taken.gear)
        account = f"{fighter.name} receives {gear}. {rest}".strip() if gear else rest
        return account, calls(fighter.name, gear, catalog)

    applied = await reach.apply(visit, rows, why, Tone.BOON, on_sheet, in_encounter)
    for row in await reach.afresh(visit, rows) if gift.coins else ():
        character = character_of(row)
        amount = _split(gift, character)[0].coins if as_fits else gift.coins
        if row.held_by is not None and amount:
            account = _received(character, Gift(coins=amount))
            await save_coins(visit, row, character, f"{account} {why}")
            applied.entries.append(Entry(None, account, Tone.BOON))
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


def _received(character: Character, gift: Gift) -> str:
    """Pay in its coins, and give the account of all of it."""
    balance = f" {coins.move(character, gift.coins)}" if gift.coins else ""
    return f"{character.name} receives {gift}.{balance}" if gift else ""


def _split(gift: Gift, character: Character) -> tuple[Gift, Gift]:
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
