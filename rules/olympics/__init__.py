"""The Olympic skill challenge: a race of scored skill checks."""

from rules.olympics.event import Event
from rules.olympics.game import Olympics
from rules.olympics.outline import Outline, build_event
from rules.olympics.programme import EVENT_KIND, events
from rules.olympics.skills import Edition

__all__ = ["EVENT_KIND", "Edition", "Event", "Olympics", "Outline", "build_event", "events"]
