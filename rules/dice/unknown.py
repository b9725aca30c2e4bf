"""Refuses a word that is no stat or saved roll, with the spelling of what it may have meant."""

import re

from rules.dice import labels
from rules.dice.attempts import NUMBERS
from rules.dice.errors import DiceError, Example, LastResort, Suggestion, UnknownName, quoted
from rules.dice.scanner import EDGE_WORD
from rules.dice.stats import D4_SPELLS, StatReader
from rules.sheet import ABILITY_WORDS

_KIND_FIRST = re.compile(r"(?:(save|saving throw)|check|skill|roll)\s++(?=[^\W\d])")
_LABEL_FIRST = re.compile(r"([^\W\d][^\W\d ]*+(?: [^\W\d]{2,}+)*+):?\s++([0-9]*+d[0-9%][^#]*+)$")
_EDGE = re.compile(rf"\b{EDGE_WORD}")
_SUFFIXED = re.compile(r"(\w+?)_?(?:mod|modifier|bonus)")
_PASSIVE = re.compile(r"passive\s++(?=[^\W\d])")
_WORKED_OUT = re.compile(
    r"(?:(?P<spell>spell(?:casting)?)\s*+(?:(?P<dc>(?:save\s++)?dc)|attack|mod(?:ifier)?)"
    r"|(?:(?:melee|ranged|weapon)\s++)?attack|to hit)(?: bonus| roll)?\b(?![^#]*?d[0-9%])"
)
_SNEAK_ATTACK = re.compile(r"sneak(?:\s*+attack)?\b")
_WORDS = re.compile(rf"[^\W\d]++(?: (?!{EDGE_WORD})[^\W\d]++\b)*+")


def unknown(reader: StatReader, word: str, start: int) -> DiceError:
    """Return the refusal of the word that starts here."""
    example, stop = Example("1d20+5 # a label"), start + len(word)
    if start and (problem := labels.avrae_flag(reader.text[max(start - 2, 0) :])):
        return DiceError(problem, example)
    words, is_added = _WORDS.match(reader.text, start), reader.text[:start].rstrip().endswith("+")
    own = []
    if words and is_added:
        number = reader.rewritten(*words.span(), f"1[{reader.as_typed(*words.span())}]")
        own.append(LastResort(number, "with its number or its dice in the place of that 1"))
    if known := _rule_of_the_game(reader, start, is_added):
        return DiceError(known[0], *known[1], *own, example)
    problem = "is not dice, and a stat by name needs a character sheet"
    if reader.stats:
        problem = "is neither dice nor a stat on the sheet" + (", nor a saved roll" if reader.saved else "")
    if meant := _meant(reader, word, start):
        return DiceError(f"{quoted(word)} {problem}.", meant, example)
    error = UnknownName(f"{quoted(word)} {problem}.", *own, example)
    error.parts = reader.as_typed(0, start), word, reader.as_typed(stop, len(reader.text))
    return error


def _rule_of_the_game(reader: StatReader, start: int, is_added: bool) -> tuple[str, list[Suggestion]] | None:
    """Return why a figure of D&D has no name here, and the ways to write it out."""
    if (passive := _PASSIVE.match(reader.text, start)) and (known := reader.known_name(passive.end())):
        name = reader.name_at(passive.end(), known[1])
        return "A passive score is not rolled: it is 10 and the bonus.", [
            Suggestion(reader.rewritten(start, known[1], f"(10+{name})"), "for the score"),
            Suggestion(reader.rewritten(start, known[1], name), "to roll it"),
        ]
    if not reader.stats or reader.stats("prof") is None:
        return None
    if (found := _SNEAK_ATTACK.match(reader.text, start)) and (levels := reader.stats("rogue level")):
        dice = reader.rewritten(*found.span(), f"{(levels + 1) // 2}d6[sneak]")
        return "Sneak Attack’s dice must be written out.", [
            Suggestion(dice, f"for a rogue of level {levels}")
        ]
    if (found := _WORKED_OUT.match(reader.text, start)) and (is_added or start == reader.start):
        form = "{}" if "mod" in found[0] else "{}+prof"
        form = "(8+prof+{})" if found["dc"] else form if is_added else f"1d20+{form}"
        return f"{quoted(found[0])} depends on an ability, which the roll must name.", [
            Suggestion(reader.rewritten(*found.span(), form.format(ability)), f"with {ability.upper()}")
            for ability in (("int", "wis", "cha") if found["spell"] else ("str", "dex"))
        ]
    return None


def _meant(reader: StatReader, word: str, start: int) -> Suggestion | None:
    """Return our spelling of a name from Avrae or from speech."""
    stop, before = start + len(word), reader.text[:start].rstrip()
    if word in D4_SPELLS and (before or reader.text[stop:].lstrip().startswith("+")):
        if word == "bane" and before.endswith("+"):
            return Suggestion(reader.rewritten(len(before) - 1, stop, "-1d4[bane]"))
        return Suggestion(reader.rewritten(start, stop, f"1d4[{word}]"))
    if (kind := _KIND_FIRST.match(reader.text, start)) and (known := reader.known_name(kind.end())):
        name = reader.name_at(kind.end(), known[1])
        name = f"{name} save" if kind[1] and name in ABILITY_WORDS else name
        return Suggestion(reader.rewritten(start, known[1], name))
    if (stem := _SUFFIXED.fullmatch(word)) and reader.stats and reader.stats(stem[1]) is not None:
        return Suggestion(reader.rewritten(start, stop, stem[1]))
    if before.endswith("-") and reader.text[start - 1] != "-" and reader.terms:
        return Suggestion(reader.rewritten(len(before) - 1, start, " # "), "for a label")
    if word in NUMBERS:
        return Suggestion(reader.rewritten(start, stop, str(NUMBERS[word])))
    if not before and (turned := _LABEL_FIRST.match(reader.text, start)):
        dice, label = reader.as_typed(*turned.span(2)), reader.as_typed(*turned.span(1))
        edge = found[1] if (found := _EDGE.search(turned[1])) else ""
        return Suggestion(f"{dice} {edge} # {label}", "with the dice first")
    return None
