"""The engine, on a toy game whose rules can be changed under a half-played step."""

from dataclasses import dataclass, replace

import pytest

from rules.asks import Answer, Ask, Option
from rules.edits import Adjust
from rules.engine import Position, advance, peek
from rules.entries import Entry
from rules.faceoff import FaceOff
from rules.refusal import Refusal
from rules.tape import RESTARTED, News
from tests.support.dice import ScriptedDie


@dataclass
class Pot:
    gold: int = 0


class Gamble(FaceOff):
    """Roll the `dice`, then keep their sum or drop it."""

    state_type = Pot
    adjustable = ("gold",)

    def __init__(self, *dice):
        self.dice = dice

    def step(self, pot, table):
        table.ask(Ask("Ana", "go", "Ready?", [Option("go", "Go")], Answer("go"), None, main=True))
        won = sum(table.roll(sides) for sides in self.dice)
        table.say(Entry("Ana", f"rolls {won}"))
        options = [Option("keep", "Keep"), Option("drop", "Drop")]
        if table.ask(Ask("Ana", "keep", "Keep it?", options, Answer("drop"), None)).choice == "keep":
            pot.gold += won

    def adjust(self, pot, seat, meter, by, table):
        if pot.gold + by < 0 or pot.gold + by > 10:
            raise Refusal("The pot holds from 0 to 10.")
        pot.gold += by

    def is_over(self, pot):
        return False


START = Position(Gamble.version, '{"gold": 0}', begun=True)


def play(game, position, *answers, dice=(), edits=()):
    script, news = iter(map(Answer, answers)), News()
    progress = advance(game, position, ScriptedDie(*dice), lambda ask: next(script, None), news, edits)
    return progress, [entry.text for entry in news.entries]


def test_a_rerun_rolls_nothing_and_says_nothing_again():
    paused, said = play(Gamble(6), START, "go", dice=[4])
    done, said_later = play(Gamble(6), paused.position, "keep")
    assert (said, said_later, done.state.gold) == (["rolls 4"], [], 4)


def test_newer_rules_restart_the_step_with_one_notice_and_keep_the_dice_that_fit():
    paused, _ = play(Gamble(6), START, "go", dice=[4])
    assert peek(Gamble(8, 6), paused.position).ask is None

    restarted, said = play(Gamble(8, 6), paused.position, dice=[7])
    done, said_later = play(Gamble(8, 6), restarted.position, "keep")

    assert (said, said_later, done.state.gold) == ([RESTARTED, "rolls 11"], [], 11)


def test_an_edit_applies_at_once_before_the_dice_and_after_the_step_once_they_are_rolled():
    assert play(Gamble(6), START, edits=[Adjust("Ana", "gold", 3)])[0].state.gold == 3

    paused, _ = play(Gamble(6), START, "go", dice=[4])
    queued, _ = play(Gamble(6), paused.position, edits=[Adjust("Ana", "gold", 3)])
    assert queued.state.gold == 0
    assert play(Gamble(6), queued.position, "keep")[0].state.gold == 7


def test_a_queued_edit_that_the_step_makes_impossible_is_dropped_with_a_notice():
    paused, _ = play(Gamble(6), START, "go", dice=[4])
    with pytest.raises(Refusal, match="pot holds"):
        play(Gamble(6), paused.position, edits=[Adjust("Ana", "gold", 11)])
    queued, _ = play(Gamble(6), paused.position, edits=[Adjust("Ana", "gold", 8)])

    done, said = play(Gamble(6), queued.position, "keep")

    assert done.state.gold == 4 and "no longer applies" in said[0]


def test_an_older_state_is_upgraded_on_load_and_a_newer_one_is_refused():
    class InSilver(Gamble):
        version = Gamble.version + 1

        def upgrade(self, stored, version):
            return {"gold": stored["gold"] * 10}

    upgraded, _ = play(InSilver(6), replace(START, state='{"gold": 2}'))
    assert (upgraded.state.gold, upgraded.position.version) == (20, InSilver.version)
    with pytest.raises(Refusal, match="newer"):
        play(Gamble(6), upgraded.position)
