"""A declaration in words and figures."""

from rules.characters.features import Feature
from rules.duel import abilities, hands
from rules.duel.bout import Bout, Ending
from rules.duel.duelist import Duelist
from rules.duel.maneuvers import Maneuver
from rules.duel.pools import Dice, defense_dice, offense_dice
from rules.duel.round_state import Declaration, Edge, halved, spelled_out, total
from rules.entries import Sum, Term
from rules.names import counted, listing

_OPEN = "This move will be shown openly, to everyone."
_HIDDEN = "This move will be hidden, except from those who beat your roll to hide it."


def preview(bout: Bout, duelist: Duelist, declared: Declaration) -> str:
    """The pools that a declaration gives, before anything that the others do."""
    lines = [_HIDDEN if declared.hidden else _OPEN]
    lines += [
        f"You see through {other.name}: {headline(theirs)}."
        for other in bout.others(duelist)
        if (theirs := other.declaration) and theirs.hidden and duelist.name in theirs.seen_by
    ]
    dealt = hands.as_dealt(bout, {duelist.name: declared})[duelist.name]
    if len(pool := hands.dueling_pool(duelist, declared)) > 1:
        lines += [f"To split: {counted(total(pool), 'die', 'dice')}", f" {spelled_out(pool)}"]
    for attack in dealt.hand.attacks:
        lines += pool_lines(f"Offence on {attack.target}", offense_dice(bout, dealt, attack))
    if not dealt.hand.attacks:
        lines.append("Offence: none")
    lines += pool_lines("Defence", defense_dice(bout, dealt))
    if declared.uses:
        lines.append(f"Using {listing(abilities.describe(use, declared.foes) for use in declared.uses)}.")
    if bonus := hands.evaluation(duelist, declared):
        lines.append(f"Next round: +{bonus} Dueling dice (house rule)")
    if declared.using(Feature.ACTION_SURGE) and bout.ending is Ending.FIRST_BLOOD:
        lines.append("The Vigor that Action Surge costs counts as first blood, and puts you out.")
    return "\n".join(lines)


def pool_lines(title: str, dice: Dice) -> list[str]:
    """A pool's size and, indented under it, how it was built."""
    if not dice.terms:
        return [f"{title}: none"]
    needed = dice.scoring.success_from
    aside = spelled_out(dice.terms) + ("" if needed == 6 else f", succeeding on {needed}+")
    return [f"{title}: {counted(dice.count, 'die', 'dice')}", f" {aside}"]


def headline(declared: Declaration) -> str:
    """Return words such as `Attack on Ben, using Rage (offence)`, less what has been countered."""
    text, foes = declared.maneuver.label, declared.foes
    if foes and declared.maneuver is not Maneuver.ALL_OUT_DEFENSE:
        text += f" on {listing(foes)}"
    if declared.loans:
        text += f", covering {listing([loan.taker for loan in declared.loans])}"
    if uses := [use for use in declared.uses if not use.countered]:
        text += f", using {listing(abilities.describe(use, foes, figures=False) for use in uses)}"
    return text


def allotment(bout: Bout, duelist: Duelist, declared: Declaration, *, brief: bool = False) -> Sum:
    """Return the dice that a declaration would roll. `brief` leaves a lone target to the headline."""
    dealt = hands.as_dealt(bout, {duelist.name: declared})[duelist.name]
    attacks, halvings = dealt.hand.attacks, len(duelist.halvings(Edge.DEFENSE))
    unnamed = brief and len(attacks) == 1
    terms = [
        Term(offense_dice(bout, dealt, it).count, "offence" if unnamed else f"offence on {it.target}")
        for it in attacks
    ]
    terms.append(Term(defense_dice(bout, dealt).count, "defence"))
    terms += [Term(halved(loan.dice, halvings), f"lent to {loan.taker}") for loan in declared.loans]
    return Sum.of(0, (), *terms)
