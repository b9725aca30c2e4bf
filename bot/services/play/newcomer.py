"""A Freak Fest character that is being put together: the class and starting ranks that can be picked."""

from collections.abc import Sequence
from contextlib import suppress

from rules.freakfest.advancement import open_ranks, take_rank
from rules.freakfest.catalog import Catalog, Rank
from rules.freakfest.character import Character
from rules.freakfest.limits import STARTING_RANKS, house_rule
from rules.game import World
from rules.refusal import Refusal


def starting_ranks(picked: Sequence[str], catalog: Catalog, world: World) -> tuple[list[Rank], list[Rank]]:
    """Return those of the picked ranks that a newcomer may have together, and those that could come next."""
    newcomer, most = Character("Newcomer"), int(house_rule(STARTING_RANKS, world))
    for rank in sorted((it for it in catalog.ranks.values() if it.name in picked), key=lambda it: it.level):
        with suppress(Refusal):
            take_rank(newcomer, rank.name, catalog, world) if len(newcomer.ranks) < most else None
    following = open_ranks(newcomer, catalog) if len(newcomer.ranks) < most else []
    return list(newcomer.ranks_in(catalog)), [
        rank for rank in following if not rank.price and rank.stock is None
    ]
