"""What a feature does to a d20 roll besides adding to it."""

from collections import defaultdict
from dataclasses import dataclass

from rules.chances import D20_PAIRS, Chances, pairs_keeping
from rules.entries import Sum, Term
from rules.table import Table


@dataclass(frozen=True, slots=True)
class Knack:
    advantage: bool = False
    #: Reliable Talent: a lower face counts as this one.
    least_face: int = 1
    #: Indomitable Might: a lower total counts as this one.
    least_total: int | None = None

    def total(self, face: int, bonus: int) -> int:
        total = max(face, self.least_face) + bonus
        return total if self.least_total is None else max(total, self.least_total)

    def totals(self, bonus: int) -> Chances:
        """Return the chance of each total."""
        pairs: dict[int, int] = defaultdict(int)
        for face in range(1, 21):
            pairs[self.total(face, bonus)] += pairs_keeping(face, advantage=self.advantage)
        return {total: count / D20_PAIRS for total, count in pairs.items()}

    def lifted(self, roll: Sum) -> Sum:
        """Return a roll with what it gains as named terms, so that the die shows as it fell."""
        if self is NO_KNACK:
            return roll
        if roll.natural < self.least_face:
            roll = roll.plus(Term(self.least_face - roll.natural, "Reliable Talent"))
        if self.least_total is not None and roll.total < self.least_total:
            roll = roll.plus(Term(self.least_total - roll.total, "Indomitable Might"))
        return roll

    def d20(
        self, table: Table, by: str, *terms: Term, disadvantage: bool = False, secret: bool = False
    ) -> Sum:
        roll = table.d20(by, *terms, advantage=self.advantage, disadvantage=disadvantage, secret=secret)
        return self.lifted(roll)


NO_KNACK = Knack()
