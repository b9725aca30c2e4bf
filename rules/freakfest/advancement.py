"""Ranks, and what a class does between encounters.

Each function changes the character that it is given and returns an account, or refuses and changes nothing.
"""

from math import ceil

from rules.freakfest import coins
from rules.freakfest.catalog import Catalog, Rank, spell_rank
from rules.freakfest.character import WEEK, Character
from rules.freakfest.limits import MOST_RANKS, STARTING_RANKS, house_rule, within
from rules.game import World
from rules.names import counted, fold, listing, pick
from rules.refusal import Refusal
from rules.table import Die

RANK_WAIT = 3 * WEEK
_HOUR = 60 * 60


def open_ranks(character: Character, catalog: Catalog, secrets: bool = False) -> list[Rank]:
    """The ranks that come next in the character's tree. The secret ones are for moderators to give."""
    have = set(map(fold, character.ranks))
    return [
        rank
        for key, rank in catalog.ranks.items()
        if key not in have and fold(rank.needs) in {"", *have} and (secrets or not rank.secret)
    ]


def next_rank_at(character: Character, world: World) -> float | None:
    """The real time until which the character waits for another rank, or None if they need not."""
    if len(character.ranks) < int(house_rule(STARTING_RANKS, world)) or character.rank_taken_at is None:
        return None
    ready = character.rank_taken_at + RANK_WAIT
    return ready if ready > world.now else None


def take_rank(
    character: Character, name: str, catalog: Catalog, world: World, waive_wait: bool = False
) -> str:
    """Only a moderator should waive the wait, which also waives the price and opens the secret ranks."""
    character.require_alive()
    rank = (catalog if waive_wait else catalog.on_offer(world).public(character.ranks_in(catalog))).rank(name)
    if rank in character.ranks_in(catalog):
        raise Refusal(f"{character.name} already has {rank.name}.")
    if rank not in open_ranks(character, catalog, secrets=True):
        raise Refusal(f"{rank.name} needs {rank.needs} first.")
    within("The number of ranks", len(character.ranks) + 1, 0, MOST_RANKS)
    ready = next_rank_at(character, world)
    if ready is not None and not waive_wait:
        hours = ceil((ready - world.now) / _HOUR)
        wait = counted(hours, "hour") if hours < 48 else counted(ceil(hours / 24), "day")
        raise Refusal(
            f"{character.name} has no starting ranks left, and later ones come three weeks apart. "
            f"The next is in {wait}."
        )
    is_bought = not waive_wait and (rank.price or rank.stock is not None)
    paid = f" {coins.purchase(character, rank, 1, rank.name, catalog)}" if is_bought else "."
    character.ranks += (rank.name,)
    character.rank_taken_at = world.now
    return f"{character.name} takes the rank {rank.name}{paid}"


def next_medic_rank(character: Character, catalog: Catalog) -> Rank:
    ranks = [rank for rank in open_ranks(character, catalog, secrets=True) if rank.healing_pool]
    if not ranks:
        raise Refusal(f"The catalog has no further medic’s rank that {character.name} can take.")
    return min(ranks, key=lambda rank: rank.level)


def remove_rank(character: Character, name: str, catalog: Catalog) -> str:
    """A moderator's correction. The line of ranks stays unbroken."""
    name = pick(spell_rank(name, character.ranks), character.ranks, f"rank of {character.name}’s called")
    above = [rank.name for rank in character.ranks_in(catalog) if fold(rank.needs) == fold(name)]
    if above:
        raise Refusal(f"Remove {listing(above)} first: {name} leads there.")
    character.ranks = tuple(rank for rank in character.ranks if rank != name)
    return f"{character.name} loses the rank {name}."


def choose_disadvantage(character: Character, stat: str, catalog: Catalog) -> str:
    choice = character.class_in(catalog).disadvantage_choice
    if not choice:
        raise Refusal(f"{character.name} has no class with a disadvantage to choose.")
    if character.disadvantage in choice:
        raise Refusal(f"{character.name} has chosen {character.disadvantage}, and the choice is made once.")
    character.disadvantage = pick(stat, choice, "disadvantage")
    return f"{character.name} has disadvantage on {character.disadvantage} rolls from now on."


def puzzle_time(character: Character, catalog: Catalog, die: Die) -> str:
    character.require_awake()
    minutes = character.class_in(catalog).puzzle_minutes
    if minutes is None:
        raise Refusal(f"{character.name} has no class with a knack for puzzles and traps.")
    face = die(20)
    return f"{character.name} works it out in {counted(face * minutes, 'minute')} (d20 {face} × {minutes})."
