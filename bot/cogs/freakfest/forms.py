"""A catalog entry as a form."""

from collections.abc import Mapping
from typing import Any
from zlib import crc32

import discord
from discord import ui

from bot.views.cards import route_id
from rules import codec
from rules.freakfest.catalog import KINDS, CatalogEntry, wording
from rules.names import NAME_LIMIT
from rules.sheet import PORTRAIT_LENGTH

#: Each box's label, hint and length. Discord's form holds five, so most figures share one.
_BOXES = {
    "name": ("Name", "", NAME_LIMIT),
    "figures": ("Figures", "", 4000),
    "attacks": (
        "Its own attacks, one to a line",
        "Claw 2d6+1 · Spit 1d4 ranged · Tail 1d8 +2 to hit, stuns, 3 targets",
        700,
    ),
    "portrait": ("Portrait", "The https address of an image", PORTRAIT_LENGTH),
    "note": ("Note", "", 300),
}
_HINTS = {
    "class": "Damage reduction is a percentage. Disadvantage: strength, dexterity, intelligence or social",
    "rank": "Covers: unarmed, melee, thrown, ranged or a family. An empty figure stays as in the rank below",
    "weapon": "Kind: melee, thrown or ranged. Damage: a number or dice. With no price it is not for sale",
    "item": "Heals is for each use, and charges are uses. A kit is for medics. No price: not for sale",
    "npc": "Armour comes off every hit. Actions are for each turn. Class, ranks and gear are the catalog’s",
}

Boxes = dict[str, str]


def boxes_of(entry: CatalogEntry) -> Boxes:
    """What the form opens on."""
    written = wording.every_figure(entry)
    apart = {name: written.pop(name) for name in _BOXES if name in written}
    if "attacks" in apart:
        apart["attacks"] = "\n".join(getattr(entry, "attacks", ()))
    figures = "\n".join(f"{name.replace('_', ' ')}: {value}" for name, value in written.items())
    return {"name": entry.name, "figures": figures, **apart}


def form(kind: str, boxes: Boxes, opened_on: CatalogEntry | None) -> ui.Modal:
    """`opened_on` is the entry that it edits, and None makes a new one."""
    about = route_id("entry", kind, seal(opened_on), opened_on.name if opened_on else "")
    title = f"{'Edit' if opened_on else 'New'} {'NPC' if kind == 'npc' else kind}"
    modal = ui.Modal(title=title, custom_id=about)
    for name, text in boxes.items():
        label, hint, longest = _BOXES[name]
        if name == "figures":
            hint = _HINTS[kind]
        elif name == "name" and opened_on:
            hint = "Another name saves a copy"
        box: ui.TextInput[Any] = ui.TextInput(
            custom_id=name,
            style=discord.TextStyle.short if name in ("name", "portrait") else discord.TextStyle.paragraph,
            max_length=longest,
            required=name == "name",
            default=text[:longest] or None,
        )
        modal.add_item(ui.Label(text=label, description=hint or None, component=box))
    return modal


def seal(entry: CatalogEntry | None) -> int:
    return crc32(codec.dump(entry).encode()) if entry else 0


def filled_in(sent: Mapping[str, Any]) -> Boxes:
    inputs = (label["component"] for label in sent["components"])
    return {box["custom_id"]: (box.get("value") or "").replace("\0", "").strip() for box in inputs}


def settings(kind: str, boxes: Boxes) -> dict[str, str]:
    """As `wording.revised` takes them. A line that was deleted changes nothing."""
    found: dict[str, str] = {}
    for line in boxes["figures"].splitlines():
        found |= wording.read(line, KINDS[kind])
    apart = {name: text for name, text in boxes.items() if name not in ("name", "figures")}
    return found | {name: text for name, text in apart.items() if text or name not in found}
