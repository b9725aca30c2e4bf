"""Coins changing hands.

Each function changes the characters that it is given and returns an account, or refuses and changes nothing.
"""

from dataclasses import replace

from rules.freakfest.catalog import Catalog, Ware
from rules.freakfest.character import MOST_COINS, Character
from rules.freakfest.limits import within
from rules.refusal import Refusal


def written(coins: int) -> str:
    """`1 coin`, `1,200 coins`"""
    return f"{coins:,} coin{'' if coins == 1 else 's'}"


def move(character: Character, by: int) -> str:
    """The one way in which a balance changes."""
    before, after = character.coins, character.coins + by
    if after < 0:
        raise Refusal(f"That takes {written(-by)}, and {character.name} has {before:,}.")
    if after > MOST_COINS:
        raise Refusal(f"{character.name} can hold {written(MOST_COINS)} at most, and has {before:,}.")
    character.coins = after
    return moved(before, after)


def moved(before: int, after: int) -> str:
    """`Coins 10 → 4.`"""
    return f"Coins {before:,} → {after:,}."


def spend(character: Character, price: int, on: str) -> str:
    """Its account goes on from the purchase: `for 6 coins.`"""
    if price > character.coins:
        raise Refusal(f"{on} costs {written(price)}, and {character.name} has {character.coins:,}.")
    move(character, -price)
    return f"for {written(price)}."


def purchase(buyer: Character, ware: Ware, count: int, what: str, catalog: Catalog) -> str:
    """Pay for wares, and take them from the catalog's stock. Its account goes on as that of `spend`."""
    if ware.stock is not None and ware.stock < count:
        raise Refusal(
            f"The shop has only {ware.stock} of {ware.name} left."
            if ware.stock
            else f"{ware.name} is sold out."
        )
    paid = spend(buyer, (ware.price or 0) * count, what)
    if ware.stock is not None:
        catalog.add(replace(ware, stock=ware.stock - count))
    return paid


def pay(payer: Character, payee: Character, amount: int) -> str:
    if payer is payee:
        raise Refusal(f"{payer.name} needs someone else to pay.")
    payer.require_awake()
    payee.require_alive()
    within("A payment", amount, 1, MOST_COINS)
    if payee.coins + amount > MOST_COINS:
        raise Refusal(f"{payee.name} can hold {written(MOST_COINS)} at most.")
    move(payer, -amount)
    move(payee, amount)
    return f"{payer.name} pays {payee.name} {written(amount)}."
