import pytest

from rules.edits import Condition, Damage
from rules.refusal import Refusal
from tests.rules.freakfest.fights import ana, ben, cleo, encounter


def struck(weapon="Club", face=12, **target):
    return encounter(ana(gear=[weapon]), ben(**target)).attack("Ben", weapon, dice=[face])


def test_nobody_is_asked_to_react_to_nothing():
    assert encounter(ana(), ben()).answer("pass").waiting == ("Ben", "action")


def test_a_hit_waits_for_the_reaction():
    fight = struck()
    assert (fight.health("Ben"), fight.waiting) == (20, ("Ben", "reaction"))
    assert (fight.answer("none").health("Ben"), fight.waiting) == (15, ("Ben", "action"))


@pytest.mark.parametrize(("face", "health"), [(6, 15), (7, 17), (8, 20)])
def test_a_melee_dodge_beats_the_total_and_a_tie_halves_rounding_up(face, health):
    assert struck(dexterity=2).answer("dodge", dice=[face]).health("Ben") == health


@pytest.mark.parametrize(("face", "health"), [(9, 15), (11, 15), (12, 20)])
def test_a_thrown_weapon_is_dodged_by_3(face, health):
    assert struck("Dart").answer("dodge", dice=[face]).health("Ben") == health


@pytest.mark.parametrize(("dexterity", "face", "health"), [(2, 17, 17), (2, 18, 20), (-3, 20, 20)])
def test_a_shot_is_dodged_on_20(dexterity, face, health):
    assert struck("Gun", 17, dexterity=dexterity).answer("dodge", dice=[face]).health("Ben") == health


def test_one_dodge_takes_the_worst_hit_and_the_rest_land():
    fight = encounter(ana(gear=["Gun"]), ben(gear=["Club"]), cleo(), sides=["Red", "Red", "Blue"])
    fight.attack("Cleo", "Gun", dice=[17]).attack("Cleo", "Club", dice=[12])
    assert fight.answer("dodge", dice=[15]).health("Cleo") == 17


def test_a_hit_lands_after_its_attacker_drops():
    fight = struck().edit(Damage("Ana", 20))
    assert not fight.board().endable
    assert fight.answer("none").health("Ben") == 15
    assert fight.board().endable


def test_a_target_who_drops_loses_the_action():
    assert struck(health=5).answer("none").waiting == (None, "lull")


def test_a_hit_on_the_stunned_lands_at_once():
    fight = encounter(ana(gear=["Club"]), ben()).edit(Condition("Ben", "stunned"))
    assert (fight.attack("Ben", "Club", dice=[12]).health("Ben"), fight.waiting) == (15, ("Ana", "action"))


@pytest.mark.parametrize(("health", "lethal"), [(1, True), (2, False)])
def test_a_reaction_is_lethal_when_the_hits_could_kill(health, lethal):
    fight = encounter(ana(strength=3, gear=["Club"]), ben(health=health)).attack("Ben", "Club", dice=[20])
    assert fight.answer("full").ask.lethal == lethal


def grappled(face):
    return encounter(ana(strength=2, gear=["Club"]), ben(strength=3)).answer(
        "grapple", target="Ben", dice=[face]
    )


@pytest.mark.parametrize(("face", "key"), [(7, "action"), (8, "reaction")])
def test_a_grapple_holds_from_10(face, key):
    assert grappled(face).waiting == ("Ben", key)


@pytest.mark.parametrize(
    ("grapple", "struggle", "free"), [(10, 9, False), (10, 10, True), (20, 19, False), (20, 20, True)]
)
def test_breaking_a_grapple_beats_its_total_or_matches_its_natural_20(grapple, struggle, free):
    assert ("flee" in grappled(grapple).answer("break grapple", dice=[struggle]).offered) == free


@pytest.mark.parametrize(("grapple", "strength", "free"), [(19, 0, False), (19, 4, True), (20, -3, True)])
def test_a_natural_20_is_only_its_total_unless_the_grapple_was_one(grapple, strength, free):
    fight = encounter(ana(strength=4), ben(strength=strength)).answer("grapple", dice=[grapple])
    assert fight.answer("break grapple", dice=[20]).said("free" if free else "still held")


def test_the_grappled_can_attack_but_neither_dodge_nor_flee():
    fight = grappled(10)
    with pytest.raises(Refusal, match="only reaction"):
        fight.answer("dodge")
    with pytest.raises(Refusal, match="cannot flee"):
        fight.answer("none").answer("flee")
    assert "attack" in fight.offered
    assert fight.answer("pass").attack("Ben", "Club", dice=[12]).health("Ben") == 15


def test_releasing_keeps_the_action():
    fight = grappled(10).answer("none").answer("pass").answer("release")
    assert (fight.waiting, fight.seat("Ben").notes) == (("Ana", "action"), ())


def test_a_grappler_who_drops_lets_go():
    assert grappled(10).edit(Damage("Ana", 20)).state.fighters["Ben"].grapple is None


@pytest.mark.parametrize(
    ("weapon", "hit", "needs"),
    [
        ("Club", "melee hit, 5 damage", "10+"),
        ("Dart", "thrown hit, 5 damage", "12+"),
        ("Gun", "ranged hit, 1 damage", "20+ or a natural 20"),
    ],
)
def test_a_dodge_names_the_hit_and_the_total_that_it_needs(weapon, hit, needs):
    fight = struck(weapon)
    assert fight.ask.prompt == f"Ana’s {hit}: dodge on {needs}. React?"
    assert fight.answer("dodge", dice=[2]).said(f"needing {needs} not dodged")


def test_a_grapple_and_a_flight_name_the_total_that_they_need():
    assert "break free on 13+." in grappled(10).ask.prompt
    assert "break free on a natural 20" in grappled(20).ask.prompt
    assert "Ana (caught on 12+)" in encounter(ana(), ben()).answer("flee", dice=[11]).ask.prompt


def test_a_death_calls_the_moderators_unless_they_dealt_it():
    def death(fight):
        return next(entry for entry in fight.latest if entry.change and entry.change.after <= -10)

    assert not death(encounter(ana(), ben()).edit(Damage("Ben", 30))).alert
    assert death(encounter(ana(gear=["Club"]), ben(health=-5), cleo()).attack("Ben", "Club", dice=[12])).alert
