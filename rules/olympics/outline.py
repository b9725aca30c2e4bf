"""An event as a moderator types it."""

import re
from dataclasses import dataclass

from rules.names import clean_name, fold, list_items, pick
from rules.olympics.event import SKILL_CAP, USUAL_DCS, DCs, Event
from rules.olympics.skills import Edition, read_skill
from rules.refusal import Refusal

_REPEATED = re.compile(r"(?P<skill>.+?)\s*[x×*]\s*(?P<times>[1-9])", re.IGNORECASE)
_AND = re.compile(r"(?<![^\s,;])and(?![^\s,;])|&", re.IGNORECASE)
_MOST_LISTED = 24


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
        """The event with the given parts changed. Its length and main skill stay for as long as they fit."""
        edition = Edition(pick(self.edition or event.edition, Edition, "edition"))
        required = tuple(map(edition.term, event.required))
        suggested = tuple(map(edition.term, event.suggested))
        required = _read_required(self.required, edition) if self.required else required
        suggested = _read_skills(self.suggested, edition) if self.suggested else suggested
        length = event.successes if event.successes // 2 == len(required) else 2 * len(required)
        main_skill = edition.term(event.main_skill)
        outgrown = any(required.count(skill) > SKILL_CAP for skill in required if skill != main_skill)
        if self.main_skill or outgrown or main_skill not in required + suggested:
            main_skill = _read_main_skill(self.main_skill or "", required, edition)
        usual_dcs = event.dcs == USUAL_DCS[event.edition]
        changed = Event(
            event.name,
            _read_dcs(self.dcs or "", edition) if self.dcs or usual_dcs else event.dcs,
            length if self.successes is None else self.successes,
            required,
            tuple(dict.fromkeys(suggested)),
            main_skill,
            edition,
            _given(self.description) if self.description else event.description,
        )
        changed.check()
        return changed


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
    checks = _read_required(required, rules)
    event = Event(
        clean_name(name),
        _read_dcs(dcs, rules),
        successes,
        checks,
        tuple(dict.fromkeys(_read_skills(suggested, rules))),
        _read_main_skill(main_skill, checks, rules),
        rules,
        _given(description),
    )
    event.check()
    return event


def _given(text: str) -> str:
    """The text on one line, or "" for `none`."""
    return "" if fold(text) == "none" else " ".join(text.split())


def _read_required(text: str, edition: Edition) -> tuple[str, ...]:
    if checks := _read_skills(text, edition):
        return checks
    raise Refusal("Name the required checks, such as: athletics, athletics, endurance")


def _read_main_skill(text: str, required: tuple[str, ...], edition: Edition) -> str:
    return read_skill(text, edition) if _given(text) else max(required, key=required.count)


def _read_skills(text: str, edition: Edition) -> tuple[str, ...]:
    parts = list_items(_AND.sub(",", text))
    if len(parts) > _MOST_LISTED:
        raise Refusal(f"List {_MOST_LISTED} skills at most, not {len(parts)}.")
    skills: list[str] = []
    for part in filter(_given, parts):
        repeated = _REPEATED.fullmatch(part)
        skill, times = (repeated["skill"], int(repeated["times"])) if repeated else (part, 1)
        skills += [read_skill(skill, edition)] * times
    return tuple(skills)


def _read_dcs(text: str, edition: Edition) -> DCs:
    if not _given(text):
        return USUAL_DCS[edition]
    parts = re.split(r"[\s,;/]+", text.strip())
    if len(parts) != 3 or not all(re.fullmatch(r"[0-9]{1,3}", part) for part in parts):
        raise Refusal(f"“{text[:60]}” is not three DCs. Write Easy, Moderate and Hard as: 11/16/21")
    return DCs(*map(int, parts))
