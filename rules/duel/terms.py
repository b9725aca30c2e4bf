"""Sums of dice, kept as named terms so that a pool can show how it was built."""

from collections.abc import Iterable, Sequence

from rules.entries import Term


def total(terms: Iterable[Term]) -> int:
    # The commonest call of a simulation, and twice as quick as `sum` over so few terms.
    dice = 0
    for term in terms:
        dice += term.value
    return dice


def at_least(least: int, terms: list[Term]) -> list[Term]:
    short = least - total(terms)
    return [*terms, Term(short, "minimum")] if short > 0 else terms


def itemised(terms: Sequence[Term]) -> str:
    """`7 (3 proficiency + 5 STR − 1 WIS)`"""
    return f"{total(terms)} ({spelled_out(terms)})" if terms else "0"


def spelled_out(terms: Sequence[Term]) -> str:
    """`3 proficiency + 5 STR − 1 WIS`"""
    parts = [f"{'−' if term.value < 0 else '+'} {abs(term.value)} {term.label}" for term in terms]
    return " ".join(parts).removeprefix("+ ")


def halved(dice: int, times: int) -> int:
    """Rounded down each time."""
    return dice >> times


def halving(terms: Sequence[Term], label: str) -> Term:
    """The term that leaves half of a pool, rounded down."""
    dice = total(terms)
    return Term(dice // 2 - dice, label)
