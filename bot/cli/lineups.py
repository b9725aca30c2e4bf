"""Who plays in `dicewarden simulate`, from the names on its command line."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from bot.cli.inputs import read_spreadsheet
from bot.services.imports.records import Spreadsheet
from bot.services.imports.spreadsheets.building import build_entries, build_sheet
from bot.services.imports.spreadsheets.columns import kind_of
from rules import codec
from rules.freakfest import FreakFest
from rules.freakfest.catalog import Catalog
from rules.freakfest.character import Character
from rules.game import Entrant, World
from rules.names import fold, pick
from rules.refusal import Refusal
from rules.registry import GAMES

STOCK = "Stock player"
#: Freak Fest's players always bring a sheet, so the game has no stock one of its own.
_STOCK_SHEETS = {FreakFest.sheet_kind: codec.dump(Character(STOCK, strength=2, dexterity=2, intelligence=2))}


class Pool:
    """All who can be named for one game: its NPCs, a stock player, and a roster file's characters."""

    def __init__(self, game: str, roster: Path | None) -> None:
        self.game = GAMES[pick(game, GAMES, "game")]
        file = read_spreadsheet(roster) if roster else Spreadsheet()
        entries: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for _, entry in build_entries(file.entries, Catalog.of(World())):
            entries[kind_of(entry)][fold(entry.name)] = codec.dump(entry)
        # As in /faceoff odds, nobody is turned away for their size unless an option says so.
        self.world = World(entries, {"size_limit": "off"})
        self.npcs = self.game.npcs(self.world)
        self._sheets = {
            record.name: codec.dump(build_sheet(record, None, Catalog.of(self.world)))
            for record in file.characters
            if record.kind == self.game.sheet_kind
        }
        if file.characters and not self._sheets:
            raise Refusal(f"The characters in {roster} have the wrong kind of sheet for {self.game.title}.")

    def options(self, typed: Sequence[str]) -> dict[str, str]:
        """From `best_of=3`."""
        names, options = [option.name for option in self.game.options], {}
        for setting in typed:
            name, equals, value = setting.partition("=")
            if not equals:
                raise Refusal(f"Write an option as NAME=VALUE, not “{setting[:60]}”.")
            options[pick(name, names, f"{self.game.title} option")] = value.strip()
        return options

    def lineup(self, typed: Sequence[str]) -> list[Entrant[Any]]:
        typed = typed or [*self._sheets] or [STOCK, next(iter(self.npcs))]
        if len(typed) > self.game.most_seats:
            room = f"{self.game.title} has room for {self.game.most_seats}"
            raise Refusal(f"{room}, not {len(typed)}. Name those who should play.")
        entrants = [self._entrant(name) for name in typed]
        seen: Counter[str] = Counter()
        for entrant in entrants:
            name = entrant.name
            while seen[entrant.name]:
                seen[name] += 1
                entrant.name = f"{name} {seen[name]}"
            seen[entrant.name] += 1
        return entrants

    def opponents(self) -> list[Entrant[Any]]:
        return [Entrant(name, recruit, npc=True) for name, recruit in self.npcs.items()]

    def _entrant(self, typed: str) -> Entrant[Any]:
        name, _, side = (typed, "", "") if typed in self._sheets else typed.partition("@")
        names = dict.fromkeys([*self._sheets, STOCK, *self.npcs])
        name = pick(name, names, f"{self.game.title} entrant")
        if name in self._sheets or name == STOCK:
            sheet = self._sheets.get(name, _STOCK_SHEETS.get(self.game.sheet_kind))
            return Entrant(name, self.game.recruit(sheet, self.world), side.strip())
        return Entrant(name, self.npcs[name], side.strip(), npc=True)
