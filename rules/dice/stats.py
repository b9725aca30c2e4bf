"""Reads the name of a stat or a saved roll, and doubts one that may have been meant otherwise."""

import re

from rules.dice import spellings
from rules.dice.limits import DiceError, UnknownName, quoted
from rules.dice.words import WordReader
from rules.names import fold
from rules.sheet import ABILITY_WORDS, SKILLS, Ability

#: Stats that nobody rolls a check of.
ONLY_ADDED = ("level", "prof", "proficiency")

_CHECKS = {fold(skill): ability for skill, ability in SKILLS.items()}
_CHECKS |= dict.fromkeys(("init", "initiative"), Ability.DEX)
#: What the books and their readers put between an ability and its skill.
_BEFORE_A_SKILL = re.compile(r"(?:\s++check\b)?\s*+(?:([(\[])|[:,])?\s*+(?=[^\W\d])")
_AFTER_A_SKILL = re.compile(r"(?:\s++check)?\s*+[)\]]")
_WORD = re.compile(r"(?<![\w'’@:])[^\W\d]++")
_SAVE = ("save", "saving", "st")
#: As typed, what may set off a label, though it is also an operator.
_SETS_OFF = re.compile(r"[—―–]|[·∙]|\s[-/]|[-/]\s|--")
_KIND_FIRST = re.compile(r"(?:(save|saving throw)|check|skill|roll)\s++(?=[^\W\d])")
_LABEL_FIRST = re.compile(r"([^\W\d][^\W\d ]*+(?: [^\W\d]{2,}+)*+):?\s++([0-9]*+d[0-9%][^\s#]*+)\s*+$")
_SUFFIXED = re.compile(r"(\w+?)_?(?:mod|modifier|bonus)")


class StatReader(WordReader):
    #: The stats and saved rolls that have been read so far.
    names: tuple[str, ...] = ()

    def name_at(self, start: int, stop: int) -> str:
        return " ".join(self.text[start:stop].split())

    def skill_after(self, ability: str) -> tuple[str, int] | None:
        """Takes the rest of `Strength (Athletics)`, which is a check of the skill. Gives it and its bonus."""
        gap = self.peek(_BEFORE_A_SKILL)
        known = self.known_name(gap.end()) if gap else None
        if not gap or not known or isinstance(bonus := known[0], str):
            return None
        skill, closing = self.name_at(gap.end(), known[1]), _AFTER_A_SKILL.match(self.text, known[1])
        if skill in ONLY_ADDED or skill in ABILITY_WORDS or (gap[1] and not closing):
            return None
        if _CHECKS.get(fold(skill)) is not ABILITY_WORDS[ability]:
            raise DiceError(
                f"{quoted(ability)} and {quoted(skill)} are different bonuses. Try {skill} for its own, "
                f"or {ability}+prof # {skill} for {ability} with proficiency."
            )
        self.at = closing.end() if gap[1] and closing else known[1]
        return skill, bonus

    def doubt_dash(self, start: int, name: str, is_saved: bool) -> None:
        """`1d20+5 - Perception` is more often a label than a subtraction."""
        first = start
        while first and (self.text[first - 1] in "-/*(" or self.text[first - 1].isspace()):
            first -= 1
        symbols, typed = self.text[first:start], self.as_typed(first, start)
        if not first or self.text[first - 1] in "+<>=,":
            return
        is_set_off = _SETS_OFF.search(typed) or ("-" in symbols and " " in symbols)
        is_modifier = name in ABILITY_WORDS or name in ONLY_ADDED
        symbol = next((symbol for symbol in symbols if symbol in "-/*"), "")
        if is_set_off and not is_modifier:
            raise DiceError(
                f"{quoted(typed + self.as_typed(start, self.at))} may be part of the roll or its label. "
                f"Try # {name} for a label, or {symbol}{name}, with no spaces, to count it."
            )
        if symbol and (is_set_off or (symbol == "-" and not is_modifier and not is_saved)):
            self.remarks.append(f"{quoted(symbol + name)} is part of the sum. For a label, write “# {name}”.")

    def doubt_idle_names(self) -> None:
        """Remarks on a name in a label or a note that reads as if it had been added.

        Only for a roll that has used a name, since looking one up counts as using the sheet.
        """
        abilities = [name for name in self.names if name in ABILITY_WORDS]
        is_raw_check = self.has_d20 and len(abilities) == len(self.names) == 1
        for start, stop in self.wordings:
            for word in _WORD.finditer(self.text, start, stop):
                meaning, past = self.known_name(word.start()) or (None, word.end())
                name = self.name_at(word.start(), past)
                if name in self.names:
                    continue
                if isinstance(meaning, str) or (name in ONLY_ADDED[1:] and meaning is not None):
                    advice = f"To add it, write “+ {name}”."
                elif is_raw_check and meaning is not None and name not in (*ABILITY_WORDS, *ONLY_ADDED):
                    advice = f"For its bonus, write it in place of “{abilities[0]}”."
                elif is_raw_check and name in _SAVE and self.stats and self.stats("con save") is not None:
                    advice = f"For the save’s bonus, write “{abilities[0]} save”."
                elif self._is_other_ability(name) and not self.text[start : word.start()].strip(" (["):
                    advice = f"To use it with proficiency, write “{name}+prof”."
                else:
                    continue
                self.remarks.append(f"{quoted(name)} is only a label, and adds nothing. {advice}")
                return

    def _is_other_ability(self, name: str) -> bool:
        """As in `Intimidation (Strength)`."""
        own = _CHECKS.get(fold(self.names[-1]))
        return own is not None and ABILITY_WORDS.get(name, own) is not own

    def unknown(self, word: str, start: int) -> DiceError:
        if advice := spellings.avrae_flag(self.text[max(start - 2, 0) :]) if start else "":
            return DiceError(advice)
        problem = "is not dice, and a stat by name needs a character sheet"
        if self.stats:
            problem = "is neither dice nor a stat on the sheet" + (", nor a saved roll" if self.saved else "")
        if meant := self._meant(word, start):
            return DiceError(f"{quoted(word)} {problem}. Try {meant}.")
        return UnknownName(f"{quoted(word)} {problem}. Try 1d20+5, or 1d20+5 # words for a label.", word)

    def _meant(self, word: str, start: int) -> str:
        """Our spelling of a habit from Avrae or from speech."""
        if self.text.startswith("death sav", start):
            return "1d20>=10 # death save"
        if (kind := _KIND_FIRST.match(self.text, start)) and (known := self.known_name(kind.end())):
            name = self.name_at(kind.end(), known[1])
            return f"{name} save" if kind[1] and name in ABILITY_WORDS else name
        if (stem := _SUFFIXED.fullmatch(word)) and self.stats and self.stats(stem[1]) is not None:
            return stem[1]
        turned = None if self.text[:start].strip() else _LABEL_FIRST.match(self.text, start)
        return f"{turned[2]} # {turned[1]}, with the dice first" if turned and len(turned[0]) <= 60 else ""
