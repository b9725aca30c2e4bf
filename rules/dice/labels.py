"""Tells the words in a roll that only describe it from those that were meant to change it.

All text here is plain and in lower case, and comes before any `#`.
"""

import re
from functools import lru_cache

from rules.dice import spellings
from rules.dice.edges import EDGE_WORD, LEADS_A_PHRASE
from rules.dice.limits import DiceError, quoted
from rules.dice.spellings import AS_LABEL, Attempt, Spelling

_DAMAGE = (
    "acid bludgeoning cold fire force lightning necrotic piercing poison psychic radiant slashing thunder"
)
DAMAGE_WORDS = frozenset([*_DAMAGE.split(), "damage", "dmg", "healing"])

_OPERATORS: dict[str, Spelling] = {
    token: spelling
    for tokens, spelling in {
        "k kh kl km b w d dh dl p ph pl keep drop best worst": spellings.keep,
        "e ie ra ex explode explodes exploding": spellings.explode,
        "r ro rr ir reroll": spellings.reroll,
        "t f cs cf": spellings.count,
        "x times": spellings.multiply,
        "mi ma min max": spellings.clamp,
        "plus minus": spellings.add,
    }.items()
    for token in tokens.split()
}
#: Other rollers' operators, with their number or on their own. A lone "(p)" is piercing.
_TOKEN = re.compile(
    r"[\s,]*+(\(\s*+)?([a-z]++)"
    r"(?:\s*+[<>=]*+\s*+([0-9]++)(?:s|[a-z]{1,2}[0-9]++)*+(?!\w)|(?(1)(?<=[a-z]{2})\)?)\s*+(?:$|[-+*/<>]))"
)
_ENDS = r"[\s).!]*+$"
_FEW = r"(?:[0-9]++|one|two|three|four)"
_RANK = r"(?:(?:high|low)(?:er|est)?|best|better|worst|worse|top|bottom|(?:larg|bigg|small)(?:er|est))"
_RANKED = (
    rf"(?:the\s++)?(?:{_FEW}\s++)?{_RANK}"
    rf"(?:\s++(?:{_FEW}|of|die|dice|rolls?|results?|only)\b|\s*+(?:[,;)]|{_ENDS}))"
)
_CHOOSING = r"(?:(?:tak|us|choos|remov|ignor)(?:e|ing)|(?:pick|keep|discard)(?:ing)?|drop(?:ping)?|minus)"
_CHOICE = re.compile(rf"\b{_CHOOSING}\s++{_RANKED}|\b{_RANK}\s++(?:{_FEW}\s++)?of\s++{_FEW}\b")
#: With one die, "low" on its own describes a blow.
_BARE_CHOICE = re.compile(rf"(?:^|[,;(])\s*+{_RANKED}")
_ANYWHERE: dict[re.Pattern[str], Spelling] = {
    re.compile(
        r"\b(?:drop|keep)\s++(?:the\s++)?(?:[0-9]++\s++)?(?:low|high)(?:est)?\b|\b[kd][hl][0-9]+\b"
    ): spellings.keep,
    re.compile(
        r"(?<![\w@])(?:[0-9]++d(?:[0-9%]|f\b)|(?!(?<=:)\w+:)d(?:[0-9]++(?![^\W\dkrpe])|%))"
    ): spellings.second_roll,
    re.compile(r"\breroll(?:ing)?\s++(?:[0-9]|ones\b)"): spellings.reroll,
    re.compile(
        rf"(?:\bx|\*)\s*+[0-9]++{_ENDS}|(?:^|\()\s*+[0-9]++\s*+(?:x|times){_ENDS}"
    ): spellings.multiply,
    re.compile(r"\b(?:plus|minus)\s++[0-9]|^\s*+[0-9]++\s*+$"): spellings.add,
    re.compile(r"^\s*+(?:=|=>|=<)\s*+[0-9]"): spellings.count,
}
#: Words that often only describe a roll, so they get a remark and not a refusal.
_CHANGING: dict[str, Spelling] = {
    rf"twice|thrice|x[0-9]++|[0-9]++x|times\s++{_FEW}|{_FEW}\s++times": spellings.multiply,
    r"ea|elven\s++accuracy": spellings.best_of_three,
    r"disadv\w++|adv(?!an[ct]|ent|er[bst]|i[cs]|oc)\w++|advant(?!age\b|ageous)\w*+": spellings.edge,
    r"reroll(?:ing|ed|s)?|gwf": spellings.reroll,
    r"explod(?:e|es|ing)": spellings.explode,
}
#: These speak of damage, so beside a d20 they count only as the whole label.
_CHANGING_DAMAGE: dict[str, Spelling] = {
    r"crit(?:s|ical)?": spellings.critical,
    r"half(?!\s++(?:elf|orc|plate))|halved?|resist(?:ed|ant|ance)|divided": spellings.divide,
    r"doubled?|tripled?|vulnerab(?:le|ility)": spellings.multiply,
    r"highest|lowest": spellings.keep,
}
_CHANGES = [*_CHANGING.values(), *_CHANGING_DAMAGE.values()]
_CHANGE = re.compile(rf"(?<![\w@:-])(?:({')|('.join([*_CHANGING, *_CHANGING_DAMAGE])}))(?![\w'’]|-\w)")
#: Every pattern here needs one of these words, a digit or punctuation.
_TELLING_WORD = re.compile("|".join([*_OPERATORS, _RANK, EDGE_WORD, *_CHANGING, *_CHANGING_DAMAGE, "elven"]))
_SCALED = re.compile(r"[*/]|^\s*+[0-9]++\s*+x")
_EDGE = re.compile(EDGE_WORD)
_EDGE_ALONE = re.compile(rf"\s*+(?:(?:with|w/|at)\s*+)?{EDGE_WORD}\s*+")
_SIGNED = re.compile(r"(?:\b([^\W\d]++)\s*+)?(\+|(?<![\w-])-)(\s*+)([0-9]++)(?!\w|\s*+[*/]\s*$)(\s+[^\W\d])?")


def is_plain(words: str) -> bool:
    """A quick test that clears most labels of all that follows."""
    return words.strip() in DAMAGE_WORDS or all(map(_is_plain_word, words.split()))


@lru_cache(maxsize=1024)
def _is_plain_word(word: str) -> bool:
    return word.isascii() and word.isalpha() and not _TELLING_WORD.fullmatch(word)


def refuse_notation(attempt: Attempt, typed: str) -> None:
    """As a label or a note, these would make the table believe in a roll that was not made."""
    if advice := spellings.avrae_flag(attempt.words):
        raise DiceError(f"{advice} {AS_LABEL}")
    if spelling := _notation(attempt):
        raise DiceError(f"{quoted(typed)} would only be a label. {spelling(attempt)} {AS_LABEL}")


def _notation(attempt: Attempt) -> Spelling | None:
    words = attempt.words
    token = _TOKEN.match(words)
    if token and token[2] in _OPERATORS and _could_apply(token[2], token[3], attempt):
        return _OPERATORS[token[2]]
    has_several = sum(dice.count for dice in attempt.terms[:2]) > 1
    if (_CHOICE.search(words) or (has_several and _BARE_CHOICE.search(words))) and not attempt.is_thinned:
        return spellings.keep
    return next((spelling for pattern, spelling in _ANYWHERE.items() if pattern.search(words)), None)


def _could_apply(token: str, number: str | None, attempt: Attempt) -> bool:
    """One die has nothing to keep or drop, so `1d20 k9 unit` is a label. So is the square in `1d20 e4`."""
    if any(dice.count > 1 for dice in attempt.terms):
        return True
    if token == "e" and number:
        return any(int(number) >= dice.sides - 2 for dice in attempt.terms)
    return _OPERATORS[token] is not spellings.keep


def idle_word(attempt: Attempt) -> list[str]:
    """A remark on the first word that sounds as if it changed the roll."""
    has_d20 = any(dice.sides == 20 and dice.count == 1 for dice in attempt.terms)
    for match in _CHANGE.finditer(attempt.words):
        kind = (match.lastindex or 1) - 1
        is_aside = has_d20 and kind >= len(_CHANGING) and match[0] != attempt.words.strip(" ,.!()")
        if not is_aside and not _EDGE.fullmatch(match[0]) and not _is_done(_CHANGES[kind], attempt):
            advice = _CHANGES[kind](Attempt(attempt.before, match[0], attempt.terms))
            return [f"{quoted(match[0])} is only a label, and changes nothing. {advice}"]
    return []


def idle_note(attempt: Attempt) -> list[str]:
    """Avrae reads brackets as a note whatever they hold, so notation in them gets only a remark."""
    spelling = spellings.edge if _EDGE_ALONE.fullmatch(attempt.words) else _notation(attempt)
    if len(attempt.words) == 1:  # [b] and [p] are kinds of damage.
        return []
    if not spelling or spelling in (spellings.add, spellings.second_roll) or _is_done(spelling, attempt):
        return []
    return [f"{quoted(f'[{attempt.words}]')} is only a note, and changes nothing. {spelling(attempt)}"]


def _is_done(spelling: Spelling, attempt: Attempt) -> bool:
    """Whether the roll has notation of that kind, which the words then describe."""
    if spelling in (spellings.multiply, spellings.critical, spellings.divide):
        return _SCALED.search(attempt.before) is not None
    if spelling in (spellings.keep, spellings.edge):
        return attempt.is_thinned
    if spelling is spellings.best_of_three:
        return attempt.dice.count == 3
    return any(dice.operations for dice in attempt.terms)


def check_signs(attempt: Attempt, typed: str) -> list[str]:
    """Refuse a number that may have been meant for the sum. Gives a remark on one that follows a dash."""
    remarks = []
    for match in _SIGNED.finditer(attempt.words):
        before, sign, space, number, after = match.groups()
        if sign == "-" and space and after:
            remarks = [f"{quoted(typed)} is all a label. To subtract its number, put that before the words."]
        elif before not in LEADS_A_PHRASE:
            raise DiceError(
                f"The number in {quoted(typed)} may be part of the roll or of its label. "
                f"Try {attempt.roll}{sign}{number[:7]} and then the words to count it. {AS_LABEL}"
            )
    return remarks
