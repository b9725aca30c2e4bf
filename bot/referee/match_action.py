"""One action on one match: everything that it changes is stored as one step, or not at all."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from bot.referee import alerts, announcements, held_characters, limits, prose
from bot.referee.autoplay import Autoplay
from bot.referee.loaded_match import LoadedMatch
from bot.referee.match import Orders, Pause, Seat, Status
from bot.referee.results import result_of
from bot.store import matches, results
from rules import codec
from rules.asks import Answer, Ask
from rules.board import MODERATOR, Fate, Viewer
from rules.edits import Edit
from rules.engine import advance
from rules.entries import Entry, Tone
from rules.refusal import Refusal
from rules.tape import News, Rolled

if TYPE_CHECKING:
    from bot.referee.transaction import Transaction


class NothingToDo(Exception):
    """The referee came to do something by itself, and play has made it needless."""


@dataclass(slots=True)
class _Ruling:
    act: str
    reason: str
    own: bool


class NotHere(Refusal):
    """The caller has no match to play in this channel, and may have one in another."""


class MatchReader:
    """A caller's look at a match."""

    def __init__(self, tx: "Transaction", loaded: LoadedMatch) -> None:
        self.tx, self.loaded = tx, loaded
        self.caller, self.match, self.game = tx.caller, loaded.match, loaded.game

    @property
    def viewer(self) -> Viewer:
        return self.loaded.viewer(self.caller.user_id, self.tx.is_moderator)

    @property
    def user_id(self) -> int:
        """The id of a caller who is known to be a person."""
        assert self.caller.user_id is not None
        return self.caller.user_id

    @property
    def has_a_part(self) -> bool:
        """Whether the caller plays in it, or is invited to."""
        user_id = self.caller.user_id
        return bool(self.match.played_by(user_id)) or user_id == self.loaded.row.awaited_user is not None

    def own_seat(self) -> Seat:
        seat = self.match.own_seat(self.caller.user_id)
        if seat is None:
            raise NotHere(f"You have no seat in this {self.game.noun}.")
        return seat

    def seat_at(self, index: int) -> Seat:
        """Return the seat that a button names by its index."""
        if not 0 <= index < len(self.match.seats):
            raise Refusal(f"That button is for someone who is no longer in this {self.game.noun}.")
        return self.match.seats[index]

    def fate_of(self, seat: Seat) -> Fate:
        """Refuses a seat whose joining is still queued, as the game does not know it yet."""
        for view in self.loaded.board(MODERATOR).seats:
            if view.name == seat.name:
                return view.fate
        raise Refusal(f"{seat.name} joins once the roll on show is settled. Try again then.")

    def require_game(self, key: str) -> None:
        if self.game.key != key:
            raise Refusal(f"That command is for another game: this channel has a {self.loaded.title}.")

    def require_unfinished(self) -> None:
        if self.match.status is Status.FINISHED:
            between = self.game.holds_sheets and self.tx.is_moderator
            advice = "/mod sheet changes a character now." if between else "/match log shows how it went."
            raise NotHere(f"That {self.loaded.title} is over. {advice}")

    def require_unpaused(self) -> None:
        if self.match.pause is Pause.MODERATOR:
            raise Refusal(f"A moderator has paused this {self.game.noun}. It goes on after /mod resume.")


class MatchAction(MatchReader):
    def __init__(self, tx: "Transaction", loaded: LoadedMatch) -> None:
        super().__init__(tx, loaded)
        self.number = loaded.row.last_step + 1
        self.news = News()
        #: The steps that this one undoes.
        self.voids = range(0)
        #: Whether the channel is told, even if nothing was said.
        self.announced = False
        #: Whether the channel is told nothing, whatever was said.
        self.aside = False
        #: Prose of the caller's that a new post has replaced.
        self.handed_back: list[str] = []
        # Only one step can carry it, and be posted as its response.
        is_taken = tx.touched.interaction_has_step or tx.caller.is_recorded
        self.interaction_id = None if is_taken else tx.caller.interaction_id
        tx.touched.interaction_has_step |= bool(self.interaction_id)
        self._rulings: list[_Ruling] = []
        #: The seats that a moderator has ruled on, or whose players are back.
        self.seen_to: set[str] = set()
        self._before = LoadedMatch(replace(loaded.row), replace(self.match, seats=list(self.match.seats)))
        if self.match.status is not Status.FINISHED:
            self._welcome_back()

    @property
    def is_told(self) -> bool:
        """Whether the channel already counts as having heard of it."""
        return self.loaded.row.posted >= self.number

    @property
    def has_ruled(self) -> bool:
        return bool(self._rulings)

    @property
    def settles(self) -> bool:
        """Whether it ends the match, or reopens it."""
        return self.match.position.over != self._before.match.position.over

    @property
    def came_out(self) -> list[Seat]:
        """Once it is stored, the seats whose characters it has let go."""
        gone = held_characters.in_play(self._before) - held_characters.in_play(self.loaded)
        return [seat for seat in self.match.seats if seat.character_id in gone and not seat.retired]

    @property
    def channel_freed(self) -> int | None:
        """Once it is stored, the channel that it has left free for another match."""
        was_in = self._before.row.open_in
        return was_in if was_in != self.loaded.row.open_in else None

    @property
    def fell_idle(self) -> bool:
        """Whether the match has stopped itself in this action."""
        return self.match.pause is Pause.IDLE and self._before.match.pause is None

    def say(self, entry: Entry) -> None:
        self.news.entries.append(entry)

    def rule(self, act: str, reason: str = "", about: Sequence[Seat] = (), secret: str = "") -> None:
        """Announce and record a moderator's act. `act` goes on from their name; `secret` is for the log."""
        # Every command has checked already. This is for code that calls the referee directly.
        self.tx.require_moderator()
        reason, own = announcements.checked_reason(reason), self.match.own_seat(self.caller.user_id) in about
        self.say(announcements.announcement(self.tx, act, reason, own))
        self.seen_to.update(seat.name for seat in about)
        self._rulings.append(_Ruling(f"{act} {secret}".strip(), reason, own))

    def play(
        self,
        *edits: Edit,
        answer: Answer | None = None,
        hurry: Callable[[Ask], bool] | None = None,
        confirmed: bool = False,
    ) -> None:
        """Apply edits, answer the open ask, and go on with whatever needs no person."""
        match, before = self.match, self.loaded.ask
        autoplay = Autoplay(match, self.news.entries, answer, hurry, confirmed=confirmed, on_show=before)
        if self.tx.in_parts and match.seats:
            autoplay.share = max(1, limits.AUTOMATIC_WORK / (len(match.seats) * self.game.effort))
        # The later steps of a run belong to the action that began it.
        goes_on = match.run and not (edits or answer)
        if match.run:
            autoplay.earlier, autoplay.passed = match.run.answered, match.run.passed
        sound = [orders for orders in match.orders.values() if orders.is_planned]
        progress = advance(self.game, match.position, self.tx.die, autoplay, self.news, edits)
        match.run = autoplay.rest
        has_moved = progress.position != match.position or edits or autoplay.answered
        if has_moved:
            self.loaded.move_to(progress)
        if self.loaded.at_rest and not (before and before.resting):
            # What was planned for this fight is not for whoever arrives next.
            for orders in match.orders.values():
                orders.drop_plan()
        self._note_failures(sound)
        if not has_moved:
            return
        match.began = (match.began or self.number) if progress.position.begun else 0
        if not goes_on:
            match.undoable = self.number if self.number > 1 else None
        match.undoable_to = self.number
        self.announced = True
        if match.pause is Pause.IDLE:
            match.pause = None
        if edits and progress.position.mid_roll and progress.position.agenda[-1].edit is edits[-1]:
            self.say(Entry(None, "That is queued: it applies once the roll on show is settled.", Tone.RULING))
        if autoplay.exhausted and not self.aside:
            self.pause(Pause.IDLE, f"{limits.AUTOMATIC_ANSWERS} moves in a row have played themselves.")
        if autoplay.answered or _who_and_what(before) != _who_and_what(progress.ask):
            self._ask_next(before)

    def _note_failures(self, sound: Sequence[Orders]) -> None:
        """A plan fails as soon as its target drops, and not when its turn comes, which may be too late."""
        fixed = [(it, it.plan.foes) for it in sound if it.plan and not self.match.retargets(it, it.plan)]
        if aimed := [(it, foes) for it, foes in fixed if foes]:
            fates = {view.name: view.fate for view in self.loaded.board(MODERATOR).seats}
            for orders, foes in aimed:
                for foe in (foe for foe in foes if fates.get(foe) is not Fate.PLAYING):
                    orders.plan_failed = (
                        orders.plan_failed or f"{foe} is out of the fight, so your move waits for you."
                    )
        for orders in sound:
            orders.failed_in = self.number if orders.plan_failed else 0

    def _ask_next(self, before: Ask | None) -> None:
        """A round has one deadline, however many of its moves are played."""
        match, ask = self.match, self.loaded.ask
        has_time = (self.loaded.row.deadline or math.inf) > self.tx.now
        if ask and self.loaded.in_round and ask.round == match.round and before and before.seat and has_time:
            match.asked = match.called = self.number
        else:
            self.ask_afresh()

    def pause(self, why: Pause, news: str = "", alert: bool = False, advice: str = "") -> None:
        self.match.pause = self.match.pause if why is Pause.IDLE and self.match.pause else why
        if news:
            self.say(Entry(None, news, Tone.CLOCK, alert=alert, advice=advice, on_board=True))

    def ask_afresh(self) -> None:
        """The open ask is a new one: old buttons stop working."""
        self.match.asked = self.number
        self.restart_clock()

    def restart_clock(self) -> None:
        """Call the awaited player, with a whole turn's time."""
        self.match.called = self.number
        self.loaded.row.deadline = None
        if (ask := self.loaded.ask) and self.loaded.in_round:
            self.match.round, self.match.round_called = ask.round, self.number
        self.announced = True

    async def commit(self) -> None:
        """Store the step. Only `Transaction.match` calls this."""
        tx, loaded, match, row = self.tx, self.loaded, self.match, self.loaded.row
        if self.caller.user_id is not None:
            match.lapsed = []
        if self.settles and match.position.over:
            self.news.entries += prose.last_words(match)
        for entry in self.news.entries if match.opened_up else ():
            entry.audience = () if entry.looks_back else entry.audience
        if self.caller.channel_id == row.channel_id:
            row.audience = self.caller.audience or row.audience
        await held_characters.settle(tx, self._before, loaded, self.voids)
        await self._audit()
        await alerts.file(self, self._before.match.pause)
        loaded.wind_clock(tx.now)
        self._note_calls()
        is_public = any(entry.audience is None for entry in self.news.entries)
        self.announced = not self.aside and (self.announced or is_public)
        step = matches.StepRow(
            match_id=row.id,
            number=self.number,
            interaction_id=self.interaction_id,
            user_id=self.caller.user_id,
            at=tx.now,
            announced=self.announced,
            voids=min(self.voids, default=None),
            voids_to=max(self.voids, default=None),
            dice=codec.dump_list(Rolled, self.news.dice),
            entries=codec.dump_list(Entry, self.news.entries),
            snapshot=codec.dump(match),
        )
        await matches.append(tx.connection, step)
        row.open_in = None if match.position.over else row.channel_id
        row.last_step, row.updated_at = self.number, tx.now
        row.awaited_user, row.awaits_moderator = loaded.awaited_user, loaded.awaits_moderator
        row.title = match.title
        if (match.round_called if loaded.in_round else match.asked) == self.number:
            row.asked_at = tx.now
        await matches.save(tx.connection, row, self._before.row)
        if self.settles:
            await self._settle()

    def _note_calls(self) -> None:
        """Someone may come to have a move in mid-round, as a runner who is caught does."""
        match, row = self.match, self.loaded.row
        players = {seat.name: match.player_of(seat) for seat in self.loaded.yet_to_move}
        for name, user_id in players.items():
            if row.called_users and f",{user_id}," not in row.called_users:
                match.orders[name].called_in = self.number
        row.called_users = "".join(f",{user_id}," for user_id in dict.fromkeys(players.values()) if user_id)

    async def _settle(self) -> None:
        if not self.match.position.over:
            await results.void(self.tx.connection, self.loaded.row.id)
        elif self.match.position.begun and not self.match.spar:
            await results.add(self.tx.connection, result_of(self.loaded, self.tx.now))
        for watcher in self.tx.watchers:
            await watcher(self)

    def _welcome_back(self) -> None:
        """Whatever a player does shows that they are there."""
        for seat in self.match.seats:
            orders = self.match.orders[seat.name]
            if self.caller.user_id not in (seat.user_id, self.match.player_of(seat)):
                continue
            if orders.passed:
                self.say(Entry(seat.name, "is back", Tone.CLOCK))
                self.seen_to.add(seat.name)
            orders.missed, orders.seen = 0, True
            if self.caller.channel_id == self.loaded.row.channel_id:
                orders.muted = not self.caller.may_speak

    async def _audit(self) -> None:
        title = self.match.title and f", in “{self.match.title}”"
        for ruling in self._rulings:
            await self.tx.audit(ruling.act + title, ruling.reason, own=ruling.own)
        unseen = [entry for entry in self.news.entries if entry.audience == ()]
        if unseen:
            await self.tx.audit("", entries=unseen)
        is_blind = any(entry.roll for entry in unseen) and any(die.secret for die in self.news.dice)
        if is_blind and self.tx.settings.log_channel is None:
            self.say(
                Entry(
                    None,
                    "A blind check is in.",
                    Tone.RULING,
                    alert=True,
                    advice="/match log shows it to moderators.",
                )
            )


def _who_and_what(ask: Ask | None) -> tuple[str | None, str, str] | None:
    return (ask.seat, ask.key, ask.prompt) if ask else None
