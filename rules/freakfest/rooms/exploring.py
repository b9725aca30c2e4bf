"""Searching a room, springing a trap, and opening a lock."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rules.entries import Sum
from rules.freakfest.catalog import Catalog, Find, Room, Trap
from rules.freakfest.catalog.vocabulary import OBSERVE
from rules.freakfest.character import DEATH, Character
from rules.freakfest.checks import d20_of
from rules.freakfest.damage_dice import Damage
from rules.freakfest.effects import effects_of
from rules.freakfest.rerolls import is_low, spend
from rules.game import World
from rules.names import fold
from rules.refusal import Refusal
from rules.table import Table

#: So many wrong guesses in so many seconds.
GUESSES, GUESS_SPAN = 3, 600
_ARTICLE = re.compile(r"^\W*(?:an?|the)\s+(?=\S)", re.IGNORECASE)


def has_reroll(character: Character, catalog: Catalog, world: World) -> bool:
    return bool(effects_of(character, catalog).rerolls(character.rerolled_on(world)))


def search(character: Character, catalog: Catalog, world: World, table: Table, reroll: bool) -> list[Sum]:
    """Return the Observe roll and, if a reroll was spent on it, the one that stands in its place."""
    d20 = d20_of(character, OBSERVE, catalog)
    rolls = [d20.roll(character.name, table)]
    if reroll and is_low(rolls[0]) and has_reroll(character, catalog, world):
        character.wake(world)
        spend(character, effects_of(character, catalog))
        rolls.append(d20.roll(character.name, table))
    return rolls


def hardest(finds: Iterable[Find], total: int) -> Find | None:
    """Return the hardest find that a total reaches. Of two alike, the first by name."""
    reached = (find for find in finds if find.dc <= total)
    return min(reached, key=lambda find: (-find.dc, fold(find.name)), default=None)


@dataclass(frozen=True, slots=True)
class Springing:
    roll: Sum
    #: Before the class's reduction. None if the trap was avoided.
    damage: Sum | None = None
    kills: bool = False


def spring(trap: Trap, character: Character, catalog: Catalog, table: Table) -> Springing:
    """Roll for whoever springs a trap. This changes nothing."""
    roll = d20_of(character, trap.stat, catalog).roll(character.name, table)
    if roll.total >= trap.dc:
        return Springing(roll)
    damage = Damage.written(trap.damage, "").roll(table, character.name)
    taken = effects_of(character, catalog).damage_taken(damage.total)
    return Springing(roll, damage, character.health - taken <= DEATH)


def survivable(damage: int, character: Character, catalog: Catalog) -> int:
    """Return as much of some damage as leaves a character alive."""
    effects = effects_of(character, catalog)
    living = (it for it in range(damage, 0, -1) if character.health - effects.damage_taken(it) > DEATH)
    return next(living, 0)


def has_key(character: Character, room: Room) -> bool:
    return bool(room.needs and character.supply_of(room.needs))


def is_answer(guess: str, room: Room) -> bool:
    """Return whether a guess opens a room. Case, spacing, punctuation and an article make no difference."""
    return bool(_bare(guess)) and _bare(guess) in map(_bare, room.answer.split(";"))


def _bare(words: str) -> str:
    folded = fold(_ARTICLE.sub("", words.strip()))
    return re.sub(r"\W", "", folded) or folded


def require_puzzler(character: Character, catalog: Catalog) -> None:
    if character.class_in(catalog).no_puzzles:
        raise Refusal(f"{character.name}’s class cannot solve puzzles. Someone else has to give the answer.")


def next_guess_at(wrong: Sequence[float]) -> float:
    """Return when a player may guess again, given the times of their wrong guesses."""
    return sorted(wrong)[-GUESSES] + GUESS_SPAN if len(wrong) >= GUESSES else 0
