"""What players may write on their own sheets."""

from dataclasses import replace

from rules.freakfest.advancement import take_rank
from rules.freakfest.catalog import Catalog
from rules.freakfest.character import Character
from rules.freakfest.limits import within
from rules.game import World
from rules.names import fold
from rules.refusal import Refusal

HIGHEST_BASE_HEALTH = 30
#: The rest of a sheet changes only through play and moderators' rulings.
EDITABLE = ("name", "strength", "dexterity", "intelligence", "base_health", "class_name", "portrait")


def check_base_health(character: Character, catalog: Catalog) -> None:
    """The game's ceiling, unless the server has made a class that goes above it."""
    most = max(HIGHEST_BASE_HEALTH, character.class_in(catalog).health)
    within("Base health", character.base_health, 1, most)


def admit(character: Character, world: World) -> None:
    """Refuse a player's new sheet that starts with more than a newcomer may have."""
    catalog = Catalog.of(world).public()
    if character.class_name:
        character.class_name = catalog.character_class(character.class_name).name
    check_base_health(character, catalog)
    if character.inventory:
        raise Refusal(f"{character.name} cannot start with gear: a moderator hands it out with /mod give.")
    if character.coins:
        raise Refusal(f"{character.name} cannot start with coins: a moderator hands them out with /mod give.")
    if character.health > character.base_health:
        raise Refusal(f"{character.name} cannot start with more health than their base health.")
    newcomer = replace(character, ranks=(), rank_taken_at=None)
    for rank in sorted(map(catalog.rank, character.ranks), key=lambda rank: rank.level):
        take_rank(newcomer, rank.name, catalog, world)
    character.rank_taken_at = newcomer.rank_taken_at
    # A secret's whole name may have been read as part of a public one's.
    if set(map(fold, character.ranks)) != set(map(fold, newcomer.ranks)):
        character.ranks = newcomer.ranks


def settle_edit(before: Character, after: Character) -> None:
    """A higher base health heals nobody, and a lower one takes the health above it."""
    if after.base_health < before.base_health:
        after.health = min(after.health, after.base_health)
