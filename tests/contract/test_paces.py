"""The same dice and choices give the same match at either pace, and no ask is without its place."""

import ast
import random
import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

import pytest

from bot.referee import orders
from bot.referee.autoplay import Autoplay
from rules.asks import ASK_ME, Answer, Ask
from rules.refusal import Refusal
from rules.registry import GAMES
from tests.support.bare import Rounds
from tests.support.random_play import lobby, random_answer

ROOT = Path(__file__).parents[2]
IN_ROUNDS = [game for game in GAMES.values() if game.has_rounds]
pytestmark = pytest.mark.parametrize("game", IN_ROUNDS, ids=lambda game: game.key)


@dataclass
class Choice:
    ask: Ask
    answer: Answer
    round: int
    caution: str

    @property
    def ahead(self):
        """How a player says this ahead, in the manual's words. Whatever has none is "ask me"."""
        chosen = self.answer.choice
        if self.ask.extra:
            return "caught", {"pass": "nothing", "grapple": "grapple"}.get(chosen, ASK_ME)
        return {
            "force": ("force", "full" if chosen.isdecimal() else "fatal" if chosen == "fatal" else ASK_ME),
            "chase": ("chase", "yes" if chosen == "chase" else "no"),
            "surge": ("surge", chosen),
            "reroll": ("reroll", "yes" if chosen == "reroll" else "no"),
        }.get(self.ask.key)


def stateable(ask, earlier, rng):
    """A random answer, among those that can be given before the turn begins."""
    if ask.key == "warning":
        return Answer("yes")
    if ask.key == "reaction" and not ask.round:
        return ask.safe
    first = next((it.ask for it in reversed(earlier) if it.ask.main and not it.ask.extra), None)
    for _ in range(30):
        with suppress(Refusal):
            answer = ask.settle(random_answer(ask, rng))
            option = ask.option(answer.choice)
            unsaid = {field.name for field in option.fields if field.ahead}
            answer.details = {name: it for name, it in answer.details.items() if name not in unsaid}
            if "knockout" in answer.details and not answer.one("knockout"):
                answer.details["knockout"] = ("no",)
            is_repeat = earlier and earlier[-1].answer == answer
            # What a pursuer says of a catch holds for the whole chase.
            catches = {it.ahead for it in earlier if ask.extra and it.ask.extra and it.ask.seat == ask.seat}
            if (option.free and (ask.follows or is_repeat)) or catches - {Choice(ask, answer, 0, "").ahead}:
                continue
            if not ask.follows or first.warning(answer) == ask.warning(answer) == "":
                return answer
    return ask.safe


def in_turns(game, seed):
    match, rng, script = lobby(game, seed), random.Random(seed), []
    match.automatic = match.npcs
    match.begin()
    while match.ask and not match.ask.resting and len(script) < 40:
        ask = match.ask
        answer = stateable(ask, script, rng)
        script.append(Choice(ask, answer, match.board().round, ask.warning(answer)))
        match.answer(answer)
    return script, match.entries


def state_turn(action, turn):
    """Say all of a turn's choices, with as few as possible left to be asked."""
    seat = action.match.seat(turn[0].ask.seat)
    ask = orders.coming_ask(action)
    said = {}
    for name, value in filter(None, (it.ahead for it in turn)):
        said[name] = value if said.get(name, value) == value else ASK_ME
    moves = [it for it in turn if it.ask.key == "reaction" or (it.ask.main and not it.ask.extra)]
    if any(it.caution != ask.warning(it.answer) for it in moves if it.ask.main):
        raise Refusal("That is for later.")
    action.match.orders[seat.name].waits = True
    orders.drop_plan(action, seat, None)
    action.match.orders[seat.name].standing = said
    for choice in sorted(moves, key=lambda it: not it.ask.follows):
        fields = [field.name for field in ask.option(choice.answer.choice).fields if field.ahead]
        ahead = {name: (said[name],) for name in fields if name in said}
        answer = Answer(
            choice.answer.choice, {n: it for n, it in choice.answer.details.items() if it} | ahead
        )
        if choice.ask.follows:
            orders.queue_second(action, ask, answer)
        elif choice.ask.main or choice.ask.round:
            yield ask, answer


@pytest.mark.parametrize("seed", range(40))
def test_choices_made_ahead_in_rounds_give_the_match_that_they_make_in_turns(game, seed, monkeypatch):
    script, told = in_turns(game, seed)
    rng, played, respond, source = random.Random(seed), [], Autoplay.__call__, lobby(game, seed)

    def counting(self, ask):
        answer = respond(self, ask)
        played.extend([ask] if answer and not (ask.seat in source.npcs and ask.suggested) else [])
        return answer

    def next_turn(seat):
        left = [it for it in script[len(played) :] if it.ask.seat == seat]
        return list(takewhile(lambda it: it.round == match.loaded.ask.round, left))

    monkeypatch.setattr(Autoplay, "__call__", counting)
    match = Rounds(source)
    for _ in range(400):
        if len(played) >= len(script):
            break
        ask, due = match.loaded.ask, script[len(played)]
        assert (ask.seat, ask.key) == (due.ask.seat, due.ask.key)
        if ask.seat in source.npcs or not match.loaded.in_round:
            its = match.loaded.match.orders.get(ask.seat)
            is_wanted = its and ASK_ME in [*its.standing.values(), *its.stated.values()]
            assert its is None or ask.seat in source.npcs or is_wanted or not its.is_planned
            with match.action(None if ask.seat in source.npcs else ask.seat) as action:
                action.play(answer=due.answer)
        elif turn := next_turn(seat := rng.choice(match.awaited)):
            with suppress(Refusal), match.action(seat) as action:
                for coming, answer in list(state_turn(action, turn)):
                    orders.queue(action, coming, answer, confirmed=True)
            if match.loaded.ask is ask and (seat, ask.key) == (ask.seat, "reaction"):
                # The rest of this turn is possible only once its reaction has been played.
                with match.action(seat) as action:
                    action.match.orders[seat].standing = {"reroll": ASK_ME}
                    action.play(answer=due.answer)
    assert len(played) >= len(script) and match.entries[: len(told)] == told


def test_the_manual_gives_every_ask_its_place(game):
    sources = [ROOT / "rules/edits.py", *(ROOT / "rules" / game.key).glob("*.py")]
    calls = (
        it for file in sources for it in ast.walk(ast.parse(file.read_text())) if isinstance(it, ast.Call)
    )
    keys = {call.args[1].value for call in calls if getattr(call.func, "id", "").endswith("Ask")}
    manual = (ROOT / "docs/playing.md").read_text()
    places = dict(re.findall(r"^\| [^|]*\(`([a-z ]+)`\) \| ([^|]+) \|", manual, re.MULTILINE))
    assert "roll" in keys and keys <= places.keys()
    assert all(
        re.match("In the move|A standing order|Asked|One sensible answer", places[key]) for key in keys
    )
