"""An event as a moderator types it."""

from dataclasses import dataclass

from rules.olympics.event import USUAL_DCS, Event, build_event, read_skills, tally
from rules.olympics.skills import Edition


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
        usual = 2 * len(read_skills(required, Edition.FOURTH))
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
