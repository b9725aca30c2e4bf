"""A match at one moment, and the one door through which anyone sees it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from bot.referee.match import Match, Pace, Seat, Status
from bot.store.matches import MatchRow, Stored
from rules import codec
from rules.asks import Answer, Ask, Option
from rules.board import MODERATOR, Board, Fate, Odds, Viewer
from rules.engine import Progress, peek
from rules.entries import Change, Entry, Pool, Sum
from rules.registry import GAMES

ACCEPT, DECLINE = Answer("accept"), Answer("decline")
#: How much of a turn's time has gone when the one reminder is sent.
_REMIND_AT = 0.75
#: With no turn limit, seconds after which the bot looks whether the awaited player is still on the server.
_SILENCE = 86_400


class LoadedMatch:
    def __init__(self, row: MatchRow, match: Match) -> None:
        self.row, self.match = row, match
        self.game = GAMES[row.game].as_a_spar() if match.spar else GAMES[row.game]
        self._progress: Progress | None = None

    @classmethod
    def of(cls, stored: Stored) -> "LoadedMatch":
        return cls(stored.row, codec.load(Match, stored.snapshot))

    @property
    def progress(self) -> Progress:
        if self._progress is None:
            self._progress = peek(self.game, self.match.position)
        return self._progress

    def move_to(self, progress: Progress) -> None:
        self.match.position, self._progress = progress.position, progress

    @property
    def title(self) -> str:
        """What follows "a" or "the": Face Off match, duel."""
        return self.game.full_noun or self.game.noun

    @property
    def accepting(self) -> str:
        """The label of the button that takes up a challenge."""
        return "Join" if self.match.spar else "Accept"

    @property
    def ask(self) -> Ask | None:
        invitation = self.match.invitation
        if invitation is None:
            return self.progress.ask
        what = "a spar" if self.match.spar else self.game.title
        prompt = f"{self.match.seats[0].name} challenges you to {what}."
        options = [Option(ACCEPT.choice, self.accepting), Option(DECLINE.choice, "Decline")]
        return Ask(invitation.name, "accept", prompt, options, safe=DECLINE, suggested=None)

    @property
    def awaited_user(self) -> int | None:
        """Whom to call for the open ask. With an ask open, None is the moderators."""
        if self.match.invitation:
            return self.match.invitation.user_id
        seat = self.ask.seat if self.ask else None
        return None if seat is None else self.match.player_of(self.match.seat(seat)) or None

    @property
    def characters_played(self) -> frozenset[int | None]:
        """The ids of the sheets in players' seats."""
        return frozenset(seat.character_id for seat in self.match.seats if not (seat.npc or seat.retired))

    @property
    def in_round(self) -> bool:
        """Whether everyone is being asked at once."""
        ask, match = self.ask, self.match
        if match.pace is Pace.TURNS or ask is None or ask.seat is None or match.invitation:
            return False
        return match.orders[ask.seat].is_awaited_for_round(ask)

    @property
    def at_rest(self) -> bool:
        """Whether nobody is called or timed, and anyone may act."""
        return self.ask is not None and self.ask.resting

    def plays_at_once(self, ask: Ask) -> bool:
        """Whether an answer to the open ask, or to a seat's coming move, need not wait for its turn."""
        return ask is self.ask or self.at_rest or self.match.invitation is not None

    @property
    def movers(self) -> list[Seat]:
        """In rounds, the seats that are up and are played by a person."""
        return self.movers_on(self.board(MODERATOR))

    def movers_on(self, board: Board) -> list[Seat]:
        up = [view.name for view in board.seats if view.fate is Fate.PLAYING]
        seats = {seat.name: seat for seat in self.match.seats}
        return [seats[name] for name in up if name in seats and not self.match.orders[name].left_to_bot]

    @property
    def yet_to_move(self) -> list[Seat]:
        """Those of the `movers` that the round waits for."""
        ask, match = self.ask, self.match
        if ask is None or not self.in_round:
            return []

        board = self.board(MODERATOR)
        to_come = {view.name for view in board.seats if view.has_move}

        def is_awaited(seat: Seat) -> bool:
            orders = match.orders[seat.name]
            return seat.name in to_come and not (orders.passed or orders.is_planned)

        return [seat for seat in self.movers_on(board) if seat.name == ask.seat or is_awaited(seat)]

    def failed_since(self, step: int) -> list[Seat]:
        """The `movers` whose plans have failed after that step."""
        failed = {name for name, it in self.match.orders.items() if it.plan_failed and it.failed_in > step}
        return [seat for seat in self.movers if seat.name in failed] if failed and self.ask else []

    @property
    def no_show(self) -> Seat | None:
        """Whoever is awaited and has let a turn go by without ever turning up, where that loses the match."""
        seat = self.ask.seat if self.ask and self.match.forfeits and not self.game.has_rounds else None
        orders = self.match.orders.get(seat or "")
        return self.match.seat(seat) if seat and orders and orders.missed and not orders.turned_up else None

    @property
    def called_users(self) -> list[int]:
        """The players of the seats that are `yet_to_move`."""
        return list(dict.fromkeys(filter(None, map(self.match.player_of, self.yet_to_move))))

    @property
    def awaits_moderator(self) -> bool:
        if self.match.pause and not self.match.position.over:
            return True
        if self.ask is None or self.match.invitation:
            return False
        return self.ask.seat is None or bool(self.npcs_awaited)

    @property
    def npcs_awaited(self) -> list[Seat]:
        """The NPCs that wait for a moderator to play them."""
        ask, match = self.ask, self.match
        if ask is None or match.invitation or not any(seat.npc for seat in match.seats):
            return []
        has_runner = any(seat.npc and not match.orders[seat.name].left_to_bot for seat in match.seats)
        asked = (seat for seat in match.seats if seat.name == ask.seat)
        return [seat for seat in (has_runner and self.yet_to_move) or asked if seat.npc and not match.run]

    @property
    def winners(self) -> list[str]:
        played = self.match.status is Status.FINISHED and self.match.position.begun
        return list(self.game.winners(self.progress.state)) if played else list(self.match.winners)

    def wind_clock(self, now: float) -> None:
        """Stop the clock if it should not run, and start it if it should and does not."""
        row, limit = self.row, self.match.turn_limit
        if self.match.pause or self.ask is None or self.ask.resting:
            row.deadline = row.due = None
        elif limit is None:
            row.deadline, row.due = None, now + _SILENCE if self.awaited_user else None
        elif row.deadline is None:
            row.deadline, row.due = now + limit, now + limit * _REMIND_AT

    def viewer(self, user_id: int | None, moderator: bool) -> Viewer:
        seats = self.match.played_by(user_id)
        has_a_stake = bool(seats) and self.game.keeps_secrets and not self.match.position.over
        return Viewer(seats, moderator and not has_a_stake)

    def is_secret(self, ask: Ask, viewer: Viewer) -> bool:
        """Whether the ask's options are kept from the viewer. A hidden seat's would show its gear."""
        return ask.seat in self.hidden_from(viewer) or (ask.secret and not viewer.among((ask.seat or "",)))

    def hidden_from(self, viewer: Viewer) -> frozenset[str]:
        return frozenset() if viewer.moderator else self.match.hidden

    def board(self, viewer: Viewer) -> Board:
        board, hidden = self.game.view(self.progress.state, viewer), self.hidden_from(viewer)
        seats = tuple(
            replace(seat, meters=(), details=()) if seat.name in hidden else seat for seat in board.seats
        )
        if board.ranked and hidden and not self.match.position.over:
            unranked = sorted((seat for seat in seats if seat.name in hidden), key=lambda seat: seat.name)
            seats = (*(seat for seat in seats if seat.name not in hidden), *unranked)
        return replace(board, seats=seats)

    def odds(self, ask: Ask, viewer: Viewer) -> Sequence[Odds]:
        return self.game.odds(self.progress.state, ask, self.hidden_from(viewer))

    def visible(self, entries: Iterable[Entry], viewer: Viewer) -> list[Entry]:
        hidden = self.hidden_from(viewer)
        seen = (entry for entry in entries if viewer.among(entry.audience))
        return [masked for entry in seen if (masked := _masked(entry, hidden))]


def _masked(entry: Entry, hidden: frozenset[str]) -> Entry | None:
    """The entry with a hidden seat's sums cut to their totals, and its meters to a word."""
    if entry.seat in hidden:
        if entry.own_figures:
            return None
        # A sum with no dice is nothing but the seat's own figures.
        if entry.roll and not entry.roll.faces and not (entry.outcome or entry.change or _leads(entry)):
            return None
        total = Sum(0, (), (), entry.roll.total) if entry.roll and entry.roll.faces else None
        if entry.told and entry.roll and not total:
            entry = replace(entry, told=replace(entry.told, working=""))
        entry = replace(
            entry, roll=total, pool=entry.pool and Pool(entry.pool.sides, (), (), (entry.pool.net,))
        )
    if entry.change and entry.change.seat in hidden:
        words = [entry.outcome, _in_words(entry.change, entry.seat)]
        told = entry.told and replace(
            entry.told,
            state=_in_words(entry.change, entry.change.seat if entry.told.lead else None),
            moved=(entry.change.seat, entry.change.meter),
        )
        entry = replace(entry, told=told, change=None, outcome=" · ".join(dict.fromkeys(filter(None, words))))
    return entry


def _leads(entry: Entry) -> bool:
    return bool(entry.told and entry.told.lead)


def _in_words(change: Change, subject: str | None) -> str:
    who = "" if change.seat == subject else f"{change.seat}: "
    trend = "up" if change.after > change.before else "down" if change.after < change.before else "unchanged"
    return who + (change.condition or f"{change.meter} {trend}")
