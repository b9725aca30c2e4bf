"""Buying from the catalog."""

from rules.freakfest import advancement, coins, inventory
from rules.freakfest.catalog import Catalog, Item, Rank, Weapon, spell_rank
from rules.freakfest.character import Character
from rules.freakfest.limits import MOST_GEAR, within
from rules.freakfest.loot import several
from rules.game import World
from rules.names import find, suggest
from rules.refusal import Refusal

Ware = Weapon | Item | Rank


def for_sale(catalog: Catalog) -> list[Ware]:
    return [ware for ware in _wares(catalog).values() if ware.price is not None and ware.stock != 0]


def buy(buyer: Character, typed: str, count: int, catalog: Catalog, world: World) -> str:
    """Changes the buyer and the catalog's stock, and returns an account, or refuses and changes nothing."""
    buyer.require_awake()
    wares = _wares(catalog)
    name = find(spell_rank(typed, wares), wares)
    if name is None:
        names = [ware.name for ware in for_sale(catalog)]
        advice = suggest(typed, names) or "Nothing has a price yet: a moderator sets one with /mod catalog."
        raise Refusal(f"There is no “{typed[:60]}” to buy. {advice}")
    ware = wares[name]
    if ware.price is None:
        raise Refusal(f"{name} is not for sale: it has no price.")
    if isinstance(ware, Rank):
        if count != 1:
            raise Refusal("A rank is bought once, so leave out the count.")
        return advancement.take_rank(buyer, name, catalog, world)
    within("The count", count, 1, MOST_GEAR)
    inventory.require_room(buyer, count)
    paid = coins.purchase(buyer, ware, count, several(name, count), catalog)
    inventory.receive(buyer, ware, count)
    return f"{buyer.name} buys {several(name, count)} {paid}"


def _wares(catalog: Catalog) -> dict[str, Ware]:
    return {entry.name: entry for entry in catalog.public() if isinstance(entry, Ware)}
