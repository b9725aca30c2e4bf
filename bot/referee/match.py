"""A match as the referee keeps it: the game's position, who sits where, and how it is paced.

This is the snapshot that every step stores. Old snapshots must go on loading, so a new field needs a default.
"""

from dataclasses import dataclass, field
from enum import StrEnum

from bot.referee import limits
from rules.asks import Answer, Ask
from rules.engine import Position
from rules.names import pick


class Status(StrEnum):
    LOBBY = "lobby"
    OPEN = "open"
    PAUSED = "paused"
    FINISHED = "finished"


class Auto(StrEnum):
    """Which of a seat's asks the bot answers."""

    OFF = "off"
    REACTIONS = "reactions"
    EVERYTHING = "everything"


class Pace(StrEnum):
    #: One player is called at a time.
    TURNS = "turns"
    #: Everyone is called at once, for one move a round.
    ROUNDS = "rounds"


class Pause(StrEnum):
    """Why the clock has stopped."""

    #: Nobody may move until a moderator resumes.
    MODERATOR = "moderator"
    #: Play may go on, off the clock, until a moderator resumes.
    DISPUTE = "dispute"
    #: The match stopped itself, and the next move wakes it.
    IDLE = "idle"


@dataclass(slots=True)
class Seat:
    name: str
    #: The player, or the moderator who added the NPC.
    user_id: int
    npc: bool = False
    character_id: int | None = None
    portrait: str = ""
    #: The name that an NPC has on its roster.
    template: str = ""
    #: Its player has come back as someone else.
    retired: bool = False
    #: It has left the match, and its character is free.
    released: bool = False
    #: An NPC that lasts from match to match.
    unique: bool = False


@dataclass(slots=True)
class Linked:
    """Prose that a message in the channel already shows."""

    author: int
    text: str
    url: str


@dataclass(slots=True)
class Plan:
    key: str
    answer: Answer
    #: Release 1.0 stored prose here. On loading it joins the seat's draft.
    post: str = ""
    #: Those of its targets who were standing foes when it was made.
    foes: tuple[str, ...] = ()
    #: Whether those are of a kind that it can go to others of. See `Field.others`.
    roams: bool = False
    #: What it was known to risk when it was made, and whether its player confirmed it all the same.
    caution: str = ""
    confirmed: bool = False


@dataclass(slots=True)
class Orders:
    """How a seat is played. An undo leaves these as they are, but for a plan that the action used up."""

    auto: Auto = Auto.OFF
    away: bool = False
    stand_in: int | None = None
    plan: Plan | None = None
    #: Why the plan could not be played. The plan is kept, for its player to see, until the seat moves.
    plan_failed: str = ""
    #: The player's prose, which waits for the seat's next move. Only `bot.referee.prose` changes it.
    draft: str = ""
    #: The moderators have been told that the seat's player has left the server.
    gone: bool = False
    #: Players see no figures of this NPC.
    hidden: bool = False
    #: The step in which a person last moved for the seat.
    last_move: int = 0
    #: The prose of whoever else has written for the seat, such as a stand-in, by user.
    guest_drafts: dict[int, str] = field(default_factory=dict)
    #: Messages that have been taken as prose for the seat's next move.
    linked: list[Linked] = field(default_factory=list)
    #: What is planned that costs no move, to be played ahead of the plan.
    preludes: list[Answer] = field(default_factory=list)
    #: A plan whose target has dropped goes to any other foe.
    retarget: bool = False
    #: Timeouts in a row.
    missed: int = 0
    #: The step in which the plan failed.
    failed_in: int = 0
    #: Its player has done something in the match, if not yet moved.
    seen: bool = False
    #: A plan whose target has dropped goes to nobody else, even in rounds.
    waits: bool = False
    #: What is planned for the reaction that opens the next turn, and for that turn's second action.
    reaction: Answer | None = None
    second: Plan | None = None
    #: The `second`, once the first action of its turn has been played.
    second_due: Plan | None = None
    #: Choices made ahead, by name: those that stand for the match, and those of the latest moves.
    standing: dict[str, str] = field(default_factory=dict)
    stated: dict[str, str] = field(default_factory=dict)
    #: The step in which a round that was under way came to need its move.
    called_in: int = 0
    #: By author, the part of a draft that came with a move which has not been played.
    move_posts: dict[int, str] = field(default_factory=dict)
    #: The seals of the last few drafts that were shown or replaced.
    gone_out: list[int] = field(default_factory=list)
    #: Its player may not send messages in the channel, so none of their prose is posted.
    muted: bool = False
    #: How many moves have been played for it. A panel names this, so it works for one.
    moves: int = 0
    #: The authors whose drafts were for a move that someone else has replaced, and wait for their next.
    withheld: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.plan and self.plan.post:
            self.draft, self.plan.post = "\n".join(filter(None, [self.plan.post, self.draft])), ""

    def covers(self, ask: Ask) -> bool:
        """Whether the bot is to answer it."""
        return self.left_to_bot or (self.auto is Auto.REACTIONS and ask.reaction)

    @property
    def left_to_bot(self) -> bool:
        return self.auto is Auto.EVERYTHING or (self.away and self.stand_in is None)

    @property
    def passed(self) -> bool:
        """Whether the seat has missed so many turns that nobody waits for it."""
        return self.missed >= limits.MISSED_TURNS

    @property
    def turned_up(self) -> bool:
        return self.seen or bool(self.last_move)

    @property
    def prose(self) -> str:
        """What has been written for the next move."""
        return "\n".join(filter(None, [self.draft, *self.guest_drafts.values()]))

    @property
    def is_planned(self) -> bool:
        return self.plan is not None and not self.plan_failed

    def plan_for(self, ask: Ask) -> Plan | None:
        fits = self.plan and self.is_planned and ask.main and not ask.extra and self.plan.key == ask.key
        return self.plan if fits else None

    def is_awaited_for_round(self, ask: Ask) -> bool:
        """In rounds, whether the ask is the seat's move, or a reaction that waits until that is in."""
        if ask.main:
            return not (ask.extra or ask.follows)
        return bool(ask.round) and not (self.is_planned or self.passed)

    def drop_plan(self) -> None:
        self.plan, self.plan_failed, self.preludes, self.reaction, self.second = None, "", [], None, None


@dataclass(slots=True)
class Invitation:
    user_id: int
    name: str


@dataclass(slots=True)
class Carried:
    """What a match wrote to a sheet, kept so that an undo can take it back."""

    character_id: int
    before: str
    after: str
    #: In the place of a character, the name of a unique NPC.
    npc: str = ""


@dataclass(slots=True)
class Run:
    """Automatic play that has stopped to let other matches in, and goes on in the next step."""

    answered: int
    #: The absent who have been passed over in it.
    passed: list[str]


@dataclass(slots=True)
class Match:
    position: Position
    #: 0, here and in an NPC's seat, is nobody in particular.
    starter_id: int
    seats: list[Seat] = field(default_factory=list)
    #: By seat. They outlast a seat that is undone, so that what the log has of a hidden NPC stays hidden.
    orders: dict[str, Orders] = field(default_factory=dict)
    invitation: Invitation | None = None
    carried: list[Carried] = field(default_factory=list)
    turn_limit: int | None = None
    hide_npcs: bool = False
    pause: Pause | None = None
    #: The seat of each timeout since a person last did anything.
    lapsed: list[str] = field(default_factory=list)
    #: The step that opened the current ask. Buttons name it, which is how an old one is known.
    asked: int = 0
    #: The step in which the awaited player was last called.
    called: int = 0
    #: The latest action that has not been undone.
    undoable: int | None = None
    #: Who won, once the game's state has been erased with a forgotten player's sheet.
    winners: list[str] = field(default_factory=list)
    title: str = ""
    pace: Pace = Pace.TURNS
    #: The game's options, as whoever started it gave them.
    options: dict[str, str] = field(default_factory=dict)
    #: The step that closed the lobby.
    began: int = 0
    #: In rounds: the round that everyone has been called for, the step that did so, and the last whose time
    #: ran out.
    round: int = 0
    round_called: int = 0
    overdue: int = 0
    #: The step that last sent a reminder.
    reminded: int = 0
    #: Someone who does not turn up loses, as in a tournament.
    forfeits: bool = False
    run: Run | None = None
    #: The last step of the `undoable` action, where a run of automatic play gave it several.
    undoable_to: int = 0
    #: It has been moved to a channel that has readers who could not follow it before.
    opened_up: bool = False
    #: It is played on copies of the sheets, and leaves no result. See `Game.as_a_spar`.
    spar: bool = False

    @property
    def status(self) -> Status:
        if self.position.over:
            return Status.FINISHED
        if self.pause:
            return Status.PAUSED
        return Status.OPEN if self.position.begun else Status.LOBBY

    @property
    def hidden(self) -> frozenset[str]:
        return frozenset(name for name, orders in self.orders.items() if orders.hidden)

    def retargets(self, orders: Orders, plan: Plan) -> bool:
        """Whether a plan goes to another foe if its target drops first."""
        return orders.retarget or (self.pace is Pace.ROUNDS and plan.roams and not orders.waits)

    def seat(self, typed: str) -> Seat:
        name = pick(typed, (seat.name for seat in self.seats), "seat")
        return next(seat for seat in self.seats if seat.name == name)

    def own_seat(self, user_id: int | None) -> Seat | None:
        theirs = (
            seat for seat in self.seats if seat.user_id == user_id and not seat.npc and not seat.retired
        )
        return next(theirs, None)

    def player_of(self, seat: Seat) -> int:
        """Who is called when the seat is awaited."""
        return self.orders[seat.name].stand_in or seat.user_id

    def played_by(self, user_id: int | None) -> frozenset[str]:
        """The player's own seat, and those that they stand in for."""
        return frozenset(
            seat.name
            for seat in self.seats
            if not seat.npc and not seat.retired and user_id in (seat.user_id, self.player_of(seat))
        )
