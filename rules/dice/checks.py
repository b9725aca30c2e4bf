"""Gives a check its d20, and refuses a sum of stats that may or may not be a check."""

import re

from rules.dice import doubts, sums
from rules.dice.errors import DiceError
from rules.dice.knacks import Stat, bend
from rules.dice.stats import D4_SPELLS, ONLY_ADDED, StatReader
from rules.dice.syntax import Action, Dice, Group, Node, Noted
from rules.sheet import ABILITY_WORDS

#: Bardic Inspiration's die. Dice that can come to more may be meant in the place of the d20.
_LARGEST_BONUS = 12
_ATTACK = re.compile(r"\b(?:attacks?|atk|to hit)\b")


class CheckReader(StatReader):
    #: The stats that have been read so far, up to any comparison.
    stat_terms: tuple[str, ...] = ()

    def as_check(self, root: Node) -> Node:
        """Return a roll that has stats and no d20 as it was meant: `athletics` gets one, `1d8+str` none."""
        total = sums.tested(root)
        if isinstance(total, Group) and not any(total is node for _, _, node in self.recalls):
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
            is_proficient = added[0] in ONLY_ADDED[1:] and ABILITY_WORDS.keys() & added
            if starts_with not in ABILITY_WORDS and not is_proficient:
                raise self._no_d20()
        elif self._may_be_guided(starts_with):
            raise self._no_d20()
        else:
            return root
        self.terms.insert(0, d20 := Dice(1, 20))
        self.has_d20 = True
        return sums.with_d20(d20, root)

    def with_knack(self, root: Node) -> Node:
        """Return a roll with what the sheet does to it, if it is one d20 and the one stat that it checks."""
        terms = sums.terms_of(sums.tested(root))
        d20s = [
            it
            for sign, node in terms
            if sign == "+" and isinstance(it := sums.bare(node), Dice) and it.sides == 20
        ]
        signs = {name: sign for sign, node in terms if (name := self._stat(node))}
        # A skill is checked whatever is added to it. An ability with more is likelier an attack.
        names = [name for name in signs if name not in (*ABILITY_WORDS, *ONLY_ADDED)]
        names = names or ([] if _ATTACK.search(self.text) else list(signs))
        stat = self.stats(names[0]) if self.stats and len(names) == len(d20s) == 1 else None
        if not isinstance(stat, Stat) or (signs[names[0]] == "-") != (stat < 0):
            return root
        keeps_one = any(it.action is Action.KEEP for it in d20s[0].operations)
        return bend(root, d20s[0], stat) if d20s[0].count == 1 + keeps_one and not d20s[0].success else root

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
