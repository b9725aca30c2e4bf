"""What is being worked on, for every log line written meanwhile."""

from collections.abc import Mapping
from contextvars import ContextVar
from types import MappingProxyType

log_context: ContextVar[Mapping[str, int | None]] = ContextVar("log_context", default=MappingProxyType({}))


def name_in_logs(**ids: int | None) -> None:
    """Name a server, channel, match or interaction for the rest of the current task."""
    log_context.set({**log_context.get(), **ids})
