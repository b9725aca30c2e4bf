"""An event is data: its DCs, its length and its skills. The DCs say what a check's total is worth."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from rules.names import clean_name, counted, fold
from rules.olympics.skills import Edition
from rules.refusal import Refusal

FAILED = -1
#: The most that any check but a required one can score.
HARD = 3
BEST = 6
BANDS = {FAILED: "failed", 1: "Easy", 2: "Moderate", HARD: "Hard"}
BANDS |= {score: f"Hard +{5 * (score - HARD)}" for score in range(HARD + 1, BEST + 1)}


@dataclass(frozen=True, slots=True)
class DCs:
    easy: int
    moderate: int
    hard: int

    def score(self, total: int, required: bool) -> int:
        if total >= self.hard:
            return min(HARD + (total - self.hard) // 5, most_points(required))
        return 2 if total >= self.moderate else 1 if total >= self.easy else FAILED

    def __str__(self) -> str:
        return f"{self.easy}/{self.moderate}/{self.hard}"


def sway(score: int) -> int:
    """How far an assist or a distraction with this score moves the next check."""
    return 0 if score == FAILED else 2 + score


def most_points(required: bool) -> int:
    return BEST if required else HARD


FAILURES = 3
SKILL_CAP = 2
USUAL_DCS = {Edition.FOURTH: DCs(11, 16, 21), Edition.FIFTH: DCs(10, 15, 20)}
_FEWEST_SUCCESSES, _MOST_SUCCESSES = 2, 12
_HIGHEST_DC = 60
_MOST_SKILLS = 12
_LONGEST_DESCRIPTION = 200


@dataclass(frozen=True, slots=True)
class Event:
    name: str
    dcs: DCs
    successes: int
    #: One for each required check, so a skill may be here more than once.
    required: tuple[str, ...]
    suggested: tuple[str, ...]
    #: The skill that may earn half of the successes.
    main_skill: str
    edition: Edition = Edition.FOURTH
    description: str = ""

    @property
    def skills(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.required + self.suggested))

    def cap(self, skill: str) -> int:
        """How many successes one skill can earn, required checks included."""
        return max(SKILL_CAP, self.successes // 2) if skill == self.main_skill else SKILL_CAP

    @property
    def terms(self) -> str:
        """What it takes to finish, in a line."""
        edition = " · 5e (house rule)" if self.edition is Edition.FIFTH else ""
        return f"DCs {self.dcs} · {self.successes} successes before {FAILURES} failures{edition}"

    @property
    def summary(self) -> tuple[str, ...]:
        """Return the whole event, in a few lines."""
        caps = ", ".join(f"{skill} {self.cap(skill)}" for skill in self.skills)
        lines = (self.description, self.terms, f"Required: {tally(self.required)}")
        return *filter(None, lines), f"Successes allowed: {caps}"

    def check(self) -> None:
        """Refuse an event that breaks the rules, or in which legal checks could lead to a dead end."""
        clean_name(self.name)
        if len(self.description) > _LONGEST_DESCRIPTION:
            raise Refusal(f"An event's description can have {_LONGEST_DESCRIPTION} characters at most.")
        if not 1 <= self.dcs.easy < self.dcs.moderate < self.dcs.hard <= _HIGHEST_DC:
            raise Refusal(f"The DCs must rise from Easy to Hard, within 1 to {_HIGHEST_DC}: not {self.dcs}.")
        if not _FEWEST_SUCCESSES <= self.successes <= _MOST_SUCCESSES:
            limits = f"{_FEWEST_SUCCESSES} to {_MOST_SUCCESSES}"
            raise Refusal(f"An event takes {limits} successes, usually 6 or 8: not {self.successes}.")
        if len(self.required) != self.successes // 2:
            raise Refusal(
                f"Half of the successes are required, so {self.successes} successes need "
                f"{counted(self.successes // 2, 'required check')}, not {len(self.required)}. "
                "A skill can be named more than once."
            )
        self._check_skills()

    def _check_skills(self) -> None:
        if len(self.skills) > _MOST_SKILLS:
            raise Refusal(f"An event can have {_MOST_SKILLS} skills at most, not {len(self.skills)}.")
        if len({fold(skill) for skill in self.skills}) < len(self.skills):
            raise Refusal("One of the skills is spelled in two ways. Write it the same way each time.")
        if self.main_skill not in self.skills:
            raise Refusal(f"The main skill, {self.main_skill}, must be a required or a suggested one.")
        for skill, times in Counter(self.required).items():
            if times > self.cap(skill):
                raise Refusal(
                    f"{skill} is required {times} times, but only the main skill ({self.main_skill}) "
                    f"can earn more than {SKILL_CAP} successes."
                )
        room = sum(map(self.cap, self.skills))
        if room < self.successes:
            raise Refusal(
                f"Nobody could finish: these skills can earn only {room} of the {self.successes} successes. "
                "Suggest more skills."
            )


def tally(skills: Iterable[str]) -> str:
    """`Athletics ×2, Endurance`"""
    return ", ".join(skill if times == 1 else f"{skill} ×{times}" for skill, times in Counter(skills).items())
