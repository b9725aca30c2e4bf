"""Being away from all one's matches until a set time, and asking for a daily message."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time
from typing import ClassVar

from bot.referee import orders
from bot.referee.durations import read_span
from bot.referee.jobs import STEP_COST, Job, Part, in_parts
from bot.referee.transaction import Transaction
from bot.store import matches, players
from bot.store.players import PlayerRow
from rules.refusal import Refusal

#: The clock's names for the end of an absence, and for the next daily message.
RETURN, DAILY = "return", "daily"
DAY = 86_400
_SHORTEST, _LONGEST = 60, 366 * DAY


def read_until(typed: str, now: float) -> float:
    """Return the time that `14d` or `2027-01-15` means. A date means its noon in UTC."""
    span: float | None = read_span(typed)
    with suppress(ValueError):
        span = datetime.combine(date.fromisoformat(typed.strip()), time(12), UTC).timestamp() - now
    if span is None:
        raise Refusal(
            f"“{typed[:40]}” is not a time to be away. Write it as 3d, 2w or a date: year-month-day."
        )
    if not _SHORTEST <= span <= _LONGEST:
        raise Refusal("An absence ends from 1 minute to a year from now.")
    return now + span


async def own(tx: Transaction) -> PlayerRow:
    assert tx.caller.user_id is not None
    return await players.of(tx.connection, tx.guild_id, tx.caller.user_id)


async def set_daily(tx: Transaction, is_wanted: bool) -> None:
    """Start the caller's daily message, a day from now, or stop it."""
    row = await own(tx)
    if row.daily == is_wanted:
        raise Refusal(f"Your daily message is {'on' if is_wanted else 'off'} already.")
    row.daily = is_wanted
    await players.save(tx.connection, row)
    if is_wanted:
        await tx.set_timer(DAILY, row.id, tx.now + DAY, fixed=True)
    else:
        await tx.drop_timer(DAILY, row.id)


@dataclass(kw_only=True)
class Absence(Job):
    """Hands over the caller's seat in each of their matches or, with no `until`, takes each back."""

    kind: ClassVar[str] = "absence"
    may_refuse: ClassVar[bool] = False

    until: float | None
    #: An id and a name. With none, the bot plays.
    stand_in: tuple[int, str] | None = None
    #: The whole seconds of the absence that it replaces, where that must still be so. 0 is none.
    replaces: int | None = None
    #: How many seats have changed hands.
    seats: int = 0

    async def plan(self, tx: Transaction) -> list[Part]:
        if self.stand_in and self.stand_in[0] == tx.caller.user_id:
            raise Refusal("A player cannot stand in for themselves.")
        ids = await matches.open_naming(tx.connection, tx.guild_id, tx.caller.user_id or 0)
        return in_parts(([match_id], STEP_COST) for match_id in ids)

    async def begin(self, tx: Transaction) -> None:
        row = await own(tx)
        if self.replaces not in (None, int(row.away_until or 0)):
            raise Refusal("Your absence has changed since that was shown. /play shows how it stands.")
        row.away_until = self.until
        await players.save(tx.connection, row)
        if self.until:
            await tx.set_timer(RETURN, row.id, self.until, fixed=True)
        else:
            await tx.drop_timer(RETURN, row.id)

    async def apply(self, tx: Transaction, items: Part) -> None:
        # No one of these steps is the answer to the command.
        tx = tx.by(replace(tx.caller, interaction_id=None))
        for match_id in map(int, items):
            loaded = await tx.load_match(match_id)
            seat = loaded.match.own_seat(tx.caller.user_id) if loaded and loaded.row.open_in else None
            if not (loaded and seat) or seat.released:
                continue
            its = loaded.match.orders[seat.name]
            # A stand-in who has a seat already keeps it, unless another is named.
            if its.away == bool(self.until) and not (self.stand_in and self.stand_in[0] != its.stand_in):
                continue
            async with tx.match(loaded) as action:
                self.seats += 1
                if not self.until:
                    orders.come_back(action)
                elif why := orders.bar_to_standing_in(action, seat, self.stand_in):
                    self.passed_over.append(f"{why} The bot plays there.")
                    orders.step_away(action, None)
                else:
                    orders.step_away(action, self.stand_in)
