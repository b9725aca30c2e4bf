"""Tells the words in a roll that only describe it from those that were meant to change it.

All text here is plain and in lower case, and comes before any `#`.
"""

import re
from functools import lru_cache

from rules.dice import spellings
from rules.dice.attempts import NUMBERS, Attempt
from rules.dice.edges import LEADS_A_PHRASE
from rules.dice.errors import DiceError, quoted
from rules.dice.scanner import EDGE_WORD
from rules.dice.spellings import Spelling
from rules.sheet import ABILITY_WORDS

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
    r"(?:\s*+[<>=]*+\s*+([0-9]++)(?:s|[a-z]{1,2}[0-9]++)*+(?!\w)|(?(1)(?<=[a-z]{2})\)?)\s*+(?=$|[-+*/<>]))"
)
_ENDS = r"[\s).!]*+$"
_FEW = rf"(?:[0-9]++|{'|'.join(NUMBERS)})"
_RANK = r"(?:(?:high|low)(?:er|est)?|best|better|worst|worse|top|bottom|(?:larg|bigg|small)(?:er|est))"
_RANKED = (
    rf"(?:the\s++)?(?:{_FEW}\s++)?{_RANK}"
    rf"(?:\s++(?:{_FEW}|of|die|dice|rolls?|results?|only)\b|(?=\s*+(?:[,;)]|{_ENDS})))"
)
_CHOOSING = r"(?:(?:tak|us|choos|remov|ignor)(?:e|ing)|(?:pick|keep|discard)(?:ing)?|drop(?:ping)?|minus)"
_CHOICE = re.compile(rf"\b{_CHOOSING}\s++{_RANKED}|\b{_RANK}\s++(?:{_FEW}\s++)?of\s++{_FEW}\b")
#: With one die, "low" on its own describes a blow.
_BARE_CHOICE = re.compile(rf"(?:^|(?<=[,;(]))\s*+{_RANKED}")
_FACES = r"(?:[0-9]++|ones?|twos?)(?:['’]?s)?"
_ANYWHERE: dict[re.Pattern[str], Spelling] = {
    re.compile(
        r"\b(?:drop|keep)\s++(?:the\s++)?(?:[0-9]++\s++)?(?:low|high)(?:est)?\b|\b[kd][hl][0-9]+\b"
    ): spellings.keep,
    re.compile(
        r"(?<![\w@])(?:[0-9]++d(?:[0-9]++|%|f\b)|(?!(?<=:)\w+:)d(?:[0-9]++(?![^\W\dkrpe])|%))\w*+"
        r"(?:\s?[-+]\s?[0-9]++(?!\w))*+"
    ): spellings.second_roll,
    re.compile(rf"\bre-?roll(?:ing)?\s++{_FACES}(?:\s*+(?:and|or|[&,/])\s*+{_FACES})?"): spellings.reroll,
    re.compile(
        rf"(?:\bx|\*)\s*+[0-9]++(?={_ENDS})|(?:^|(?<=\())\s*+[0-9]++\s*+(?:x|times)(?={_ENDS})"
    ): spellings.multiply,
    re.compile(
        rf"\b(?:plus|minus|add)\s++(?:{_FEW}|{'|'.join(ABILITY_WORDS)}|prof|proficiency)\b|^\s*+[0-9]++\s*+$"
    ): spellings.add,
    re.compile(r"^\s*+(?:=|=>|=<)\s*+[0-9]++"): spellings.count,
}
#: Words that ask for a change, unless the roll has notation that makes it.
_CHANGING: dict[str, Spelling] = {
    rf"twice|thrice|x[0-9]++|[0-9]++x|times\s++{_FEW}|{_FEW}\s++times": spellings.multiply,
    r"ea|eadv|elven\s++accuracy|(?:super|triple|double)\s*+adv(?:antage)?": spellings.best_of_three,
    r"dis+ad\w++|adv(?!an[ct]|ent|er[bst]|i[cs]|oc)\w++|advant(?!age\b|ageous)\w*+"
    r"|ad[ae]vant\w++|a[dv]antage|avd|dadv": spellings.edge,
    r"gwf|great\s++weapon\s++fighting": spellings.reroll,
    r"explod(?:e|es|ing)": spellings.explode,
    r"reliable\s++talent": spellings.clamp,
}
#: These speak of damage, so beside a d20 they count only as the whole label.
_CHANGING_DAMAGE: dict[str, Spelling] = {
    r"crit(?:s|ical)?(?:\s++hit)?|double\s++(?:the\s++)?dice": spellings.critical,
    r"half(?!\s++(?:elf|orc|plate))|halved?|quartered|resist(?:ed|ant|ance)"
    r"|divided?(?:\s++by\s++\w++)?": spellings.divide,
    r"doubled?|tripled?|vuln(?:erab(?:le|ility))?": spellings.multiply,
    r"highest|lowest": spellings.keep,
    r"re-?roll(?:ing|ed|s)?": spellings.reroll,
    r"max(?:ed|imi[sz]ed)": spellings.clamp,
}
#: Beside a d20 these say why it is rolled, even as the whole label.
_REASONS = (spellings.critical, spellings.reroll)
#: `8d6 dex save for half` tells of a half that is yet to be earned.
_ON_A_SAVE = re.compile(r"\b(?:sav(?:e|es|ing)|success(?:ful)?|dc)(?![a-z])")
_SPELL = re.compile(r"[\s,(]*+(?:(?:with|w/)\s*+)?(guidance|bless(?:ed)?|bane)[\s).]*+(?:(?:adv|dis)\s*+)?")
_FRACTION = re.compile(
    r"(?<![\w.,/:-])(?:x ?)?(?:[1-9][/⁄][1-9]|[¼-¾⅐-⅞]|[1-9][0-9]{0,2} ?%|[01]?\.[0-9]{1,2})x?"
    r"(?![\w/%]|\.[0-9])|^[¼-¾⅐-⅞]"
)
#: Some rollers' letters for advantage and disadvantage.
_EDGE_LETTER = re.compile(r"[\s,(]*+(a|d|ad|da)[\s).!]*+")
#: These only look like an operator and its number.
_OTHER_DICE = re.compile(r"(?:(?:plus|minus)\s*+[0-9]++d[0-9]++|d(?:[468]|[0-9]{2,}+)).*")
_AVRAE_FLAG = re.compile(r"(?<!\S)-(b|rr|dc|mc|phrase|title)\s++\S")
_CHANGES = [*_CHANGING.values(), *_CHANGING_DAMAGE.values()]
_CHANGE = re.compile(rf"(?<![\w@:-])(?:({')|('.join([*_CHANGING, *_CHANGING_DAMAGE])}))(?![\w'’]|-\w)")
#: Every pattern here needs one of these words, a digit or punctuation.
_TELLING_WORD = re.compile(
    "|".join(
        [
            *_OPERATORS,
            _RANK,
            EDGE_WORD,
            *_CHANGING,
            *_CHANGING_DAMAGE,
            "a|ad|da|elven|great|reliable|super|add|guidance|bless(?:ed)?|bane",
        ]
    )
)
_SCALED = re.compile(r"[*/]")
_EDGE = re.compile(EDGE_WORD)
_EDGE_ALONE = re.compile(rf"\s*+(?:(?:with|w/|at)\s*+)?{EDGE_WORD}\s*+")
_SIGNED = re.compile(r"(?:\b([^\W\d]++)\s*+)?(\+|(?<![0-9_-])-)\s*+([0-9]++)(?!\w|\s*+[*/]\s*$)")


def is_plain(words: str) -> bool:
    """A quick test that clears most labels of all that follows."""
    return words.strip() in DAMAGE_WORDS or all(map(_is_plain_word, words.split()))


@lru_cache(maxsize=1024)
def _is_plain_word(word: str) -> bool:
    return word.isascii() and word.isalpha() and not _TELLING_WORD.fullmatch(word)


def avrae_flag(text: str) -> str:
    """Return what is wrong with the first of Avrae's arguments in the text, if it has one."""
    return f"“-{flag[1]}” is an argument of Avrae’s." if (flag := _AVRAE_FLAG.search(text)) else ""


def refuse_changes(attempt: Attempt) -> None:
    """Refuse bare words that would make the table believe in a roll that was not made."""
    if problem := avrae_flag(attempt.words):
        raise attempt.refusal(problem)
    refuse_fraction(attempt)
    if found := _notation(attempt) or _changing_word(attempt):
        raise _refusal(*found, "label")


def refuse_fraction(attempt: Attempt) -> None:
    """Refuse `8d6 1/2`. Beside a d20 it counts only as the whole label, and beside a d100 it is a chance."""
    found = _FRACTION.search(words := attempt.words)
    if not found or not attempt.terms or _ON_A_SAVE.search(words) or _is_done(spellings.divide, attempt):
        return
    is_chance = "%" in found[0] and attempt.dice.sides in (20, 100)
    if not is_chance and not (attempt.has_d20 and found[0] != words.strip(" ,.!()")):
        raise _refusal(spellings.scale, attempt.about(*found.span()), "label")


def check_note(attempt: Attempt) -> str:
    """Refuse notation in brackets that the roll lacks. Return any `adv` or `dis` that they ask for."""
    if edge := _EDGE_ALONE.fullmatch(attempt.words):
        d20s = [dice.count for dice in attempt.scanner.terms if dice.sides == 20]
        return edge[1] if d20s in ([1], [2]) else ""
    found = _notation(attempt) if len(attempt.words) > 1 else None  # [b] and [p] are kinds of damage.
    if found and found[0] not in (spellings.add, spellings.second_roll) and not _is_done(*found):
        raise _refusal(*found, "note")
    return ""


def _refusal(spelling: Spelling, attempt: Attempt, kind: str) -> DiceError:
    words = attempt.scanner.as_typed(attempt.start, attempt.stop)
    return attempt.refusal(f"{quoted(words)} would only be a {kind}.", *spelling(attempt))


def _notation(attempt: Attempt) -> tuple[Spelling, Attempt] | None:
    words = attempt.words
    token = _TOKEN.match(words)
    if token and token[2] in _OPERATORS and _could_apply(token[2], token[3], attempt):
        longer = next((it for p in _ANYWHERE if (it := p.match(words, token.start(2)))), token)
        stop = max(token.end(), longer.end()) if token[3] else token.end(2)
        if not _OTHER_DICE.fullmatch(words, token.start(2), stop):
            return _OPERATORS[token[2]], attempt.about(token.start(2), stop)
    has_several = sum(dice.count for dice in attempt.terms[:2]) > 1
    choice = _CHOICE.search(words) or (_BARE_CHOICE.search(words) if has_several else None)
    if choice and not attempt.is_thinned:
        return spellings.keep, attempt.about(*choice.span())
    for pattern, spelling in _ANYWHERE.items():
        if match := pattern.search(words):
            return spelling, attempt.about(*match.span())
    return None


def _could_apply(token: str, number: str | None, attempt: Attempt) -> bool:
    """One die has nothing to keep or drop, so `1d20 k9 unit` is a label. So is the square in `1d20 e4`."""
    if any(dice.count > 1 for dice in attempt.terms):
        return True
    if token == "e" and number:
        return any(int(number) >= dice.sides - 2 for dice in attempt.terms)
    return _OPERATORS[token] is not spellings.keep


def _changing_word(attempt: Attempt) -> tuple[Spelling, Attempt] | None:
    """Find the first word that sounds as if it changed the roll."""
    words = attempt.words
    spell = _SPELL.fullmatch(words)
    if spell and attempt.has_d20 and all(dice.sides != 4 for dice in attempt.terms):
        return spellings.spell_die, attempt.about(*spell.span(1))
    if (letter := _EDGE_LETTER.fullmatch(words)) and attempt.has_d20 and not attempt.is_thinned:
        return spellings.edge, attempt.about(*letter.span(1))
    for match in _CHANGE.finditer(words):
        kind = (match.lastindex or 1) - 1
        spelling = _CHANGES[kind]
        is_aside = (
            attempt.has_d20
            and kind >= len(_CHANGING)
            and (spelling in _REASONS or match[0] != words.strip(" ,.!()"))
        )
        is_to_come = match[0] == "half" and _ON_A_SAVE.search(words)
        if not (is_aside or is_to_come or _EDGE.fullmatch(match[0]) or _is_done(spelling, attempt)):
            return spelling, attempt.about(*match.span())
    return None


def _is_done(spelling: Spelling, attempt: Attempt) -> bool:
    """Whether the roll has notation of that kind, which the words then describe."""
    if spelling in (spellings.multiply, spellings.critical, spellings.divide):
        is_repeated = spelling is spellings.multiply and attempt.scanner.repeats > 1
        return is_repeated or _SCALED.search(attempt.scanner.text, 0, attempt.after) is not None
    if spelling in (spellings.keep, spellings.edge):
        return attempt.is_thinned
    if spelling is spellings.best_of_three:
        return any(dice.count == 3 for dice in attempt.terms)
    return any(dice.operations for dice in attempt.terms)


def refuse_signs(attempt: Attempt) -> None:
    """Refuse a number in a label that may have been meant for the sum."""
    for match in _SIGNED.finditer(attempt.words):
        if match[1] not in LEADS_A_PHRASE:
            words = quoted(attempt.scanner.as_typed(attempt.start, attempt.stop))
            adding = spellings.add(attempt.about(match.start(2), match.end(3)))
            raise attempt.refusal(f"The number in {words} may be part of the roll or of its label.", *adding)
