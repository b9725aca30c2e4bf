"""What an encounter came to."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import starmap

from rules.entries import Entry, Told, Tone
from rules.freakfest.character import Character, Wear
from rules.freakfest.encounter import Encounter, Fighter
from rules.freakfest.loot import several
from rules.freakfest.turns import outcome
from rules.names import counted

_NAMED = 8
_LOOKING_BACK = ("Damage dealt", "Gained", "Lost or used up")


def summary(encounter: Encounter) -> list[Entry]:
    """All may read these lines, so they hold no NPC's figures and no secret."""
    everyone = sorted(encounter.fighters.values(), key=lambda fighter: fighter.npc)
    players = [fighter for fighter in everyone if not fighter.npc]
    hitters = sorted((fighter for fighter in everyone if fighter.dealt), key=lambda fighter: -fighter.dealt)
    lines: dict[str, Iterable[str]] = {
        "Standing": (_standing(fighter) for fighter in everyone if fighter.standing),
        "Unconscious": (f.name for f in everyone if f.character.health <= 0 and not f.character.dead),
        "Dead": (fighter.name for fighter in everyone if fighter.character.dead),
        "Gone": (f"{f.name} ({f.gone})" for f in everyone if f.gone and f.character.health > 0),
        "Damage dealt": (f"{fighter.dealt} by {fighter.name}" for fighter in hitters),
        "Gained": (words for fighter in players for words in _gained(fighter)),
        "Lost or used up": (words for fighter in players for words in _lost(fighter)),
        "Still": (
            f"{fighter.name} is {condition.name}"
            for fighter in players
            for condition in fighter.character.conditions
            if not fighter.character.dead
        ),
    }
    return [
        Entry(None, f"Summary of {counted(encounter.round, 'round')}", Tone.HEADING),
        outcome(encounter),
        *(_line(label, named) for label, words in lines.items() if (named := list(words))),
    ]


def standing(character: Character, phase: str = "") -> str:
    """Return how a unique NPC stands, for the moderators."""
    health = f"{character.health}/{character.base_health}, {character.state}".replace("-", "−")
    gear = ", ".join(starmap(several, Counter(map(str, character.inventory)).items()))
    conditions = ", ".join(condition.name for condition in character.conditions)
    return " · ".join(filter(None, [phase and f"as {phase}", health, conditions, gear]))


def gear_changes(before: Character, after: Character) -> list[str]:
    """For the history of a sheet, which only its player and the moderators read."""
    lost, fresh, altered = list(before.inventory), [], []
    gained: Counter[str] = Counter()
    for gear in after.inventory:
        if gear in lost:
            lost.remove(gear)
        else:
            fresh.append(gear)
    for gear in fresh:
        if was := next((old for old in lost if old.name == gear.name), None):
            lost.remove(was)
            altered.append(f"{was} → {gear}")
        else:
            gained[str(gear)] += 1
    moved = {"gained": gained, "lost or used up": Counter(map(str, lost))}
    listed = (f"{how} {', '.join(starmap(several, gear.items()))}" for how, gear in moved.items() if gear)
    return [*listed, *altered]


def _line(label: str, named: list[str]) -> Entry:
    more = f" and {len(named) - _NAMED} more" if len(named) > _NAMED else ""
    rest = f": {', '.join(named[:_NAMED])}{more}"
    return Entry(None, label + rest, told=Told(lead=label, rest=rest), looks_back=label in _LOOKING_BACK)


def _standing(fighter: Fighter) -> str:
    character = fighter.character
    health = character.state if fighter.npc else f"{character.health}/{character.base_health}"
    return f"{fighter.name} ({health})"


def _gained(fighter: Fighter) -> Iterator[str]:
    if fighter.brought is not None:
        gained = Counter(fighter.working_gear) - Counter(fighter.brought)
        yield from (f"{fighter.name}’s {several(name, n)}" for name, n in _public(fighter, gained))


def _lost(fighter: Fighter) -> Iterator[str]:
    unusable = [g for g in fighter.character.inventory if not g.at_hand or g.wear != Wear.SOUND]
    why = {gear.name: f" ({gear.remarks})" for gear in unusable}
    for name, count in _public(fighter, Counter(fighter.brought) - Counter(fighter.working_gear)):
        yield f"{fighter.name}’s {several(name, count)}{why.get(name, '')}"


def _public(fighter: Fighter, gear: Counter[str]) -> Iterator[tuple[str, int]]:
    for name, count in gear.items():
        entry = fighter.catalog.find_gear(name)
        if not (entry and entry.secret):
            yield name, count
