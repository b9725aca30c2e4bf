"""The fixed lines of each game: one main move every turn, and one way to react."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product

from rules.asks import Answer, Ask, Option
from rules.duel.maneuvers import RULES, Maneuver, Reaction, Stance
from rules.refusal import Refusal

#: Ways to meet all that is not the main move. Any other word is the option to take whenever it is offered.
AS_SUGGESTED, NEVER = "as suggested", "never"
_STANCE_NEEDS = {Stance.DODGE: Reaction.DODGE, Stance.PARRY: Reaction.PARRY, Stance.COUNTER: Reaction.COUNTER}


@dataclass(frozen=True)
class Line:
    move: Answer
    reacts: str = AS_SUGGESTED

    @property
    def label(self) -> str:
        return f"{self.move}; reacts: {self.reacts}"

    def answer(self, ask: Ask) -> Answer:
        """Where the line is not legal, the first of the options that is."""
        if not ask.main:
            if self.reacts == AS_SUGGESTED:
                return ask.suggested or ask.safe
            return _first_legal(ask, [Answer(self.reacts)] * any(o.value == self.reacts for o in ask.options))
        return _first_legal(ask, [self.move, *(Answer(option.value) for option in ask.options[:1])])


class DuelLine(Line):
    """It hides when it can and uses the abilities that the bot would, or it would be too easy to beat."""

    @property
    def label(self) -> str:
        return str(self.move)

    def answer(self, ask: Ask) -> Answer:
        if not ask.main or ask.suggested is None:
            return ask.suggested or ask.safe
        hidden = self.move.details | {"hide": ask.suggested.many("hide")}
        if using := ask.suggested.many("using"):
            with suppress(Refusal):
                return ask.settle(Answer(self.move.choice, hidden | {"using": using}))
        return Answer(self.move.choice, hidden)


PASSIVE = Line(Answer("pass"), "dodge")


def _first_legal(ask: Ask, answers: Sequence[Answer]) -> Answer:
    for answer in answers:
        with suppress(Refusal):
            return ask.settle(answer)
    return ask.safe


def lines_for(game: str, asks: Sequence[Ask]) -> list[Line]:
    """`asks` are main moves that the seat has been offered."""
    if game == "duel":
        return list(_duel_lines())
    options = [option for ask in asks for option in ask.options if not option.free]
    moves = {str(move): move for option in options for move in _moves(option)}
    ways = (AS_SUGGESTED, NEVER, "dodge") if game == "freakfest" else (AS_SUGGESTED, NEVER)
    return [Line(move, reacts) for move, reacts in product(moves.values(), ways)]


def _moves(option: Option) -> list[Answer]:
    """The option with each weapon or skill that it takes."""
    for field in option.fields:
        if field.name in ("weapon", "skill"):
            return [Answer(option.value, {field.name: (choice.value,)}) for choice in field.choices]
    return [Answer(option.value)]


def _duel_lines() -> Iterator[Line]:
    """Each maneuver, at an even split and at both extremes, with each stance that it allows."""
    for maneuver, rule in RULES.items():
        splits: list[str | None] = ["even", "all"] if rule.splits else [None]
        splits += ["none"] if rule.splits and maneuver is not Maneuver.COMMITTED_ATTACK else []
        stances = [Stance.NONE, *([Stance.AUTO] if rule.reactions else [])]
        stances += [stance for stance, reaction in _STANCE_NEEDS.items() if reaction in rule.reactions]
        for split, stance in product(splits, stances):
            yield DuelLine(Answer.of(maneuver.value, offense=split, stance=stance.value))
