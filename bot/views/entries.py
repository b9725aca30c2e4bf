"""What happened, line by line, with every sum itemised."""

import re
from collections.abc import Iterable, Mapping

from bot.views.cards import BesidePortrait
from bot.views.prose import quoted
from bot.views.text import bold, escape, joined, number, small
from rules.entries import Change, Entry, Pool, Sum, Term, Told, Tone
from rules.registry import GAMES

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
_GROUPS = "|".join(["match", "mod", "character", "event", "tournament", *GAMES])
_COMMAND = re.compile(f"/(?:{_GROUPS}) [a-z]+|/[a-z]+")


def story(entries: Iterable[Entry]) -> list[str]:
    return [line for block in story_blocks(entries) for line in block]


def story_blocks(entries: Iterable[Entry], portraits: Mapping[str, str] | None = None) -> list[list[str]]:
    """The same lines, with each post whose seat has a portrait in a block of its own."""
    blocks: list[list[str]] = [[]]
    for exchange in _exchanges(entries):
        first = exchange[0]
        if first.tone is not Tone.PROSE:
            blocks[-1] += _exchange(exchange)
        elif portrait := (portraits or {}).get(first.seat or ""):
            blocks += [BesidePortrait(_prose(first), portrait), []]
        else:
            blocks[-1] += _prose(first)
    return [block for block in blocks if block]


def _exchanges(entries: Iterable[Entry]) -> list[list[Entry]]:
    """Each stands where it began, unless a meter's figures would then be read out of order."""
    exchanges: dict[object, list[Entry]] = {}
    places: dict[object, int] = {}
    last_moved: dict[tuple[str, str], int] = {}
    for index, entry in enumerate(entries):
        key = (entry.told.exchange, entry.audience) if entry.told and entry.told.exchange else index
        exchanges.setdefault(key, []).append(entry)
        places.setdefault(key, index)
        hidden = entry.told.moved if entry.told else None
        if meter := (entry.change.seat, entry.change.meter) if entry.change else hidden:
            if places[key] < last_moved.get(meter, 0):
                places[key] = index
            last_moved[meter] = places[key]
    return [exchanges[key] for key in sorted(places, key=places.__getitem__)]


def _prose(entry: Entry) -> list[str]:
    author = f"✍️ {bold(entry.seat or 'Moderator')}"
    # Without the empty line, some renderers take what follows for more of the quotation.
    return [f"{author} · [their post]({entry.link})"] if entry.link else [author, *quoted(entry.text), ""]


def _exchange(entries: list[Entry]) -> list[str]:
    head = next((entry for entry in reversed(entries) if entry.told and entry.told.lead), None)
    if head is None or head.told is None:
        return [_alone(entry) for entry in entries]
    told = head.told
    amount = "" if told.amount is None else _total(told.amount)
    joint = "" if told.rest.startswith((",", ":", ";")) else " "
    what = joined(bold(told.lead), escape(told.rest), by=joint)
    words = joined(_icon(head), what, amount, escape(told.unit), by=" ")
    line = joined(words, *(_moved(entry, entry is head) for entry in entries))
    workings = "".join(
        f" {escape(e.told.joint)} {text}" for e in entries if e.told and (text := _working(e, e.told))
    )
    pools = [_built(entry.pool, entry.told.working) for entry in entries if entry.pool and entry.told]
    fine = [workings.strip().partition(" ")[2], joined(*pools)]
    return ["\n".join([line + _advice(head), *map(small, filter(None, fine))])]


def _working(entry: Entry, told: Told) -> str:
    label = escape(told.working)
    if label and entry.pool:
        faces = _faces(entry.pool)
        return f"{number(entry.pool.net)} {label}{faces and f' ({faces})'}"
    return f"{label} {_plainly(entry.roll)}" if label and entry.roll else label


def _built(pool: Pool, label: str = "") -> str:
    """How the pool came to have its dice."""
    dice = f"{len(pool.faces)}d{pool.sides} = {_terms(pool.built, leading=True)}"
    return f"{escape(label)}{label and ':'} {dice}".strip() if pool.built else ""


def _moved(entry: Entry, is_head: bool) -> str:
    change = entry.change
    if entry.told and entry.told.quiet:
        return ""
    if change is None:
        return escape(entry.told.state) if entry.told else ""
    what = "" if is_head else f"{escape(change.seat)}’s {escape(change.meter)} "
    state = f", {escape(change.condition)}" if change.condition and entry.tone is Tone.DOWN else ""
    return f"{what}{number(change.before)} → {number(change.after)}{state}"


def _alone(entry: Entry) -> str:
    """An entry that is no part of an exchange: what happened, and its sum beneath."""
    if entry.tone is Tone.HEADING:
        return bold(" ".join(filter(None, [entry.seat, entry.text])))
    joint = "" if entry.text.startswith(("'", "’", ":", ",")) else " "
    words = joint.join(filter(None, [entry.seat and bold(entry.seat), escape(entry.text)]))
    words = f"{_icon(entry)} {words}".strip()
    roll, pool = entry.roll, entry.pool
    results = [
        bold(entry.outcome) if entry.outcome else "",
        _total(roll.total) if roll and not (entry.outcome or entry.change) else "",
        _change(entry.change, entry) if entry.change else "",
    ]
    joint = " " if words.endswith((".", "!", "?")) else ": "
    line = joint.join(filter(None, [words, joined(*results)])) + _advice(entry)
    fine = [
        _plainly(roll) if roll and (roll.faces or roll.terms or entry.outcome or entry.change) else "",
        " = ".join(filter(None, [_faces(pool), number(pool.net)])) if pool else "",
        _built(pool) if pool else "",
    ]
    return "\n".join([line, *([small(joined(*fine))] if any(fine) else [])])


def _icon(entry: Entry) -> str:
    return ("" if entry.audience is None else "🔒") + _ICONS.get(entry.tone, "")


def _advice(entry: Entry) -> str:
    return " " + _COMMAND.sub(r"`\g<0>`", entry.advice) if entry.advice else ""


def _plainly(roll: Sum) -> str:
    """Small print has no bold."""
    return itemised(roll).replace("**", "")


def itemised(roll: Sum) -> str:
    """`d20 14 − 3 untrained + 2 Peak = 13`"""
    total = _total(roll.total)
    if not roll.faces:
        return f"{_terms(roll.terms, leading=True)} = {total}" if roll.terms else total
    dice = f"{len(roll.faces) if len(roll.faces) > 1 else ''}d{roll.sides}"
    faces = " + ".join(map(str, roll.faces))
    alone = len(roll.faces) == 1
    if alone and roll.times == 1 and not any(term.value for term in roll.terms):
        return " ".join([dice, total, *(f"~~{face}~~" for face in roll.dropped)])
    parts = [dice, faces if alone else f"({faces})", *(f"~~{face}~~" for face in roll.dropped)]
    parts += [f"× {roll.times}" if roll.times != 1 else "", _terms(roll.terms), "=", total]
    return joined(*parts, by=" ")


def _total(total: int) -> str:
    return f"**{number(total)}**"


def _terms(terms: Iterable[Term], leading: bool = False) -> str:
    text = " ".join(f"{'−' if t.value < 0 else '+'} {abs(t.value)} {escape(t.label)}".strip() for t in terms)
    return text.removeprefix("+ ") if leading else text


def _faces(pool: Pool) -> str:
    """`**9** __6__ 4 ~~1~~`: criticals are bold, successes underlined, fumbles struck through."""
    if not pool.faces:
        return "" if pool.scores else "no dice"
    return " ".join(
        f"**{face}**" if score > 1 else f"__{face}__" if score == 1 else f"~~{face}~~" if score else str(face)
        for face, score in sorted(zip(pool.faces, pool.scores, strict=True), reverse=True)
    )


def _change(change: Change, entry: Entry) -> str:
    whose = "" if change.seat == entry.seat else f"{escape(change.seat)}'s "
    state = f", {escape(change.condition)}" if change.condition not in ("", entry.outcome) else ""
    return f"{whose}{escape(change.meter)} {number(change.before)} → {_total(change.after)}{state}"
