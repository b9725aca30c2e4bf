"""Options that name a stored character."""

from typing import Annotated

from bot.cogs.suggest import Suggest, Suggestions, among, from_server
from bot.referee.transaction import Transaction
from bot.services.characters import editing, roster
from bot.sheet_kinds import DND, FREAK_FEST, TITLES
from rules.characters.classes import CLASSES
from rules.names import find, pick


def own_character(kind: str | None = None) -> Suggest:
    async def offer(tx: Transaction) -> Suggestions:
        return dict.fromkeys(row.name for row in await roster.owned_by(tx, tx.caller.user_id, kind))

    return from_server(offer)


def read_kind(typed: str | None) -> str | None:
    """A kind of sheet, by its key or its title."""
    if not typed:
        return None
    kinds = {title: kind for kind, title in TITLES.items()}
    return find(typed, TITLES) or kinds[pick(typed, kinds, "kind of sheet")]


async def _classes(tx: Transaction) -> Suggestions:
    return [entry.name for entry in (await editing.choosable(tx)).classes.values()]


async def _classes_of_own_sheets(tx: Transaction) -> Suggestions:
    kinds = {row.kind for row in await roster.owned_by(tx, tx.caller.user_id)} or {DND, FREAK_FEST}
    return [*(await _classes(tx) if FREAK_FEST in kinds else ()), *(CLASSES if DND in kinds else ())]


OwnName = Annotated[str, own_character()]
KindName = Annotated[str, among(*TITLES.values())]
ClassName = Annotated[str, from_server(_classes)]
DndClasses = Annotated[str, among(*CLASSES, several=True)]
AnyClass = Annotated[str, from_server(_classes_of_own_sheets, several=True)]
