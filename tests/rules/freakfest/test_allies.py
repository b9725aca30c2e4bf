"""No move goes against an ally who was not named."""

import pytest

from rules.asks import Answer, Incomplete
from rules.edits import Condition
from tests.rules.freakfest.fights import ana, ben, cleo, encounter


@pytest.mark.parametrize("line", ["attack", "attack Club", "grapple"])
def test_a_lone_ally_has_to_be_named(line):
    fight = encounter(ana(gear=["Club"]), ben(), sides=["Red", "Red"])
    with pytest.raises(Incomplete, match="Name the target"):
        fight.type(line)
    assert fight.type("grapple Ben", dice=[10]).said("grabs at Ben held")


def test_an_ally_is_not_grappled_for_want_of_a_foe_within_reach():
    fight = encounter(ana(), ben(), cleo(), sides=["Red", "Red", "Blue"])
    with pytest.raises(Incomplete):
        fight.edit(Condition("Cleo", "grappled", source="Ben")).answer("grapple")


def test_a_running_ally_is_pursued_only_by_name_and_never_harmed_by_the_bot():
    fight = encounter(ana(), ben(), sides=["Red", "Red"], npcs=["Ben"]).answer("flee", dice=[10])
    assert fight.ask.suggested == Answer("none")
    with pytest.raises(Incomplete):
        fight.answer("pursue")
    assert fight.answer("pursue", against="Ana", dice=[11]).ask.suggested == Answer("pass")


@pytest.mark.parametrize(
    ("sides", "opening"), [("Red Red Blue", ("Cleo",)), ("Red Blue Blue", ()), ("Red Red Red", ())]
)
@pytest.mark.parametrize("action", ["attack", "grapple"])
def test_a_panel_opens_on_a_lone_foe_and_never_on_an_ally(action, sides, opening):
    fight = encounter(ana(), ben(), cleo(), sides=sides.split())
    assert fight.ask.option(action).fields[0].opening == opening
