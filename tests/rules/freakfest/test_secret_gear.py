"""Using a secret weapon or item does not tell everyone its name."""

import pytest

from rules import codec
from rules.edits import Call, End
from rules.entries import Entry
from rules.freakfest.catalog import Item, Weapon, WeaponKind
from rules.freakfest.character import Gear, Wear
from rules.typed_answers import spelled_answers
from tests.rules.freakfest.fights import ana, ben, encounter, world_with
from tests.support.dice import ScriptedDie

WORLD = world_with(
    Weapon("Zblade", WeaponKind.MELEE, "1d6+2", secret=True),
    Weapon("Zgun", WeaponKind.RANGED, secret=True),
    Weapon("Zcannon", WeaponKind.RANGED, level=2, secret=True),
    Item("Zelixir", heals=9, secret=True),
)


class Stuck(ScriptedDie):
    """Every die shows one face, or its highest."""

    def __init__(self, face):
        super().__init__()
        self.face = face

    def __call__(self, sides):
        return min(self.face, sides)


def armed(*gear):
    holder = ana(gear=gear, class_name="Nerd", health=15, world=WORLD)
    return encounter(holder, ben(health=15), world=WORLD)


def public(fight):
    return codec.dump_list(Entry, [entry for entry in fight.entries if entry.audience is None])


@pytest.mark.parametrize("face", [1, 2, 7, 14, 20])
@pytest.mark.parametrize("weapon", ["Zblade", "Zgun", "Zcannon", Gear("Zgun", Wear.JAMMED)], ids=str)
def test_no_result_of_an_attack_names_it(weapon, face):
    fight = armed(weapon)
    fight.die = Stuck(face)
    fight.attack("Ben", getattr(weapon, "name", weapon))
    while not fight.ask.main:
        assert "Z" not in fight.ask.prompt
        fight.answer(fight.ask.suggested)
    assert "Z" not in public(fight.edit(End())) and "weapon" in public(fight)


@pytest.mark.parametrize(
    ("line", "dice", "told"),
    [
        ("use Zelixir", [], "Ana uses an item"),
        ("use item: Zelixir, target: Ben", [], "Ana’s item"),
        ("drop Zblade", [], "Ana drops a weapon."),
        ("hand over item: Zelixir, target: Ben", [], "Ana hands an item to Ben."),
        ("repair", [20], "Ana clears the jam in a weapon"),
        ("repair", [3], "Ana’s weapon is still jammed"),
    ],
)
def test_nor_does_any_other_action(line, dice, told):
    fight = armed("Zblade", "Zelixir", Gear("Zgun", Wear.JAMMED)).type(line, dice)
    assert told in public(fight) and "Z" not in public(fight)


def test_whoever_is_handed_it_is_told_what_it_is():
    fight = armed("Zelixir").answer("hand over", item="Zelixir", target="Ben")
    assert [entry.audience for entry in fight.latest if "Zelixir" in entry.text] == [("Ana", "Ben")]


def test_a_ruling_that_gives_part_of_its_name_is_private_too():
    fight = armed("Zblade").edit(Call("Ana", "confiscate", "zbl"))
    assert fight.gear("Ana") == ["Zblade (confiscated)"] and "Z" not in public(fight)


def test_only_its_holder_is_offered_it_by_name():
    ask = armed("Zblade", "Zelixir", "Salve", Gear("Zgun", Wear.JAMMED)).ask
    assert "use Zelixir" in spelled_answers(ask)
    choices = [choice for option in ask.options for field in option.fields for choice in field.choices]
    assert all(choice.secret == choice.value.startswith("Z") for choice in choices)
