"""A turn is one line, with its sums beneath."""

from bot.views.board import board_lines
from bot.views.entries import story
from rules.asks import Answer
from rules.edits import Adjust
from rules.typed_answers import read_answer
from tests.rules.olympics.track import COURSE, Track, athlete, race


def test_a_check_with_its_surge_and_points_is_one_line():
    run = race(athlete("Ana", "athletics +6"), "Ben", surge=16).check("athletics", 13, "yes")
    rolled = run.latest
    assert run.game.explain(run.ask)
    assert story(rolled + run.answer("spend").latest) == [
        "💥 **Ana scores 3** on Athletics, with a surge · 0 → 3\n"
        "-# required, Moderate: d20 13 + 6 Athletics = 19 · Hard: 19 rolled + 2 surge = 21"
    ]


def seat_lines(run):
    return board_lines("", run.board(), key=False)[1:]


def test_a_failure_says_what_it_cost_and_what_was_needed():
    assert story(race("Ana", "Ben").check("bluff", 10).latest) == [
        "💨 **Ana stumbles** on Bluff and loses a point · 0 → −1 · Ana’s Failures 0 → 1\n"
        "-# optional, under 11: d20 10"
    ]


def test_the_final_standings_have_places_and_medals():
    run = race("Ana", "Ben", "Cy").run(COURSE[:1], 13, 12, 2).edit(Adjust("Cy", "failures", 2))
    assert seat_lines(run.run(COURSE[1:], 13, 12)) == [
        "**Ana** 🏁 · Gold · 6 pts · 6/6",
        "**Ben** 🏁 · Silver · 6 pts · 6/6",
        "**Cy** 🔻 · Did not finish · −1 pt · 0/6",
    ]


def test_failures_are_on_the_board_only_when_there_are_some():
    run = race("Ana", "Ben").check("bluff", 2)
    assert seat_lines(run) == ["**Ben** · 0 pts · 0/6", "**Ana** · −1 pt · 0/6 · ❌"]
    assert run.ask.routine


def test_a_trick_says_what_it_does_to_the_next_check_and_the_board_keeps_that():
    run = Track().join("Pip", athlete("Pip"), npc=True).begin(dice=[10, 1])
    (line,) = story(run.answer("assist", skill="bluff", dice=[20]).latest[:1])
    assert line.startswith("✨ **Pip finds an edge**: +4 on the next check\n")
    assert seat_lines(run) == ["**Pip** · 0 pts · 0/6 · next +4"]


def test_the_menus_of_tricks_show_bonuses_with_the_best_first():
    ask = race(athlete("Ana", "stealth +7, bluff +2"), "Ben").ask
    for trick in ("assist", "distract"):
        assert [choice.label for choice in ask.option(trick).fields[0].choices[:2]] == [
            "Stealth +7",
            "Bluff +2",
        ]


def test_a_check_that_is_optional_only_by_default_says_so():
    ask = race("Ana").ask
    lines = ("check ath", "check athletics, no", "optional athletics", "check bluff")
    said = [ask.passed_over(read_answer(ask, line)) for line in lines]
    assert "choose: required Athletics" in said[0] and not any(said[1:])


def test_the_bot_keeps_an_absent_players_surge_early_on():
    ask = race("Ana", surge=16).check("bluff", 15).ask
    assert (ask.suggested, ask.cautious) == (Answer("spend"), Answer("keep"))


def test_the_bot_distracts_nobody_for_an_absent_player():
    ask = race("Ana", "Ben").run(COURSE[:3], 12, 20).ask
    assert (ask.suggested.choice, ask.cautious.choice) == ("distract", "check")
