"""Freak Fest between encounters: its catalog, and the ranks on offer."""

from collections.abc import Iterable

from bot.views.cards import Card, cards
from bot.views.pages import page_of
from bot.views.text import bold, escape, moment, small
from rules.freakfest import advancement
from rules.freakfest.catalog import Catalog, CatalogEntry, Item, Weapon, WeaponKind, wording
from rules.freakfest.character import Character
from rules.freakfest.doubts import doubt
from rules.freakfest.limits import STATS
from rules.game import World
from rules.names import listing, signed

_SHELVES = {"class": "Classes", "rank": "Ranks", "weapon": "Weapons", "item": "Items", "npc": "NPC templates"}
#: How a figure is put into words, where its name and value would not do.
_PHRASES = {
    "damage_reduction": "takes {}% less damage",
    "disadvantage": "disadvantage on {} rolls",
    "disadvantage_choice": "disadvantage on {}, chosen once",
    "final_push": "Final Push",
    "repairs_on": "clears a jam on a natural {}",
    "puzzle_minutes": "solves a puzzle in d20 × {} minutes",
    "covers": "for {} attacks",
    "penalty": "rolls d20 {}",
    "bands": "rows begin at {}",
    "damage_bonus": "{} damage",
    "self_damage_under": "self-damage only under {}",
    "hits": "hits: {}",
    "hits_stat": "extra hits equal to {}",
    "weapon_level": "uses level {} weapons",
    "knockout_from": "can knock out from {}",
    "natural_20_kills": "a natural 20 can kill",
    "repairs": "clears jams",
    "survives_backfire": "a backfire only jams the weapon",
    "trick_shot": "Trick Shot",
    "healing_pool": "heals {} a day",
    "self_healing": "{} of it their own",
    "kind": "{}",
    "family": "{}",
    "targets": "{} targets",
    "stuns": "stuns",
    "charges": "{} charges",
    "kit": "a medic’s kit",
    "class_name": "{}",
    "ranks": "{}",
    "gear": "carries {}",
    "price": "{} coins",
    "secret": "secret",
}


def shelf_page(kind: str, entries: Iterable[CatalogEntry], page: int) -> Card:
    heading = f"**{_SHELVES[kind]}**\n" + small("An example is the bot’s own, not an official figure.")
    return page_of(heading, map(_entry, sorted(entries, key=lambda entry: entry.name)), page, "catalog", kind)


def entry_cards(entry: CatalogEntry, saved: bool = False) -> list[Card]:
    """An entry as its moderators see it."""
    lines = [_entry(entry)]
    if isinstance(entry, Weapon) and entry.kind == WeaponKind.RANGED:
        lines.append("⚠️ A ranged weapon deals the ranged table’s 1, 3, 6 or 8. Its own damage is ignored.")
    if warning := doubt(entry):
        lines.append(f"⚠️ {escape(f'{entry.name}: {warning}')}")
    notes = ["Saved. Fights in progress keep the figures that they have."] if saved else []
    notes += ["/mod give hands it to a character."] if saved and isinstance(entry, Weapon | Item) else []
    notes += [f"As figures: {figures}"] if (figures := wording.figures(entry)) else []
    notes.append(f"/mod catalog can set: {', '.join(wording.settable(type(entry)))}")
    return cards(lines, [small(escape(note)) for note in notes])


def deleted_cards(entry: CatalogEntry, outcome: str) -> list[Card]:
    return cards([escape(f"{outcome} This is what went:")], [_entry(entry)])


def open_ranks(character: Character, world: World) -> list[Card]:
    ranks = advancement.open_ranks(character, Catalog.of(world))
    ready = advancement.next_rank_at(character, world)
    when = moment(ready, "R") if ready else "now, by naming it in `/freakfest rank`"
    heading = f"can take one of these {when}" if ranks else "has every rank in the catalog."
    return cards([f"{bold(character.name)} {heading}"], map(_entry, ranks[:25]))


def _entry(entry: CatalogEntry) -> str:
    name = bold(entry.name) + (" (example)" if entry.example else "")
    phrases = [_phrase(field, value) for field, value in wording.telling(entry).items()]
    lines = [
        name,
        small(escape(" · ".join(phrases))) if phrases else "",
        entry.note and small(escape(entry.note)),
    ]
    return "\n".join(filter(None, lines))


def _phrase(field: str, value: object) -> str:
    if field in (*STATS, "penalty", "damage_bonus") and isinstance(value, int):
        value = signed(value)
    elif isinstance(value, tuple):
        value = listing(map(str, value), "or" if field == "disadvantage_choice" else "and")
    return _PHRASES.get(field, f"{field.replace('_', ' ')} {{}}").format(value)
