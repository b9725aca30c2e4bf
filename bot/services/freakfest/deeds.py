"""The deeds between encounters, as the commands and the home's buttons both make them."""

from bot.services.freakfest.downtime import Deed, use_item
from rules.freakfest import advancement, healing, inventory, shop


def buying(item: str, count: int = 1) -> Deed:
    return lambda at: shop.buy(at.actor, item, count, at.catalog, at.world)


def using(item: str) -> Deed:
    return lambda at: use_item(at, item)


def repairing(weapon: str | None) -> Deed:
    return lambda at: inventory.attempt_repair(at.actor, weapon, at.catalog, at.world, at.die)


def dropping(item: str) -> Deed:
    return lambda at: inventory.drop(at.actor, item)


def handing(item: str) -> Deed:
    return lambda at: inventory.hand_over(at.actor, at.other, item)


def treating(item: str | None, amount: int | None = None) -> Deed:
    return lambda at: healing.treat(at.actor, at.other, amount, item, at.catalog, at.world, at.die)


def taking_rank(name: str) -> Deed:
    return lambda at: advancement.take_rank(at.actor, name, at.catalog, at.world)


def choosing_disadvantage(stat: str) -> Deed:
    return lambda at: advancement.choose_disadvantage(at.actor, stat, at.catalog)
