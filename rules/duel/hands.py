"""From declarations to dice: who has how many, and against whom. Dealing changes nothing in the duel."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rules.characters.features import Feature
from rules.duel import statistics
from rules.duel.bout import Bout
from rules.duel.duelist import Duelist, off_limits
from rules.duel.maneuvers import RULES, Maneuver, even_split, within_limit
from rules.duel.round_state import Attack, Declaration, Edge, Gift, Hand, Share, Use, halved, halving, total
from rules.entries import Term

RECKLESS_PRICE = 2
SEEN_FEINT = "seen feint"
#: The maneuvers that can change the Dueling pool.
CUNNING = (Maneuver.EVALUATE, Maneuver.FEINT)
BOOSTS = {
    Feature.FLURRY: 2,
    Feature.PATIENT_DEFENSE: 2,
    Feature.CHANNEL_DIVINITY: 3,
    Feature.RECKLESS_ATTACK: 4,
}


def dueling_pool(duelist: Duelist, declared: Declaration) -> list[Term]:
    """The dice that the maneuver splits."""
    terms = _before_halving(duelist, declared)
    if duelist.evaluated:
        terms.append(Term(duelist.evaluated, "evaluated (house rule)"))
    if declared.maneuver in CUNNING:
        if declared.maneuver is Maneuver.EVALUATE:
            terms.append(halving(terms, "Evaluate"))
        if duelist.has(Feature.FLASH_OF_GENIUS):
            terms.append(Term(2, Feature.FLASH_OF_GENIUS))
    return terms


def evaluation(duelist: Duelist, declared: Declaration) -> int:
    """Next round's bonus: the dice given up, plus 2. Last round's bonus earns nothing, so it never stacks."""
    if declared.maneuver is not Maneuver.EVALUATE:
        return 0
    return 2 - halving(_before_halving(duelist, declared), "").value


def _before_halving(duelist: Duelist, declared: Declaration) -> list[Term]:
    normal = statistics.dueling_count(duelist)
    terms = [Term(normal, "Dueling")]
    if not declared.uses:
        return terms
    if declared.using(Feature.ACTION_SURGE):
        terms.append(Term(normal // 2, Feature.ACTION_SURGE))
    if declared.using(Feature.INSPIRATION) and duelist.inspiration:
        terms.append(Term(duelist.inspiration.dice, Feature.INSPIRATION))
    return terms


def plain(duelist: Duelist, maneuver: Maneuver, target: str | None) -> Declaration:
    """A maneuver with an even split and no abilities."""
    declared = Declaration(maneuver, shares=[Share(target)] if target else [])
    declared.pool = total(dueling_pool(duelist, declared))
    declared.offense = even_split(maneuver, declared.pool)
    return declared


def own_dice(
    bout: Bout, duelist: Duelist, declared: Declaration, given: Sequence[Term] = ()
) -> tuple[list[Term], list[Term]]:
    """Offence before it is divided, and defence before any is lent. `given` is defence from elsewhere."""
    maneuver, rule = declared.maneuver, RULES[declared.maneuver]
    # A pool that has changed since the declaration, as after a Counter, keeps its proportions.
    pool = total(dueling_pool(duelist, declared))
    split = within_limit(maneuver, pool, declared.offense * pool // max(1, declared.pool))
    offense = [Term(split, "Dueling"), *statistics.attack(duelist), Term(rule.offense, maneuver.label)]
    defense = [
        Term(pool - split, "Dueling"),
        *statistics.defense(bout, duelist),
        Term(rule.defense, maneuver.label),
        *given,
    ]
    for use in declared.uses:
        if not use.countered and not _aimed_apart(declared, use):
            (defense if use.edge is Edge.DEFENSE else offense).append(Term(_boost(duelist, use), use.feature))
        if use.feature is Feature.RECKLESS_ATTACK:
            defense.append(Term(-RECKLESS_PRICE, use.feature))
    if maneuver is Maneuver.ALL_OUT_ATTACK:
        offense, defense = offense + defense, []
    elif maneuver is Maneuver.ALL_OUT_DEFENSE:
        offense, defense = [], defense + offense
    return [term for term in offense if term.value], [term for term in defense if term.value]


def _boost(duelist: Duelist, use: Use) -> int:
    """The dice that an ability adds to the pool of its edge."""
    if use.feature in BOOSTS:
        return BOOSTS[use.feature]
    return 2 * max(0, duelist.kit.features[use.feature] - 1) if use.feature is Feature.ELDRITCH_BLAST else 0


def _aimed_apart(declared: Declaration, use: Use) -> bool:
    """An Eldritch Blast joins the pool that the declaration's targets share, unless it has its own target."""
    return use.feature is Feature.ELDRITCH_BLAST and use.targets != declared.foes


def deal(bout: Bout, declarations: Mapping[str, Declaration]) -> dict[str, Hand]:
    """The hands that these declarations give, with all that they do to one another."""
    loans: list[Gift] = []
    aid: list[Gift] = []
    for name, declared in declarations.items():
        if declared.loans:
            loans += _loans(bout, bout[name], declared)
        if declared.uses:
            aid += _aid(bout[name], declared)
    gifts: dict[str, list[Gift]] = {}
    for gift in [_as_received(bout, loan) for loan in loans] + aid:
        gifts.setdefault(gift.taker, []).append(gift)
    hands = {
        name: _hand(bout, bout[name], declared, gifts.get(name, ()))
        for name, declared in declarations.items()
    }
    for loan in loans:
        hands[loan.giver].defense.append(Term(-loan.dice, f"lent to {loan.taker}"))
    for declared in declarations.values():
        for use in declared.uses:
            if Feature.HEIGHTENED in use.metamagic and not use.countered and use.targets[0] in hands:
                hands[use.targets[0]].defense.append(Term(-2, Feature.HEIGHTENED))
    return hands


def alone(bout: Bout, duelist: Duelist, declared: Declaration) -> Hand:
    """The hand that a declaration gives, before anything that the others do."""
    return deal(bout, {duelist.name: declared})[duelist.name]


def as_dealt(bout: Bout, declarations: Mapping[str, Declaration]) -> dict[str, Duelist]:
    """Stand-ins who hold those hands, for previews and odds."""
    return {name: replace(bout[name], hand=hand) for name, hand in deal(bout, declarations).items()}


def _loans(bout: Bout, lender: Duelist, declared: Declaration) -> list[Gift]:
    """The declared loans, as far as the lender can still make them."""
    loans = []
    left = total(own_dice(bout, lender, declared)[1])
    for loan in declared.loans:
        if left > 0 and bout[loan.taker].standing:
            loans.append(replace(loan, dice=min(loan.dice, left)))
            left -= loan.dice
    return loans


def _as_received(bout: Bout, loan: Gift) -> Gift:
    """Lending is no way round a condition that halves the lender's defence."""
    return replace(loan, dice=halved(loan.dice, len(bout[loan.giver].halvings(Edge.DEFENSE))))


def _aid(giver: Duelist, declared: Declaration) -> list[Gift]:
    gifts = []
    if (spell := declared.using(Feature.SPELLCASTING)) and spell.friendly:
        gifts += [Gift(giver.name, name, spell.level, "friendly spell") for name in spell.targets]
    if touch := declared.using(Feature.LAY_ON_HANDS):
        gifts.append(Gift(giver.name, touch.targets[0], giver.sheet.proficiency, Feature.LAY_ON_HANDS))
    return gifts


def gift_terms(duelist: Duelist, gifts: Sequence[Gift]) -> list[Term]:
    return [Term(gift.dice, gift.label) for gift in gifts if duelist.benefits_from(gift)]


def _hand(bout: Bout, duelist: Duelist, declared: Declaration, gifts: Sequence[Gift]) -> Hand:
    held, given = list(duelist.hand.held), list[Gift]()
    for gift in gifts:
        (held if gift.label == Feature.LAY_ON_HANDS else given).append(gift)
    if held and declared.maneuver is Maneuver.ALL_OUT_ATTACK:
        given += held
    offense, defense = own_dice(bout, duelist, declared, gift_terms(duelist, given) if given else ())
    shares = _open_shares(bout, duelist, declared)
    attacks = _divide(offense, shares)
    hand = Hand(declared.maneuver, declared.stance, attacks, 0, defense, mark=duelist.hand.mark, held=held)
    for use in declared.uses:
        if use.countered:
            continue
        if _aimed_apart(declared, use):
            attack_on(attacks, use.targets[0]).terms.append(Term(_boost(duelist, use), use.feature))
        _enhance(duelist, use, attacks)
        hand.tied |= _spell_dice(use)
        if use.feature is Feature.RAGE:
            hand.rage = use.edge
        elif use.feature in (Feature.HEX, Feature.HUNTERS_MARK):
            hand.mark = use
    hand.offense = 0 if shares else total(offense)
    for attack in attacks:
        if dice := attack.dice:
            hand.aimed[attack.target] = dice
            hand.offense += dice
    return hand


def _spell_dice(use: Use) -> dict[str, int]:
    """What a hostile spell puts on each of its targets."""
    if use.feature is not Feature.SPELLCASTING or use.friendly:
        return {}
    return dict.fromkeys(use.targets, use.level)


def _open_shares(bout: Bout, duelist: Duelist, declared: Declaration) -> list[Share]:
    """The declared shares, without foes who have since been put out of reach."""
    shares = [share for share in declared.shares if not off_limits(duelist, bout[share.target])]
    return shares or [Share(foe.name) for foe in bout.opponents(duelist)[:1]]


def _divide(offense: list[Term], shares: list[Share]) -> list[Attack]:
    pool = left = total(offense)
    if len(shares) == 1:
        return [Attack(shares[0].target, offense)] if pool else []
    dice = {}
    for share in shares:
        dice[share.target] = min(share.dice or 0, left)
        left -= dice[share.target]
    takers = [share for share in shares if share.dice is None] or shares[:1]
    for place, share in enumerate(takers):
        dice[share.target] += left // len(takers) + (place < left % len(takers))
    return [
        Attack(name, offense + ([Term(count - pool, "on other foes")] if count < pool else []))
        for name, count in dice.items()
        if count
    ]


def attack_on(attacks: list[Attack], target: str) -> Attack:
    """The attack on a target, which is added if there is none yet."""
    for attack in attacks:
        if attack.target == target:
            return attack
    attacks.append(Attack(target, []))
    return attacks[-1]


def _enhance(duelist: Duelist, use: Use, attacks: list[Attack]) -> None:
    """Add what an ability does to the dice on one target."""
    if use.feature is Feature.DIVINE_SMITE:
        terms = attack_on(attacks, use.targets[0]).terms
        terms.append(Term(use.level, use.feature))
        if duelist.has(Feature.IMPROVED_SMITE):
            terms.append(Term(1, Feature.IMPROVED_SMITE))
    elif use.feature is Feature.STUNNING_STRIKE:
        attack_on(attacks, use.targets[0]).stunning = True
    for name, dice in _spell_dice(use).items():
        attack = attack_on(attacks, name)
        attack.terms.append(Term(dice, "spell"))
        attack.dex_save = use.dex_save
    if Feature.EMPOWERED in use.metamagic:
        attack_on(attacks, use.targets[0]).terms.append(Term(2, Feature.EMPOWERED))


def apply_feint(feinter: Duelist, foe: Duelist, margin: int) -> None:
    """A fooled foe's defence is halved; one who wins the contest gets 2 dice against the feinter."""
    hand, reward = foe.hand, Term(2, SEEN_FEINT)
    if margin > 0:
        hand.fooled += 1
    if margin >= 0:
        return
    # On an All-Out Defense, `defense_dice` takes them from `tied`.
    if hand.maneuver is not Maneuver.ALL_OUT_DEFENSE:
        if off_limits(foe, feinter) or (foe.sides_with(feinter) and feinter.name not in hand.aimed):
            return
        attack_on(hand.attacks, feinter.name).terms.append(reward)
        hand.offense += reward.value
    hand.tied = hand.tied | {feinter.name: hand.tied.get(feinter.name, 0) + reward.value}
