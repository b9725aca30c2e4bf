"""Tells the words in a roll that only describe it from those that were meant to change it.

All text here is plain and in lower case, and comes before any `#`.
"""

import re
from collections.abc import Sequence

from rules.dice.limits import DiceError, quoted
from rules.dice.syntax import Dice

EDGE_WORD = r"(adv(?:antage)?|dis(?:adv(?:antage)?)?)(?![\w'’])"
_DAMAGE = (
    "acid bludgeoning cold fire force lightning necrotic piercing poison psychic radiant slashing thunder"
)
DAMAGE_WORDS = frozenset([*_DAMAGE.split(), "damage", "dmg", "healing"])
_LEADING = "a an the my his her its our their your with using no not without take takes taking took"
#: After one of these, "+1" and "advantage" are part of a phrase: "with my +1 sword", "no advantage".
LEADS_A_PHRASE = frozenset(_LEADING.split())

_AS_LABEL = "For a label, put # before it."
_KEEP = "Try 4d6dl1 to drop the lowest die, or 4d6kh3 to keep the highest three."
_EXPLODE = "Try 1d8e8 or 1d8!, with no space, to explode."
_REROLL = "Try 2d6ro1 to reroll ones once, or 2d6rr1 until none is left."
_COUNT = "Try 1d20+3>=12 to test the total, or 4d10cs>=7 to count the dice that pass."
_MULTIPLY = "Try 1d8*2 to double it, or 2x 1d8 to roll it twice."
_CLAMP = "Try 8d6mi2 or 8d6ma5 to set each die’s least or most."
_SUM = "Try 1d20+5 to add it."
_SECOND_ROLL = "Try one roll at a time, a sum such as 1d20+2d6, or repeats such as 4x 3d6."
_HINTS = {
    token: hint
    for tokens, hint in {
        "k kh kl km b w d dh dl p ph pl keep drop best worst": _KEEP,
        "e ie ra ex explode explodes exploding": _EXPLODE,
        "r ro rr ir reroll": _REROLL,
        "t f cs cf": _COUNT,
        "x times": _MULTIPLY,
        "mi ma min max": _CLAMP,
        "plus minus": _SUM,
    }.items()
    for token in tokens.split()
}
#: Other rollers' operators, with their number or on their own.
_TOKEN = re.compile(
    r"[\s,]*+([a-z]++)(?:\s*+[<>=]*+\s*+([0-9]++)(?:s|[a-z]{1,2}[0-9]++)*+(?!\w)|\s*+(?:$|[-+*/<>]))"
)
_ANYWHERE = {
    re.compile(
        r"\b(?:drop|keep)\s+(?:the\s+)?(?:[0-9]+\s+)?(?:low|high)(?:est)?\b|\b[kd][hl][0-9]+\b"
    ): _KEEP,
    re.compile(
        r"(?<![\w@])(?:[0-9]++d(?:[0-9%]|f\b)|(?!(?<=:)\w+:)d(?:[0-9]++(?![^\W\dkrpe])|%))"
    ): _SECOND_ROLL,
    re.compile(r"\breroll(?:ing)?\s+(?:[0-9]|ones\b)"): _REROLL,
    re.compile(r"(?:\bx|\*)\s*+[0-9]++\s*$|^\s*[0-9]++\s*(?:x|times)\s*$"): _MULTIPLY,
    re.compile(r"\b(?:plus|minus)\s+[0-9]|^\s*[0-9]++\s*$"): _SUM,
    re.compile(r"^\s*(?:=|=>|=<)\s*[0-9]"): _COUNT,
}
_SIGNED = re.compile(r"(?:\b([^\W\d]++)\s*+)?(\+|(?<![\w-])-)(\s*+)[0-9]++(?!\w|\s*+[*/]\s*$)(\s+[^\W\d])?")
_EDGE = re.compile(rf"(?:\b([^\W\d]++)/?\s++)?(?<![\w'’@:]){EDGE_WORD}")
_BEFORE_AN_EDGE = ("with", "w", "at")
_AROUND_AN_EDGE = " \t\n,;:.!+-*()[]"


def refuse_notation(words: str, typed: str, terms: Sequence[Dice]) -> None:
    """As a label or a note, these would make the table believe in a roll that was not made."""
    token = _TOKEN.match(words)
    hint = _HINTS.get(token[1]) if token and _could_apply(token[1], token[2], terms) else None
    hint = hint or next((hint for pattern, hint in _ANYWHERE.items() if pattern.search(words)), None)
    if hint:
        raise DiceError(f"{quoted(typed)} would only be a label. {hint} {_AS_LABEL}")


def _could_apply(token: str, number: str | None, terms: Sequence[Dice]) -> bool:
    """One die has nothing to keep or drop, so `1d20 k9 unit` is a label. So is the square in `1d20 e4`."""
    if any(dice.count > 1 for dice in terms):
        return True
    if token == "e" and number:
        return any(int(number) >= dice.sides - 2 for dice in terms)
    return _HINTS.get(token) != _KEEP


def check_signs(words: str, typed: str) -> list[str]:
    """Refuse a number that may have been meant for the sum. Gives a remark on one that follows a dash."""
    remarks = []
    for match in _SIGNED.finditer(words):
        before, sign, space, after = match.groups()
        if sign == "-" and space and after:
            remarks = [f"{quoted(typed)} is all a label. To subtract its number, put that before the words."]
        elif before not in LEADS_A_PHRASE:
            raise DiceError(
                f"The number in {quoted(typed)} may be part of the roll or of its label. "
                "Try 1d20+5+1 sword to add it, or 1d20+5 # sword +1 for a label."
            )
    return remarks


def find_edges(words: str, has_d20: bool) -> list[tuple[str, int, int]]:
    """Each `adv` or `dis` that asks for a second d20, and where it starts and stops."""
    edges = []
    for match in _EDGE.finditer(words):
        before, edge = match.groups()
        led = before in _BEFORE_AN_EDGE
        if before in LEADS_A_PHRASE and not led:
            continue
        is_last = not words[match.end() :].strip(_AROUND_AN_EDGE)
        if is_last or (has_d20 and (led or edge in ("adv", "disadv"))):
            edges.append((edge, match.start() if led else match.start(2), match.end()))
        elif has_d20:
            raise DiceError(
                f"{quoted(edge)} may be part of the roll or of its label. "
                f"Try 1d20+5 {edge} before any words. {_AS_LABEL}"
            )
    return edges


def joined(parts: Sequence[str]) -> str:
    """What is left of some words once an edge is cut out, without the punctuation that set it off."""
    if len(parts) == 1:
        return parts[0].strip()
    kept = (part.rstrip(" ,;:+-([").lstrip(" ,;:)]") for part in parts)
    return " ".join(part for part in kept if part.strip(_AROUND_AN_EDGE))
