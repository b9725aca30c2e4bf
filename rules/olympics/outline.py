"""An event as a moderator types it."""

import re
from dataclasses import dataclass

from rules.names import clean_name, fold, list_items, pick
from rules.olympics.event import (
    USUAL_DCS,
    Event,
    tally,
)
from rules.olympics.scoring import DCs
from rules.olympics.skills import Edition, read_skill
from rules.refusal import Refusal

_REPEATED = re.compile(r"(?P<skill>.+?)\s*[x×*]\s*(?P<times>[1-9])", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Outline:
    """A part that is None was not given."""

    required: str | None = None
    suggested: str | None = None
    dcs: str | None = None
    successes: int | None = None
    edition: str | None = None
    main_skill: str | None = None
    description: str | None = None

    def build(self, name: str) -> Event:
        """A new event. Unless told, it takes twice as many successes as it has required checks."""
        required = self.required or ""
        usual = 2 * len(_read_skills(required, Edition.FOURTH))
        return build_event(
            name,
            required,
            self.suggested or "",
            dcs=self.dcs or "",
            successes=usual if self.successes is None else self.successes,
            edition=self.edition or Edition.FOURTH,
            main_skill=self.main_skill or "",
            description=self.description or "",
        )

    def applied_to(self, event: Event) -> Event:
        """The event with the given parts changed. New required checks reset its length and main skill."""
        same_checks = self.required is None
        return Outline(
            self.required or tally(event.required),
            self.suggested or ", ".join(event.suggested),
            self.dcs or (None if event.dcs == USUAL_DCS[event.edition] else str(event.dcs)),
            event.successes if same_checks and self.successes is None else self.successes,
            self.edition or event.edition,
            self.main_skill or (event.main_skill if same_checks else None),
            self.description or event.description,
        ).build(event.name)


def build_event(
    name: str,
    required: str,
    suggested: str = "",
    *,
    dcs: str = "",
    successes: int = 6,
    edition: str = "4e",
    main_skill: str = "",
    description: str = "",
) -> Event:
    """A checked event from a moderator's texts, such as `athletics x2, endurance` and `11/16/21`.

    The DCs default to the edition's usual ones, and the main skill to the one most often required.
    """
    rules = Edition(pick(edition, Edition, "edition"))
    checks = _read_skills(required, rules)
    if not checks:
        raise Refusal("Name the required checks, such as: athletics, athletics, endurance")
    event = Event(
        clean_name(name),
        _read_dcs(dcs) if dcs.strip() else USUAL_DCS[rules],
        successes,
        checks,
        tuple(dict.fromkeys(_read_skills(suggested, rules))),
        read_skill(main_skill, rules) if main_skill.strip() else max(checks, key=checks.count),
        rules,
        " ".join(description.split()),
    )
    event.check()
    return event


def _read_skills(text: str, edition: Edition) -> tuple[str, ...]:
    skills: list[str] = []
    for part in list_items(text):
        if fold(part) == "none":
            continue
        repeated = _REPEATED.fullmatch(part)
        skill, times = (repeated["skill"], int(repeated["times"])) if repeated else (part, 1)
        skills += [read_skill(skill, edition)] * times
    return tuple(skills)


def _read_dcs(text: str) -> DCs:
    parts = re.split(r"[\s,;/]+", text.strip())
    if len(parts) != 3 or not all(re.fullmatch(r"[0-9]{1,3}", part) for part in parts):
        raise Refusal(f"“{text[:60]}” is not three DCs. Write Easy, Moderate and Hard as: 11/16/21")
    return DCs(*map(int, parts))
