"""In rounds a choice stays its player's. Where the bot must answer, it spends, starts and kills nothing."""

import pytest

from bot.referee import orders
from bot.views.entries import story
from rules.board import PUBLIC
from rules.edits import Adjust, Condition, Damage, Heal
from rules.freakfest.catalog import Weapon, WeaponKind
from rules.refusal import Refusal
from rules.typed_answers import read_answer
from tests.rules.freakfest.fights import ana, ben, cleo, lobby, sheet, world_with
from tests.rules.olympics.track import Track
from tests.support.bare import Rounds
from tests.support.visits import visits_in_a_fight


class Table(Rounds):
    def plan(self, seat, line, dice=(), second=None):
        with self.action(seat, dice) as action:
            ask = orders.coming_ask(action)
            if second:
                orders.queue_second(action, ask, read_answer(ask, second))
            orders.queue(action, ask, read_answer(ask, line))
        return self

    def answer(self, line, dice=()):
        with self.action(self.loaded.ask.seat, dice) as action:
            action.play(answer=read_answer(action.loaded.ask, line))
        return self

    def order(self, seat, **standing):
        with self.action(seat) as action:
            for name, value in standing.items():
                orders.set_order(action, action.match.seat(seat), name, value)
        return self

    def rule(self, *edits):
        with self.action() as action:
            action.play(*edits)
        return self

    def fighter(self, name):
        return self.loaded.progress.state.fighters[name]

    def health(self, name):
        return self.fighter(name).character.health

    def did(self, seat):
        return [entry.text for entry in self.latest if entry.seat == seat]


def fight(*characters, **setup):
    return Table(lobby(*characters, **setup), dice=[20, 13, 7, 1][: len(characters)])


def pushing(**fields):
    return fight(ana(class_name="Jock", **fields), ben()).plan("Ana", "final push")


def test_an_attack_is_repeated_while_that_is_safe():
    assert (
        pushing(gear=["Club"]).plan("Ana", "attack Ben, Club", [8, 8]).did("Ana")
        == ["attacks Ben with Club"] * 2
    )


def test_a_gun_that_has_jammed_is_not_fired_again():
    for second in (None, "attack Ben, Gun"):
        table = pushing(gear=["Gun"]).plan("Ana", "attack Ben, Gun", [4], second)
        assert (table.did("Ana")[-1], table.health("Ana")) == ("passes", 20)
    assert "Gun is jammed" in table.did("Ana")[-2]


def test_a_punch_that_could_drop_its_maker_is_not_repeated():
    assert pushing(health=4).plan("Ana", "attack Ben", [5, 1]).did("Ana")[-1] == "passes"


def test_an_attack_that_could_kill_a_players_character_is_not_repeated():
    table = fight(ana(class_name="Jock", strength=4, gear=["Club"]), ben(health=2), cleo()).plan(
        "Ana", "final push"
    )
    assert table.plan("Ana", "attack Ben, Club", [8]).did("Ana")[-1] == "passes"


@pytest.mark.parametrize("move", ["observe", "other"])
def test_after_any_other_move_the_second_action_passes_unless_it_is_queued(move):
    dice = [10] * (move == "observe")
    table = pushing(gear=["Club", "Salve"], health=5).plan("Ana", move, dice)
    assert table.did("Ana")[-1] == "passes" and len(table.fighter("Ana").character.inventory) == 2
    assert pushing(gear=["Salve"], health=5).plan("Ana", move, dice, second="use Salve").health("Ana") == 9


def deadly():
    """A natural 20 deals 5 + 4 × 2 = 13, and Ben dies of 13."""
    return fight(ana(strength=4, gear=["Club", "Gun"]), ben(health=3), cleo()).rule(
        Condition("Ben", "stunned")
    )


@pytest.mark.parametrize(("force", "health"), [("spare", -9), ("full", -10)])
def test_how_hard_to_hit_is_said_in_the_move_or_as_a_standing_order(force, health):
    assert deadly().plan("Ana", f"attack Ben, Club, force: {force}", [20]).health("Ben") == health
    assert deadly().order("Ana", force=force).plan("Ana", "attack Ben, Club", [20]).health("Ben") == health


def test_a_move_comes_before_a_standing_order_and_lasts_no_longer():
    table = deadly().order("Ana", force="full").plan("Ana", "attack Ben, Club, spare", [20])
    assert table.health("Ben") == -9
    assert table.plan("Cleo", "pass").plan("Ana", "attack Ben, Club", [20]).health("Ben") == -22


def test_a_natural_20_that_would_kill_is_asked_and_at_the_deadline_leaves_them_alive():
    table = deadly().plan("Ana", "attack Ben, Club", [20])
    assert table.waiting == ("Ana", "force") and not table.loaded.ask.lethal
    with table.action() as action:
        action.play(answer=action.loaded.ask.safe)
    assert table.health("Ben") == -9


def test_fatal_is_offered_and_a_natural_20_that_risks_no_life_is_not_asked():
    table = fight(ana(gear=["Club", "Gun"]), ben()).plan("Ana", "attack Ben, Gun", [20])
    assert table.loaded.ask.option("fatal")
    table = fight(ana(gear=["Club"]), ben()).plan("Ana", "attack Ben, Club", [20, 1])
    assert (table.waiting, table.health("Ben")) == (("Ben", "action"), 15)


def beset():
    """Cleo, at 6, faces 4 damage that needs 19 and 3 that needs 10."""
    world = world_with(Weapon("Four", WeaponKind.MELEE, "4"), Weapon("Three", WeaponKind.MELEE, "3"))
    armed = [sheet(name, base=30, gear=[it], world=world) for name, it in (("Ana", "Four"), ("Ben", "Three"))]
    table = fight(*armed, cleo(health=6), sides=["Red", "Red", "Blue"], world=world)
    return table.plan("Ana", "attack Cleo, Four", [19]).plan("Ben", "attack Cleo, Three", [10])


def test_with_a_choice_of_dodges_the_round_waits_for_the_move_and_takes_the_likeliest():
    table = beset()
    assert table.awaited == ["Cleo"]
    assert table.plan("Cleo", "pass", [12]).health("Cleo") == 2


def test_a_player_can_queue_their_own_dodge():
    assert beset().plan("Cleo", "dodge Ana", [20]).health("Cleo") == 3


def fleeing():
    return fight(ana(), ben(gear=["Club"]), cleo(), sides=["Red", "Blue", "Red"])


def test_nobody_pursues_unless_they_say_so():
    table = fleeing().plan("Ben", "observe").plan("Ana", "flee", [5, 10])
    assert table.fighter("Ana").gone == "fled" and table.did("Ben") == ["takes no reaction", "looks around"]


def test_a_pursuit_is_queued_or_a_standing_order_and_so_is_what_follows_it():
    queued = fleeing().plan("Ben", "pursue caught: attack").plan("Ben", "pass")
    for table in (queued, fleeing().order("Ben", pursue="yes", caught="attack").plan("Ben", "pass")):
        assert table.plan("Ana", "flee", [5, 15, 8]).did("Ben")[1:] == ["attacks Ana with Club", "passes"]
    table = fleeing().plan("Ben", "pursue").plan("Ben", "observe").plan("Ana", "flee", [5, 15, 9])
    assert table.did("Ben")[1:] == ["passes", "looks around"]


def test_a_runner_has_no_move_and_is_not_awaited():
    table = fight(ben(), ana(), cleo(), sides=["Blue", "Red", "Red"]).order("Ben", pursue="yes", chase="yes")
    table.plan("Cleo", "pass").plan("Ben", "pass").plan("Ana", "flee", [15, 2])
    assert table.fighter("Ana").flight.chasers == ["Ben"] and table.awaited == ["Ben", "Cleo"]


def among_npcs():
    foes = [sheet("Ghoul"), sheet("Wight")]
    table = fight(
        ana(), ben(gear=["Club"]), *foes, sides=["Us", "Us", "Them", "Them"], npcs=["Ghoul", "Wight"]
    )
    return table.rule(Condition("Wight", "stunned")).plan("Ben", "attack Ghoul, Club")


def test_a_move_goes_to_another_npc_unless_its_player_has_said_not_to():
    table = among_npcs().rule(Damage("Ghoul", 20))
    assert table.awaited == ["Ana"] and table.plan("Ana", "pass", [8]).did("Ben") == [
        "attacks Wight with Club"
    ]
    table = among_npcs()
    with table.action("Ben") as action:
        orders.set_retarget(action, False)
    assert table.rule(Damage("Ghoul", 20)).awaited == ["Ana", "Ben"]


def test_a_move_never_goes_to_another_players_character_unasked():
    table = fight(ana(), ben(), cleo(), sheet("Ghoul"), sides=["Us", "Us", "Them", "Them"], npcs=["Ghoul"])
    assert table.plan("Ben", "attack Ghoul").rule(Damage("Ghoul", 20)).plan("Ana", "pass").waiting == (
        "Ben",
        "action",
    )


def racing():
    """Against DCs 11, 16 and 21, with a surge bonus of +3."""
    table = Table(Track("Ana"), dice=[10, 20])
    with table.action() as action:
        action.play(Adjust("Ana", "surge", 3 - action.loaded.progress.state.athlete("Ana").surge))
    return table


@pytest.mark.parametrize(
    ("surge", "roll", "left"),
    [("", 9, 3), ("keep", 9, 3), ("rescue", 9, 0), ("rescue", 14, 3), ("spend", 14, 0), ("spend", 11, 3)],
)
def test_the_move_says_when_to_spend_the_surge_bonus(surge, roll, left):
    table = racing().plan("Ana", f"check athletics, required: yes, {surge}", [roll])
    assert table.loaded.progress.state.athlete("Ana").surge == left and table.loaded.in_round


def test_a_bonus_that_would_be_lost_with_the_race_saves_it():
    table = racing().rule(Adjust("Ana", "failures", 2)).plan("Ana", "check athletics", [9])
    assert table.loaded.progress.state.athlete("Ana").running


def test_hits_on_a_hidden_npc_are_told_in_the_order_in_which_they_land():
    world = world_with(Weapon("Four", WeaponKind.MELEE, "4"), Weapon("Ten", WeaponKind.MELEE, "10"))
    armed = [sheet(name, gear=[it], world=world) for name, it in (("Ana", "Four"), ("Ben", "Ten"))]
    table = fight(*armed, cleo(base=12), sides=["Us", "Us", "Them"], npcs=["Cleo"], world=world)
    table.loaded.match.orders["Cleo"].hidden = True
    table.plan("Ben", "attack Cleo, Ten").plan("Ana", "attack Cleo, Four", [12, 12, 1])
    first, second = (
        line for line in story(table.loaded.visible(table.latest, PUBLIC)) if "hits Cleo" in line
    )
    assert "Weakened" in first and "Unconscious" in second


def test_an_ordinary_round_costs_each_player_one_visit():
    visits, moves = map(sum, zip(*map(visits_in_a_fight, range(3)), strict=True))
    assert moves > 60 and visits <= 1.05 * moves


def test_a_win_drops_the_moves_that_were_waiting():
    table = among_npcs().rule(Damage("Ghoul", 20), Damage("Wight", 20)).rule(Heal("Wight", 5))
    assert table.awaited == ["Ana", "Ben"]


def test_a_punch_cannot_be_held_back():
    with pytest.raises(Refusal, match="punch"):
        deadly().plan("Ana", "attack Ben, force: spare")
