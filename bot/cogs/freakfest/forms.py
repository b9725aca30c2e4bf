"""A catalog entry as a form."""

from collections.abc import Mapping
from typing import Any
from zlib import crc32

import discord
from discord import ui

from bot.views.cards import route_id
from rules import codec
from rules.freakfest.catalog import KINDS, CatalogEntry, wording
from rules.freakfest.catalog.entry import Box, figures_of
from rules.names import NAME_LIMIT

Boxes = dict[str, str]


def boxes_of(entry: CatalogEntry) -> Boxes:
    """What the form opens on."""
    written = wording.every_figure(entry)
    apart = {name: written.pop(name) for name, figure in figures_of(type(entry)).items() if figure.box}
    apart |= {name: "\n".join(it) for name in apart if isinstance(it := getattr(entry, name), tuple)}
    figures = "\n".join(f"{name.replace('_', ' ')}: {value}" for name, value in written.items())
    return {"name": entry.name, "figures": figures, **apart}


def form(kind: str, boxes: Boxes, opened_on: CatalogEntry | None) -> ui.Modal:
    """`opened_on` is the entry that it edits, and None makes a new one."""
    about = route_id("entry", kind, seal(opened_on), opened_on.name if opened_on else "")
    title = f"{'Edit' if opened_on else 'New'} {'NPC' if kind == 'npc' else kind}"
    modal = ui.Modal(title=title, custom_id=about)
    known = {name: figure.box for name, figure in figures_of(KINDS[kind]).items() if figure.box}
    known["name"] = Box("Name", "Another name saves a copy" if opened_on else "", NAME_LIMIT, is_short=True)
    known["figures"] = Box("Figures", KINDS[kind].hint, 4000)
    for name, text in boxes.items():
        box = known[name]
        field: ui.TextInput[Any] = ui.TextInput(
            custom_id=name,
            style=discord.TextStyle.short if box.is_short else discord.TextStyle.paragraph,
            max_length=box.longest,
            required=name == "name",
            default=text[: box.longest] or None,
        )
        modal.add_item(ui.Label(text=box.label, description=box.hint or None, component=field))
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
