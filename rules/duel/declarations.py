"""Reading an answer as a declaration, and refusing one that breaks a rule."""

import re
from collections.abc import Sequence
from functools import lru_cache

from rules.asks import Answer
from rules.characters.features import Feature
from rules.duel import hands
from rules.duel.abilities import ACTIVATED
from rules.duel.bout import Bout
from rules.duel.duelist import Duelist, off_limits
from rules.duel.maneuvers import RULES, Maneuver, Stance, even_split, offense_range
from rules.duel.round_state import Declaration, Gift, Share, total
from rules.duel.typed_abilities import read_uses, unnamed_ally
from rules.names import counted, fold, listing, pick
from rules.refusal import Refusal

_SHARE = re.compile(r"(?P<name>.+?)(?: ?[:=×] ?| x?)(?P<dice>[0-9]{1,4})")
_LONGEST_LIST = 600
MOST_TARGETS = 11


def read_declaration(bout: Bout, duelist: Duelist, answer: Answer) -> Declaration:
    """What a settled answer declares. Refuses one that breaks a rule."""
    maneuver = Maneuver(answer.choice)
    declared = Declaration(maneuver, stance=Stance(answer.one("stance")), hidden=answer.one("hide") == "yes")
    targets = _items(bout, answer.many("targets"), MOST_TARGETS, "targets")
    using = _items(bout, answer.many("using"), len(ACTIVATED), "abilities")
    declared.shares, borrowers = _read_targets(bout, duelist, maneuver, targets)
    declared.uses = read_uses(bout, duelist, using, maneuver, declared.foes) if using else []
    declared.pool = total(hands.dueling_pool(duelist, declared))
    declared.offense = _read_split(maneuver, declared.pool, answer.one("offense"))
    if not declared.shares and bout.targets(duelist) and total(hands.own_dice(bout, duelist, declared)[0]):
        raise unnamed_ally(bout, duelist)
    reckless = declared.using(Feature.RECKLESS_ATTACK)
    if reckless or borrowers or [share for share in declared.shares if share.dice is not None]:
        offense, defense = map(total, hands.own_dice(bout, duelist, declared))
        if reckless and (defense < 0 or maneuver is Maneuver.ALL_OUT_ATTACK):
            raise Refusal(
                f"Reckless Attack costs 2 defence dice, and this {maneuver.label} leaves you too few."
            )
        _check_shares(declared.shares, offense)
        declared.loans = _loans(duelist, borrowers, defense)
    if declared.uses:
        _check_enhanced(bout, duelist, declared)
    return declared


def _items(bout: Bout, texts: Sequence[str], most: int, what: str) -> list[str]:
    """The items of a list with commas. A comma within a seat's name does not end an item."""
    if not texts:
        return []
    line = ", ".join(texts)
    if len(line) > _LONGEST_LIST:
        raise Refusal(f"A list of targets or abilities can have {_LONGEST_LIST} characters at most.")
    if "," not in line:
        return [line] if line.strip() else []
    names = sorted([fold(name) for name in bout.duelists if "," in name], key=len, reverse=True)
    # However it is spaced, and not as the start of a longer word.
    spellings = [r"(?<![^\s,])" + r"[\s_'’-]*".join(map(re.escape, name)) + r"(?![^\W\d])" for name in names]
    found = re.findall(f"(?:{'|'.join([*spellings, '[^,]'])})+", line, re.IGNORECASE)
    items = [item.strip() for item in found if item.strip()]
    if len(items) > most:
        raise Refusal(f"A declaration can have {most} {what} at most, not {len(items)}.")
    return items


@lru_cache(maxsize=1024)
def _read_split(maneuver: Maneuver, pool: int, typed: str) -> int:
    fewest, most = offense_range(maneuver, pool)
    words = {"even": even_split(maneuver, pool), "all": most, "max": most, "none": 0}
    if fold(typed) not in words and not re.fullmatch(r"-?[0-9]{1,9}", typed.strip()):
        raise Refusal(f"Offence is a number of dice, “even” or “all”, not “{typed[:60]}”.")
    dice = words[fold(typed)] if fold(typed) in words else int(typed)
    if not fewest <= dice <= most:
        allowed = str(most) if fewest == most else f"from {fewest} to {most}"
        raise Refusal(
            f"{maneuver.label} {RULES[maneuver].limit}: "
            f"with {counted(pool, 'die', 'dice')} to split, offence must be {allowed}, not {dice}."
        )
    return dice


def _read_targets(
    bout: Bout, duelist: Duelist, maneuver: Maneuver, texts: Sequence[str]
) -> tuple[list[Share], list[Share]]:
    """The foes' shares of offence, and the allies' shares of defence."""
    foes: list[Share] = []
    allies: list[Share] = []
    for text in texts:
        share = _read_share(bout, text)
        target = bout[share.target]
        if (foes or allies) and any(share.target == other.target for other in foes + allies):
            raise Refusal(f"{target.name} is named twice among the targets.")
        if target.standing and target.name != duelist.name and duelist.counts_as_ally(target):
            if not RULES[maneuver].lends:
                lenders = listing([other.label for other, rule in RULES.items() if rule.lends])
                raise Refusal(f"{off_limits(duelist, target)} Only {lenders} lend defence.")
            if not target.hears:
                raise Refusal(f"{target.name} is deafened, so dice that you lend them would do nothing.")
            allies.append(share)
        elif reason := off_limits(duelist, target):
            raise Refusal(reason)
        else:
            foes.append(share)
    if not foes and bout.opponents(duelist) and (usual := bout.usual_target(duelist)):
        foes.append(Share(usual))
    return foes, allies


def _read_share(bout: Bout, text: str) -> Share:
    """`Ana` or `Ana 3`. A seat that is itself called "Goblin 2" is that seat."""
    if text in bout.duelists:
        return Share(text)
    numbered = _SHARE.fullmatch(" ".join(text.split()))
    if numbered and fold(text) not in map(fold, bout.duelists):
        return Share(pick(numbered["name"], bout.duelists, "duelist"), int(numbered["dice"]))
    return Share(pick(text, bout.duelists, "duelist"))


def _check_shares(shares: list[Share], offense: int) -> None:
    numbered = [share.dice for share in shares if share.dice is not None]
    if sum(numbered) > offense:
        raise Refusal(f"Your targets take {sum(numbered)} offence dice, and you have {offense}.")
    if shares and len(numbered) == len(shares) and sum(numbered) < offense:
        raise Refusal(
            f"Your targets take only {sum(numbered)} of your {offense} offence dice. "
            "Name a foe without a number to take the rest."
        )


def _loans(lender: Duelist, borrowers: list[Share], defense: int) -> list[Gift]:
    """Allies without a number share evenly, with the lender, what the others leave."""
    numbered = sum(share.dice or 0 for share in borrowers)
    if numbered > defense:
        raise Refusal(f"You would lend {numbered} defence dice, and you have {defense}.")
    even = (defense - numbered) // (1 + sum(share.dice is None for share in borrowers))
    dice = {share.target: even if share.dice is None else share.dice for share in borrowers}
    return [Gift(lender.name, name, count, f"from {lender.name}") for name, count in dice.items() if count]


def _check_enhanced(bout: Bout, duelist: Duelist, declared: Declaration) -> None:
    """A smite and a stunning strike each need an attack to ride on."""
    riders = (Feature.DIVINE_SMITE, Feature.STUNNING_STRIKE)
    for use in [use for use in declared.uses if use.feature in riders]:
        hand = hands.alone(bout, duelist, declared)
        smite = hands.attack_on(hand.attacks, use.targets[0]).terms
        if all(term.label in (Feature.DIVINE_SMITE, Feature.IMPROVED_SMITE) for term in smite):
            raise Refusal(f"{use.feature} enhances an attack, and you put no dice on {use.targets[0]}.")
