"""The Olympic skill challenge: a race of scored skill checks."""

from rules.olympics.event import Event, build_event
from rules.olympics.game import Olympics
from rules.olympics.programme import events
from rules.olympics.skills import Edition

__all__ = ["Edition", "Event", "Olympics", "build_event", "events"]
