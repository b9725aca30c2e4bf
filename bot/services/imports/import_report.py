"""What an import changes, for the importer to read before and after."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from bot.services.imports.dnd.updating import filled_notes, kept_notes
from bot.services.imports.records import Record, by_note, first_few
from bot.services.imports.spreadsheets.columns import Thing, kind_of
from bot.services.imports.spreadsheets.gear import likely_kind
from bot.services.imports.spreadsheets.writing import cells_of
from bot.sheet_kinds import TITLES
from rules.characters.build import Build
from rules.characters.wording import differences
from rules.freakfest.catalog import KINDS, Catalog
from rules.freakfest.character import Character
from rules.freakfest.enrolment import doubt
from rules.names import signed
from rules.sheet import Ability, Sheet

AS_NPCS = (
    "A monster’s level is its challenge rating. It does not become your active character: "
    "/mod add seats it as an NPC."
)
NO_CHANGES = "Nothing to import: everything in the file is already as it says."
_NOUNS = {False: ("character", "characters"), True: ("catalog entry", "catalog entries")}


@dataclass(frozen=True)
class Change:
    #: None if it is new.
    before: Thing | None
    after: Thing
    #: A character's player, and the one that it is taken from.
    owner_id: int | None = None
    former_owner_id: int | None = None
    awaits_approval: bool = False
    #: It was worked out from another program's file, so all its figures are shown, changed or not.
    worked_out: bool = False

    @property
    def kind(self) -> str:
        return kind_of(self.after)

    @property
    def title(self) -> str:
        return f"{TITLES[self.kind]} sheet" if self.kind in TITLES else self.kind.replace("npc", "NPC")

    @property
    def revives(self) -> bool:
        was_dead = isinstance(self.before, Character) and self.before.dead
        return was_dead and isinstance(self.after, Character) and not self.after.dead

    @property
    def summary(self) -> list[str]:
        """A D&D sheet's figures, where they are news."""
        shown = self.worked_out or self.before is None
        return _figures(self.after.sheet()) if shown and isinstance(self.after, Build) else []

    @cached_property
    def details(self) -> list[str]:
        """The cells that differ or, for something new, those that are filled."""
        if isinstance(self.after, Build):
            return differences(self.before, self.after) if isinstance(self.before, Build) else []
        after = cells_of(self.after, Catalog())
        if self.before is None:
            return [f"{header} {cell}" for header, cell in after.items() if header != "Name" and cell != ""]
        before = cells_of(self.before, Catalog())
        changed = (header for header, cell in after.items() if cell != before[header])
        return [f"{it} {str(before[it]) or 'none'} → {str(after[it]) or 'none'}" for it in changed]

    def __str__(self) -> str:
        owners = " → ".join(str(id_) for id_ in (self.former_owner_id, self.owner_id) if id_)
        details = [*self.details, *self.summary]
        if owners:
            details.append(f"Player {owners}")
        if self.awaits_approval:
            details.append("needs approval")
        return f"{'Changed' if self.before else 'New'} {self.title} {self.after.name}: {'; '.join(details)}"


@dataclass
class Report:
    changes: list[Change] = field(default_factory=list)
    unchanged: int = 0
    notices: list[str] = field(default_factory=list)
    #: For a player's own import, which character plays by default once it is done.
    active: list[str] = field(default_factory=list)

    def tally(self) -> str:
        """`2 characters added, 1 catalog entry changed`"""
        counts = Counter((change.kind in KINDS, change.before is None) for change in self.changes)
        return ", ".join(
            f"{count:,} {_NOUNS[in_catalog][count != 1]} {'added' if new else 'changed'}"
            for (in_catalog, new), count in counts.items()
        )

    @cached_property
    def in_full(self) -> str:
        """Every change, as plain text."""
        return "\n".join(map(str, self.changes))

    @property
    def digest(self) -> str:
        """Short enough for a button, and different if anything that was shown is."""
        return hashlib.sha256(self.in_full.encode()).hexdigest()[:20]


def doubts(things: Iterable[Thing]) -> list[str]:
    """A notice for each kind of likely slip, with the names that have it."""
    return by_note((thing.name, warning) for thing in things if (warning := doubt(thing)))


def remarks(record: Record, before: Thing | None, after: Thing, catalog: Catalog) -> list[tuple[str, str]]:
    """What a sheet has that its record does not plainly say, each with its name, for `by_note`."""
    notes = []
    if isinstance(after, Character):
        had = {gear.name for gear in before.inventory} if isinstance(before, Character) else set()
        new = dict.fromkeys(gear.name for gear in after.inventory if gear.name not in had)
        if ordinary := [name for name in new if not catalog.find_gear(name)]:
            names = first_few(ordinary)
            notes = [f"Not in the catalog, and taken as ordinary items with no effect: {names}."]
    elif isinstance(before, Build):
        notes = kept_notes(before, record) if record.whole else []
    elif isinstance(after, Build):
        notes = filled_notes(after, record)
    elif before is None and record.kind == "weapon" and "kind" not in record.values:
        notes = [f"The file gives no kind, so it is guessed from the name: {likely_kind(record.name)}."]
    return [(record.name, note) for note in notes]


def _figures(sheet: Sheet) -> list[str]:
    """Lines that fit a phone."""
    classes = ", ".join(map(str, sheet.classes))
    single = "".join(f" {it.name}" + (f" ({it.subclass})" if it.subclass else "") for it in sheet.classes)
    scores = [f"{ability.name} {sheet.score(ability)}" for ability in Ability]
    lists = {
        "Saves": [f"{Ability(name).name} {signed(bonus)}" for name, bonus in sheet.save_bonuses().items()],
        "Skills": [f"{name} {signed(bonus)}" for name, bonus in sorted(sheet.skill_bonuses().items())],
        "Features": list(sheet.features),
    }
    return [
        f"Level {sheet.level}" + (f" ({classes})" if sheet.classes[1:] else single),
        f"AC {sheet.ac} · HP {sheet.hp} · {sheet.size.name.title()}",
        " · ".join(scores[:3]),
        " · ".join(scores[3:]),
        *(f"{header}: {', '.join(items) or 'none'}" for header, items in lists.items()),
        *([f"Portrait: {sheet.portrait}"] if sheet.portrait else []),
    ]
