"""Advantage and disadvantage, and telling an `adv` or `dis` that asks for them from one in a sentence."""

import re
from collections.abc import Callable, Sequence

from rules.dice.limits import DiceError, quoted
from rules.dice.syntax import Action, Dice, Operation, Selector
from rules.sheet import ABILITY_WORDS, SKILLS

#: These leave as many dice as they found, so the better of two can be kept after them.
_ONE_FOR_ONE = (Action.REROLL, Action.REROLL_ONCE, Action.MINIMUM, Action.MAXIMUM)


def give_edge(d20: Dice, edge: str) -> Dice:
    d20.count = 2
    d20.operations.append(_keep(edge))
    return d20


def apply_edges(edges: Sequence[str], terms: Sequence[Dice]) -> None:
    """Give the first lone d20, else the first pair, what words elsewhere in the roll asked for."""
    edge = edges[0]
    if len(edges) > 1 and any(other[0] != edge[0] for other in edges):
        raise _both()
    if terms and terms[0].sides == 20 and terms[0].count == 1 and not terms[0].operations:
        give_edge(terms[0], edge)
        return
    d20s = [dice for dice in terms if dice.sides == 20 and dice.count in (1, 2)]
    free = [dice for dice in d20s if all(operation.action in _ONE_FOR_ONE for operation in dice.operations)]
    if free:
        give_edge(min(free, key=lambda dice: dice.count), edge)
    elif any(_keep("dis" if edge.startswith("adv") else "adv") in dice.operations for dice in d20s):
        raise _both()
    elif not any(_keep(edge) in dice.operations for dice in d20s):
        raise DiceError(
            f"“{edge}” needs a plain d20 to roll twice. Try 1d20+5 {edge}, "
            "or (2d6, 2d6)kh1 for the better of two other rolls. For a label, put # before it."
        )


def _keep(edge: str) -> Operation:
    return Operation(Action.KEEP, [Selector("h" if edge.startswith("adv") else "l", 1)])


def _both() -> DiceError:
    return DiceError("That asks for both advantage and disadvantage, which cancel out. Try it with neither.")


EDGE_WORD = r"(adv(?:antage)?|dis(?:ad(?:v(?:antage)?)?)?)(?![\w'’])"
#: Dis is also a city, a god and a syllable.
_PROPER_NAME = "Dis"

_LEADING = "a an the my his her its our their your with using no not without take takes taking took"
#: After one of these, "+1" and "advantage" are part of a phrase: "with my +1 sword", "no advantage".
LEADS_A_PHRASE = frozenset(_LEADING.split())
_ASKING = ("with", "w", "at", "using")
_ROLLS = "attack atk check save throw roll hit init initiative"
_KINDS_OF_ROLL = frozenset([*_ROLLS.split(), *ABILITY_WORDS, *(skill.split()[-1] for skill in SKILLS)])
#: The edge after one of these may be somebody else's, or yet to come, or gone.
_VERB = re.compile(
    r"ha(?:s|ve|d|ving)|g[ia]v(?:e[sn]?|ing)|g[eo]t(?:s|ting)?|los(?:es?|t|ing)|is|are|was"
    r"|(?:gain|grant|earn|seek|want|need|cancel|avoid|prevent|offer)(?:s|l?ed|l?ing)?"
    r"|(?:impos|caus|ignor|negat|remov|provid|creat)(?:e[sd]?|ing)|den(?:y|ies|ied|ying)"
)
_LINKS = "against vs versus for to of from on in into by about if unless or never non sans o"
_LINKING = frozenset(_LINKS.split())
_PART = re.compile(rf"(?<![\w'’@:]){EDGE_WORD}|([\w'’]++)|[,;:.!(\[]|\s-")
_SYLLABLE = re.compile(r"-[^\W\d]{3}")
_NEXT_WORD = re.compile(r"\s++([^\W\d]++)")
_AROUND_AN_EDGE = " \t\n,;:.!+-*()[]"


def find_edges(words: str, typed: Callable[[int, int], str], has_d20: bool) -> list[tuple[str, int, int]]:
    """Each `adv` or `dis` that asks for a second d20, and where it starts and stops."""
    edges = []
    end = len(words.rstrip(_AROUND_AN_EDGE))
    before, before_at, after_verb = "", 0, False
    for part in _PART.finditer(words):
        edge, word = part.groups()
        if edge and (before in _ASKING or before not in LEADS_A_PHRASE):
            is_last, is_asked = part.end() >= end, before in _ASKING
            is_short = edge in ("adv", "disad", "disadv")
            if typed(*part.span()) == _PROPER_NAME and before and before not in _KINDS_OF_ROLL:
                is_meant = False
            elif is_asked:
                is_meant = is_last or has_d20
            elif after_verb or before in _LINKING:
                is_meant = False
            elif is_last:
                is_meant = not before or before in _KINDS_OF_ROLL or "antage" not in edge
            else:
                is_meant = has_d20 and is_short
            if is_meant:
                edges.append((edge, before_at if is_asked else part.start(), part.end()))
            elif has_d20:
                raise _doubt(edge)
        before, before_at = word or "", part.start()
        after_verb = bool(word) and (after_verb or _VERB.fullmatch(word) is not None)
    return edges


def refuse_name(typed: str, text: str, stop: int) -> None:
    """For a `dis` that stops there, right after a roll: `1d20 Dis Pater`, `1d20 dis-engage`."""
    following = _NEXT_WORD.match(text, stop)
    starts_a_name = typed == _PROPER_NAME and following and following[1] not in _KINDS_OF_ROLL
    if starts_a_name or _SYLLABLE.match(text, stop):
        raise _doubt("dis")


def _doubt(edge: str) -> DiceError:
    return DiceError(
        f"{quoted(edge)} may be part of the roll or of its label. "
        f"Try 1d20+5 {edge[:3]} # words to roll twice, or 1d20+5 # words to roll once."
    )


def joined(parts: Sequence[str]) -> str:
    """What is left of some words once an edge is cut out, without the punctuation that set it off."""
    if len(parts) == 1:
        return parts[0].strip()
    kept = (part.rstrip(" ,;:+-([").lstrip(" ,;:)]") for part in parts)
    return " ".join(part for part in kept if part.strip(_AROUND_AN_EDGE))
