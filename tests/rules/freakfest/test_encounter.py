import pytest

from rules import codec
from rules.board import Fate
from rules.edits import Act, Adjust, Call, Check, Condition, Damage, End, Heal, Remove
from rules.entries import Tone
from rules.freakfest import FreakFest
from rules.freakfest.catalog import Catalog, Weapon
from rules.freakfest.character import Gear, Place, Wear
from rules.freakfest.rulings import parcel
from rules.refusal import Refusal
from tests.rules.freakfest.fights import WORLD, ana, ben, cleo, encounter, lobby, sheet, world_with


def test_joining_takes_a_living_character():
    with pytest.raises(Refusal, match="/freakfest sheet"):
        FreakFest().recruit(None, WORLD)
    with pytest.raises(Refusal, match="dead"):
        lobby(ana(health=-10))


def test_players_are_one_side_and_npcs_another():
    fight = lobby(ana(), ben(), cleo(), npcs=["Cleo"], sides=["", "players", ""])
    assert [seat.side for seat in fight.board().seats] == ["Players", "Players", "NPCs"]


def test_players_alone_can_fight_each_other():
    fight = encounter(ana(gear=["Club"]), ben(), sides=["", ""]).attack("Ben", "Club", dice=[12])
    assert (fight.answer("none").health("Ben"), fight.winners, fight.board().endable) == (15, [], True)


def test_initiative_ties_go_to_dexterity_and_then_a_roll_off():
    fight = lobby(ana(), ben(), cleo(dexterity=2)).begin(dice=[10, 10, 8, 3, 15])
    assert [seat.name for seat in fight.board().seats] == ["Cleo", "Ben", "Ana"]


@pytest.mark.parametrize(
    ("health", "state", "modifier"),
    [
        (25, "Peak", 2),
        (24, "Prime", 0),
        (10, "Prime", 0),
        (9, "Weakened", -1),
        (4, "Weakened", -1),
        (3, "Struggling", -2),
        (1, "Struggling", -2),
        (0, "Unconscious", 0),
        (-9, "Unconscious", 0),
        (-10, "Dead", 0),
    ],
)
def test_health_states(health, state, modifier):
    fight = encounter(ana(), ben()).edit(Adjust("Ben", "health", health - 20))
    terms = fight.game.modifiers(fight.state, "Ben", "DEX")
    assert (fight.seat("Ben").condition, sum(term.value for term in terms)) == (state, modifier)


def test_observe_is_no_physical_roll_and_calls_the_moderator():
    fight = encounter(ana(intelligence=4, health=2), ben()).answer("observe", dice=[10])
    assert (fight.latest[0].roll.total, fight.latest[1].alert, fight.waiting) == (11, True, ("Ben", "action"))


def test_a_moderators_check_uses_the_stat():
    fight = encounter(ana(strength=3), ben()).edit(Check("Ana", "str", 12)).answer("roll", dice=[9])
    assert fight.said("success")


def test_one_side_standing_is_announced_once_and_play_stays_open():
    fight = encounter(ana(), ben(), cleo(), npcs=["Ben", "Cleo"], sides=["Red", "Red", "Blue"])
    fight.edit(Damage("Cleo", 20))
    assert (fight.board().endable, fight.winners, fight.ask.suggested) == (True, ["Ana", "Ben"], None)
    assert sum(entry.tone == Tone.RESULT for entry in fight.edit(Act("Ana")).answer("pass").entries) == 1
    assert not fight.edit(Heal("Cleo", 1)).board().endable


def test_npcs_stop_once_no_player_can_act():
    fight = encounter(ana(), ben(), npcs=["Ben"]).edit(Damage("Ana", 20))
    assert (fight.waiting, fight.ask.suggested) == ((None, "lull"), None)


def test_with_nobody_standing_the_moderators_are_asked():
    fight = encounter(ana(), ben()).edit(Damage("Ana", 20), Damage("Ben", 20))
    assert (fight.answer("wait").ask.seat, fight.winners) == (None, [])
    assert fight.edit(Heal("Ben", 5), Heal("Ana", 5)).waiting == ("Ana", "action")


def test_removing_the_current_and_the_last_seat_keeps_the_order():
    fight = encounter(ana(), ben(), sheet("Dev"), cleo(), sides=["Red", "Blue", "Red", "Blue"])
    fight.edit(Remove("Ana", "yields"), Remove("Cleo", "yields")).answer("pass")
    assert (fight.answer("pass").waiting, fight.board().round) == (("Ben", "action"), 2)


def test_a_latecomer_acts_at_their_initiative():
    fight = encounter(ana(), ben()).seat_sheet(cleo(), dice=[15])
    assert fight.answer("pass").waiting == ("Cleo", "action")


@pytest.mark.parametrize(("overheal", "health"), [("off", 20), ("on", 22)])
def test_healing_stops_at_base_health_unless_overheal_is_on(overheal, health):
    fight = encounter(ana(health=18, gear=["Salve"]), ben(health=18), overheal=overheal)
    fight.answer("use", item="Salve").edit(Heal("Ben", 4))
    assert (fight.health("Ana"), fight.health("Ben"), fight.gear("Ana")) == (health, health, [])


def test_an_item_wakes_the_unconscious():
    fight = encounter(ana(gear=["Salve"]), ben(health=-3), cleo()).answer("use", target="Ben")
    assert (fight.health("Ben"), fight.waiting) == (1, ("Ben", "action"))


def test_the_dead_stay_dead_until_revived():
    fight = encounter(ana(), ben()).edit(Damage("Ben", 30))
    with pytest.raises(Refusal, match="dead"):
        fight.edit(Heal("Ben", 15))
    fight.edit(Call("Ben", "revive", amount=5))
    assert (fight.health("Ben"), fight.seat("Ben").fate) == (5, Fate.PLAYING)


def test_a_moderator_sets_and_clears_a_grapple():
    fight = encounter(ana(), ben()).edit(Condition("Ana", "grappled", source="Ben"))
    assert "flee" not in fight.offered
    assert "flee" in fight.edit(Condition("Ana", "grappled", on=False)).offered


def test_a_gift_brings_its_figures_but_changes_none_in_use():
    catalog = Catalog.of(world_with(Weapon("Club", damage="9"), Weapon("Oar", damage="7")))
    fight = encounter(ana(gear=["Club"]), ben())
    fight.edit(
        Call("Ana", "give", parcel("give", "club", catalog)),
        Call("Ben", "give", parcel("give", "oar", catalog)),
    )
    fight.attack("Ben", "Club", dice=[12]).answer("none").attack("Ana", "Oar", dice=[12]).answer("none")
    assert (fight.health("Ben"), fight.health("Ana")) == (15, 13)


def test_gear_rulings_work_in_mid_fight():
    fight = encounter(ana(gear=[Gear("Gun", Wear.JAMMED, Place.DROPPED), "Club", "Dart"]), ben())
    fight.edit(Call("Ana", "recover", "gun"), Call("Ana", "repair", "gun"), Call("Ana", "confiscate", "dart"))
    fight.edit(Call("Ana", "take", "club"))
    assert fight.gear("Ana") == ["Gun", "Dart (confiscated)"]


def test_dropping_is_free_and_handing_over_takes_the_action():
    fight = encounter(ana(gear=["Club", "Dart", Gear("Gun", Wear.BROKEN)]), ben())
    fight.answer("drop", item="dart").answer("drop", item="gun").answer("hand over", item="club")
    assert (fight.gear("Ana"), fight.waiting) == (["Dart (dropped)"], ("Ben", "action"))
    assert fight.attack("Ana", "Club", dice=[12]).coming("Ana") == [5]


def test_a_rank_given_in_mid_fight_works_at_once_and_is_carried():
    fight = encounter(ana(gear=["Gun"], ranks=("Target Practice",)), ben())
    fight.edit(Call("Ana", "add rank", parcel("add rank", "gun range", Catalog.of(WORLD))))
    assert fight.attack("Ben", "Gun", dice=[14], trick="yes").health("Ben") == 20 - 2 * 3
    assert fight.edit(End()).carried(ana()).ranks == ("Target Practice", "Gun Range Training")


def test_health_gear_and_the_day_are_carried_onto_the_stored_sheet():
    fight = encounter(ana(gear=["Gun"]), ben()).attack("Ben", "Gun", dice=[1]).edit(End())
    kept = fight.carried(ana(gear=["Gun"], portrait="new"), world_with(story_day=4))
    assert kept == ana(health=14, gear=[Gear("Gun", Wear.BROKEN)], portrait="new", last_combat_day=4)


@pytest.mark.parametrize(
    ("whiff", "weapon", "face", "expected"),
    [
        ("on", "Club", 8, [("Ben", "Ana")]),
        ("off", "Club", 8, []),
        ("on", "Club", 12, []),
        ("on", "Dart", 8, []),
        ("on", "Gun", 8, []),
    ],
)
def test_two_melee_misses_in_a_round_whiff(whiff, weapon, face, expected):
    whiffs = []
    fight = encounter(
        ana(gear=["Club"]),
        ben(gear=[weapon]),
        npcs=["Ana"],
        whiff=whiff,
        on_whiff=lambda you, foe, table: whiffs.append((you, foe)),
    )
    fight.attack("Ben", "Club", dice=[8]).attack("Ana", weapon, dice=[face])
    assert whiffs == expected


def test_misses_in_different_rounds_do_not_whiff():
    whiffs = []
    fight = encounter(ana(), ben(), whiff="on", on_whiff=lambda *pair: whiffs.append(pair))
    fight.answer("pass").attack("Ana", dice=[5, 1]).attack("Ben", dice=[5, 1]).answer("pass")
    assert whiffs == []


def test_fists_are_no_weapon_and_a_weapon_must_be_owned():
    fight = encounter(ana(), ben())
    with pytest.raises(Refusal, match="You have no weapon called “Pistol”"):
        fight.attack("Ben", "Pistol")
    assert fight.attack("Ben", "fists", dice=[2, 1]).said("attacks Ben unarmed")


def test_a_sheets_history_is_given_the_gear_that_came_went_or_changed():
    before = ana(gear=["Club", "Salve", "Salve", "Dart", "Gun"])
    after = ana(gear=["Dart", Gear("Gun", Wear.JAMMED), "Club", "Bandage"])
    carried = FreakFest().carried
    assert carried(codec.dump(before), codec.dump(after)) == [
        "gained Bandage",
        "lost or used up Salve ×2",
        "Gun → Gun (jammed)",
    ]
    assert not carried(codec.dump(before), codec.dump(before))
