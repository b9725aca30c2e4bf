"""An athlete's choices on their turn: the ask, the move that an answer to it means, and its exact chances."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache

from rules.asks import Answer, Ask, Choice, Field, Option
from rules.board import Odds
from rules.chances import D20_PAIRS
from rules.names import counted, find, fold, signed
from rules.olympics.event import BEST, FAILED, HARD, Event, most_points, sway
from rules.olympics.legality import check_skills, judge_checks, judge_targets, trick_skills
from rules.olympics.race import Assist, Athlete, Check, Distraction, Move, Race
from rules.olympics.skills import KNOWN_SKILLS, Edition, other_name
from rules.olympics.surge import SURGE
from rules.olympics.tactics import best_check, best_move, best_trick
from rules.refusal import Refusal

#: Skills, each with the athlete's bonus.
_Bonuses = tuple[tuple[str, int], ...]
_KINDS = [Choice("yes", "Required", f"Up to {BEST} points"), Choice("no", "Optional", f"Up to {HARD} points")]
_REQUIRED = Field("required", "Required check", _KINDS, default=())
_NO_SURGE = replace(
    SURGE, choices=(), barred={it.value: "You have no surge bonus to spend." for it in SURGE.choices}
)


class _Checks:
    """The checks that are open after some successes, and how they are offered."""

    def __init__(
        self, event: Event, bonuses: _Bonuses, successes: tuple[Check, ...], has_surge: bool
    ) -> None:
        self.surge = SURGE if has_surge else _NO_SURGE
        skills = [skill for skill, _ in bonuses]
        self.against = judge_checks(event, skills, successes)
        self.legal = [check for check, reason in self.against.items() if not reason]
        self.by_value = {
            f"{'required' if check.required else 'optional'} {check.skill}": check for check in self.against
        }
        self.ready_made = {
            check: Option(value, str(check), f"Up to {most_points(check.required)} points", [self.surge])
            for value, check in self.by_value.items()
            if check in self.legal
        }
        self.barred = {value: why for value, check in self.by_value.items() if (why := self.against[check])}
        offered = tuple(dict.fromkeys(check.skill for check in self.legal))
        spent = tuple((skill, self.against[Check(skill)]) for skill in skills if skill not in offered)
        usable = tuple((skill, dict(bonuses)[skill]) for skill in offered)
        self.skill = _skill_field(event.edition, usable, spent)
        self.option = Option("check", "Check…", "Choose the skill", [self.skill, _REQUIRED, self.surge])


# Simulations meet the same few positions again and again.
_checks = lru_cache(maxsize=512)(_Checks)


@dataclass(slots=True)
class _CheckAsk(Ask):
    """Only a few checks have buttons, and any can be typed as theirs are: `optional bluff`."""

    checks: _Checks = field(kw_only=True)

    def option(self, typed: str) -> Option:
        kind, _, skill = " ".join(typed.split()).partition(" ")
        if not skill or fold(kind) not in ("required", "optional"):
            return Ask.option(self, typed)  # slots leave a dataclass without a bare super()
        check = Check(self.checks.skill.settle((skill,))[0], fold(kind) == "required")
        if reason := self.checks.against[check]:
            raise Refusal(reason)
        return self.checks.ready_made[check]

    def passed_over(self, answer: Answer) -> str:
        if self.option(answer.choice) is not self.checks.option or answer.one("required"):
            return ""
        skill = self.settle(answer).one("skill")
        if self.checks.against[Check(skill)] or self.checks.against[Check(skill, True)]:
            return ""
        return (
            f"That is an optional check, worth up to {HARD} points. "
            f"For the required one, worth up to {BEST}, choose: required {skill}."
        )


class Turn:
    def __init__(self, race: Race, athlete: Athlete) -> None:
        self.race, self.athlete = race, athlete
        bonuses = self._bonuses(check_skills(race, athlete))
        self._checks = _checks(race.event, bonuses, tuple(athlete.successes), athlete.surge > 0)
        self._against_target = judge_targets(race, athlete)
        self.checks = self._checks.legal
        self.targets = [name for name, reason in self._against_target.items() if not reason]

    def suggestion(self) -> Answer:
        """Return what the ask would suggest, without building it."""
        check = best_check(self.athlete, self.checks)
        return _answer(best_move(self.race, self.athlete, check, self.targets))

    def ask(self) -> Ask:
        race, athlete = self.race, self.athlete
        check = best_check(athlete, self.checks)
        tricks, barred = self._trick_options()
        best = best_move(race, athlete, check, self.targets)
        return _CheckAsk(
            athlete.name,
            "check",
            "Make a check, assist or distract." if tricks else "Make a check.",
            [*self._ready_made_options(), self._checks.option, *tricks],
            safe=_answer(check),
            suggested=_answer(best),
            main=True,
            round=race.round,
            routine=True,
            barred=self._checks.barred | barred,
            check=self._preview,
            # Whom to cross, with the one try at them, is for the player to say.
            cautious=_answer(check) if isinstance(best, Distraction) else None,
            checks=self._checks,
        )

    def move(self, answer: Answer) -> Move:
        """What a settled answer means. Refuses a check that cannot be made in the way declared."""
        skill = answer.one("skill")
        if answer.choice == "assist":
            return Assist(skill)
        if answer.choice == "distract":
            return Distraction(skill, answer.one("target"))
        if answer.choice != "check":
            return self._checks.by_value[answer.choice]
        declared = answer.one("required")
        check = Check(skill, declared == "yes" if declared else Check(skill) not in self.checks)
        if reason := self._checks.against[check]:
            raise Refusal(reason)
        return check

    def _bonuses(self, skills: Iterable[str]) -> _Bonuses:
        return tuple((skill, self.athlete.skills.get(skill, 0)) for skill in skills)

    def _ready_made_options(self) -> list[Option]:
        """One tap for each open required check, and for the athlete's best optional one.

        An NPC's is the first, as everyone sees the buttons and its bonuses may be hidden.
        """
        checks = [check for check in self.checks if check.required]
        if optional := self.checks[len(checks) :]:
            checks.append(optional[0] if self.athlete.npc else best_check(self.athlete, optional))
        return [self._checks.ready_made[check] for check in checks]

    def _trick_options(self) -> tuple[list[Option], dict[str, str]]:
        """The assist and the distraction that are on offer, and the reasons against those that are not."""
        best_first = sorted(trick_skills(self.race, self.athlete), key=self.athlete.bonus, reverse=True)
        skill = _skill_field(self.race.event.edition, self._bonuses(best_first))
        options, barred = [], {}
        if self.athlete.has_assisted:
            barred["assist"] = f"{self.athlete.name} has had the one assist of this race."
        else:
            options.append(
                Option("assist", "Assist", "Once: +3 to +5 on your next check", [skill, self._checks.surge])
            )
        if self.targets:
            target = Field.among("target", "Target", self.targets)
            target.barred, target.foes = self._against_target, tuple(self.targets)
            options.append(
                Option(
                    "distract", "Distract", "Once per rival: −3 to −5", [skill, target, self._checks.surge]
                )
            )
        else:
            barred["distract"] = "No rival is left to distract: it is one try each, while they are racing."
        return options, barred

    def _preview(self, answer: Answer) -> str:
        move = self.move(answer)
        roll = f"d20 {signed(self.athlete.modifier(move.skill))} against DCs {self.race.event.dcs}"
        if isinstance(move, Check):
            return f"{move}: {roll}, for up to {most_points(move.required)} points."
        return f"{move.skill}: {roll}. It takes the turn and scores no points."


def _answer(move: Move) -> Answer:
    if isinstance(move, Assist):
        return Answer.of("assist", skill=move.skill)
    if isinstance(move, Distraction):
        return Answer.of("distract", skill=move.skill, target=move.target)
    return Answer.of("check", skill=move.skill, required="yes" if move.required else "no")


class _SkillField(Field):
    """Takes a skill under either edition's name."""

    def match(self, typed: str) -> str | None:
        offered = [choice.value for choice in self.choices]
        if typed in offered:
            return typed
        known = find(typed, KNOWN_SKILLS)
        other = other_name(known) if known else None
        return other if other in offered else super().match(typed)


@lru_cache(maxsize=512)
def _skill_field(edition: Edition, bonuses: _Bonuses, spent: tuple[tuple[str, str], ...] = ()) -> Field:
    """`spent` gives the reasons against those of the athlete's own skills that are not on offer."""
    reasons = dict(spent)
    barred = {
        skill: reasons.get(edition.term(skill))
        or f"{edition.term(skill)} needs a moderator's approval in this event: ask for /olympics approve."
        for skill in KNOWN_SKILLS
    }
    choices = [Choice(skill, f"{skill} {signed(bonus)}") for skill, bonus in bonuses]
    return _SkillField("skill", "Skill", choices, barred=barred | reasons)


def turn_odds(race: Race, athlete: Athlete) -> list[Odds]:
    """Every legal check, and the assist and the distraction with the athlete's best skill for them."""
    turn, trick = Turn(race, athlete), best_trick(race, athlete)
    odds = [_check_odds(race, athlete, check) for check in turn.checks]
    scores = _scores(race, athlete, Check(trick))
    if not athlete.has_assisted:
        chances = _named(scores, lambda score: signed(sway(score)))
        odds.append(Odds(f"Assist with {trick}", chances, "On your next check"))
    if turn.targets:
        chances = _named(scores, lambda score: signed(-sway(score)))
        odds.append(Odds(f"Distract with {trick}", chances, "On the rival's next check"))
    return odds


def _check_odds(race: Race, athlete: Athlete, check: Check) -> Odds:
    scores = _scores(race, athlete, check)
    mean = sum(score * pairs for score, pairs in scores.items()) / D20_PAIRS
    note = f"{mean:.2f} points on average".replace("-", "−")
    if athlete.surge and scores[FAILED]:
        failing = _scores(race, athlete, check, athlete.surge)[FAILED] / D20_PAIRS
        note += f". Fails {failing:.0%} with the surge bonus"
    return Odds(str(check), _named(scores, lambda score: counted(score, "point")), note)


def _scores(race: Race, athlete: Athlete, check: Check, surge: int = 0) -> Counter[int]:
    """How many of the 400 pairs of d20s give each score, lowest score first."""
    totals = athlete.knack(check.skill).totals(athlete.modifier(check.skill))
    scores: Counter[int] = Counter()
    for total, chance in totals.items():
        scores[race.event.dcs.score(total + surge, check.required)] += round(chance * D20_PAIRS)
    return scores


def _named(scores: Counter[int], name: Callable[[int], str]) -> tuple[tuple[str, float], ...]:
    return tuple(
        ("fails" if score == FAILED else name(score), pairs / D20_PAIRS) for score, pairs in scores.items()
    )
