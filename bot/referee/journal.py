"""Undoing a command that was made outside any match.

Each write records what it changed, and whatever owns a kind of thing says here how to put that back. An undo
applies only while everything still stands as the command left it, so it never takes back what came later.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from typing import ClassVar

from bot.referee.jobs import STEP_COST, Job, Part, cost_of, in_parts
from bot.referee.sheet_record import BELONGINGS, CHARACTER
from bot.referee.transaction import STEP, Transaction
from bot.store import changes, facts, matches, tables
from bot.store.changes import KEPT_DAYS, Change, Reversal
from rules.refusal import Refusal

PutBack = Callable[[Transaction, "Undoing", Sequence[Change]], Awaitable[None]]
_PUT_BACK: dict[str, PutBack] = {}
_CHECKS: dict[str, PutBack] = {}


def _registering(registry: dict[str, PutBack], kind: str) -> Callable[[PutBack], PutBack]:
    return lambda function: registry.setdefault(kind, function)


#: Marks the function that restores changes of one kind, or refuses if it cannot.
puts_back = partial(_registering, _PUT_BACK)
#: Marks a function that may refuse the undo of changes of one kind. It is given them all, to read.
checks_first = partial(_registering, _CHECKS)


@dataclass(kw_only=True)
class Undoing(Job):
    kind: ClassVar[str] = "undo"

    reversal_id: int
    #: It comes with /mod undo, and not with a command's own button.
    reason: str = ""
    target: Reversal = field(default_factory=lambda: Reversal(""))
    #: The match in the command's own channel has announced the undo.
    is_told: bool = False

    async def plan(self, tx: Transaction) -> list[Part]:
        target = await changes.by_id(tx.connection, tx.guild_id, tx.now, self.reversal_id)
        made = await standing(tx, target) if target else []
        if target is None or not made:
            raise Refusal(
                "That preview is out of date: it is undone already, or has gone on. Use /mod undo again."
                if self.reason
                else f"That has been undone already, or is over {KEPT_DAYS} days old."
            )
        self.target = target
        if self._takes_a_moderator(tx):
            tx.require_moderator()
        if target.edit and tx.settings.approval and not tx.is_moderator:
            raise Refusal(
                "Edits now wait for a moderator's approval, so change it back with /character edit."
            )
        for kind, check in _CHECKS.items():
            if alike := [change for change in made if change.kind == kind]:
                await check(tx, self, alike)
        return await asyncio.to_thread(in_parts, _grouped(made))

    async def apply(self, tx: Transaction, items: Part) -> None:
        ids = [int(id_) for item in items for id_ in item.split()]
        made = await changes.find(tx.connection, tx.guild_id, tables.changes.c.id.in_(ids))
        for kind, alike in groupby(sorted(made, key=_order), lambda change: change.kind):
            await _PUT_BACK[kind](tx, self, list(alike))
        await changes.forget_changes(tx.connection, ids)

    async def finish(self, tx: Transaction) -> None:
        if not self.passed_over:
            await facts.mark_undone(tx.connection, tables.facts.c.reversal_id == self.reversal_id)
        await changes.remove(tx.connection, self.reversal_id)
        if self._takes_a_moderator(tx):
            await tx.audit(f"undoes {self.target.what}", self.reason)

    def refusal(self, why: str) -> Refusal:
        return Refusal(f"{why}, so {self.target.what} cannot be undone.")

    def require_unchanged(self, name: str, now: str | None, change: Change) -> None:
        if now != change.after:
            raise self.refusal(f"{name} has changed since")

    def _takes_a_moderator(self, tx: Transaction) -> bool:
        return self.target.ruling or self.target.user_id != tx.caller.user_id


async def standing(tx: Transaction, reversal: Reversal) -> list[Change]:
    """Return a command's changes, without the steps that have since been undone in their own match."""
    found = []
    for change in await changes.find(tx.connection, tx.guild_id, tables.changes.c.reversal_id == reversal.id):
        match_id, number = step_of(change) if change.kind == STEP else (0, 0)
        if not (match_id and await matches.voided(tx.connection, match_id, number, number)):
            found.append(change)
    return found


def step_of(change: Change) -> tuple[int, int]:
    """Return the match and the number of a change that is a step."""
    match_id, _, number = change.key.partition(":")
    return int(match_id), int(number)


def _order(change: Change) -> tuple[bool, bool, str]:
    """Steps go back first and characters next, as the rest may belong to one."""
    return change.kind != STEP, change.kind != CHARACTER, change.kind


def _grouped(made: list[Change]) -> Iterator[tuple[list[str], int]]:
    """Yield one item for a match's steps, one for a character with its belongings, else one each."""
    groups: dict[object, list[Change]] = {}
    for change in sorted(made, key=_order):
        kind = CHARACTER if change.kind == BELONGINGS else change.kind
        groups.setdefault((kind, step_of(change)[0] if kind == STEP else change.key), []).append(change)
    for group in groups.values():
        cost = STEP_COST if group[0].kind == STEP else cost_of(group[0].before or "")
        yield [" ".join(str(change.id) for change in group)], cost
