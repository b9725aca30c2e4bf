"""Whom a fighter can pick as a target, and why not the others."""

from dataclasses import dataclass
from functools import lru_cache

from rules.asks import Choice, Field
from rules.freakfest.character import HealthState
from rules.freakfest.encounter import Encounter, Fighter


class NamedField(Field):
    """Even a lone choice has to be named: for a move that could only go against an ally or the fallen."""

    @property
    def fallback(self) -> None:
        return None


@dataclass(slots=True)
class Crowd:
    """The others, as one fighter's targets."""

    #: Those who can be picked, with standing foes first, and the choice for each.
    fighters: list[Fighter]
    choices: list[Choice]
    #: Why the rest cannot.
    barred: dict[str, str]
    #: The names of those who are on the fighter's own side.
    allies: frozenset[str] = frozenset()

    @classmethod
    def around(cls, encounter: Encounter, fighter: Fighter, quarry: Fighter | None) -> "Crowd":
        fighters, barred = [], {}
        for other in encounter.fighters.values():
            if other is fighter:
                barred[other.name] = "You cannot target yourself."
            elif not other.present:
                barred[other.name] = f"{other.name} {'has left the encounter' if other.gone else 'is dead'}."
            elif quarry and other is not quarry:
                barred[other.name] = only_against(quarry)
            else:
                fighters.append(other)
        fighters.sort(key=lambda other: (other.side == fighter.side, other.character.health <= 0))
        choices = [
            seat_choice(other.name, other.side, other.character.health, other.phase) for other in fighters
        ]
        return cls(fighters, choices, barred, frozenset(o.name for o in fighters if fighter.is_ally(o)))

    def field(self, most: int = 1) -> Field:
        return self._against(self.choices, self.barred, most)

    def within_reach(self, to_grapple: bool) -> Field:
        choices, barred = [], dict(self.barred)
        for other, choice in zip(self.fighters, self.choices, strict=True):
            if other.flight:
                barred[other.name] = f"{other.name} is running, and out of arm’s reach."
            elif to_grapple and other.grapple:
                barred[other.name] = f"{other.name} is already held by {other.grapple.by}."
            elif other.character.health <= 0:
                barred[other.name] = f"{other.name} is unconscious."
            else:
                choices.append(choice)
        if to_grapple:
            return self._against(choices, barred)
        return Field("target", "Target", choices, barred=barred)

    def _against(self, choices: list[Choice], barred: dict[str, str], most: int = 1) -> Field:
        up = {
            other.name: other for other in self.fighters if other.standing and other.name not in self.allies
        }
        foes = tuple(choice.value for choice in choices if choice.value in up)
        kind, opening = Field if foes else NamedField, foes if len(foes) == 1 else ()
        others = tuple(name for name in foes if up[name].npc)
        return kind(
            "target", "Target", choices, most=most, barred=barred, opening=opening, foes=foes, others=others
        )


@lru_cache(maxsize=4096)
def seat_choice(name: str, side: str, health: int, phase: str = "") -> Choice:
    return Choice(name, phase, note=f"{side} · {HealthState.at(health)}")


def only_against(quarry: Fighter) -> str:
    return f"This extra action has to be against {quarry.name}."
