"""What happened, line by line, with every sum itemised."""

import textwrap
from collections.abc import Iterable

from bot.views.text import bold, escape, number, small
from rules.entries import Change, Entry, Pool, Sum, Term, Tone

_ICONS = {
    Tone.ROLL: "🎲",
    Tone.HIT: "💥",
    Tone.MISS: "💨",
    Tone.BOON: "✨",
    Tone.MISHAP: "⚠️",
    Tone.DOWN: "🔻",
    Tone.RESULT: "🏆",
    Tone.RULING: "⚖️",
    Tone.CLOCK: "⏳",
}
# Escaped, and all in emoji, a piece of this length still fits one message.
_PROSE_PIECE = 1700


def story(entries: Iterable[Entry]) -> list[str]:
    return [
        line for entry in entries for line in (_prose(entry) if entry.tone is Tone.PROSE else [_line(entry)])
    ]


def prose_pieces(post: str) -> list[str]:
    """A post's lines, each short enough for one message."""
    return [
        piece
        for line in post.splitlines()
        for piece in ([line] if len(line) <= _PROSE_PIECE else textwrap.wrap(line, _PROSE_PIECE))
    ]


def _prose(entry: Entry) -> list[str]:
    quoted = (f"> {escape(piece)}" for piece in prose_pieces(entry.text))
    # Without the empty line, some renderers take what follows for more of the quotation.
    return [f"✍️ {bold(entry.seat or 'Moderator')}", *quoted, ""]


def _line(entry: Entry) -> str:
    if entry.tone is Tone.HEADING:
        return bold(" ".join(filter(None, [entry.seat, entry.text])))
    joint = "" if entry.text.startswith(("'", "’", ":", ",")) else " "
    words = joint.join(filter(None, [entry.seat and bold(entry.seat), escape(entry.text)]))
    words = f"{'' if entry.audience is None else '🔒'}{_ICONS.get(entry.tone, '')} {words}".strip()
    results = [
        itemised(entry.roll) if entry.roll else "",
        _faces(entry.pool, entry.outcome) if entry.pool else "",
        bold(entry.outcome) if entry.outcome else "",
        _change(entry.change, entry) if entry.change else "",
    ]
    figures = " · ".join(filter(None, results))
    joint = " " if words.endswith((".", "!", "?")) else ": "
    if entry.pool:
        # On a phone, twenty faces and the sum that built them are only legible on lines of their own.
        built = small(_terms(entry.pool.built, leading=True)) if entry.pool.built else ""
        return "\n".join(
            filter(None, [f"{words}{joint}{len(entry.pool.faces)}d{entry.pool.sides}", built, figures])
        )
    return joint.join(filter(None, [words, figures]))


def itemised(roll: Sum) -> str:
    """`d20 14 − 3 untrained + 2 Peak = 13`"""
    if not roll.faces:
        return (
            f"{_terms(roll.terms, leading=True)} = {_total(roll.total)}" if roll.terms else _total(roll.total)
        )
    dice = f"{len(roll.faces) if len(roll.faces) > 1 else ''}d{roll.sides}"
    faces = " + ".join(map(str, roll.faces))
    alone = len(roll.faces) == 1
    if alone and roll.times == 1 and not any(term.value for term in roll.terms):
        return " ".join([dice, _total(roll.total), *(f"~~{face}~~" for face in roll.dropped)])
    parts = [dice, faces if alone else f"({faces})", *(f"~~{face}~~" for face in roll.dropped)]
    parts += [f"× {roll.times}" if roll.times != 1 else "", _terms(roll.terms), "=", _total(roll.total)]
    return " ".join(filter(None, parts))


def _total(total: int) -> str:
    return f"**{number(total)}**"


def _terms(terms: Iterable[Term], leading: bool = False) -> str:
    text = " ".join(f"{'−' if t.value < 0 else '+'} {abs(t.value)} {escape(t.label)}".strip() for t in terms)
    return text.removeprefix("+ ") if leading else text


def _faces(pool: Pool, outcome: str) -> str:
    """`**9** __6__ 4 ~~1~~ = 2`: criticals are bold, successes underlined, fumbles struck through."""
    faces = " ".join(
        f"**{face}**" if score > 1 else f"__{face}__" if score == 1 else f"~~{face}~~" if score else str(face)
        for face, score in sorted(zip(pool.faces, pool.scores, strict=True), reverse=True)
    )
    net_is_said = outcome.replace("-", "−").startswith(f"{number(pool.net)} ")
    return faces if net_is_said or not faces else f"{faces} = {_total(pool.net)}"


def _change(change: Change, entry: Entry) -> str:
    whose = "" if change.seat == entry.seat else f"{escape(change.seat)}'s "
    state = f", {escape(change.condition)}" if change.condition not in ("", entry.outcome) else ""
    return f"{whose}{escape(change.meter)} {number(change.before)} → {_total(change.after)}{state}"
