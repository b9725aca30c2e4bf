"""Reads the name of a stat or a saved roll, and refuses one that may have been meant otherwise."""

import re

from rules.characters.classes import CLASSES
from rules.dice.attempts import Attempt
from rules.dice.errors import DiceError, Suggestion, quoted
from rules.dice.scanner import EDGE_WORD
from rules.dice.words import WordReader
from rules.names import fold
from rules.sheet import ABILITY_WORDS, SKILLS, Ability

#: Stats that nobody rolls a check of.
ONLY_ADDED = ("level", "prof", "proficiency", *(f"{name} level" for name in CLASSES))
PROFICIENCY = ("prof", "proficiency")

_CHECKS = {fold(skill): ability for skill, ability in SKILLS.items()}
_CHECKS |= dict.fromkeys(("init", "initiative"), Ability.DEX) | {"concentration": Ability.CON}
#: What the books and their readers put between an ability and its skill.
_BEFORE_A_SKILL = re.compile(r"(?:\s++check\b)?\s*+(?:([(\[])|[:,])?\s*+(?=[^\W\d])")
_AFTER_A_SKILL = re.compile(r"(?:\s++check)?\s*+[)\]]")
_WORD = re.compile(r"(?<![\w'’@:])[^\W\d]++")
_SAVE = ("save", "saving", "st")
#: As typed, what may set off a label, though it is also an operator.
_SETS_OFF = re.compile(r"[—―–]|[·∙]|\s[-/]|[-/]\s|--")
_FLAT_BONUS = re.compile(r"[-+]\s*+[0-9]++(?!\s*+d[0-9])")
#: Each adds a d4 to a d20, or takes one from it.
D4_SPELLS = ("guidance", "bless", "bane")
_LONE_D20 = re.compile(rf"\s*+(?:1?d20|(?:1?d20\s*+)?{EDGE_WORD})\s*+")
_A_CHECK = re.compile(
    rf"[\s(]*+((?:{'|'.join(ABILITY_WORDS)})(?: save)?|{'|'.join(SKILLS)}|init|initiative"
    r"|concentration|death sav(?:e|ing throw))"
    rf"(?: check)?[\s)]*+(?:{EDGE_WORD}\s*+)?"
)


class StatReader(WordReader):
    #: The stats and saved rolls that have been read so far.
    names: tuple[str, ...] = ()
    #: Where the latest of them starts and stops.
    name_span = (0, 0)

    def name_at(self, start: int, stop: int) -> str:
        return " ".join(self.text[start:stop].split())

    def skill_after(self, ability: str, start: int) -> tuple[str, int] | None:
        """Takes the rest of `Strength (Athletics)`, which is a check of the skill. Gives it and its bonus."""
        gap = self.peek(_BEFORE_A_SKILL)
        known = self.known_name(gap.end()) if gap else None
        if not gap or not known or isinstance(bonus := known[0], str):
            return None
        skill, closing = self.name_at(gap.end(), known[1]), _AFTER_A_SKILL.match(self.text, known[1])
        if skill in ONLY_ADDED or skill in ABILITY_WORDS or (gap[1] and not closing):
            return None
        stop = closing.end() if gap[1] and closing else known[1]
        if _CHECKS.get(fold(skill)) is not ABILITY_WORDS[ability]:
            proficient = self.rewritten(start, stop, f"{ability}+prof [{skill}]")
            raise DiceError(
                f"{quoted(ability)} and {quoted(skill)} are different bonuses.",
                Suggestion(self.rewritten(start, stop, skill), "for its own"),
                Suggestion(proficient, f"for {ability} with proficiency"),
            )
        self.at = stop
        return skill, bonus

    def refuse_dash(self, start: int, name: str, is_saved: bool) -> None:
        """`1d20+5 - Perception` is more often a label than a subtraction."""
        first = start
        while first and (self.text[first - 1] in "-/*(" or self.text[first - 1].isspace()):
            first -= 1
        symbols, typed = self.text[first:start], self.as_typed(first, start)
        if not first or self.text[first - 1] in "+<>=,":
            return
        is_set_off = _SETS_OFF.search(typed) or ("-" in symbols and " " in symbols)
        symbol = next((symbol for symbol in symbols if symbol in "-/*"), "")
        is_check = not is_saved and name not in ABILITY_WORDS
        if name in ONLY_ADDED or not (is_set_off or (is_check and symbols == "-")):
            return
        opening, counted = "(" * symbols.count("("), self.as_typed(start, self.at)
        counted = f"({counted})" if is_check and symbol == "-" and not opening else counted
        raise DiceError(
            f"{quoted(typed + self.as_typed(start, self.at))} may be part of the roll or its label.",
            Suggestion(
                f"{self.as_typed(0, first)} # {opening}{self.as_typed(start, len(self.text))}", "for a label"
            ),
            Suggestion(self.rewritten(first, self.at, f"{symbol}{opening}{counted}"), "to count it"),
        )

    def refuse_idle_names(self) -> None:
        """Refuse a name in a label or a note that reads as if it had been added.

        Only for a roll that has used a name, since looking one up counts as using the sheet.
        """
        for after, start, stop in self.wordings:
            for word in _WORD.finditer(self.text, start, stop):
                meaning, past = self.known_name(word.start()) or (None, word.end())
                name = self.name_at(word.start(), past)
                if name in self.names or self._is_written_out(meaning):
                    continue
                attempt = self.attempt(after, start, stop).about(word.start() - start, past - start)
                if meant := self._counting(name, meaning, attempt):
                    raise attempt.refusal(f"{quoted(name)} would only be a label, and add nothing.", meant)

    def _is_written_out(self, meaning: int | str | None) -> bool:
        """Whether a saved roll's text is in this one, so that its name only describes it: `1d4 guidance`."""
        return isinstance(meaning, str) and "".join(meaning.lower().split()) in "".join(
            self.typed.lower().split()
        )

    def refuse_lost_bonus(self, stop: int) -> None:
        """Refuse `1d20 stealth`, whose expression ends at `stop`, if the sheet has that bonus."""
        if not self.stats or not _LONE_D20.fullmatch(self.text, self.start, stop):
            return
        after, start, end = self.wordings[0]
        words = _A_CHECK.fullmatch(self.text, start, end)
        bonus = self.stats(name := " ".join(words[1].split())) if words else None
        # A death save is a bare d20 for most.
        if words and bonus is not None and (bonus or not name.startswith("death")):
            attempt = self.attempt(after, start, end).about(words.start(1) - start, words.end(1) - start)
            adding = Suggestion(attempt.written(f"{attempt.sum}+{name}"), "to add it")
            raise attempt.refusal(f"{quoted(name)} would only be a label, and add nothing.", adding)

    def _counting(self, name: str, meaning: int | str | None, attempt: Attempt) -> Suggestion | None:
        """Return the roll in which a name among the words counts, if it reads as if it did."""
        if isinstance(meaning, str) or (name in PROFICIENCY and meaning is not None):
            return Suggestion(attempt.written(f"{attempt.sum}+{name}"), "to add it")
        ability = self.names[0]
        is_raw = self.has_d20 and len(self.names) == 1 and ability in ABILITY_WORDS
        if is_raw and not _FLAT_BONUS.search(self.text, 0, attempt.after):
            if meaning is not None and name not in (*ABILITY_WORDS, *ONLY_ADDED):
                return Suggestion(self._in_place_of_name(name, attempt), "for its bonus")
            if name in _SAVE and self.stats and self.stats("con save") is not None:
                return Suggestion(self._in_place_of_name(f"{ability} save", attempt), "for the save")
        if self._is_other_ability(name) and not self.text[attempt.start : attempt.cut[0]].strip(" (["):
            return Suggestion(self._in_place_of_name(f"{name}+prof", attempt), f"for {name} with proficiency")
        return None

    def _in_place_of_name(self, text: str, attempt: Attempt) -> str:
        name = re.escape(self.as_typed(*self.name_span))
        return attempt.written(re.sub(rf"(?<![^\W\d]){name}(?!\w)", lambda _: text, attempt.sum, count=1))

    def _is_other_ability(self, name: str) -> bool:
        """As in `Intimidation (Strength)`."""
        own = _CHECKS.get(fold(self.names[-1]))
        return own is not None and ABILITY_WORDS.get(name, own) is not own
