"""Options that name a stored character."""

from typing import Annotated

from bot.cogs.suggest import Suggest, Suggestions, among, from_server
from bot.referee.server import Visit
from bot.services.characters import roster
from bot.sheet_kinds import TITLES
from rules.freakfest.catalog import Catalog
from rules.names import find, pick


def own_character(kind: str | None = None) -> Suggest:
    async def offer(visit: Visit) -> Suggestions:
        return dict.fromkeys(row.name for row in await roster.owned_by(visit, visit.caller.user_id, kind))

    return from_server(offer)


def read_kind(typed: str | None) -> str | None:
    """A kind of sheet, by its key or its title."""
    if not typed:
        return None
    kinds = {title: kind for kind, title in TITLES.items()}
    return find(typed, TITLES) or kinds[pick(typed, kinds, "kind of sheet")]


async def _classes(visit: Visit) -> Suggestions:
    return [entry.name for entry in Catalog.of(await visit.world()).classes.values()]


OwnName = Annotated[str, own_character()]
KindName = Annotated[str, among(*TITLES.values())]
ClassName = Annotated[str, from_server(_classes)]
