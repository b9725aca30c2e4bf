"""The home's characters: seeing one, switching, and a sheet that waits or has been sent back."""

from discord import ButtonStyle

from bot.chat.request import Request
from bot.cogs.base import Cog, on_home, route
from bot.cogs.characters.dnd_messages import choice_rows
from bot.cogs.characters.messages import sheet_cards
from bot.cogs.play.home import show_home
from bot.referee import limits
from bot.referee.availability import SENT_BACK, is_approved
from bot.referee.transaction import Transaction
from bot.services.characters import roster
from bot.services.characters.sheets import load
from bot.services.play import possible
from bot.sheet_kinds import DND, TITLES
from bot.store import characters, facts
from bot.store.characters import CharacterRow
from bot.store.facts import Kind
from bot.views.cards import Card, button, highlight
from bot.views.home import Awaited, Home, back
from bot.views.panel import choosing
from bot.views.text import bold, clip, escape, joined, small
from rules.asks import Choice, Field
from rules.characters.build import Build

_WHO = "character"


class OwnSheets(Cog):
    @on_home(5)
    async def welcome(self, tx: Transaction, home: Home) -> None:
        """Put a newcomer's next step, or the mending of a sheet, ahead of all else."""
        rows = _in_play(tx, home)
        if not rows and kinds_played(tx):
            home.lines.append("You have no character yet. Making one takes a minute.")
            home.buttons.append(button("Make a character", "newcomer", style=ButtonStyle.primary))
        for row in rows:
            if row.proposed == SENT_BACK and not is_approved(tx, row):
                home.awaited.append(await _sent_back(tx, row))
                home.buttons.append(button(f"Mend {row.name}", "mend", row.id, style=ButtonStyle.primary))
            elif not is_approved(tx, row):
                home.news.append(f"⏳ {bold(row.name)} waits for a moderator’s approval.")
            elif row.approved and row.proposed:
                home.news.append(f"⏳ A change to {bold(row.name)} waits for a moderator’s approval.")

    @on_home(50)
    async def offer_sheets(self, tx: Transaction, home: Home) -> None:
        rows = _in_play(tx, home)
        active = [row for row in rows if row.active]
        for row in active:
            if isinstance(build := load(row) if row.kind == DND else None, Build):
                classes = ", ".join(map(str, build.classes)).title() or f"level {build.level}"
                home.lines.append(joined(bold(row.name), TITLES[DND], escape(clip(classes, 80))))
            label = f"{TITLES[DND]} sheet" if row.kind == DND and len(active) > 1 else "Sheet"
            home.buttons.append(button(label, "ownsheet", row.id))
        home.buttons += [button("Switch", "switch")] if len(rows) > len(active) else []
        if rows and len(home.characters) < limits.CHARACTERS_PER_PLAYER:
            new = button("New character", "newcomer", style=highlight(home.needs_character))
            home.buttons.insert(0 if home.needs_character else len(home.buttons), new)

    @route("ownsheet")
    async def show_sheet(self, request: Request, character_id: int) -> None:
        async with request.read() as tx:
            profile = await roster.profile_of(tx, await possible.own(tx, character_id))
        *first, last = sheet_cards(profile, rows=[*choice_rows(profile.row), [back()]])
        await (request.private([*first, last]) if first else request.show(last))

    @route("switch")
    async def offer_switch(self, request: Request) -> None:
        async with request.read() as tx:
            rows = _in_play(tx, await self.bot.home_of(tx))
        choices = [Choice(str(it.id), f"{it.name} ({TITLES[it.kind]})") for it in rows if not it.active]
        if not choices:
            await show_home(request, "You have no other character to switch to.")
            return
        # With a default, a lone choice is not shown as picked already.
        select, _ = choosing(("switchto",), Field(_WHO, "Play as", choices[:25], ("",)), {})
        advice = small(
            "The one that you pick plays by default from now on. A match keeps the one that it has."
        )
        await request.show(Card([f"**Switch character**\n{advice}"], [*select, [back()]]))

    @route("switchto")
    async def switch(self, request: Request, part: int, field: str) -> None:
        async with request.transaction() as tx:
            row = await possible.own(tx, int(request.picks(field)[field][0]))
            await characters.activate(tx.connection, row)
        await show_home(request, f"{row.name} is now your active {TITLES[row.kind]} character.")


def kinds_played(tx: Transaction) -> list[str]:
    """Return the kinds of sheet that the server's games use, Freak Fest's first."""
    return [kind for kind in reversed(TITLES) if tx.settings.uses_sheets(kind)]


def _in_play(tx: Transaction, home: Home) -> list[CharacterRow]:
    return [row for kind in kinds_played(tx) for row in home.characters if row.kind == kind]


async def _sent_back(tx: Transaction, row: CharacterRow) -> Awaited:
    history = await facts.history(tx.connection, tx.guild_id, row.id)
    # Any later edit would have asked for approval again.
    ruling = next((fact for fact in history if fact.kind is Kind.EDITED), None)
    why = escape(clip(ruling.text, 220)) if ruling else ""
    return Awaited(f"🚫 {bold(row.name)} was sent back. {why}".strip(), ruling.at if ruling else 0)
