"""The conditions that hits have inflicted, followed so that a cancelled hit takes back its own share."""

from dataclasses import dataclass, field, replace

from rules.freakfest.character import Character, Condition
from rules.freakfest.effects import Effects
from rules.names import fold

#: For each condition. It is well over the hits that can still be cancelled.
_KEPT = 12


@dataclass(slots=True)
class Dose:
    """One giving of a condition, as it would stand if no later one had taken its place."""

    #: That of its hit, or "" if it came in another way.
    exchange: str
    #: None once it has run out or been lifted.
    condition: Condition | None
    #: The health that it took, or would have taken, on each turn since.
    tolls: list[int] = field(default_factory=list)


#: By folded name, the oldest first. Each turn's damage was that of the latest at the time.
Doses = dict[str, list[Dose]]


def inflict(doses: Doses, character: Character, condition: Condition, exchange: str) -> bool:
    """Give a hit's condition, and return whether there was room for it."""
    given = doses.setdefault(key := fold(condition.name), [])
    _catch_up(given, key, character)
    if has_room := character.take_on(condition):
        given[:] = [*given[1 - _KEPT :], Dose(exchange, replace(condition))]
    return has_room


def pass_turn(doses: Doses, character: Character, name: str, effects: Effects) -> None:
    """Count a turn against a condition's doses, just before it takes its toll."""
    if not (given := doses.get(key := fold(name))):
        return
    _catch_up(given, key, character)
    tolls = [effects.damage_taken(it.condition.damage) if it.condition else 0 for it in given]
    for dose, toll in zip(given, tolls, strict=True):
        dose.tolls += [toll] if any(tolls) else []
        if dose.condition and (turns := dose.condition.turns):
            dose.condition = replace(dose.condition, turns=turns - 1) if turns > 1 else None


def withdraw(doses: Doses, character: Character, exchange: str) -> int:
    """Leave the conditions as they would be without one hit, and return the health that it has cost."""
    cost = 0
    for key, given in doses.items():
        if any(it.exchange == exchange for it in given):
            _catch_up(given, key, character)
            cost += _total(given)
            given[:] = [it for it in given if it.exchange != exchange]
            cost -= _total(given)
            character.conditions = [it for it in character.conditions if fold(it.name) != key]
            if given and given[-1].condition:
                character.take_on(given[-1].condition)
    return max(0, cost)


def _catch_up(given: list[Dose], key: str, character: Character) -> None:
    """Take note of a cure, or of a condition that no hit gave."""
    now = next(iter(character.conditions_among([key])), None)
    if now == (given[-1].condition if given else None):
        return
    if now:
        given.append(Dose("", replace(now)))
    for dose in () if now else given:
        dose.condition = None


def _total(given: list[Dose]) -> int:
    by_turns_ago = {ago: toll for dose in given for ago, toll in enumerate(reversed(dose.tolls))}
    return sum(by_turns_ago.values())
