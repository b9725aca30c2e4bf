"""What is kept of a unique NPC between its matches. It is stored beside the catalog."""

from dataclasses import dataclass, field

from rules import codec
from rules.game import World
from rules.names import fold

KIND = "unique"
_LINES = 20


@dataclass(slots=True)
class KeptNpc:
    name: str
    #: The game's own JSON. With none, it is as its template has it.
    sheet: str = ""
    #: The latest of what has happened to it, each with its time.
    history: list[tuple[float, str]] = field(default_factory=list)

    @classmethod
    def of(cls, name: str, world: World) -> "KeptNpc":
        stored = world.catalog.get(KIND, {}).get(fold(name))
        return codec.load(cls, stored) if stored else cls(name)

    def after(self, sheet: str, at: float, news: str) -> "KeptNpc":
        return KeptNpc(self.name, sheet, [*self.history, (at, news)][-_LINES:])
