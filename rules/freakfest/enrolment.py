"""What players may write on their own sheets, and what is probably a slip on a sheet or in the catalog."""

from dataclasses import replace

from rules.freakfest.advancement import take_rank
from rules.freakfest.catalog import (
    Catalog,
    CatalogEntry,
    CharacterClass,
    Npc,
    Rank,
    Ware,
    Weapon,
    WeaponKind,
    wording,
)
from rules.freakfest.catalog.vocabulary import EFFECTS
from rules.freakfest.character import Character
from rules.freakfest.damage_dice import read_damage
from rules.freakfest.limits import STAT_BUDGET, STATS, house_rule, within
from rules.freakfest.swing import Swing, prospect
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


def claims_health(before: Character | None, after: Character, catalog: Catalog) -> bool:
    """Return whether a new sheet or an edit puts base health above the class's, or further above it."""

    def excess(character: Character) -> int:
        return max(0, character.base_health - character.class_in(catalog).health)

    return excess(after) > (excess(before) if before else 0)


def stat_budget(world: World) -> int | None:
    rule = house_rule(STAT_BUDGET, world)
    return None if rule == "off" else int(rule)


def check_budget(before: Character | None, after: Character, world: World) -> None:
    """Refuse stats that total more than the server's budget. A sheet that is over it may stay so, or fall."""

    def spent(character: Character) -> int:
        return sum(max(0, character.stat(stat).value) for stat in STATS)

    budget = stat_budget(world)
    if budget is not None and spent(after) > max(budget, spent(before) if before else 0):
        below = " A stat below 0 counts as 0." * any(after.stat(stat).value < 0 for stat in STATS)
        raise Refusal(
            f"On this server the three stats can total {budget}, class bonus included, "
            f"and {after.name}’s total {spent(after)}.{below}"
        )


def admit(character: Character, world: World) -> None:
    """Refuse a player's new sheet that starts with more than a newcomer may have."""
    catalog = Catalog.of(world).public()
    if character.class_name:
        character.class_name = catalog.character_class(character.class_name).name
    check_base_health(character, catalog)
    check_budget(None, character, world)
    if character.inventory:
        raise Refusal(f"{character.name} cannot start with gear: a moderator hands it out with /mod give.")
    if character.coins:
        raise Refusal(f"{character.name} cannot start with coins: a moderator hands them out with /mod give.")
    if character.health > character.base_health:
        raise Refusal(f"{character.name} cannot start with more health than their base health.")
    newcomer = replace(character, ranks=(), rank_taken_at=None)
    for rank in sorted(map(catalog.rank, character.ranks), key=lambda rank: rank.level):
        if rank.stock is not None:
            raise Refusal(f"{rank.name} is in limited stock, so no sheet starts with it. Take it afterwards.")
        take_rank(newcomer, rank.name, catalog, world)
    character.rank_taken_at = newcomer.rank_taken_at
    # A secret's whole name may have been read as part of a public one's.
    if set(map(fold, character.ranks)) != set(map(fold, newcomer.ranks)):
        character.ranks = newcomer.ranks


def settle_edit(before: Character, after: Character) -> None:
    """A higher base health heals nobody, and a lower one takes the health above it.

    Only a new sheet's request comes with the health to fill it, which a wound since then forfeits.
    """
    if before.health < min(before.base_health, after.health):
        after.health = before.health
    if after.base_health < before.base_health:
        after.health = min(after.health, after.base_health)


#: The figures of a rank that work whatever it covers.
_OFF_THE_TABLES = {"level", "needs", "healing_pool", "self_healing", "price", "stock", "secret", *EFFECTS}


def doubt(thing: object) -> str:
    """A warning that goes on from its name and a colon, or ""."""
    match thing:
        case Rank(covers=()) if (
            not (thing.healing_pool or thing.has_effects) or wording.telling(thing).keys() - _OFF_THE_TABLES
        ):
            return (
                "with no covers, a rank improves no attack. Set covers to unarmed, melee, ranged or the like."
            )
        case Weapon() if thing.kind != WeaponKind.RANGED and not any(read_damage(thing.damage)):
            if thing.table:
                return "its table leaves the naturals, and with no damage a natural 20 deals only STR × 2."
            return "with no damage, an ordinary hit deals 0. Set damage to a number or dice."
        case Npc(attacks=(), gear=(), ranks=()) if _punching_costs_more(thing):
            return (
                "its punches cost it more than they deal, so left to itself it soon grapples or runs. "
                "Give it attacks of its own, such as Claw 1d6."
            )
        case CharacterClass() | Npc() | Ware() if never_sold(thing):
            return never_sold(thing)
        case Character() if thing.health > thing.base_health:
            return "Health is above Base health, and what is lost of the excess does not come back with rest."
    return ""


def never_sold(entry: CatalogEntry) -> str:
    """Return why an entry's price is never paid, or "" if it can be or there is none."""
    if isinstance(entry, CharacterClass | Npc) and entry.price is not None:
        return (
            f"nothing sells {'an NPC' if isinstance(entry, Npc) else 'a class'}, so its price is never paid."
        )
    if isinstance(entry, Ware) and entry.secret and entry.price is not None:
        return "nobody can buy it while it is secret, so its price is never paid."
    return ""


def check_sale(before: CatalogEntry, after: CatalogEntry) -> None:
    """Refuse a new price or stock on what is never sold. One that was stored or exported may stay."""
    is_new = any(
        getattr(after, it, None) not in (None, getattr(before, it, None)) for it in ("price", "stock")
    )
    if is_new and (why := never_sold(after)):
        raise Refusal(f"{after.name}: {why} Leave out price and stock.")


def _punching_costs_more(npc: Npc) -> bool:
    character = Character(npc.name, npc.strength, health=npc.health)
    return prospect(Swing.of(character, None, Catalog())).gain <= 0
