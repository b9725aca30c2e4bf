"""Freak Fest between encounters: its catalog, and the ranks on offer."""

from collections.abc import Iterable

from discord import ButtonStyle

from bot.services.freakfest.uniques import Standing
from bot.views.cards import BesidePortrait, Card, button, cards, page_of
from bot.views.text import bold, channel, escape, moment, small
from rules.freakfest import advancement, coins
from rules.freakfest.catalog import KINDS, Catalog, CatalogEntry, Npc, Weapon, WeaponKind, wording
from rules.freakfest.character import Character
from rules.freakfest.enrolment import doubt
from rules.game import World

_PAYING = {
    "rank": "`/freakfest rank` takes one, and pays its price.",
    **dict.fromkeys(("weapon", "item"), "`/freakfest buy` buys whatever has a price."),
}


def shelf_page(kind: str, entries: Iterable[CatalogEntry], page: int) -> Card:
    """What is for sale comes first."""
    shelf = sorted(entries, key=lambda entry: (_price(entry) is None, entry.name))
    notes = [_PAYING[kind]] if kind in _PAYING and any(_price(entry) is not None for entry in shelf) else []
    if any(entry.secret for entry in shelf):
        notes.append("🔒 is secret: only moderators, and whoever holds it, see it.")
    if any(entry.example for entry in shelf):
        notes.append("An example is the bot’s own, not an official figure.")
    heading = "\n".join([f"**{KINDS[kind].title}**", *map(small, notes)])
    return page_of(heading, map(_entry, shelf), page, "catalog", kind)


def entry_cards(entry: CatalogEntry, saved: bool = False, kept: Standing | None = None) -> list[Card]:
    """An entry as its moderators see it."""
    lines = [_entry(entry)]
    if isinstance(entry, Weapon) and entry.kind == WeaponKind.RANGED and not entry.table:
        lines.append("⚠️ A ranged weapon deals the ranged table’s 1, 3, 6 or 8. Its own damage is ignored.")
    if warning := doubt(entry):
        lines.append(f"⚠️ {escape(f'{entry.name}: {warning}')}")
    notes = ["Saved. Fights in progress keep the figures that they have."] if saved else []
    if saved and kept and kept.keeps_gear:
        notes.append(
            "It keeps the gear that it has: a change to gear takes effect when /mod sheet resets it."
        )
    notes += [entry.advice] if saved and entry.advice else []
    notes += [f"As figures: {figures}"] if (figures := wording.figures(entry)) else []
    notes.append(f"/mod catalog can set: {', '.join(wording.settable(type(entry)))}")
    shown = BesidePortrait(lines, entry.portrait) if isinstance(entry, Npc) and entry.portrait else lines
    edit = button("Edit", "editentry", entry.word, entry.name)
    return cards(
        shown, _kept_lines(kept) if kept else [], [small(escape(note)) for note in notes], rows=[[edit]]
    )


def _kept_lines(kept: Standing) -> list[str]:
    """Return how a unique NPC stands, and its history."""
    fight = (
        [f"⚔️ In an encounter in {channel(kept.fight.channel_id)}, which has it as it is now."]
        if kept.fight
        else []
    )
    history = [small(f"{moment(at, 'd')} {escape(news)}") for at, news in reversed(kept.history)]
    how = small("`/mod sheet` heals, revives or resets it.")
    return [f"**As it was left:** {escape(kept.now)}", *fight, *history, how]


def unsaved_cards(why: str, kind: str, opened_on: str, typed: Iterable[str]) -> list[Card]:
    """A form that was refused, with what was in it."""
    again = button("Mend it", "mendentry", kind, opened_on, style=ButtonStyle.primary)
    lines = [f"> {escape(line)}" for text in typed for line in text.splitlines() if line.strip()]
    return cards([escape(f"Not saved. {why}")], lines, rows=[[again]])


def deleted_cards(entry: CatalogEntry, outcome: str) -> list[Card]:
    return cards([escape(f"{outcome} This is what went:")], [_entry(entry)])


def open_ranks(character: Character, world: World) -> list[Card]:
    catalog = Catalog.of(world)
    ranks = advancement.open_ranks(character, catalog.on_offer(world).public(character.excerpt(catalog)))
    ready = advancement.next_rank_at(character, world)
    when = moment(ready, "R") if ready else "now, by naming it in `/freakfest rank`"
    heading = f"can take one of these {when}" if ranks else "has every rank in the catalog."
    return cards([f"{bold(character.name)} {heading}"], map(_entry, ranks[:25]))


def _entry(entry: CatalogEntry) -> str:
    name = bold(entry.name) + (" (example)" if entry.example else "")
    name += " 🔒" if entry.secret else ""
    name += "" if (price := _price(entry)) is None else f" · {coins.written(price) if price else 'free'}"
    fine = [small(escape(text)) for text in (in_words(entry), entry.note) if text]
    return "\n".join([name, *fine])


def in_words(entry: CatalogEntry) -> str:
    """Return an entry's figures, without its price, as plain text."""
    told = [it for it in wording.telling(entry) if it not in ("price", "secret")]
    return " · ".join(wording.in_words(entry, told))


def _price(entry: CatalogEntry) -> int | None:
    return getattr(entry, "price", None)
