"""The fixed lines of each game: one main move every turn, and one way to react."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product

from rules.asks import Answer, Ask, Option
from rules.duel import opening, rounds
from rules.duel.autoplay.ability_choice import abilities_for
from rules.duel.autoplay.maneuver_choice import dice_of
from rules.duel.bout import Bout, Stage
from rules.duel.declarations import read_declaration
from rules.duel.duelist import Duelist
from rules.duel.maneuvers import RULES, Maneuver, Reaction, Stance
from rules.duel.statistics import counts
from rules.refusal import Refusal
from rules.table import Die, SelfPlayingTable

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


class _FlinchingTable(SelfPlayingTable):
    """One seat always tries a flinch, or never does."""

    def __init__(self, die: Die, seat: str, flinches: bool) -> None:
        super().__init__(die)
        self._seat, self._flinch = seat, Answer("flinch" if flinches else "none")

    def _answer(self, ask: Ask) -> Answer:
        is_theirs = (ask.seat, ask.key) == (self._seat, "flinch")
        return ask.settle(self._flinch) if is_theirs else super()._answer(ask)


@dataclass(frozen=True)
class DuelLine:
    """A `plain` one declares openly and uses no ability. Any other hides, and uses all that suit it."""

    maneuver: Maneuver
    split: str = "even"
    stance: Stance = Stance.NONE
    plain: bool = False
    #: It tries for the higher initiative. Striking second allows a Parry, so that is not always better.
    flinches: bool = False

    @property
    def label(self) -> str:
        split = f"; offence: {self.split}" if RULES[self.maneuver].splits else ""
        extras = "plain" if self.plain else "hides and uses abilities"
        order = "tries a flinch" if self.flinches else "keeps its place"
        return f"{self.maneuver}{split}; stance: {self.stance}; {extras}; {order}"

    def declaration(self, bout: Bout, duelist: Duelist) -> Answer:
        hide = "no" if self.plain or bout.declares_last(duelist) else "yes"
        bare = Answer.of(self.maneuver.value, offense=self.split, stance=self.stance.value, hide=hide)
        if self.plain:
            return bare
        declared, (_, attack, defense) = read_declaration(bout, duelist, bare), counts(bout, duelist)
        dice = dice_of(self.maneuver, declared.pool, declared.offense, attack, defense)
        using = abilities_for(bout, duelist, bout.foes(duelist)[0], duelist, *dice)
        return Answer(bare.choice, bare.details | {"using": tuple(using)})

    def play(self, bout: Bout, seat: str, die: Die) -> Bout:
        """From the lobby to the end, on the table of simulations: a close line needs thousands of duels."""
        table, duelist = _FlinchingTable(die, seat, self.flinches), bout[seat]
        opening.begin(bout, table)
        while bout.stage is not Stage.OVER:
            if bout.stage is Stage.DECLARE and next(iter(bout.undeclared), None) is duelist:
                rounds.declare(bout, duelist, self.declaration(bout, duelist), table)
            else:
                rounds.step(bout, table)
        return bout


PASSIVE = Line(Answer("pass"), "dodge")


def _first_legal(ask: Ask, answers: Sequence[Answer]) -> Answer:
    for answer in answers:
        with suppress(Refusal):
            return ask.settle(answer)
    return ask.safe


def lines_for(game: str, asks: Sequence[Ask]) -> list[Line]:
    """`asks` are main moves that the seat has been offered."""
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


def duel_lines() -> Iterator[DuelLine]:
    """Each maneuver, at an even split and at both extremes, with each stance that it allows."""
    for maneuver, rule in RULES.items():
        splits = ["even", "all"] if rule.splits else ["even"]
        splits += ["none"] if rule.splits and maneuver is not Maneuver.COMMITTED_ATTACK else []
        stances = [Stance.NONE, *([Stance.AUTO] if rule.reactions else [])]
        stances += [stance for stance, reaction in _STANCE_NEEDS.items() if reaction in rule.reactions]
        for split, stance, plain, flinches in product(splits, stances, (False, True), (False, True)):
            yield DuelLine(maneuver, split, stance, plain, flinches)
