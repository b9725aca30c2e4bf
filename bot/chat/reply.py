"""Answers one interaction, in time, whatever has or has not been said to it so far."""

import asyncio
import io
import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

import discord

from bot.chat.faults import DISCORD_FAULTS, will_pass
from bot.views.cards import Card
from bot.views.text import advice, clip

log = logging.getLogger(__name__)

#: Discord waits three seconds for a first response.
_PATIENCE = 1.5
_ALREADY_ACKNOWLEDGED = 40060
#: Discord takes an edit that does not say otherwise to allow every mention.
_NO_PINGS = discord.AllowedMentions.none()

Files = Mapping[str, bytes]
Item = TypeVar("Item", bound=discord.ui.Item[Any])


class Reply:
    def __init__(self, interaction: discord.Interaction[Any], *, in_the_open: bool = True) -> None:
        self.interaction = interaction
        #: Whether the channel may see a response. Anyone who does can read the options of its command.
        self.in_the_open = in_the_open
        #: Why Discord would not take the latest answer, while nothing has made up for that.
        self.refused: Exception | None = None
        #: Whether the user has been shown an outcome. A defer is not one.
        self.answered = False
        #: Known once a transaction has been made for it.
        self.is_from_moderator = False
        #: While this is set, `update` does nothing, as the pressed message is a list that outlasts the press.
        self.keeps_message = False
        self._lock = asyncio.Lock()
        #: A deferred command's placeholder that has yet to be filled, and whether it is private.
        self._placeholder: bool | None = None
        self._timer: asyncio.Task[None] | None = None
        self._deferred = False

    @property
    def message_id(self) -> int | None:
        """The message whose control was used."""
        is_press = self.interaction.type is discord.InteractionType.component
        return self.interaction.message.id if is_press and self.interaction.message else None

    def pressed_items(self, kind: type[Item]) -> list[Item]:
        """The parts of one kind on the message whose control was used."""
        assert self.interaction.message is not None
        view = discord.ui.LayoutView.from_message(self.interaction.message, timeout=None)
        return [item for item in view.walk_children() if isinstance(item, kind)]

    @property
    def pressed_blocks(self) -> list[str]:
        return [item.content for item in self.pressed_items(discord.ui.TextDisplay)]

    def picks(self, changed: str | None = None) -> dict[str, list[str]]:
        """Return what a panel's selects show, by field, with the pick that has just been made put first."""
        sent: dict[str, object] = dict(self.interaction.data or {})
        values = sent.get("values")
        picks = {changed: list(values)} if changed and isinstance(values, list) else {}
        for item in self.pressed_items(discord.ui.Select):
            if item.custom_id != sent.get("custom_id"):
                field = item.custom_id.rpartition(":")[2]
                picks.setdefault(field, []).extend(option.value for option in item.options if option.default)
        return picks

    @property
    def filled_in(self) -> dict[str, str]:
        """What the fields of a form that has been sent hold, by their ids."""
        sent: Any = self.interaction.data
        fields = (part["component"] for part in sent["components"] if "component" in part)
        texts = {it["custom_id"]: it.get("value") or "".join(it.get("values", ())) for it in fields}
        return {name: text.replace("\0", "").strip() for name, text in texts.items()}

    async def show(self, card: Card) -> None:
        """Put a panel in the place of the private message that was used, or else send it privately."""
        used = self.interaction.message
        await (self.update if used and used.flags.ephemeral else self.private)(card)

    @property
    def fresh(self) -> bool:
        return not self._acknowledged and not self._lock.locked()

    @property
    def _command_ids(self) -> Mapping[str, int]:
        return command_ids(self.interaction.client)

    @property
    def _acknowledged(self) -> bool:
        return self._deferred or self.interaction.response.is_done()

    def defer_soon(self) -> None:
        """Have the interaction deferred if it is not answered in time."""

        async def wait_and_defer() -> None:
            await asyncio.sleep(_PATIENCE)
            self._timer = None
            await self.defer()

        self._timer = asyncio.create_task(wait_and_defer())

    def stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()

    async def defer(self, *, private: bool = True) -> None:
        async with self._lock:
            if self._acknowledged:
                return
            private = private or not self.in_the_open
            try:
                await self.interaction.response.defer(ephemeral=private, thinking=self.message_id is None)
            except DISCORD_FAULTS as fault:
                # A try that seemed to fail, and so was repeated, may have got through.
                if getattr(fault, "code", None) != _ALREADY_ACKNOWLEDGED:
                    log.warning("Could not defer: %s", fault)
                    return
            self._deferred = True
            self._placeholder = private if self.message_id is None else None

    async def private(self, what: str | Card | Sequence[Card], files: Files | None = None) -> None:
        """Tell the user alone. A string is plain text. If Discord will not take it, `refused` says why."""
        try:
            for message in messages_of(what, files, self._command_ids):
                await self._send(message, private=True)
        except DISCORD_FAULTS as fault:
            log.warning("Could not answer privately: %s", fault)
            self.refused = fault

    async def public(
        self,
        what: str | Card | Sequence[Card],
        files: Files | None = None,
        mentions: discord.AllowedMentions | None = None,
    ) -> int | None:
        """Answer for the channel to see, and give the last message's id."""
        message_id, sent = None, self.interaction
        for message in messages_of(what, files, self._command_ids):
            message["allowed_mentions"] = mentions or _NO_PINGS
            if self.in_the_open:
                message_id = await self._send(message, private=False)
            else:
                message_id = (await sent.client.get_partial_messageable(sent.channel_id).send(**message)).id
        return message_id

    async def update(self, card: Card) -> bool:
        """Rewrite the message whose control was used. False if Discord will not take it."""
        if self.keeps_message:
            return False
        message = card.message(self._command_ids)
        message["allowed_mentions"] = _NO_PINGS
        try:
            async with self._lock:
                if self._acknowledged:
                    await self.interaction.edit_original_response(**message)
                else:
                    await self.interaction.response.edit_message(**message)
                self._placeholder, self.answered = None, True
        except DISCORD_FAULTS as fault:
            if getattr(fault, "code", None) == _ALREADY_ACKNOWLEDGED and not self._acknowledged:
                # What landed may have been this, or a defer whose answer was lost.
                self._deferred = True
                return await self.update(card)
            log.warning("Could not update a message: %s", fault)
            self.refused = fault
            return False
        return True

    async def dismiss(self) -> None:
        """Take away the private message whose control was used, as what it leads to comes further down."""
        if self.message_id and (pressed := self.interaction.message) and pressed.flags.ephemeral:
            await self.defer()
            with suppress(*DISCORD_FAULTS):
                await self.interaction.delete_original_response()
                self.answered = True

    async def modal(self, modal: discord.ui.Modal) -> None:
        # Like a card's controls, its submission is routed by its id.
        modal.stop()
        async with self._lock:
            if not self._acknowledged:
                try:
                    await self.interaction.response.send_modal(modal)
                except discord.HTTPException as fault:
                    if fault.code != _ALREADY_ACKNOWLEDGED:
                        raise
                self.answered = True
                return
        await self.private("The bot was too busy to open the form. Try again.")

    async def _send(self, message: dict[str, Any], private: bool) -> int | None:
        interaction = self.interaction
        message.setdefault("allowed_mentions", _NO_PINGS)
        async with self._lock:
            message_id = None if self._acknowledged else await self._respond(message, private)
            if message_id is None and self._placeholder is private:
                message["attachments"] = message.pop("files", [])
                message_id = (await interaction.edit_original_response(**message)).id
            elif message_id is None:
                # A defer fixed who sees the placeholder. Left unfilled, it would swallow the follow-up.
                if self._placeholder is not None:
                    await interaction.edit_original_response(content="See below.")
                message_id = (await interaction.followup.send(**message, ephemeral=private, wait=True)).id
            self._placeholder, self.answered = None, True
        return message_id

    async def _respond(self, message: dict[str, Any], private: bool) -> int | None:
        """Send the first response, and return its id, or 0 if that is unknown.

        None means that an earlier defer had got through after all.
        """
        try:
            return (
                await self.interaction.response.send_message(**message, ephemeral=private)
            ).message_id or 0
        except DISCORD_FAULTS as fault:
            # discord.py sends it again after a 5xx, and is told 40060 if the first had landed.
            has_landed = getattr(fault, "code", None) == _ALREADY_ACKNOWLEDGED
            if not (has_landed or will_pass(fault)):
                raise
            try:
                landed = await self.interaction.original_response()
            except DISCORD_FAULTS:
                if not has_landed:
                    raise fault from None
                landed = None
        self._deferred = True
        if landed is None or not (landed.flags.loading or landed.id == self.message_id):
            return landed.id if landed else 0
        self._placeholder = landed.flags.ephemeral if landed.flags.loading else None
        for file in message.get("files", ()):
            file.reset()
        return None


def command_ids(client: discord.Client) -> Mapping[str, int]:
    """For clickable mentions: the id of each command's top level, by its whole name."""
    return getattr(client, "command_ids", {})


def messages_of(
    what: str | Card | Sequence[Card], files: Files | None, ids: Mapping[str, int]
) -> list[dict[str, Any]]:
    """Arguments for each message to send. Files go with the last."""
    messages: list[dict[str, Any]]
    if isinstance(what, str):
        messages = [{"content": clip(advice(what, ids), 2000)}]
    else:
        *first, last = [what] if isinstance(what, Card) else what
        shown = last.picture.url.removeprefix("attachment://") if last.picture else None
        last = replace(last, files=[name for name in files or () if name != shown])
        messages = [card.message(ids) for card in (*first, last)]
    if files:
        messages[-1]["files"] = [discord.File(io.BytesIO(data), name) for name, data in files.items()]
    return messages
