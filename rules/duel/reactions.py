"""Reactions to take or leave: Counters, Countercharms and Inspiration. A stance answers them unasked."""

from collections.abc import Sequence

from rules.asks import Answer, Ask, Option
from rules.characters.features import Feature
from rules.duel import statistics
from rules.duel.abilities import ACTIVATED, name_of, unusable
from rules.duel.bout import Bout
from rules.duel.contests import Contest, opposed
from rules.duel.duelist import Duelist
from rules.duel.hands import BOOSTS, RECKLESS_PRICE
from rules.duel.maneuvers import Maneuver, Reaction, Stance
from rules.duel.pools import base_defense_dice, contest_dice
from rules.duel.round_state import Edge, Use
from rules.entries import Entry, Term, Tone
from rules.names import listing
from rules.table import Table

_NONE = Answer("none")


def agrees(
    duelist: Duelist,
    option: Option,
    prompt: str,
    table: Table,
    stances: Sequence[Stance] = (Stance.AUTO, Stance.COUNTER, Stance.DODGE, Stance.PARRY),
    against: Duelist | None = None,
) -> bool:
    """Offer one reaction, to take or leave.

    `stances` take it unasked, unless it goes `against` the duelist's own side. By default, they are all that
    react at all.
    """
    stance = duelist.hand.stance
    if stance is not Stance.ASK and not (stance in stances and against and duelist.sides_with(against)):
        return stance in stances
    options, yes = [option, Option("none", "Let it pass")], Answer(option.value)
    ask = Ask(duelist.name, option.value, prompt, options, safe=_NONE, suggested=yes, reaction=True)
    return table.ask(ask).choice == option.value


def _hostile_reactors(bout: Bout, duelist: Duelist) -> list[Duelist]:
    """Those who count the duelist as a foe, and whose maneuver allows a hostile reaction."""
    foes = [other for other in bout.standing if other is not duelist and not other.counts_as_ally(duelist)]
    return [foe for foe in foes if foe.hand.allows(Reaction.COUNTER)]


def counters(bout: Bout, user: Duelist, uses: Sequence[Use], table: Table) -> None:
    """Each foe may try once to Counter each of a duelist's abilities."""
    for foe in _hostile_reactors(bout, user):
        counterable = [use for use in uses if ACTIVATED[use.feature].counterable and not use.countered]
        live = {name_of(use, figures=False): use for use in counterable}
        dice = contest_dice(bout, foe, statistics.counter_pool(foe))
        if not live or not dice.count:
            continue
        option = Option("counter", "Counter", "It costs nothing to try")
        if not agrees(foe, option, f"{user.name} is using {listing(live)}. Counter?", table, against=user):
            continue
        for name, use in live.items():
            resisting = contest_dice(bout, user, statistics.counter_pool(user))
            deed = f"tries to Counter {user.name}'s {name}"
            what = f"{user.name}’s {name}"
            won, lost = f"{foe.name} counters {what}", f"{foe.name} fails to counter {what}"
            told = Contest(bout, won, lost, effect=_loss(use))
            won, lost = f"{name} is lost", f"{name} holds"
            use.countered = opposed(dice, deed, resisting, table, won=won, lost=lost, told=told) > 0


def _loss(use: Use) -> str:
    """What a Counter does to an ability. Only numbers from the rules are named, as a seat's may be hidden."""
    if use.feature not in BOOSTS:
        return ": it does nothing"
    price = f", but still costs {RECKLESS_PRICE} defence" if use.feature is Feature.RECKLESS_ATTACK else ""
    return f": it loses its {BOOSTS[use.feature]} dice{price}"


def countercharmed(bout: Bout, inspired: Duelist, table: Table) -> bool:
    """Whether a foe's Countercharm undoes the Inspiration that a duelist is spending."""
    assert inspired.inspiration
    bard = bout[inspired.inspiration.giver]
    option = Option("countercharm", "Countercharm", "Losing the roll costs a Bardic Inspiration")
    for foe in _hostile_reactors(bout, inspired):
        if foe is bard or not foe.has(Feature.COUNTERCHARM) or unusable(foe, Feature.BARDIC_INSPIRATION):
            continue
        prompt = f"{inspired.name} is spending {bard.name}'s Inspiration. Countercharm it?"
        if agrees(foe, option, prompt, table, (Stance.AUTO, Stance.COUNTER), inspired):
            ours, theirs = base_defense_dice(bout, foe), base_defense_dice(bout, bard)
            deed = f"tries a Countercharm on {inspired.name}"
            won, lost = "the Inspiration is lost", "the Inspiration holds"
            charm, what = f"{foe.name}’s Countercharm", f"{inspired.name}’s Inspiration"
            told = Contest(bout, f"{charm} undoes {what}", f"{charm} fails against {what}", Edge.DEFENSE)
            margin = opposed(ours, deed, theirs, table, won=won, lost=lost, told=told)
            if margin > 0:
                return True
            if margin < 0:
                foe.kit.features[Feature.BARDIC_INSPIRATION] -= 1
                table.say(Entry(foe.name, "loses a use of Bardic Inspiration", Tone.MISHAP))
    return False


def inspiration(bout: Bout, duelist: Duelist, edge: Edge, foe: Duelist, table: Table) -> list[Term]:
    """Held Inspiration may join any pool as it is rolled."""
    gift = duelist.inspiration
    if gift is None:
        return []
    barred = Maneuver.ALL_OUT_ATTACK if edge is Edge.DEFENSE else Maneuver.ALL_OUT_DEFENSE
    if unusable(duelist, Feature.INSPIRATION) or duelist.hand.maneuver is barred:
        return []
    option = Option("inspiration", "Spend Inspiration")
    prompt = f"Add your Inspiration to your {edge} against {foe.name}?"
    if not agrees(duelist, option, prompt, table, [Stance.AUTO]):
        return []
    lost = countercharmed(bout, duelist, table)
    duelist.inspiration = None
    return [] if lost else [Term(gift.dice, Feature.INSPIRATION)]
