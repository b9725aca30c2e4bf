"""Advantage and disadvantage, and telling an `adv` or `dis` that asks for them from one in a sentence."""

import re
from collections.abc import Callable, Iterator, Sequence

from rules.dice.errors import DiceError, Example, Suggestion
from rules.dice.scanner import EDGE, EDGE_WORD, Scanner
from rules.dice.syntax import Action, Dice, Operation, Selector
from rules.sheet import ABILITY_WORDS, SKILLS

#: These leave as many dice as they found, so the better of two can be kept after them.
_ONE_FOR_ONE = (Action.REROLL, Action.REROLL_ONCE, Action.MINIMUM, Action.MAXIMUM)


def give_edge(d20: Dice, edge: str) -> Dice:
    d20.count = 2
    d20.operations.append(_keep(edge))
    return d20


def take_edge(scanner: Scanner) -> str:
    """Take an `adv` or `dis` that follows a roll, unless it starts a name: `Dis Pater`, `dis-engage`."""
    match = scanner.peek(EDGE)
    if not match:
        return ""
    if match[1] == "dis" and match[0] != "dis":
        following = _NEXT_WORD.match(scanner.text, match.end())
        is_proper = scanner.as_typed(*match.span(1)) == _PROPER_NAME
        if (is_proper and following and following[1] not in _KINDS_OF_ROLL) or _SYLLABLE.match(
            scanner.text, match.end()
        ):
            return ""
    scanner.at = scanner.edge_stop = match.end()
    return match[1]


def apply_edges(edges: Sequence[str], scanner: Scanner, stop: int) -> None:
    """Give the first lone d20, else the first pair, what words asked for. The expression ends at `stop`."""
    edge, terms = edges[0], scanner.terms
    if len(edges) > 1 and any(other[0] != edge[0] for other in edges):
        raise _both(scanner, stop)
    if terms and terms[0].sides == 20 and terms[0].count == 1 and not terms[0].operations:
        give_edge(terms[0], edge)
        return
    d20s = [dice for dice in terms if dice.sides == 20 and dice.count in (1, 2)]
    free = [dice for dice in d20s if all(operation.action in _ONE_FOR_ONE for operation in dice.operations)]
    if free:
        give_edge(min(free, key=lambda dice: dice.count), edge)
    elif any(_keep("dis" if edge.startswith("adv") else "adv") in dice.operations for dice in d20s):
        raise _both(scanner, stop)
    elif not any(_keep(edge) in dice.operations for dice in d20s):
        roll, lead = _without_edges(scanner, stop), scanner.lead()
        better = Suggestion(f"{lead}({roll}, {roll}){_keep(edge)}", "for one of two such rolls")
        check = Suggestion(f"{lead}1d20+{roll} {edge}", "for a d20 roll")
        label = Suggestion(f"{lead}{roll} # {edge}", "for a label")
        raise DiceError(
            f"“{edge}” needs a plain d20 to roll twice.", *((better, label) if terms else (label, check))
        )


def _keep(edge: str) -> Operation:
    return Operation(Action.KEEP, [Selector("h" if edge.startswith("adv") else "l", 1)])


def _both(scanner: Scanner, stop: int) -> DiceError:
    return DiceError(
        "That asks for both advantage and disadvantage, which cancel out.",
        Suggestion(scanner.lead() + _TWO_D20S.sub("1d20", _without_edges(scanner, stop)), "for neither"),
        Example("1d20+5"),
    )


def _without_edges(scanner: Scanner, stop: int) -> str:
    roll = _EDGE_AS_A_DIE.sub(r"\1 1d20", _EDGE_AS_A_NOTE.sub("", scanner.spelt_out(scanner.start, stop)))
    return _EDGE_AS_A_WORD.sub("", roll).strip()


_TWO_D20S = re.compile(r"2d20k[hl]1?")
_EDGE_AS_A_NOTE = re.compile(rf"(?<=[\w\])])\s*+\({EDGE_WORD}\)")
_EDGE_AS_A_DIE = re.compile(rf"(^|[-+(,])\s*+{EDGE_WORD}")
_EDGE_AS_A_WORD = re.compile(rf"\[{EDGE_WORD}\]|(?<![a-z])(?:with\s++)?{EDGE_WORD}")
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


def find_edges(
    words: str, typed: Callable[[int, int], str], has_d20: bool
) -> Iterator[tuple[str, int, int, bool]]:
    """Yield each `adv` or `dis` that may ask for a second d20, its start and stop, and whether it does."""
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
            if is_meant or has_d20:
                yield edge, before_at if is_asked else part.start(), part.end(), is_meant
        before, before_at = word or "", part.start()
        after_verb = bool(word) and (after_verb or _VERB.fullmatch(word) is not None)


def joined(parts: Sequence[str]) -> str:
    """What is left of some words once an edge is cut out, without the punctuation that set it off."""
    if len(parts) == 1:
        return parts[0].strip()
    kept = (part.rstrip(" ,;:+-([").lstrip(" ,;:)]") for part in parts)
    return " ".join(part for part in kept if part.strip(_AROUND_AN_EDGE))
