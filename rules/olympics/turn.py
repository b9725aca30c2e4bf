"""An athlete's choices on their turn: the ask, and the move that an answer to it means."""

from collections.abc import Iterable
from functools import cache

from rules.asks import Answer, Ask, Choice, Field, Option
from rules.names import signed
from rules.olympics.legality import check_skills, judge_checks, judge_targets, trick_skills
from rules.olympics.race import Assist, Athlete, Check, Distraction, Move, Race
from rules.olympics.scoring import BEST, HARD, most_points
from rules.olympics.skills import KNOWN_SKILLS, Edition
from rules.olympics.tactics import best_check, best_move
from rules.refusal import Refusal

_REQUIRED = Field(
    "required",
    "Required check",
    [Choice("yes", "Required", f"Up to {BEST} points"), Choice("no", "Optional", f"Up to {HARD} points")],
    default=(),
)


class Turn:
    def __init__(self, race: Race, athlete: Athlete) -> None:
        self.race, self.athlete = race, athlete
        self._against_check = judge_checks(race, athlete)
        self._against_target = judge_targets(race, athlete)
        self.checks = [check for check, reason in self._against_check.items() if not reason]
        self.targets = [name for name, reason in self._against_target.items() if not reason]
        # Numbered by skill, so that a move planned ahead keeps its meaning as other checks close.
        skills = check_skills(race, athlete)
        self._shortcuts = {
            f"{'required' if check.required else 'optional'}-{skills.index(check.skill) + 1}": check
            for check in self._against_check
        }

    def ask(self) -> Ask:
        race, athlete = self.race, self.athlete
        check = best_check(athlete, self.checks)
        tricks, barred = self._trick_options()
        for value, shortcut in self._shortcuts.items():
            reason = self._against_check[shortcut] or f"For that one, answer: check {shortcut.skill}, no"
            barred[value] = barred[str(shortcut)] = reason
        return Ask(
            athlete.name,
            "check",
            "Make a check, or spend the turn on an assist or a distraction." if tricks else "Make a check.",
            [*self._ready_made_options(), self._check_option(), *tricks],
            safe=_answer(check),
            suggested=_answer(best_move(race, athlete, check, self.targets)),
            main=True,
            barred=barred,
            check=self._preview,
        )

    def move(self, answer: Answer) -> Move:
        """What a settled answer means. Refuses a check that cannot be made in the way declared."""
        skill = answer.one("skill")
        if answer.choice == "assist":
            return Assist(skill)
        if answer.choice == "distract":
            return Distraction(skill, answer.one("target"))
        if answer.choice != "check":
            return self._shortcuts[answer.choice]
        declared = answer.one("required")
        check = Check(skill, declared == "yes" if declared else Check(skill) not in self.checks)
        if self._against_check[check]:
            raise Refusal(self._against_check[check])
        return check

    def _ready_made_options(self) -> list[Option]:
        """One tap for each open required check, and for the athlete's best optional one."""
        optional = [check for check in self.checks if not check.required]
        best = best_check(self.athlete, optional) if optional else None
        return [
            Option(value, str(check), f"Up to {most_points(check.required)} points")
            for value, check in self._shortcuts.items()
            if check in self.checks and (check.required or check == best)
        ]

    def _check_option(self) -> Option:
        skills = dict.fromkeys(check.skill for check in self.checks)
        spent = {check.skill: why for check, why in self._against_check.items() if not check.required}
        return Option("check", "Check…", "Choose the skill", [self._skill_field(skills, spent), _REQUIRED])

    def _trick_options(self) -> tuple[list[Option], dict[str, str]]:
        """The assist and the distraction that are on offer, and the reasons against those that are not."""
        skill = self._skill_field(trick_skills(self.race, self.athlete), {})
        options, barred = [], {}
        if self.athlete.has_assisted:
            barred["assist"] = f"{self.athlete.name} has had the one assist of this race."
        else:
            options.append(Option("assist", "Assist", "Once: +3 to +5 on your next check", [skill]))
        if self.targets:
            target = Field.among("target", "Target", self.targets)
            target.barred = self._against_target
            options.append(Option("distract", "Distract", "Once per rival: −3 to −5", [skill, target]))
        else:
            barred["distract"] = "No rival is left to distract: it is one try each, while they are racing."
        return options, barred

    def _skill_field(self, skills: Iterable[str], spent: dict[str, str]) -> Field:
        field = Field.among("skill", "Skill", skills)
        field.barred = _unapproved(self.race.event.edition) | spent
        return field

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


@cache
def _unapproved(edition: Edition) -> dict[str, str]:
    return {
        skill: f"{skill} needs a moderator's approval in this event: ask for /mod approve."
        if edition.term(skill) == skill
        else f"This event is played in {edition}, where {skill} is {edition.term(skill)}."
        for skill in KNOWN_SKILLS
    }
