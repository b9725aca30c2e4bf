"""/olympics"""

from collections.abc import Iterable
from typing import Annotated

from bot.chat.request import Request
from bot.cogs.admin.undo_button import with_undo
from bot.cogs.base import GroupCog, command
from bot.cogs.suggest import (
    PaceName,
    SeatName,
    Suggestions,
    TurnLimit,
    among,
    from_server,
    move_detail,
    order_of,
    rated_npcs,
)
from bot.referee import lobby, rulings
from bot.referee.match_action import MatchAction
from bot.referee.transaction import Transaction
from bot.services import olympic_events
from bot.store.changes import Reversal
from bot.views.cards import Card, cards
from bot.views.text import bold, escape, small
from rules import olympics
from rules.asks import Answer
from rules.names import split_names
from rules.olympics import Event
from rules.olympics.skills import KNOWN_SKILLS
from rules.olympics.surge import SURGE
from rules.refusal import Refusal
from rules.registry import GAMES

GAME = "olympics"


async def event_names(tx: Transaction) -> Suggestions:
    return olympics.events(await tx.world()).keys()


async def _npc_names(tx: Transaction) -> Suggestions:
    return await rated_npcs(tx, GAMES[GAME])


EventName = Annotated[str, from_server(event_names)]
Skill = Annotated[str, among(*KNOWN_SKILLS)]
Surge = Annotated[str, order_of(SURGE)]
Skills = Annotated[str, among(*KNOWN_SKILLS, several=True)]


class Olympics(GroupCog, name=GAME, description="The Olympic skill challenge: a race of scored checks"):
    @command(public=True)
    async def start(
        self,
        request: Request,
        event: EventName | None = None,
        npcs: Annotated[str, from_server(_npc_names, several=True, labelled=True)] = "",
        turn_limit: TurnLimit | None = None,
        pace: PaceName | None = None,
        title: str | None = None,
    ) -> None:
        """Open a race in this channel, for anyone to join

        Args:
            event: Which event; the obstacle race if left out
            npcs: NPC athletes to race against, with commas
        """
        async with request.new_match(GAME, turn_limit, title=title, pace=pace, event=event) as action:
            on_offer = await lobby.npcs_on_offer(action.tx, action.game) if npcs else {}
            names, most = split_names(npcs.replace(";", ","), on_offer), action.game.most_seats
            if len(names) > most:
                raise Refusal(f"A race takes {most} athletes at most, not {len(names)}.")
            for npc in names:
                await lobby.add_npc(action, npc)

    @command(public=True)
    async def check(
        self,
        request: Request,
        skill: Annotated[str, move_detail("skill", "check")],
        required: bool | None = None,
        post: str | None = None,
        surge: Surge | None = None,
    ) -> None:
        """Make a check toward the finish

        Args:
            skill: Which skill
            required: True declares one of the event's required checks: up to 6 points instead of 3
        """
        declared = None if required is None else "yes" if required else "no"
        await request.play(
            GAME, "check", Answer.of("check", skill=skill, required=declared, surge=surge), post
        )

    @command(public=True)
    async def assist(
        self,
        request: Request,
        skill: Annotated[str, move_detail("skill", "assist")],
        post: str | None = None,
        surge: Surge | None = None,
    ) -> None:
        """Spend your turn on +3 to +5 for your next check, once a race

        Args:
            skill: The skill that finds you an edge
        """
        await request.play(GAME, "check", Answer.of("assist", skill=skill, surge=surge), post)

    @command(public=True)
    async def distract(
        self,
        request: Request,
        skill: Annotated[str, move_detail("skill", "distract")],
        target: Annotated[str, move_detail("target", "distract")],
        post: str | None = None,
        surge: Surge | None = None,
    ) -> None:
        """Spend your turn on −3 to −5 for a rival's next check, once per rival

        Args:
            skill: The skill that puts them off
            target: Which rival
        """
        await request.play(
            GAME, "check", Answer.of("distract", skill=skill, target=target, surge=surge), post
        )

    @command()
    async def event(
        self,
        request: Request,
        name: EventName | None = None,
        required: Skills | None = None,
        suggested: Skills | None = None,
        dcs: str | None = None,
        successes: int | None = None,
        edition: Annotated[str, among(*olympics.Edition)] | None = None,
        main_skill: Skill | None = None,
        description: str | None = None,
        delete: bool = False,
    ) -> None:
        """List the events or show one. Moderators can define, change and delete them

        Args:
            name: The event. With nothing else, it is shown
            required: The required checks, such as: athletics x2, endurance
            suggested: The other skills that anyone may use, with commas
            dcs: Easy, Moderate and Hard, such as 11/16/21
            successes: How many it takes to finish, usually 6 or 8: twice the required checks
            edition: 4e, or 5e (house rule)
            main_skill: The skill that may earn half of the successes
            description: A line about the course
            delete: True deletes the server's own event of that name
        """
        outline = olympics.Outline(required, suggested, dcs, successes, edition, main_skill, description)
        defining = outline != olympics.Outline()
        if defining and delete:
            raise Refusal("Either change an event or delete it, not both.")
        if name is None and (defining or delete):
            raise Refusal("Give the event's name too.")
        async with request.transaction() if defining or delete else request.read() as tx:
            if name is None:
                answer = programme_cards(olympics.events(await tx.world()).values())
            elif defining:
                answer = event_cards(await olympic_events.save(tx, name, outline), "is saved")
            elif delete:
                with tx.reversible(reversal := Reversal(f"the deletion of {name}", ruling=True)):
                    event = await olympic_events.delete(tx, name)
                summary = (small(escape(line)) for line in event.summary)
                answer = with_undo(cards([f"{bold(event.name)} is deleted.", *summary]), reversal)
            else:
                answer = event_cards(await olympic_events.named(tx, name))
        await request.private(answer)

    @command(moderators=True)
    async def approve(self, request: Request, seat: SeatName, skill: Skill, reason: str = "") -> None:
        """Let an athlete use a creative skill for the rest of the race (moderators)

        Args:
            skill: Any skill, even a homemade one
        """
        await _rule(request, seat, "approve", reason, skill=skill)

    @command(moderators=True)
    async def bonus(self, request: Request, seat: SeatName, amount: int, reason: str = "") -> None:
        """Give an athlete a one-off bonus on their next check (moderators)

        Args:
            amount: Up to 20; negative for a penalty
        """
        await _rule(request, seat, "bonus", reason, amount=amount)


async def _rule(
    request: Request, seat: str, call: str, reason: str, skill: str = "", amount: int = 0
) -> None:
    async def play(action: MatchAction) -> None:
        action.require_game(GAME)
        await rulings.call(action, seat, call, skill, amount, reason)

    await request.moderate(play)


def event_cards(event: Event, news: str = "") -> list[Card]:
    lines = [" ".join(filter(None, [bold(event.name), news])), *map(escape, event.summary)]
    return cards([*lines, small("Run it with `/olympics start event:`")])


def programme_cards(events: Iterable[Event]) -> list[Card]:
    lines = [f"{bold(event.name)}\n{small(escape(event.terms))}" for event in events]
    return cards(["### Olympic events", *lines], ["See one with `/olympics event name:`"])
