"""Our spellings of what people type out of habit from Avrae, Roll20, Foundry and speech."""

import re

from rules.dice.errors import Suggestion
from rules.dice.scanner import plain

_DIE = r"(?<![a-z])([0-9]*+d(?:[0-9]++|%))"
#: A die and any operators of ours.
_TERM = r"(?<![a-z])([0-9]*+d[0-9]++(?:(?:[kdp][hl]|r[or]|m[ia]|e)[<>=]*+[0-9]++)*+)"
_ONCE, _UNTIL = "to reroll once", "to reroll until none is left"

#: A pattern, and each thing that it may mean. The first that is found is the one that is mended.
_HABITS: dict[str, dict[str, str]] = {
    r"^[!/.]?(?:rr|multiroll) ([0-9]++) ": {r"\1x ": ""},
    r"^(?:[!/.]?(?:r|roll|gmroll|gr)\b:? ?|dice: ?|[!/](?:c|check) )(?:an? )?(?=\S)": {"": ""},
    r"^[!/](?:s|save) ([a-z]++)": {r"\1 save": ""},
    r"^(?:\[\[(.+)\]\]|[`\"“'‘]++(.+?)[`\"”'’]++)": {r"\1\2": ""},
    r"^([0-9]{1,2}) ?[#!] ?(?=[0-9]*+d[0-9%f])": {r"\1x ": "for repeats"},
    r"^(.+?) -rr ([0-9]++)": {r"\2x \1": ""},
    r" -b [\"“]?-([^\s\"”]++)[\"”]?": {r" - \1": ""},
    r" -b [\"“]?\+?([^\s\"”]++)[\"”]?": {r" + \1": ""},
    r" -dc ([0-9]++)": {r" >= \1": ""},
    r"^(?:1?d20|(?=[a-z])) ?\+?(.+?) -mc ([0-9]++)": {r"1d20mi\2+\1": ""},
    r" -(?:phrase|title) ": {" # ": ""},
    r"(?<=[-+])\s?@\{?(?:selected\||abilities\.|attributes\.)?([a-z]++)(?:[._](?:mod|bonus))?\}?": {
        r"\1": ""
    },
    r"\{([^{}]++)\}": {r"(\1)": ""},
    r"\bfloor ?(?=\()": {"": ""},
    r"\bmax ?(\([^()]++\))": {r"\1kh1": ""},
    r"\bmin ?(\([^()]++\))": {r"\1kl1": ""},
    rf"{_DIE}r(?:<=?2)(?![0-9])": {r"\1ro<=2": _ONCE, r"\1rr<=2": _UNTIL},
    rf"{_DIE}r(?=[<>=]*+[0-9])": {r"\1ro": _ONCE, r"\1rr": _UNTIL},
    rf"{_DIE}m(?:(i)n|(a)x)(?=[0-9])": {r"\1m\2\3": ""},
    rf"{_DIE}[xe](?![\w<>=]| [0-9])": {r"\1!": "to explode"},
    rf"{_DIE}x(?=[<>=])": {r"\1e": "to explode"},
    rf"{_DIE}x([0-9]++)": {r"\1*\2": "to multiply it", r"\1e\2": "to explode on that face"},
    rf"{_DIE}!(?=[0-9])": {r"\1e": "to explode"},
    rf"{_TERM}(?:[kb]([0-9]*+)|h([0-9]++))(?![a-z])(?<!k[0-9])": {r"\1kh\2\3": "to keep the highest"},
    rf"{_TERM}(?:w([0-9]*+)|l([0-9]++))(?![a-z])": {r"\1kl\2\3": "to keep the lowest"},
    rf"{_TERM}c[sf][<>=]*+[0-9]++(?=c[sf])(?:c[sf][<>=]*+[0-9]++)++|{_TERM}cf[<>=]*+[0-9]++": {r"\1\2": ""},
    r"(?<![a-z])([0-9]*+d20(?:[-+][0-9]++)*+)a\b": {r"\1 adv": ""},
    r"(?<![a-z])([0-9]*+d20)d\b": {r"\1 dis": ""},
    rf"{_DIE}(?=d(?:4|6|8|10|12|20)\b)(?<![4-9]d6)": {r"\1+": "to add them"},
    r"^(.+[-+] ?[0-9]++)x([0-9]++)$": {r"(\1)*\2": "to multiply it", r"\2x \1": "for repeats"},
    rf"{_DIE}['’]?s\b": {r"\1": ""},
    r"(?<![a-z0-9])([3-9]d[0-9]++)d(?!\w)": {r"\1dl1": "to drop the lowest"},
    r"^([0-9]*+d[0-9]++)[,&_=](?=[0-9]++(?!\w))": {r"\1+": "to add it"},
    r"^([^(]*[-+*/] ?[0-9]++),(?=[0-9]++(?!\w))": {r"\1.": "for a decimal", r"\1+": "to add both"},
    r"^([0-9]++)(?=\()": {r"\1*": "to multiply it", r"\1x ": "for repeats"},
    r"(?<=[0-9)]) ?=([<>]) ?(?=[0-9])": {r"\1=": ""},
    r"^death sav(?:e|ing throw)\b(.*)": {r"1d20>=10\1 # death save": ""},
}
HABITS = {re.compile(pattern, re.IGNORECASE): meanings for pattern, meanings in _HABITS.items()}


def respelt(typed: str) -> list[Suggestion]:
    """Return what the first habit in a roll may mean. A label after `#` is left as it is."""
    text = " ".join((typed if typed.isascii() else plain(typed)[0]).split())
    for pattern, meanings in HABITS.items():
        if (found := pattern.search(text)) and "#" not in text[: found.start()]:
            return [Suggestion(pattern.sub(ours, text, 1), purpose) for ours, purpose in meanings.items()]
    return []
