"""An NPC may be hidden, so the words about it do not depend on its figures."""

import pytest

from rules.edits import Call, Heal
from rules.freakfest.rulings import parcel
from tests.rules.freakfest.fights import CATALOG, ana, ben, encounter


def words(fight):
    told = [(e.seat, e.text, e.tone, e.outcome) for e in fight.latest if e.audience is None]
    return told, fight.ask.prompt, fight.ask.lethal, fight.seat("Ben").notes


@pytest.mark.parametrize(
    "move",
    [
        lambda fight: fight.edit(Heal("Ben", 3)),
        lambda fight: fight.answer("use", item="Salve", target="Ben"),
        lambda fight: fight.answer("hand over", item="Salve", target="Ben"),
        lambda fight: fight.attack("Ben", "Club", dice=[20]).answer("21"),
    ],
    ids=["heal", "use", "hand over", "a hit that may kill"],
)
def test_two_npcs_in_one_state_read_alike(move):
    npcs = ben(base=10, gear=["Brick"] * 24), ben(base=24, health=20, class_name="Jock")
    first, second = (
        words(move(encounter(ana(strength=8, gear=["Salve", "Club"]), npc, npcs=["Ben"]))) for npc in npcs
    )
    assert first == second


def test_an_npcs_ranks_are_not_told():
    fight = encounter(ben(gear=["Machete"]), ana(), npcs=["Ben"]).attack("Ana", "Machete")
    assert "rank" not in fight.ask.prompt
    assert not fight.answer("yes", dice=[8]).said("rank")
    fight.edit(Call("Ben", "add rank", parcel("add rank", "Self Defense", CATALOG)))
    assert [entry.audience for entry in fight.latest] == [()]
