import pytest
from icepool import Die

from rules.duel import Duel
from rules.duel.odds import damage_chances
from rules.duel.pools import Dice, Scoring
from rules.duel.roster import ROSTER
from rules.entries import Term
from tests.duel.ring import duel, sheet
from tests.support.dice import seeded_die
from tests.support.tabletop import Tabletop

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


@pytest.mark.parametrize(
    ("npc", "ability"),
    list(
        zip(
            ROSTER,
            ["Action Surge", "Rage", "Hunter's Mark", "Stunning Strike", "empowered", "Smite"],
            strict=True,
        )
    ),
)
def test_each_stock_opponent_uses_its_features(npc, ability):
    assert Duel().features(npc) == set(npc.features)
    match = Tabletop(Duel(), die=seeded_die(1))
    match.join(npc.name, npc, automatic=True).join("Ana", sheet(), automatic=True).begin()
    assert match.over
    assert any(ability in entry.text for entry in match.entries if entry.seat == npc.name)
