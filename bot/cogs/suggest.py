"""Text options with autocomplete. Suggestions show only what the person typing may see."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from copy import copy
from typing import Annotated, Any, Self

import discord
from discord import app_commands

from bot.chat.request import caller_of
from bot.chat.warden import Warden
from bot.referee import lobby, orders, turns
from bot.referee.match import Pace
from bot.referee.sitting import Look
from bot.referee.transaction import Visit
from bot.store.database import DATABASE_FAULTS
from bot.views.text import clip, length
from rules.asks import Ask
from rules.game import AnyGame
from rules.names import fold
from rules.refusal import Refusal
from rules.registry import GAMES
from rules.typed_answers import spelled_answers

Interaction = discord.Interaction[Warden]
#: A suggestion is a value, or a label and a value.
Suggestions = Iterable[str | tuple[str, str]]
#: The most characters of a suggestion, and the seconds that Discord waits for some.
_LONGEST, _PATIENCE = 100, 2.5
_MENTION = re.compile(r"<@!?(\d+)>")


class Suggest(app_commands.Transformer[Warden]):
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
            before, last = self._split(text)
            for label, value in await self._offered(interaction):
                if text == clip(before + label, _LONGEST) or last == label:
                    return before + value
        if _MENTION.search(text) and not self.keeps_mentions:
            with suppress(Refusal):
                async with interaction.client.referee.look(caller_of(interaction)) as look:
                    seats = {str(seat.user_id): seat.name for seat in look.match.seats if not seat.npc}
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
        matching = [(label, value) for label, value in offered if fold(typed) in fold(label) + fold(value)]
        matching.sort(key=lambda item: not fold(item[0]).startswith(fold(typed)))
        return [
            app_commands.Choice[int | float | str](name=clip(before + label, _LONGEST), value=before + value)
            for label, value in matching
            if 0 < length(before + value) <= _LONGEST
        ][:25]

    def _split(self, text: str) -> tuple[str, str]:
        """The items of a list that are done, and the one that is being typed."""
        done, _, last = text.rpartition(",") if self._several else ("", "", text)
        return f"{done}, " if done else "", last.strip()

    async def _offered(self, interaction: Interaction) -> list[tuple[str, str]]:
        try:
            items = [
                (item, item) if isinstance(item, str) else item for item in await self._source(interaction)
            ]
        except Refusal:
            return []
        return items if self._labelled else [(value, value) for _, value in items]


async def _may_use_command(interaction: Interaction) -> bool:
    """Discord lets anyone type a moderators' command, and asks for its suggestions before it runs."""
    if not (interaction.command and interaction.command.extras.get("moderators")):
        return True
    try:
        async with interaction.client.referee.read(caller_of(interaction)) as visit:
            return visit.is_moderator
    except Refusal:
        return False


def among(*values: str, several: bool = False) -> Suggest:
    async def source(interaction: Interaction) -> Suggestions:
        return values

    return Suggest(source, several)


def from_match(
    offer: Callable[[Look], Suggestions], several: bool = False, *, labelled: bool = False
) -> Suggest:
    async def source(interaction: Interaction) -> Suggestions:
        async with interaction.client.referee.look(caller_of(interaction)) as look:
            return list(offer(look))

    return Suggest(source, several, labelled=labelled)


def from_server(
    offer: Callable[[Visit], Awaitable[Suggestions]], several: bool = False, *, labelled: bool = False
) -> Suggest:
    async def source(interaction: Interaction) -> Suggestions:
        async with interaction.client.referee.read(caller_of(interaction)) as visit:
            return list(await offer(visit))

    return Suggest(source, several, labelled=labelled)


def game_option(game: str, name: str) -> Suggest:
    option = next(option for option in GAMES[game].options if option.name == name)
    return among(*(choice.value for choice in option.choices))


def npc_of(game: str | None = None) -> Suggest:
    """A game's NPCs or, with none named, those of the channel's match."""

    async def source(interaction: Interaction) -> Suggestions:
        referee, caller = interaction.client.referee, caller_of(interaction)
        if game:
            async with referee.read(caller) as visit:
                return await _npcs(GAMES[game], visit)
        async with referee.look(caller) as look:
            may_add = look.visit.is_moderator or caller.user_id == look.match.starter_id
            return await _npcs(look.game, look.visit) if may_add else []

    return Suggest(source)


async def _npcs(game: AnyGame, visit: Visit) -> Suggestions:
    return list(await lobby.npcs_on_offer(visit, game))


def move_option() -> Suggest:
    """The options of the caller's move."""
    return from_match(
        lambda look: [(option.label, option.value) for option in _move(look).options], labelled=True
    )


def move_detail(field: str, option: str | None = None, several: bool = False) -> Suggest:
    """The choices for one field of the caller's move, under one option or under any."""

    def offer(look: Look) -> Suggestions:
        fields = [
            f for o in _move(look).options if option in (None, o.value) for f in o.fields if f.name == field
        ]
        return dict.fromkeys((c.label or c.value, c.value) for found in fields for c in found.choices)

    return from_match(offer, several, labelled=True)


def _move(look: Look) -> Ask:
    ask = look.scene.ask
    return ask if ask and turns.may_answer(look, ask) else orders.coming_ask(look)


def _answers(look: Look) -> Suggestions:
    if look.scene.in_round and orders.seats_to_plan_for(look):
        return spelled_answers(orders.ask_to_move(look))
    ask = turns.open_ask(look)
    return spelled_answers(ask) if turns.may_answer(look, ask) or look.viewer.moderator else []


def _seats(look: Look) -> Suggestions:
    return [seat.name for seat in look.match.seats]


SeatName = Annotated[str, from_match(_seats)]
OpenAnswer = Annotated[str, from_match(_answers)]
PlannedAnswer = Annotated[str, from_match(lambda look: [*spelled_answers(orders.coming_ask(look)), "none"])]
TurnLimit = Annotated[str, among("10m", "1h", "8h", "24h", "3d", "off")]
PaceName = Annotated[str, among(*Pace)]
