"""/setup: a server's settings, and a check of the bot's permissions."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from itertools import starmap
from typing import Annotated

import discord

from bot.chat.audit_channel import is_read_by_players
from bot.chat.base_bot import PERMISSIONS
from bot.chat.request import Request
from bot.cogs.admin.undo_button import with_undo
from bot.cogs.base import Cog, command, route
from bot.cogs.play.home import WHIFF
from bot.cogs.play.starting import is_hidden_from_players
from bot.cogs.suggest import Interaction, Suggestions, TurnLimit, among, from_server
from bot.cogs.tournaments.threads import keeps_players_out_of_threads
from bot.referee.durations import read_limit, write_limit
from bot.referee.match import Pace
from bot.referee.new_matches import require_playable
from bot.referee.server import PLAYABLE, ServerSettings
from bot.referee.transaction import Transaction
from bot.services.admin.settings import set_games, set_house_rules
from bot.store.changes import Reversal
from bot.views.cards import Accent, Card, button, cards
from bot.views.panel import selects
from bot.views.text import channel, escape, role, small
from rules.asks import Choice, Field
from rules.game import house_rule_name
from rules.names import listing, pick
from rules.refusal import Refusal
from rules.registry import GAMES

_PERMISSION_NAMES = {"read_messages": "View Channel", "send_messages_in_threads": "Send Messages in Threads"}
_THREADS = discord.Permissions(create_public_threads=True)
_CLEARABLE = ("moderator role", "log channel")


async def _house_rules(tx: Transaction) -> Suggestions:
    games = [game for game in GAMES.values() if tx.settings.plays(game.key)]
    options = [(house_rule_name(game.key, it.name), it.choices[:6]) for game in games for it in game.options]
    rules = [f"{name}: {choice.value}" for name, choices in options for choice in choices]
    return [*rules, "pace: rounds", "pace: turns"]


class Setup(Cog):
    @command(moderators=True)
    async def setup(
        self,
        request: Request,
        moderator_role: discord.Role | None = None,
        log_channel: discord.TextChannel | None = None,
        approval: bool | None = None,
        turn_limit: TurnLimit | None = None,
        hide_npcs: bool | None = None,
        house_rules: Annotated[str, from_server(_house_rules, several=True)] | None = None,
        clear: Annotated[str, among(*_CLEARABLE)] | None = None,
        examples: bool | None = None,
        games: Annotated[str, among(*PLAYABLE.values(), "all", several=True)] | None = None,
    ) -> None:
        """See or change this server's settings, and check the bot's permissions

        Args:
            moderator_role: Who moderates, besides those with Manage Server
            log_channel: A private channel for the record of moderators' acts
            approval: Whether new sheets and edits wait for /mod approve
            turn_limit: The default time for each decision, such as 24h or off
            hide_npcs: Whether NPCs' numbers are hidden by default
            house_rules: Defaults for the games' options, such as: best_of: 3, overheal: on
            clear: A setting to remove
            examples: Whether Freak Fest's example weapons, items and NPCs are offered
            games: What this server plays, with commas, or all. /help, /play and suggestions keep to them
        """
        cleared = pick(clear, _CLEARABLE, "setting") if clear else None
        given = listing(name.replace("_", " ") for name, _ in request.interaction.namespace)
        if log_channel:
            async with request.read() as tx:
                kept = None if cleared == "moderator role" else tx.settings.moderator_role
            role_id = moderator_role.id if moderator_role else kept
            if await is_read_by_players(self.bot.get_channel(log_channel.id), role_id):
                raise Refusal(
                    f"Players can read #{log_channel.name}, and the log shows hidden DCs and secret rolls. "
                    "Choose a channel that only moderators can view, and name their role as moderator_role."
                )
        async with request.transaction(reversal := _reversal()) as tx:
            settings, before = tx.settings, deepcopy(tx.settings)
            if moderator_role or cleared == "moderator role":
                tx.require_manager()
                if moderator_role and moderator_role.is_default():
                    raise Refusal("That would make everyone a moderator. Choose another role.")
                settings.moderator_role = moderator_role.id if moderator_role else None
            if log_channel or cleared == "log channel":
                settings.log_channel = log_channel.id if log_channel else None
            if approval is not None:
                settings.approval = approval
            if turn_limit is not None:
                settings.turn_limit = read_limit(turn_limit)
            if hide_npcs is not None:
                settings.hide_npcs = hide_npcs
            if examples is not None:
                settings.examples = examples
            if house_rules is not None:
                set_house_rules(settings, house_rules)
                require_playable(await tx.world())
            if games is not None:
                set_games(settings, games)
            await _save(tx, before, given)
        await request.private(await _panel(request, settings, before, reversal))

    @route("setupgames")
    async def pick_games(self, request: Request, part: int, field: str) -> None:
        games = ", ".join(request.picks(field)[field])
        await _change(request, "games", lambda settings: set_games(settings, games))

    @route("setupapproval")
    async def press_approval(self, request: Request, is_on: int) -> None:
        def change(settings: ServerSettings) -> None:
            if settings.approval == bool(is_on):
                raise Refusal(f"Sheet approval is {'on' if is_on else 'off'} already.")
            settings.approval = bool(is_on)

        await _change(request, "approval", change)


async def _change(request: Request, name: str, change: Callable[[ServerSettings], None]) -> None:
    async with request.transaction(reversal := _reversal()) as tx:
        tx.require_moderator()
        before = deepcopy(tx.settings)
        change(tx.settings)
        await _save(tx, before, name)
    await request.show((await _panel(request, tx.settings, before, reversal))[-1])


def _reversal() -> Reversal:
    return Reversal("that change of the settings", ruling=True)


async def _save(tx: Transaction, before: ServerSettings, names: str) -> None:
    if tx.settings != before:
        await tx.save_settings()
        await tx.audit(f"changes the server's settings: {names}")


async def _panel(
    request: Request, settings: ServerSettings, before: ServerSettings, reversal: Reversal
) -> list[Card]:
    problems = await _problems(request.interaction, settings)
    is_hidden = await is_hidden_from_players(request, settings.moderator_role)
    return with_undo(settings_cards(settings, problems, before, is_hidden=is_hidden), reversal)


async def _problems(interaction: Interaction, settings: ServerSettings) -> list[str]:
    guild, problems = interaction.guild, []
    if missing := _missing(interaction.app_permissions, PERMISSIONS & ~_THREADS):
        problems.append(f"In this channel the bot lacks {missing}.")
    if missing := _missing(interaction.app_permissions, _THREADS):
        problems.append(f"Without {missing}, a tournament's matches are played here, one after another.")
    if guild and keeps_players_out_of_threads(guild.get_channel(interaction.channel_id or 0)):
        problems.append(
            "Not all players have Send Messages in Threads, so a tournament's matches are played here, "
            "one after another."
        )
    here = interaction.channel
    if guild and isinstance(here, discord.Thread) and here.is_private() and not guild.get_thread(here.id):
        problems.append("The bot is not in this private thread: @mention it here, which adds it.")
    if guild and settings.log_channel:
        log = guild.get_channel(settings.log_channel)
        needed = discord.Permissions(view_channel=True, send_messages=True)
        if log is None:
            problems.append("The log channel no longer exists.")
        elif missing := _missing(log.permissions_for(guild.me), needed):
            problems.append(f"In the log channel the bot lacks {missing}.")
        if await is_read_by_players(log, settings.moderator_role):
            problems.append(
                "Players can read the log channel, so the bot posts nothing there until it is private."
            )
    if guild and settings.moderator_role:
        role = guild.get_role(settings.moderator_role)
        if role is None:
            problems.append("The moderator role no longer exists.")
        elif not role.mentionable and not interaction.app_permissions.mention_everyone:
            problems.append("Disputes cannot ping the moderator role: allow anyone to mention it.")
    return problems


def _missing(held: discord.Permissions, needed: discord.Permissions) -> str:
    names = (name for name, wanted in needed if wanted and not getattr(held, name))
    return listing(_PERMISSION_NAMES.get(name, name.replace("_", " ").title()) for name in names)


def settings_cards(
    settings: ServerSettings, problems: Sequence[str], before: ServerSettings, *, is_hidden: bool = False
) -> list[Card]:
    """Return the settings and the next step. What differs from `before` also says what it was.

    `is_hidden` is whether no player can see the channel.
    """
    now, then = _values(settings), _values(before)
    lines = [
        f"**{label}:** {value}" + ("" if value == then[label] else "\n" + small(f"It was: {then[label]}"))
        for label, value in now.items()
    ]
    checked = [f"⚠️ {escape(it)}" for it in problems] or [
        "✅ The bot has every permission that it needs here."
    ]
    games = Field("games", "Games that you play", [*starmap(Choice, PLAYABLE.items())], most=len(PLAYABLE))
    approval = button(f"Approval: {now['Sheet approval']}", "setupapproval", int(not settings.approval))
    start = [button("Start a game", "start", style=discord.ButtonStyle.primary)]
    has_matches = any(map(settings.plays, GAMES))
    rows = [
        *selects(("setupgames",), games, settings.games),
        [*start * has_matches, approval],
    ]
    where = " with `/play`, in a channel that players can see" * is_hidden
    step = f"**Next:** start a game{where}. Players need only `/play`, and you `/inbox`."
    step = step if has_matches else f"**Next:** there is nothing to start. {WHIFF}"
    return cards(lines, [*checked, step], rows=rows, accent=Accent.WAITING if problems else Accent.DONE)


def _values(settings: ServerSettings) -> dict[str, str]:
    also = f" and {role(settings.moderator_role)}" if settings.moderator_role else ""
    chosen = settings.house_rules | ({"pace": settings.pace} if settings.pace is Pace.ROUNDS else {})
    rules = ", ".join(f"{name}: {value}" for name, value in chosen.items())
    return {
        "Games": listing(PLAYABLE.get(key, key) for key in settings.games) or "all",
        "Moderators": f"those with Manage Server{also}",
        "Log channel": channel(settings.log_channel) if settings.log_channel else "none",
        "Sheet approval": "on" if settings.approval else "off",
        "Default turn limit": write_limit(settings.turn_limit),
        "NPC numbers": "hidden" if settings.hide_npcs else "shown",
        "Examples": "offered" if settings.examples else "hidden",
        "House rules": escape(rules) or "none",
    }
