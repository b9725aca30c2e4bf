"""Text options with autocomplete. Suggestions show only what the person typing may see."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from copy import copy
from typing import Annotated, Any, Self

import discord
from discord import app_commands

from bot.chat.base_bot import BaseBot
from bot.chat.request import caller_of
from bot.referee import lobby, orders, turns
from bot.referee.match import Pace
from bot.referee.match_action import MatchReader
from bot.referee.transaction import Transaction
from bot.store.database import DATABASE_FAULTS
from bot.views.text import clip, joined, length
from rules.asks import Ask, Field
from rules.game import AnyGame
from rules.names import fold
from rules.refusal import Refusal
from rules.registry import GAMES
from rules.typed_answers import spelled_answers

Interaction = discord.Interaction[BaseBot]
#: A suggestion is a value, or a label and a value.
Suggestions = Iterable[str | tuple[str, str]]
#: The most characters of a suggestion, and the seconds that Discord waits for some.
_LONGEST, _PATIENCE = 100, 2.5
_MENTION = re.compile(r"<@!?(\d+)>")


class Suggest(app_commands.Transformer[BaseBot]):
    """Use as `Annotated[str, Suggest(source)]`. With `several`, the option is a list with commas.

    The source's labels are shown only if it is `labelled`, which has the source read again when the command
    runs: after a paste or a change of channel, Discord sends a suggestion's label for its value.
    """

    def __init__(
        self,
        source: Callable[[Interaction], Awaitable[Suggestions]],
        several: bool = False,
        *,
        labelled: bool = False,
        keeps_mentions: bool = False,
    ) -> None:
        #: Whether the command wants the ids of those @mentioned, and not their names.
        self.keeps_mentions = keeps_mentions
        self._longest: int | None = None
        self._source, self._several, self._labelled = source, several, labelled

    def at_most(self, longest: int) -> Self:
        """Return a copy that tells Discord how long its text may be."""
        bounded = copy(self)
        bounded._longest = longest
        return bounded

    @property
    def max_value(self) -> int | None:
        return self._longest

    async def transform(self, interaction: Interaction, value: Any, /) -> str:
        return str(value)

    async def read(self, interaction: Interaction, text: str) -> str:
        """The text with a label taken for its value, and an @mention for that player's seat."""
        if self._labelled:
            text = self._unlabelled(text, await self._offered(interaction))
        if _MENTION.search(text) and not self.keeps_mentions:
            with suppress(Refusal):
                async with interaction.client.referee.read_match(caller_of(interaction)) as reader:
                    seats = {str(seat.user_id): seat.name for seat in reader.match.seats if not seat.npc}
                return _MENTION.sub(lambda found: seats.get(found[1], found[0]), text)
        return text

    async def autocomplete(
        self, interaction: Interaction, value: int | float | str, /
    ) -> list[app_commands.Choice[int | float | str]]:
        before, typed = self._split(str(value))
        try:
            async with asyncio.timeout(_PATIENCE):
                wanted = len(str(value)) <= _LONGEST and await _may_use_command(interaction)
                offered = await self._offered(interaction) if wanted else []
        except DATABASE_FAULTS:
            return []
        return await asyncio.to_thread(_best, offered, before, fold(typed))

    def _unlabelled(self, text: str, offered: list[tuple[str, str]]) -> str:
        """Return the text with values for labels, in each item of a list."""
        before, last = self._split(text)
        cut = (value for label, value in offered if text == clip(before + label, _LONGEST))
        values, last = dict(offered), next(cut, last)
        if self._several:
            items = [item.strip() for item in before.split(",")[:-1]]
            before = "".join(f"{values.get(item, item)}, " for item in items)
        return before + values.get(last, last)

    def _split(self, text: str) -> tuple[str, str]:
        """The items of a list that are done, and the one that is being typed."""
        done, _, last = text.rpartition(",") if self._several else ("", "", text)
        return f"{done}, " if done else "", last.strip()

    async def _offered(self, interaction: Interaction) -> list[tuple[str, str]]:
        try:
            offered = list(await self._source(interaction))
        except Refusal:
            return []
        items = [(item, item) if isinstance(item, str) else item for item in offered]
        return items if self._labelled else [(value, value) for _, value in items]


def _best(
    offered: list[tuple[str, str]], before: str, key: str
) -> list[app_commands.Choice[int | float | str]]:
    """Return the suggestions that have what was typed in them, and first those that begin with it."""
    matching = [it for it in offered if key in fold(it[0]) + fold(it[1])]
    matching = [it for it in matching if 0 < length(before + it[1]) <= _LONGEST]
    matching.sort(key=lambda item: not fold(item[0]).startswith(key))
    return [
        app_commands.Choice(name=clip(before + label, _LONGEST), value=before + value)
        for label, value in matching[:25]
    ]


async def _may_use_command(interaction: Interaction) -> bool:
    """Discord lets anyone type a moderators' command, and asks for its suggestions before it runs."""
    if not (interaction.command and interaction.command.extras.get("moderators")):
        return True
    try:
        async with interaction.client.referee.read(caller_of(interaction)) as tx:
            return tx.is_moderator
    except Refusal:
        return False


def among(*values: str, several: bool = False) -> Suggest:
    async def source(interaction: Interaction) -> Suggestions:
        return values

    return Suggest(source, several)


def from_match(
    offer: Callable[[MatchReader], Suggestions], several: bool = False, *, labelled: bool = False
) -> Suggest:
    async def source(interaction: Interaction) -> Suggestions:
        async with interaction.client.referee.read_match(caller_of(interaction)) as reader:
            return list(offer(reader))

    return Suggest(source, several, labelled=labelled)


def from_server(
    offer: Callable[[Transaction], Awaitable[Suggestions]], several: bool = False, **flags: bool
) -> Suggest:
    async def source(interaction: Interaction) -> Suggestions:
        async with interaction.client.referee.read(caller_of(interaction)) as tx:
            return list(await offer(tx))

    return Suggest(source, several, **flags)


def played(games: Iterable[str]) -> Suggest:
    """Those of some games' keys that the server plays."""

    async def offer(tx: Transaction) -> Suggestions:
        return filter(tx.settings.plays, games)

    return from_server(offer)


def game_option(game: str, name: str) -> Suggest:
    option = next(option for option in GAMES[game].options if option.name == name)
    return among(*(choice.value for choice in option.choices))


def order_of(order: Field) -> Suggest:
    """The values of a choice that can be made ahead."""
    return among(*(choice.value for choice in order.choices))


def npc_of(game: str | None = None) -> Suggest:
    """A game's NPCs or, with none named, those of the channel's match."""

    async def source(interaction: Interaction) -> Suggestions:
        referee, caller = interaction.client.referee, caller_of(interaction)
        if game:
            async with referee.read(caller) as tx:
                return await rated_npcs(tx, GAMES[game])
        async with referee.read_match(caller) as reader:
            may_add = reader.tx.is_moderator or caller.user_id == reader.match.starter_id
            return await rated_npcs(reader.tx, reader.game) if may_add else []

    return Suggest(source, labelled=True)


async def rated_npcs(tx: Transaction, game: AnyGame) -> Suggestions:
    """Return a game's NPCs, with labels that say how hard each is."""
    rated = await lobby.difficulties(tx, game)
    return [(joined(name, difficulty), name) for name, difficulty in rated.items()]


def move_option() -> Suggest:
    """The options of the caller's move."""
    return from_match(
        lambda reader: [(option.label, option.value) for option in _move(reader).options], labelled=True
    )


def move_detail(field: str, option: str | None = None, several: bool = False) -> Suggest:
    """The choices for one field of the caller's move, under one option or under any."""

    def offer(reader: MatchReader) -> Suggestions:
        options = [it for it in _move(reader).options if option in (None, it.value)]
        fields = [found for it in options for found in it.fields if found.name == field]
        return dict.fromkeys((c.label or c.value, c.value) for found in fields for c in found.choices)

    return from_match(offer, several, labelled=True)


def _move(reader: MatchReader) -> Ask:
    ask = reader.loaded.ask
    is_open = (
        ask and turns.may_answer(reader, ask) and not ask.resting and (ask.main or not reader.loaded.in_round)
    )
    return ask if ask and is_open else orders.coming_ask(reader)


def _answers(reader: MatchReader) -> Suggestions:
    if (reader.loaded.in_round or reader.loaded.at_rest) and orders.seats_to_plan_for(reader):
        return spelled_answers(orders.ask_to_move(reader))
    ask = turns.open_ask(reader)
    return spelled_answers(ask) if turns.may_answer(reader, ask) or reader.viewer.moderator else []


SeatName = Annotated[str, from_match(lambda reader: [seat.name for seat in reader.match.seats])]
OpenAnswer = Annotated[str, from_match(_answers)]
PlannedAnswer = Annotated[
    str, from_match(lambda reader: dict.fromkeys([*spelled_answers(orders.coming_ask(reader)), "none"]))
]
TurnLimit = Annotated[str, among("10m", "1h", "8h", "24h", "3d", "off")]
PaceName = Annotated[str, among(*Pace)]
