"""Work that may be too long for one transaction: checked whole, then applied in parts that resume."""

import asyncio
import json
import logging
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar
from weakref import WeakValueDictionary

from sqlalchemy import delete, insert, select, update
from sqlalchemy.exc import IntegrityError

from bot.referee.caller import Caller
from bot.referee.referee import Referee
from bot.referee.transaction import Touched, Transaction
from bot.store import packed, prepared
from bot.store.changes import Reversal
from bot.store.database import DATABASE_FAULTS, each
from bot.store.shards import Shards, among
from bot.store.tables import job_parts
from rules import codec
from rules.refusal import Refusal

log = logging.getLogger(__name__)

#: What one transaction may do, in changes to one ordinary sheet.
PART = 24
#: What a step in a match costs.
STEP_COST = PART // 2
_ADD_PART = insert(job_parts)
_KINDS: dict[str, type["Job"]] = {}

Part = list[str]
#: Is given what each transaction has touched, once it is committed.
Committed = Callable[[Touched], None]
#: Stores something more in a job's first transaction.
First = Callable[[Transaction], Awaitable[None]]


@dataclass(kw_only=True)
class Job(ABC):
    """Its fields are stored between parts, so a new one needs a default. No part may rest on another."""

    #: Names it in the store.
    kind: ClassVar[str]
    #: Whether a part might be refused, so that all are tried before any is kept.
    may_refuse: ClassVar[bool] = True

    #: What is to be done, where that was worked out beforehand.
    parts: list[Part] = field(default_factory=list)
    #: Takes back all the parts together.
    reversal: Reversal | None = None
    #: Why, for each item that could be done when the whole was checked, and no longer when its turn came.
    passed_over: list[str] = field(default_factory=list)

    def __init_subclass__(cls) -> None:
        _KINDS[cls.kind] = cls

    async def plan(self, tx: Transaction) -> list[Part]:
        """Return what is to be done, or refuse it. This only reads, after the server's earlier jobs."""
        parts, self.parts = self.parts, []
        return parts

    async def begin(self, tx: Transaction) -> None:  # noqa: B027
        """Do what comes once, ahead of the first part and in its transaction."""

    @abstractmethod
    async def apply(self, tx: Transaction, items: Part) -> None: ...

    async def finish(self, tx: Transaction) -> None:  # noqa: B027
        """Do what comes once, after the last part and in its transaction."""


@dataclass(slots=True)
class _Stored:
    kind: str
    caller: Caller
    state: str
    #: Parts after the one that holds this.
    more: int


def cost_of(stored: str) -> int:
    """Return what a change to this JSON costs. That to an ordinary sheet costs 1."""
    return 1 + len(stored) // 1500


def in_parts(groups: Iterable[tuple[Sequence[object], int]]) -> list[Part]:
    """Pack groups of items, each with its cost, into parts. A group is never split."""
    parts, room = list[Part](), 0
    for items, cost in groups:
        if cost > room or not parts:
            parts.append([])
            room = PART
        parts[-1] += map(str, items)
        room -= cost
    return parts


class Jobs:
    """Runs each server's jobs, one at a time and in order."""

    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        #: By a job's kind, what stores its news, in the transaction that finishes it.
        self.reporters: dict[str, Callable[[Transaction, Any], Awaitable[None]]] = {}

    async def run(
        self,
        caller: Caller,
        job: Job,
        committed: Committed = lambda touched: None,
        first: First | None = None,
    ) -> None:
        """Finish what a crash left of earlier jobs, and then do this one. `first` goes with its `begin`."""
        async with self._locks.setdefault(caller.guild_id, asyncio.Lock()):
            await self._finish_stored(
                caller.guild_id, lambda touched: committed(replace(touched, is_own=False))
            )
            async with self._referee.read(caller) as tx:
                head, *rest = await job.plan(tx) or [[]]
            if rest and job.may_refuse:
                await self._rehearse(caller, job, [head, *rest])
            rows = await each(
                lambda part: {"guild_id": caller.guild_id, "items": packed.pack(json.dumps(part))}, rest
            )
            async with self._referee.transaction(caller) as tx:
                if first:
                    await first(tx)
                with tx.reversible(job.reversal):
                    await job.begin(tx)
                    await job.apply(tx, head)
                await prepared.run_many(tx.connection, _ADD_PART, rows)
                await self._leave(tx, job, len(rest))
            committed(tx.touched)
            if rest:
                await self._finish_stored(caller.guild_id, committed, job)

    async def check(self, caller: Caller, job: Job) -> None:
        """Refuse a job that would be refused, and change nothing."""
        async with self._referee.read(caller) as tx:
            parts = await job.plan(tx) or [[]]
        await self._rehearse(caller, job, parts)

    async def resume(self, guild_id: int, committed: Committed) -> None:
        async with self._locks.setdefault(guild_id, asyncio.Lock()):
            await self._finish_stored(guild_id, committed)

    async def servers_behind(self, servers: Shards | int) -> list[int]:
        query = select(job_parts.c.guild_id).where(among(servers, job_parts.c.guild_id)).distinct()
        async with self._referee.database.read() as connection:
            return list(await connection.scalars(query))

    async def _rehearse(
        self, caller: Caller, job: Job, parts: Sequence[Part], *, begins: bool = True
    ) -> None:
        for part in parts:
            trial = deepcopy(job)
            async with self._referee.rehearsal(caller) as tx:
                if begins and part is parts[0]:
                    await trial.begin(tx)
                await trial.apply(tx, part)

    async def _finish_stored(self, guild_id: int, committed: Committed, own: Job | None = None) -> None:
        """Do the server's stored parts. `own` is kept up to date with them."""
        while True:
            async with self._referee.database.read() as connection:
                row = (await connection.execute(_next_part(guild_id))).first()
            if row is None:
                return
            stored = codec.load(_Stored, row.job)
            if not (own or self.reporters):
                raise Refusal("The bot has unfinished work on this server. Let it run, and then try again.")
            job = await self._do(row.id, stored, json.loads(packed.unpack(row._mapping["items"])), committed)
            if own:
                vars(own).update(vars(job))

    async def _do(self, row_id: int, stored: _Stored, items: Part, committed: Committed) -> Job:
        """Do one stored part. What cannot be done is passed over, or it would hold up all later work."""
        refusals, taking = list[str](), delete(job_parts).where(job_parts.c.id == row_id)

        def as_stored() -> Job:
            job = codec.load(_KINDS[stored.kind], stored.state)
            job.passed_over += refusals
            return job

        while True:
            job = as_stored()
            try:
                async with self._referee.transaction(stored.caller) as tx:
                    if (await tx.connection.execute(taking)).rowcount:
                        with tx.reversible(job.reversal):
                            await job.apply(tx, items) if items else None
                        await self._leave(tx, job, stored.more)
            except Exception as error:
                why = _why(error)
            else:
                committed(tx.touched)
                return job
            if not items:
                async with self._referee.transaction(stored.caller) as tx:
                    await tx.connection.execute(taking)
                return job
            faults = {item: await self._fault_of(stored.caller, as_stored(), item) for item in items}
            refusals += [it for it in faults.values() if it] or [why]
            items = [item for item in items if not faults[item]] if any(faults.values()) else []

    async def _fault_of(self, caller: Caller, job: Job, item: str) -> str:
        try:
            await self._rehearse(caller, job, [[item]], begins=False)
        except Exception as error:
            return _why(error)
        return ""

    async def _leave(self, tx: Transaction, job: Job, parts_left: int) -> None:
        """Hand the job on to its next part, or finish it."""
        if parts_left:
            stored = _Stored(job.kind, replace(tx.caller, is_recorded=True), codec.dump(job), parts_left - 1)
            following = _next_part(tx.guild_id).with_only_columns(job_parts.c.id).correlate(None)
            handed = update(job_parts).where(job_parts.c.id == following.scalar_subquery())
            await tx.connection.execute(handed.values(job=codec.dump(stored)))
            return
        with tx.reversible(job.reversal):
            await job.finish(tx)
        if report := self.reporters.get(job.kind):
            await report(tx, job)


def _next_part(guild_id: int) -> Any:
    return select(job_parts).where(job_parts.c.guild_id == guild_id).order_by(job_parts.c.id).limit(1)


def _why(error: Exception) -> str:
    """Return why something is passed over. A database that is down is no reason, and is raised."""
    if isinstance(error, DATABASE_FAULTS) and not isinstance(error, IntegrityError):
        raise error
    if isinstance(error, Refusal):
        return str(error)
    log.error("Part of a long job failed, and is passed over", exc_info=error)
    return "Something went wrong inside the bot. Its host has the details."
