import pytest
from icepool import Die

from rules.duel.odds import damage_chances
from rules.duel.pools import Dice, Scoring
from rules.entries import Term
from tests.rules.duel.ring import duel, move, sheet
from tests.support.dice import seeded_die

PLAIN = Die([-1, -1, 0, 0, 0, 1, 1, 1, 2, 2])


def lost(offense, defense, attacking=PLAIN):
    return ((offense @ attacking).clip(0, None) - defense @ PLAIN).clip(0, None)


def odds(match, hidden=()):
    return {
        row.option: dict(row.chances) for row in match.game.odds(match.state, match.ask, frozenset(hidden))
    }


@pytest.mark.parametrize(("offense", "defense"), [(1, 0), (4, 7), (15, 3)])
@pytest.mark.parametrize(
    ("scoring", "die"),
    [
        (Scoring(1), PLAIN),
        (Scoring(2, success_from=7), Die([-2, -2, 0, 0, 0, 0, 1, 1, 2, 2])),
        (Scoring(1, 4, 8, 3), Die([-1, -1, 0, 1, 1, 1, 1, 3, 3, 3])),
    ],
)
def test_pool_odds_agree_with_icepool(offense, defense, scoring, die):
    ours = damage_chances(
        Dice("Ana", [Term(offense, "")], scoring), Dice("Ben", [Term(defense, "")], Scoring(1))
    )
    theirs = lost(offense, defense, die)
    assert ours == pytest.approx({damage: float(theirs.probability(damage)) for damage in theirs})


def test_odds_answer_a_known_declaration():
    chances = odds(duel().answer("all-out attack"))["Attack, 4 of 8 on offence"]
    assert chances["wound Ben"] == pytest.approx(float(lost(4, 0).probability(">=", 1)))
    assert chances["drop to 0"] == pytest.approx(float(lost(15, 7).probability(">=", 15)))


def test_a_feints_odds_weigh_the_contest():
    chances = odds(duel(Ben=sheet(skills={"deception": 3})))["Feint, 4 of 8 on offence"]
    fooled = 190 / 400
    wound = fooled * lost(4, 3).probability(">=", 1) + (1 - fooled) * lost(4, 7).probability(">=", 1)
    assert chances["wound Ana"] == pytest.approx(wound)


def test_odds_do_not_rest_on_hidden_figures():
    assert odds(duel(), ["Ana"]) == odds(duel(Ana=sheet("extra attack", ac=20)), ["Ana"])
    assert odds(duel(), ["Ana"])["Attack, 4 of 8 on offence"]["2+ hits"] == pytest.approx(
        float((4 @ PLAIN).probability(">=", 2))
    )


def test_odds_agree_with_play():
    start, die, rounds = duel().answer("all-out attack"), seeded_die(1), 300
    chance, position, wounds = odds(start)["Attack, 4 of 8 on offence"]["wound Ben"], start.position, 0
    for _ in range(rounds):
        start.position, start.die = position, die
        wounds += start.answer("attack").vigor("Ben") < 15
    assert wounds / rounds == pytest.approx(chance, abs=0.07)


def test_odds_cover_every_foe_and_the_wear_of_their_attacks():
    match = duel(Cy=sheet(ac=20)).answer("all-out attack", targets="Ana").answer("attack", targets="Ana")
    chances = odds(match)["Attack, 4 of 8 on offence"]
    assert chances["wound Ben"] == pytest.approx(float(lost(4, 7).probability(">=", 1)))
    assert chances["wound Cy"] == pytest.approx(float(lost(4, 0).probability(">=", 1)))
    both = lost(4, 7) + lost(17, 6)
    assert chances["be wounded"] == pytest.approx(float(both.probability(">=", 1)))
    assert chances["drop to 0"] == pytest.approx(float(both.probability(">=", 15)))


def test_a_seen_feint_is_weighed_among_the_risks():
    chances = odds(duel(Ben=sheet(skills={"deception": 3})))["Feint, 4 of 8 on offence"]
    seen = 190 / 400
    wound = seen * lost(6, 7).probability(">=", 1) + (1 - seen) * lost(4, 7).probability(">=", 1)
    assert chances["be wounded"] == pytest.approx(wound)


def test_odds_weigh_a_dodge_against_a_parry():
    match = duel().set_vigor("Ben", 4).play(Ana=move("all-out attack"), Ben=move(stance="ask"))
    falls = {option: chances["drop to 0"] for option, chances in odds(match).items()}
    assert falls == pytest.approx(
        {
            "Dodge, with 15 dice": float(lost(15, 15).probability(">=", 2)),
            "Parry, with 11 dice": float(lost(15, 11).probability(">=", 4)),
            "Just defend, with 7 dice": float(lost(15, 7).probability(">=", 4)),
        }
    )
    assert list(odds(match, ["Ana"])["Dodge, with 15 dice"]) == ["2+ dodges", "4+ dodges"]
