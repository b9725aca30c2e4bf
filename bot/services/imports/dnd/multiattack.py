"""How many attacks the words of a Multiattack give."""

import re

_COUNTS = {word: n for n, word in enumerate(("one", "two", "three", "four", "five", "six", "seven"), 1)}
_COUNTS |= {"eight": 8, "nine": 9, "once": 1, "twice": 2} | {str(n): n for n in range(1, 10)}
_COUNT = rf"(?:{'|'.join(_COUNTS)})\b"
_SENTENCES = re.compile(rf"\b((?:makes?(?: either)?|attacks) {_COUNT}[^.]*)\.?([^.]*)")
#: Where another choice begins, or more is said of the attacks already counted.
_END = re.compile(
    rf":|\bor (?:{_COUNT}|(?:(?!and )\w+ ){{0,3}}(?:makes?\b|attacks {_COUNT}))"
    rf"|\b(?:only|each|replaces?|of which|of them)\b|(?<=attacks)[ ,(—–-]+(?={_COUNT} (?:with|to|using)\b)"
)
_NO_ATTACK = re.compile(rf"\b(?:uses?|casts?)\b.*?(?=\bmakes?\b|$)|\b(?:against|at|within|to) {_COUNT}")
_FURTHER = re.compile(rf"\bmakes? (?:an?\b|another|{_COUNT})[^.]*\battack")
_ADDS = re.compile(r"\b(?:if|also|then)\b")
_SWAPS = re.compile(r"\b(?:instead|in place|replace|alternatively)")


def attacks_in(text: str) -> tuple[int, bool]:
    """Those of the first choice that it offers, and whether the next sentence may add one."""
    found = _SENTENCES.search(" ".join(text[:600].lower().split()))
    if not found:
        return 0, False
    choice, after = _NO_ATTACK.sub("", _END.split(found[1])[0]), found[2]
    attacks = sum(_COUNTS[word] for word in re.findall(rf"\b{_COUNT}", choice))
    return attacks, bool(_FURTHER.search(after) and _ADDS.search(after) and not _SWAPS.search(after))
