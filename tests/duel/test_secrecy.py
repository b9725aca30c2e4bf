from dataclasses import replace

import pytest

from rules.asks import Answer
from rules.board import MODERATOR, PUBLIC, Viewer
from rules.edits import Adjust, Call, Condition
from rules.refusal import Refusal
from tests.duel.ring import HIT, duel

ARSENAL = "action surge, rage, slots 4/3, heightened spell, hex, wild shape, lay on hands, aura"
SECRETS = [
    Answer.of(
        "all-out attack", targets="Ben", using=["action surge", "rage", "spell 2 heightened"], hide="yes"
    ),
    Answer.of(
        "all-out defense", targets="Cy 9", using=["lay on hands Cy", "aura Cy"], hide="yes", stance="none"
    ),
    Answer.of("evaluate", offense=1, using=["hex Ana", "wild shape"], hide="yes", stance="dodge"),
    Answer.of("feint", targets=["Ana 1", "Ben"], hide="yes"),
]
PROBES = [
    Answer.of("attack", offense=99),
    Answer.of("feint", targets="Di"),
    Answer.of("evaluate", targets="Di 2"),
]


def hide(secret, ana=1):
    """Di hides with 10 + 3. Ben ties, Cy falls short, and Ana rolls as told."""
    return duel(Cy="", Di=ARSENAL, red=["Cy", "Di"]).answer(secret, dice=[10, ana, 10, 9])


def outcome(action, *arguments):
    try:
        return action(*arguments)
    except Refusal as refusal:
        return str(refusal)


def all_that_others_see(match):
    seen = [match.entries, match.die.rolled, match.waiting, match.board(PUBLIC)]
    for seat in ("Ana", "Ben", "Cy"):
        ask = match.game.next_move(match.state, seat)
        seen += [match.board(Viewer(frozenset({seat}))), replace(ask, check=None)]
        seen += [outcome(ask.preview, answer) for answer in [*PROBES, ask.suggested]]
        seen.append(match.game.odds(match.state, ask, frozenset()))
    return repr([*seen, replace(match.ask, check=None)])


def until_the_reveal(secret):
    match = hide(secret)
    yield all_that_others_see(match)
    yield all_that_others_see(match.answer(match.ask.safe))
    match.edit(Call("Di", "reaction attack", "Ana"))
    yield all_that_others_see(match)
    yield all_that_others_see(match.answer("reaction attack", dice=[HIT]))
    yield all_that_others_see(match.edit(Call("Ana", "reaction attack", "Di")).answer("reaction attack"))
    yield all_that_others_see(
        match.edit(Condition("Di", "grappled", True, "Ana"), Adjust("Di", "vigor", -14))
    )
    yield all_that_others_see(match.answer("attack", targets="Di"))
    assert match.waiting == ("Ana", "maneuver")


@pytest.mark.parametrize("other", SECRETS[1:])
def test_duels_that_differ_only_in_a_hidden_declaration_look_the_same(other):
    assert list(until_the_reveal(SECRETS[0])) == list(until_the_reveal(other))


def test_only_those_who_beat_the_check_see_the_maneuver():
    match = hide(SECRETS[3], ana=11)
    viewers = {seat: Viewer(frozenset({seat})) for seat in match.state.duelists}
    viewers |= {"channel": PUBLIC, "moderator": MODERATOR}
    assert [name for name, viewer in viewers.items() if "Feint" in repr(match.board(viewer))] == [
        "Ana",
        "Di",
        "moderator",
    ]
    assert "Feint" not in repr(match.entries)


def test_an_npc_answers_a_maneuver_that_it_saw_through():
    def reply(maneuver, look):
        return duel().set_vigor("Ana", 5).answer(maneuver, hide="yes", dice=[10, look]).ask.suggested

    assert reply("all-out attack", 20) != reply("all-out defense", 20)
    assert reply("all-out attack", 1) == reply("all-out defense", 1)


def test_the_reveal_announces_the_maneuver_and_takes_its_costs():
    match = hide(SECRETS[0])
    assert match.vigor("Di") == 15
    match.play()
    assert match.said("Di reveals All-Out Attack on Ben")
    assert match.vigor("Di") == 14


def test_the_last_to_declare_has_nobody_to_hide_from():
    with pytest.raises(Refusal, match="declare last"):
        duel().answer("attack").answer("attack", hide="yes")


def test_odds_use_a_hidden_maneuver_only_for_those_who_saw_through_it():
    def odds(maneuver, look):
        match = duel().answer(maneuver, hide="yes", dice=[10, look])
        return match.game.odds(match.state, match.ask, frozenset())

    assert odds("all-out attack", 20) != odds("all-out defense", 20)
    assert odds("all-out attack", 1) == odds("all-out defense", 1)
