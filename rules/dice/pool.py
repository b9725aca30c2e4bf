"""Keeping, dropping, rerolling, exploding and clamping.

A pool holds what is still kept in order of value, so a selector is a slice found by bisection. An operation
then costs only as much as the dice that it changes, however long the chain of operations is.
"""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from operator import attrgetter
from typing import Generic, TypeVar

from rules.dice import limits
from rules.dice.results import Face
from rules.dice.syntax import Action, Dice, Operation, Reach, Selector

_VALUE = attrgetter("value")

Span = tuple[int, int]


@dataclass(slots=True)
class Member:
    """One member of a set, and the stretch of the working that shows it."""

    value: float
    start: int
    stop: int
    dropped: bool = False


Item = TypeVar("Item", Face, Member)


class Pool(Generic[Item]):
    def __init__(self, items: list[Item]) -> None:
        self.items: list[Item] = items
        #: Among equals the earlier comes first, and is the first to be picked as highest or as lowest.
        self._kept: list[Item] = sorted(items, key=_VALUE)

    def total(self) -> float:
        return sum([item.value for item in self.items if not item.dropped])

    def thin(self, operation: Operation) -> None:
        """Keep or drop."""
        spans = self._select(operation.selectors)
        if operation.action is Action.KEEP:
            spans = _gaps(spans, len(self._kept))
        if spans:
            self._drop(spans)

    def _drop(self, spans: list[Span]) -> int:
        before = len(self._kept)
        for start, stop in reversed(spans):
            for item in self._kept[start:stop]:
                item.dropped = True
            del self._kept[start:stop]
        return before - len(self._kept)

    def _select(self, selectors: list[Selector]) -> list[Span]:
        """Where the selected items are among the kept: in order, none empty, and none overlapping."""
        kept = self._kept
        spans: list[Span] = []
        for selector in selectors:
            kind, number = selector.kind, selector.number
            if not kind:
                start, stop = bisect_left(kept, number, key=_VALUE), bisect_right(kept, number, key=_VALUE)
            elif kind == "h":
                spans += self._highest(number)
                continue
            elif kind == "l":
                start, stop = 0, min(number, len(kept))
            else:
                edge = (bisect_left if kind in ("<", ">=") else bisect_right)(kept, number, key=_VALUE)
                start, stop = (0, edge) if kind[0] == "<" else (edge, len(kept))
            if start < stop:
                spans.append((start, stop))
        return _merged(spans) if len(spans) > 1 else spans

    def _highest(self, count: int) -> list[Span]:
        size = len(self._kept)
        if not count or not size:
            return []
        if count >= size:
            return [(0, size)]
        least = self._kept[-count].value
        if self._kept[-count - 1].value != least:
            return [(size - count, size)]
        first_tied, past_tied = self._equals(least)
        tied = (first_tied, first_tied + count - (size - past_tied))
        return [tied, (past_tied, size)] if past_tied < size else [tied]

    def _equals(self, value: float) -> Span:
        return bisect_left(self._kept, value, key=_VALUE), bisect_right(self._kept, value, key=_VALUE)


class DicePool(Pool[Face]):
    def __init__(self, dice: Dice, throw: Callable[[Dice, int], list[Face]]) -> None:
        super().__init__(throw(dice, dice.count))
        self._dice = dice
        self._throw = throw
        for operation in dice.operations:
            _ACTIONS[operation.action](self, operation)

    def _reroll(self, operation: Operation) -> None:
        if not (spans := self._select(operation.selectors)):
            return
        self._refuse_endless(operation)
        again = operation.action is Action.REROLL
        count = self._drop(spans)
        while count:
            fresh, count = self._add(count), 0
            for face in fresh:
                if again and operation.reach.accepts(face.value):
                    face.dropped = True
                    count += 1
                else:
                    insort(self._kept, face, key=_VALUE)

    def _explode(self, operation: Operation) -> None:
        if not (spans := self._select(operation.selectors)):
            return
        self._refuse_endless(operation)
        reach = operation.reach
        by_rank = reach.by_rank
        exploding = [face for start, stop in spans for face in self._kept[start:stop]]
        while exploding:
            for face in exploding:
                face.exploded = True
            # An older die that was passed over stays so: new dice can only push it further from either end.
            fresh = [(face, self._insert(face)) for face in self._add(len(exploding))]
            exploding = [
                face
                for face, ties in fresh
                if reach.accepts(face.value) or (by_rank and self._ranks(face, ties, reach))
            ]

    def _insert(self, face: Face) -> int:
        """Keeps a die, and gives the number of equals that come before it."""
        start, stop = self._equals(face.value)
        self._kept.insert(stop, face)
        return stop - start

    def _ranks(self, face: Face, ties: int, reach: Reach) -> bool:
        start, stop = self._equals(face.value)
        return start + ties < reach.lowest or len(self._kept) - stop + ties < reach.highest

    def _explode_once(self, operation: Operation) -> None:
        for selector in operation.selectors:
            if spans := self._select([selector]):
                self._kept[spans[-1][1] - 1 if selector.kind == "h" else spans[0][0]].exploded = True
                self._insert(*self._add(1))
                return

    def _raise_to_minimum(self, operation: Operation) -> None:
        least = operation.selectors[0].number
        for face in self._kept[: bisect_left(self._kept, least, key=_VALUE)]:
            face.value = least

    def _lower_to_maximum(self, operation: Operation) -> None:
        most = operation.selectors[0].number
        for face in self._kept[bisect_right(self._kept, most, key=_VALUE) :]:
            face.value = most

    def _add(self, count: int) -> list[Face]:
        fresh = self._throw(self._dice, count)
        self.items += fresh
        return fresh

    def _refuse_endless(self, operation: Operation) -> None:
        if operation.never_ends(self._dice.values):
            raise limits.endless(str(self._dice))


_ACTIONS: dict[Action, Callable[[DicePool, Operation], None]] = {
    Action.KEEP: DicePool.thin,
    Action.DROP: DicePool.thin,
    Action.REROLL: DicePool._reroll,
    Action.REROLL_ONCE: DicePool._reroll,
    Action.EXPLODE: DicePool._explode,
    Action.EXPLODE_ONCE: DicePool._explode_once,
    Action.MINIMUM: DicePool._raise_to_minimum,
    Action.MAXIMUM: DicePool._lower_to_maximum,
}


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, stop in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(stop, merged[-1][1]))
        else:
            merged.append((start, stop))
    return merged


def _gaps(spans: list[Span], size: int) -> list[Span]:
    """What the spans leave uncovered."""
    gaps, at = [], 0
    for start, stop in spans:
        if at < start:
            gaps.append((at, start))
        at = stop
    return [*gaps, (at, size)] if at < size else gaps
