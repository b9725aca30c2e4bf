"""Gives a check its d20, and refuses a sum of stats that may or may not be a check."""

import re
from dataclasses import replace

from rules.dice import doubts, sums
from rules.dice.errors import DiceError, Suggestion, quoted
from rules.dice.knacks import Stat, bend
from rules.dice.scanner import EDGE_WORD
from rules.dice.stats import D4_SPELLS, ONLY_ADDED, PROFICIENCY, StatReader
from rules.dice.syntax import Action, Chain, Dice, Group, Node, Noted, Number
from rules.knacks import NO_KNACK
from rules.sheet import ABILITY_WORDS

#: Bardic Inspiration's die. Dice that can come to more may be meant in the place of the d20.
_LARGEST_BONUS = 12
#: Words that are the name of a kind of roll, and then at most what it is for.
_KIND = re.compile(
    rf"[\s,:(]*+(?:{EDGE_WORD}\s++)?(?:(?:ability )?check|(?P<name>[a-z][a-z ]*?)(?: check)?)"
    rf"[\s).]*+(?:$|,|(?:to|for|vs|against|dc|with)\b|{EDGE_WORD})"
)
_DEATH_SAVE_DC = Number(10, "10")


class CheckReader(StatReader):
    #: The stats that have been read so far, up to any comparison.
    stat_terms: tuple[str, ...] = ()
    #: Whether its d20 was given to it, and not typed.
    _was_given_d20 = False

    def as_check(self, root: Node) -> Node:
        """Return a roll that has stats and no d20 as it was meant: `athletics` gets one, `1d8+str` none."""
        total = sums.tested(root)
        if isinstance(whole := sums.bare(total), Group) and not any(whole is it for _, _, it in self.recalls):
            return root
        terms = sums.terms_of(total)
        added = [self._stat(node) for _, node in terms]
        checks = [name for name in self.stat_terms if name not in (*ABILITY_WORDS, *ONLY_ADDED)]
        starts_with = added[0] if self.text[self.start :].lstrip()[:1].isalpha() else ""
        if checks:
            is_small = all(dice.count * dice.sides <= _LARGEST_BONUS for dice in self.terms)
            if starts_with not in checks and not (checks[0] in added and is_small):
                raise self._no_d20()
        elif not self.terms:
            is_proficient = added[0] in PROFICIENCY and ABILITY_WORDS.keys() & added
            if starts_with not in ABILITY_WORDS and not is_proficient:
                raise self._no_d20()
        elif self._may_be_guided(starts_with):
            raise self._no_d20()
        else:
            return root
        self.terms.insert(0, d20 := Dice(1, 20))
        self.has_d20 = self._was_given_d20 = True
        check = sums.with_d20(d20, root)
        is_for_life = total is root and any(name.startswith("death sav") for name in checks)
        return Chain(check, [(">=", _DEATH_SAVE_DC)]) if is_for_life else check

    def with_knack(self, root: Node, label: str) -> Node:
        """Return a roll with what the sheet does to it, if it is one d20 and names what it checks."""
        terms = sums.terms_of(sums.tested(root))
        d20s = [
            it
            for sign, node in terms
            if sign == "+" and isinstance(it := sums.bare(node), Dice) and it.sides == 20
        ]
        signs = {name: sign for sign, node in terms if (name := self._stat(node))}
        names = [name for name in signs if name not in (*ABILITY_WORDS, *ONLY_ADDED)]
        names = names or [name for name in signs if name in ABILITY_WORDS]
        stat = self.stats(names[0]) if self.stats and len(names) == len(d20s) == 1 else None
        if not isinstance(stat, Stat) or (signs[names[0]] == "-") != (stat < 0):
            return root
        if names[0] in ABILITY_WORDS:
            is_lone = self._was_given_d20 and len(terms) == 2
            named = self._named_kind(names[0], stat)
            stat = self._lone_ability(names[0], stat, is_lone, label) if named is None else named
        keeps_one = any(it.action is Action.KEEP for it in d20s[0].operations)
        return bend(root, d20s[0], stat) if d20s[0].count == 1 + keeps_one and not d20s[0].success else root

    def _named_kind(self, ability: str, stat: Stat) -> Stat | None:
        """Return what bends a roll of an ability, if its words name a check, a skill or a save."""
        for _, start, stop in self.wordings:
            if not (kind := _KIND.match(self.text, start, stop)) or not self.stats:
                continue
            name = kind["name"]
            if not name or ABILITY_WORDS.get(name) is ABILITY_WORDS[ability]:
                if "check" in kind[0]:
                    # Half proficiency is only for a check that has none.
                    return Stat(stat, stat.knack, 0 if {*PROFICIENCY} & {*self.names} else stat.in_check)
            elif name not in ABILITY_WORDS:
                named = self.stats(f"{ability} {name}" if name.startswith("sav") else name)
                if isinstance(named, Stat) and ("sav" in name or name == "concentration"):
                    return Stat(stat, named.knack)
                if isinstance(named, Stat):
                    return Stat(stat, replace(named.knack, least_total=stat.knack.least_total))
        return None

    def _lone_ability(self, ability: str, stat: Stat, is_lone: bool, label: str) -> Stat:
        """Return what bends a roll that names no kind. `str` is a check, and a sum may be an attack."""
        if not is_lone or (stat.knack == NO_KNACK and not stat.in_check):
            return Stat(stat)
        if label:
            start, stop = self.name_span
            raise DiceError(
                f"The sheet adds to a check of {quoted(ability)}, and this roll may be something else.",
                Suggestion(self.rewritten(start, stop, f"{ability} [check]"), "for a check"),
                Suggestion(self.rewritten(start, stop, f"1d20+{ability}"), "for the modifier alone"),
            )
        return stat

    def _stat(self, node: Node) -> str:
        """Return the name of the stat that a term is, if it is one."""
        while isinstance(node, Noted) and isinstance(node.operand, Noted):
            node = node.operand
        return name if isinstance(node, Noted) and (name := node.notes[1:-1]) in self.stat_terms else ""

    def _may_be_guided(self, starts_with: str) -> bool:
        """Whether it may be an ability check with a spell's d4, and not a dagger's damage."""
        is_d4 = all((dice.count, dice.sides) == (1, 4) for dice in self.terms)
        has_spell = any(spell in self.text[: self.at] for spell in D4_SPELLS)
        return is_d4 and (starts_with in ABILITY_WORDS or has_spell)

    def _no_d20(self) -> DiceError:
        return doubts.no_dice(self, "That has a stat but no d20.")
