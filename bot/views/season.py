"""Freak Fest between encounters: its catalog, and the ranks on offer."""

from collections.abc import Iterable

from bot.views.cards import Card, cards
from bot.views.pages import page_of
from bot.views.text import bold, escape, moment, small
from rules.freakfest import advancement
from rules.freakfest.catalog import Catalog, CatalogEntry, Weapon, WeaponKind, wording
from rules.freakfest.character import Character
from rules.game import World

_SHELVES = {"class": "Classes", "rank": "Ranks", "weapon": "Weapons", "item": "Items", "npc": "NPC templates"}


def shelf_page(kind: str, entries: Iterable[CatalogEntry], page: int) -> Card:
    heading = f"**{_SHELVES[kind]}**\n" + small("An example is the bot’s own, not an official figure.")
    return page_of(heading, map(_entry, sorted(entries, key=lambda entry: entry.name)), page, "catalog", kind)


def entry_cards(entry: CatalogEntry, saved: bool = False) -> list[Card]:
    """An entry as its moderators see it."""
    lines = [_entry(entry)]
    if isinstance(entry, Weapon) and entry.kind == WeaponKind.RANGED:
        lines.append("⚠️ A ranged weapon deals the ranged table’s 1, 3, 6 or 8. Its own damage is ignored.")
    notes = ["Saved. Fights in progress keep the figures that they have."] if saved else []
    notes.append(f"`/mod catalog` can set: {', '.join(wording.settable(type(entry)))}")
    return cards(lines, [small(note.replace("_", "\\_")) for note in notes])


def open_ranks(character: Character, world: World) -> list[Card]:
    ranks = advancement.open_ranks(character, Catalog.of(world))
    ready = advancement.next_rank_at(character, world)
    when = moment(ready, "R") if ready else "now, with `/freakfest rank name:`"
    heading = f"can take one of these {when}" if ranks else "has every rank in the catalog."
    return cards([f"{bold(character.name)} {heading}"], map(_entry, ranks[:25]))


def _entry(entry: CatalogEntry) -> str:
    name = bold(entry.name) + (" (example)" if entry.example else "")
    line = " · ".join(filter(None, [name, escape(wording.figures(entry))]))
    return f"{line}\n{small(escape(entry.note))}" if entry.note else line
