"""/tournament"""

import asyncio
from contextlib import suppress
from typing import Annotated

from bot.chat.notices import announce
from bot.chat.request import Request, caller_of
from bot.cogs.base import GroupCog, command, route
from bot.cogs.characters.sheets import own_character
from bot.cogs.olympics import event_names
from bot.cogs.suggest import (
    Interaction,
    PaceName,
    Suggest,
    Suggestions,
    TurnLimit,
    among,
    from_server,
    played,
    rated_npcs,
)
from bot.cogs.tournaments import messages
from bot.cogs.tournaments.director import Running
from bot.cogs.tournaments.threads import why_no_threads
from bot.referee import announcements
from bot.referee.transaction import Transaction
from bot.services.tournaments import ladder, leaving, outcomes, starting
from bot.services.tournaments.pictures import sketches
from bot.services.tournaments.progress import Progress, as_json, find
from bot.services.tournaments.state import Seeding
from bot.sheet_kinds import DND
from bot.views.cards import CHART, Accent, Card, button, cards
from bot.views.text import bold, escape, small
from rules.names import counted, listing
from rules.refusal import Refusal
from rules.registry import GAMES


def _parent(interaction: Interaction) -> int | None:
    return getattr(interaction.channel, "parent_id", None)


async def _npcs(interaction: Interaction) -> Suggestions:
    async with interaction.client.referee.read(caller_of(interaction)) as tx:
        return await rated_npcs(tx, (await find(tx, None, _parent(interaction))).game)


async def _entrants(interaction: Interaction) -> Suggestions:
    async with interaction.client.referee.read(caller_of(interaction)) as tx:
        return [it.name for it in (await find(tx, None, _parent(interaction))).tournament.entrants]


async def _options(interaction: Interaction) -> Suggestions:
    typed = getattr(interaction.namespace, "game", None)
    games = [starting.read_game(typed)] if typed else [GAMES[key] for key in starting.PLAYABLE]
    options = (it for game in games for it in game.options if it.name in starting.open_options(game))
    return [f"{option.name}: {choice.value}" for option in options for choice in option.choices[:6]]


class Tournaments(Running, GroupCog, name="tournament", description="Tournaments that run themselves"):
    @command(public=True, moderators=True)
    async def start(
        self,
        request: Request,
        name: str,
        game: Annotated[str, played(starting.PLAYABLE)],
        format: Annotated[str, among(*starting.FORMATS)] | None = None,
        events: Annotated[str, from_server(event_names, several=True)] | None = None,
        turn_limit: TurnLimit | None = None,
        seeding: Annotated[str, among(*Seeding)] | None = None,
        options: Annotated[str, Suggest(_options, several=True)] | None = None,
        pace: PaceName | None = None,
    ) -> None:
        """Open a tournament in this channel, for anyone to join (moderators)

        Args:
            name: Such as Harvest Cup
            game: Such as faceoff, duel, olympics or freakfest
            format: knockout (the default), double knockout or round robin
            events: The races of an Olympic Games, with commas
            seeding: rating (the default) or lot
            options: The game's own, such as: best_of: 3, bonus_endurance: 2
        """
        terms = starting.Terms(name, game, format, events, turn_limit, seeding, options, pace)
        async with request.transaction() as tx:
            await announce(tx, messages.signup(await starting.start(tx, terms)))

    @command(public=True)
    async def join(
        self, request: Request, character: Annotated[str, own_character(DND)] | None = None
    ) -> None:
        """Enter this channel's tournament

        Args:
            character: Who enters; your active character if left out
        """
        await self._join(request, None, character)

    @route("tournament_join")
    async def press_join(self, request: Request, tournament_id: int) -> None:
        await self._join(request, tournament_id, None)

    async def _join(self, request: Request, tournament_id: int | None, character: str | None) -> None:
        async with request.transaction() as tx:
            progress = await _find(request, tx, tournament_id)
            entrant = await starting.join(tx, progress, character)
            await _tell(tx, progress, messages.entered(progress, [entrant]))

    @command(public=True, moderators=True)
    async def add(
        self,
        request: Request,
        npc: Annotated[str, Suggest(_npcs, several=True, labelled=True)],
        count: int = 1,
    ) -> None:
        """Enter NPCs (moderators)

        Args:
            npc: Their names, with commas
            count: How many of each
        """
        async with request.transaction() as tx:
            progress = await _find(request, tx)
            added = await starting.add_npcs(tx, progress, npc, count)
            await _tell(tx, progress, messages.entered(progress, added))

    @command(public=True, moderators=True)
    async def begin(self, request: Request) -> None:
        """Close the entries, make the draw and open the first matches (moderators)"""
        await self.press_begin(request, 0)

    @route("tournament_begin")
    async def press_begin(self, request: Request, tournament_id: int) -> None:
        async with request.read() as tx:
            tx.require_moderator()
            progress = await _find(request, tx, tournament_id or None)
            sight = tx.sight_of(progress.row.channel_id, progress.row.audience)
            records = await ladder.ladder(tx, progress.game.key, sight)
        ratings = {user_id: record.rating - ladder.START for user_id, record in records.items()}
        why_not = why_no_threads(self.bot, progress.row.channel_id)
        async with request.transaction() as tx:
            progress = await find(tx, progress.row.id)
            await starting.begin(tx, progress, ratings)
            await _tell(tx, progress, messages.begun(progress, why_not))

    @command()
    async def status(self, request: Request) -> None:
        """See who is playing where, the places so far, and the bracket or table"""
        await self.show_status(request, 0)

    @route("tournament_status")
    async def show_status(self, request: Request, tournament_id: int) -> None:
        async with request.read() as tx:
            progress = await _find(request, tx, tournament_id or None)
            intruder = await outcomes.intruder(tx, progress)
        await request.private(messages.status(progress, intruder, for_moderator=tx.is_moderator))
        if progress.status == "open":
            self.director.wake(progress.row.guild_id, progress.row.id)
        if progress.tournament.begun:
            # The words have been given, and are answer enough while the worker is busy.
            with suppress(Refusal):
                async with self.lab(request):
                    for sketch, picture in await self.director.pictures(sketches(progress)):
                        await request.private(messages.picture(progress, sketch), {CHART: picture})

    @command()
    async def withdraw(
        self,
        request: Request,
        entrant: Annotated[str, Suggest(_entrants, several=True)] | None = None,
        disqualify: bool = False,
        reason: str = "",
    ) -> None:
        """Leave the tournament. Moderators can take anyone out

        Args:
            entrant: For moderators: who, if not you. Several, with commas, go out together
            disqualify: For moderators: True also puts them last, with no medals
        """
        await self._withdraw(request, None, entrant, disqualify, reason)

    @route("tournament_leave")
    async def press_leave(self, request: Request, tournament_id: int) -> None:
        await self._withdraw(request, tournament_id, None, False, "")

    @route("noshows")
    async def press_withdraw_no_shows(self, request: Request, match_id: int) -> None:
        async with request.read_match(match_id) as reader:
            reader.tx.require_moderator()
            reader.require_unfinished()
        absent = [seat.name for seat in reader.loaded.movers if not reader.match.orders[seat.name].turned_up]
        if not absent:
            raise Refusal("They have all turned up since.")
        await self._withdraw(request, None, ", ".join(absent), False, "They did not turn up")

    async def _withdraw(
        self, request: Request, pressed_in: int | None, typed: str | None, disqualify: bool, reason: str
    ) -> None:
        async with request.read() as tx:
            seen = await _find(request, tx, pressed_in)
        async with request.transaction() as tx:
            progress = await seen.again(tx, leaving.named(tx, seen, typed))
            if pressed_in and progress.status == "open":
                raise Refusal("The tournament has begun. To give up your matches, use /tournament withdraw.")
            seeds, ruling, tournament = leaving.named(tx, progress, typed), "", progress.tournament
            entrants = [tournament.entrants[seed] for seed in seeds]
            is_own, names = any(it.user_id == request.user_id for it in entrants), tournament.names(seeds)
            if disqualify or len(seeds) > 1 or not is_own:
                verb = "disqualifies" if disqualify else "withdraws"
                act = f"{verb} {listing(names)} from {tournament.name}"
                ruling = (await announcements.record(tx, act, reason, is_own)).text
            await leaving.withdraw(tx, progress, seeds, disqualify=disqualify)
            news = messages.left(progress, entrants, ruling)
            await _tell(tx, progress, news, answer=not tournament.begun)
        if tournament.begun:
            undo = button("Undo", "tournament_back", progress.row.id, len(tournament.departures) - 1)
            who = f"{listing(map(bold, names))} {'is' if len(names) == 1 else 'are'}"
            await request.private(cards([f"{who} out of {escape(tournament.name)}."], rows=[[undo]]))

    @route("tournament_back")
    async def undo_withdrawal(self, request: Request, tournament_id: int, departure: int) -> None:
        async with request.read() as tx:
            seen = await find(tx, tournament_id)
        async with request.transaction() as tx:
            progress = await seen.again(tx, seen.tournament.departures[departure].seeds)
            champions = list(progress.tournament.champions)
            undone, tournament = await leaving.reinstate(tx, progress, departure), progress.tournament
            names = listing(tournament.names(undone.seeds))
            await tx.audit(f"brings {names} back into {tournament.name}")
            lines = messages.returned(progress, undone, champions)
            podium = messages.podium(progress) if progress.status == "finished" else []
            await _tell(tx, progress, [*cards(lines), *podium], answer=False)
        await request.update(cards(lines)[0])

    @command(moderators=True)
    async def end(self, request: Request, reason: str = "") -> None:
        """Stop the tournament with no winner, and call off its open matches (moderators)"""
        async with request.transaction() as tx:
            progress = await _find(request, tx)
            running = len(progress.running)
            await leaving.end(tx, progress)
            ruling = await announcements.record(tx, f"ends {progress.tournament.name}", reason, own=False)
            note = f"Called off: {counted(running, 'match', 'matches')}. Finished ones keep their results."
            news = cards([escape(ruling.text), *([small(note)] if running else [])], accent=Accent.STOPPED)
            await _tell(tx, progress, news, answer=False)
        lines = [f"{bold(progress.tournament.name)} is ended.", small("Undo starts its open matches afresh.")]
        await request.private(cards(lines, rows=[[button("Undo", "tournament_resume", progress.row.id)]]))

    @route("tournament_resume")
    async def undo_end(self, request: Request, tournament_id: int) -> None:
        async with request.transaction() as tx:
            progress = await find(tx, tournament_id)
            await leaving.resume(tx, progress)
            ruling = await announcements.record(tx, f"brings back {progress.tournament.name}", "", own=False)
            await _tell(tx, progress, cards([escape(ruling.text)]), answer=False)
        await request.update(Card([f"{bold(progress.tournament.name)} goes on."]))

    @command("export")
    async def export_record(self, request: Request) -> None:
        """Get the tournament's places and matches as a JSON file"""
        async with request.read() as tx:
            progress = await _find(request, tx)
        data = (await asyncio.to_thread(as_json, progress)).encode()
        name = f"tournament-{progress.row.id}.json"
        await request.private(f"The record of {progress.tournament.name}.", {name: data})


async def _find(request: Request, tx: Transaction, tournament_id: int | None = None) -> Progress:
    return await find(tx, tournament_id, _parent(request.interaction))


async def _tell(tx: Transaction, progress: Progress, pages: list[Card], *, answer: bool = True) -> None:
    """Tell the tournament's own channel. With no `answer`, the caller gets a response of their own."""
    await announce(tx, pages, channel_id=progress.row.channel_id, as_reply=answer)
