from dataclasses import replace

import pytest

from rules.asks import Answer
from rules.board import MODERATOR, PUBLIC, Viewer
from rules.edits import Adjust, Call, Condition, Remove
from rules.refusal import Refusal
from tests.rules.duel.ring import HIT, duel, move, sheet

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
    def reply(maneuver, reader):
        return (
            duel()
            .set_vigor("Ana", 5)
            .set_vigor("Ben", 3)
            .answer(maneuver, hide="yes", dice=[10, reader])
            .ask.suggested
        )

    assert reply("all-out attack", 20) != reply("all-out defense", 20)
    assert reply("all-out attack", 1) == reply("all-out defense", 1)


def test_an_npc_cannot_read_the_stance_of_an_open_maneuver():
    replies = [
        duel().answer("attack", offense=8, stance=stance).ask.suggested for stance in ("parry", "none")
    ]
    assert replies[0] == replies[1]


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
    def odds(maneuver, reader):
        match = duel().answer(maneuver, hide="yes", dice=[10, reader])
        return match.game.odds(match.state, match.ask, frozenset())

    assert odds("all-out attack", 20) != odds("all-out defense", 20)
    assert odds("all-out attack", 1) == odds("all-out defense", 1)


@pytest.mark.parametrize(("hidden", "words"), [("yes", "will be hidden"), ("no", "will be shown openly")])
def test_the_preview_says_whether_the_move_will_be_hidden(hidden, words):
    assert words in duel().preview("Ben", hide=hidden).splitlines()[0]


def test_whoever_sees_through_a_maneuver_sees_its_split():
    match = duel().answer("attack", offense=6, hide="yes", dice=[1, 20])
    meters = match.board(Viewer(frozenset({"Ana"}))).seats[1].meters
    assert [(meter.name, meter.value) for meter in meters[1:]] == [("Offence on Ana", 6), ("Defence", 2 + 3)]


@pytest.mark.parametrize("ability", ["spell", "smite"])
def test_the_words_about_a_spell_slot_do_not_give_its_level(ability):
    def words(level):
        match = duel(Ben="slots 4/3/2, divine smite")
        match.answer("attack", using=f"{ability} {level}", hide="yes", stance="none", dice=[1, 20])
        said = [match.seat("Ben").notes, match.preview("Ana")]
        said.append(match.answer("attack").ask.prompt)
        return said + [(entry.text, entry.outcome) for entry in match.answer("counter").latest]

    assert words(1) == words(3)


def test_the_result_has_the_same_words_whatever_the_hit_points():
    def words(hp):
        match = duel(Ben=sheet(hp=hp)).set_vigor("Ben", 14).edit(Remove("Ana", "yields"))
        return [entry.text for entry in match.latest]

    assert words(5) == words(90)


def test_a_hidden_seat_has_no_odds():
    match = duel()
    assert match.game.odds(match.state, match.ask, frozenset({"Ben"})) == []
    match.play(Ana=move(), Ben=move(stance="ask"))
    assert match.game.odds(match.state, match.ask, frozenset({"Ben"})) == []
