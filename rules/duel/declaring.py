"""The ask for a maneuver: what it offers, how an answer is read, and its preview."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from rules.asks import Answer, Ask, Choice, Field, Option
from rules.duel import abilities, hands, tactics
from rules.duel.features import Feature
from rules.duel.maneuvers import RULES, Maneuver, Reaction, Stance, even_split, offense_range
from rules.duel.pools import Dice, defense_dice, offense_dice
from rules.duel.state import Bout, Declaration, Duelist, Ending, Gift, Share, off_limits, total
from rules.duel.statistics import itemised
from rules.entries import Sum, Term
from rules.names import counted, fold, listing, pick
from rules.refusal import Refusal

_SHARE = re.compile(r"(?P<name>.+?)(?:\s*[:=×]\s*|\s+x?)(?P<dice>[0-9]{1,4})")
_STANCES = {
    Stance.ASK: Choice(Stance.ASK, "Ask me each time"),
    Stance.AUTO: Choice(Stance.AUTO, "Decide for me", "Reacts whenever it looks worthwhile"),
    Stance.DODGE: Choice(Stance.DODGE, "Always Dodge", "Moves all your unrolled offence dice"),
    Stance.PARRY: Choice(Stance.PARRY, "Always Parry", "Moves all your unrolled offence dice"),
    Stance.COUNTER: Choice(Stance.COUNTER, "Only Counter", "Counters every ability; never Dodges or Parries"),
    Stance.NONE: Choice(Stance.NONE, "Never react", "Resolve is still rolled for you"),
}
_STANCE_NEEDS = {Stance.DODGE: Reaction.DODGE, Stance.PARRY: Reaction.PARRY, Stance.COUNTER: Reaction.COUNTER}
_IN_THE_OPEN = Choice("no", "Declare openly")
_HIDE = Field(
    "hide",
    "Hide",
    [_IN_THE_OPEN, Choice("yes", "Try to hide it", "A free check against each observer")],
    ("no",),
)
_LAST_TO_DECLARE = Field(
    "hide",
    "Hide",
    [_IN_THE_OPEN],
    ("no",),
    barred={"yes": "You declare last, so there is nobody to hide from."},
)
_NOT_MANEUVERS = {
    name.value: f"{name.title()} is a reaction, not a maneuver. Set it as your stance, or wait to be asked."
    for name in _STANCE_NEEDS
}


def maneuver_ask(bout: Bout, duelist: Duelist) -> Ask:
    foes = [Choice(foe.name) for foe in bout.targets(duelist)]
    allies = [Choice(ally.name, note="Lend this ally half your defence") for ally in bout.allies(duelist)]
    usual = bout.usual_target(duelist)
    using = Field("using", "Abilities", abilities.ready_made(bout, duelist), (), most=8, free=True)
    hide = _LAST_TO_DECLARE if _declares_last(bout, duelist) else _HIDE
    plain = {maneuver: hands.plain(duelist, maneuver, usual) for maneuver in Maneuver}
    options = []
    for maneuver, rule in RULES.items():
        aimed = maneuver is not Maneuver.ALL_OUT_DEFENSE
        listed = foes * aimed + allies * rule.lends
        targets = Field("targets", "Targets", listed, (usual,) if usual and aimed else (), most=11, free=True)
        fields = (_splits(maneuver, plain[maneuver].pool), targets, using, hide, _stances(maneuver))
        options.append(Option(maneuver.value, maneuver.label, rule.summary, fields))
    return Ask(
        duelist.name,
        "maneuver",
        "Choose your maneuver.",
        options,
        safe=Answer.of(Maneuver.ALL_OUT_DEFENSE.value, stance=Stance.NONE.value),
        suggested=tactics.maneuver(bout, duelist, plain, may_hide=hide is _HIDE),
        main=True,
        secret=True,
        lethal=bout.ending is Ending.DEATH,
        barred=_NOT_MANEUVERS,
        check=lambda answer: preview(bout, duelist, read_declaration(bout, duelist, answer)),
    )


def _declares_last(bout: Bout, duelist: Duelist) -> bool:
    waiting = bout.undeclared if duelist.declaration is None else bout.standing[::-1]
    return waiting[-1].name == duelist.name


@lru_cache(maxsize=512)
def _splits(maneuver: Maneuver, pool: int) -> Field:
    """Words come first, because they still fit when an ability enlarges the pool."""
    fewest, most = offense_range(maneuver, pool)
    if not RULES[maneuver].splits:
        choices = [Choice("all", "Every die") if most else Choice("0", "No dice")]
    else:
        even = "Even split" if (fewest, most) == (0, pool) else "As even as allowed"
        counts = range(most, fewest - 1, -((most - fewest) // 22 + 1))
        choices = [Choice("even", even), Choice("all", "As many as allowed")]
        choices += [Choice(str(dice), f"{dice} offence / {pool - dice} defence") for dice in counts]
    return Field("offense", "Dueling dice on offence", choices, (choices[0].value,), free=True)


@cache
def _stances(maneuver: Maneuver) -> Field:
    barred: dict[str, str] = {
        stance: f"{maneuver.label} does not allow a {reaction}."
        for stance, reaction in _STANCE_NEEDS.items()
        if reaction not in RULES[maneuver].reactions
    }
    choices = [choice for stance, choice in _STANCES.items() if stance not in barred]
    return Field("stance", "Reactions", choices, (Stance.ASK.value,), barred=barred)


def read_declaration(bout: Bout, duelist: Duelist, answer: Answer) -> Declaration:
    """What a settled answer declares. Refuses one that breaks a rule."""
    maneuver = Maneuver(answer.choice)
    declared = Declaration(maneuver, stance=Stance(answer.one("stance")), hidden=answer.one("hide") == "yes")
    declared.shares, borrowers = _read_targets(bout, duelist, maneuver, answer.many("targets"))
    foes = [share.target for share in declared.shares]
    declared.uses = abilities.read_uses(bout, duelist, answer.many("using"), maneuver, foes)
    declared.pool = total(hands.dueling_pool(duelist, declared))
    declared.offense = _read_split(maneuver, declared.pool, answer.one("offense"))
    offense, defense = map(total, hands.own_dice(bout, duelist, declared))
    if declared.using(Feature.RECKLESS_ATTACK) and (defense < 0 or maneuver is Maneuver.ALL_OUT_ATTACK):
        raise Refusal(f"Reckless Attack costs 2 defence dice, and this {maneuver.label} leaves you too few.")
    _check_shares(declared.shares, offense)
    declared.loans = _loans(duelist, borrowers, defense)
    _check_enhanced(bout, duelist, declared)
    return declared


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
        if any(share.target == other.target for other in foes + allies):
            raise Refusal(f"{target.name} is named twice among the targets.")
        if target.standing and target.name != duelist.name and duelist.counts_as_ally(target):
            if not RULES[maneuver].lends:
                lenders = listing([other.label for other, rule in RULES.items() if rule.lends])
                raise Refusal(f"{off_limits(duelist, target)} Only {lenders} lend defence.")
            allies.append(share)
        elif reason := off_limits(duelist, target):
            raise Refusal(reason)
        else:
            foes.append(share)
    if not foes and (usual := bout.usual_target(duelist)):
        foes.append(Share(usual))
    return foes, allies


def _read_share(bout: Bout, text: str) -> Share:
    """`Ana` or `Ana 3`. A seat that is itself called "Goblin 2" is that seat."""
    numbered = _SHARE.fullmatch(text.strip())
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
        hand = hands.deal(bout, {duelist.name: declared})[duelist.name]
        smite = hands.attack_on(hand.attacks, use.targets[0]).terms
        if all(term.label in (Feature.DIVINE_SMITE, Feature.IMPROVED_SMITE) for term in smite):
            raise Refusal(f"{use.feature} enhances an attack, and you put no dice on {use.targets[0]}.")


def preview(bout: Bout, duelist: Duelist, declared: Declaration) -> str:
    """The pools that a declaration gives, before anything that the others do."""
    dealt = hands.as_dealt(bout, {duelist.name: declared})[duelist.name]
    pool = hands.dueling_pool(duelist, declared)
    lines = [headline(declared), *([f"Dueling pool: {itemised(pool)}"] if len(pool) > 1 else [])]
    for attack in dealt.hand.attacks:
        lines.append(f"Offence on {attack.target}: {_shown(offense_dice(bout, dealt, attack))}")
    if not dealt.hand.attacks:
        lines.append("Offence: none")
    lines.append(f"Defence: {_shown(defense_dice(bout, dealt))}")
    if bonus := hands.evaluation(duelist, declared):
        lines.append(f"Next round: +{bonus} Dueling dice (house rule)")
    if declared.using(Feature.ACTION_SURGE) and bout.ending is Ending.FIRST_BLOOD:
        lines.append("The Vigor that Action Surge costs counts as first blood, and puts you out.")
    return "\n".join(lines)


def _shown(dice: Dice) -> str:
    needed = dice.scoring.success_from
    return itemised(dice.terms) + ("" if needed == 6 else f", succeeding on {needed}+")


def headline(declared: Declaration) -> str:
    """A declaration without its figures: `Attack on Ben, using Rage (offence)`."""
    text, foes = declared.maneuver.label, tuple(share.target for share in declared.shares)
    if foes and declared.maneuver is not Maneuver.ALL_OUT_DEFENSE:
        text += f" on {listing(foes)}"
    if declared.loans:
        text += f", covering {listing([loan.taker for loan in declared.loans])}"
    if declared.uses:
        text += f", using {listing(abilities.describe(use, foes) for use in declared.uses)}"
    return text


def allotment(bout: Bout, duelist: Duelist, declared: Declaration) -> Sum:
    """A declaration's figures: where its dice go."""
    hand = hands.deal(bout, {duelist.name: declared})[duelist.name]
    terms = [Term(attack.dice, f"on {attack.target}") for attack in hand.attacks]
    terms.append(Term(total(hand.defense), "defence"))
    return Sum.of(0, (), *terms, *(Term(loan.dice, f"lent to {loan.taker}") for loan in declared.loans))
