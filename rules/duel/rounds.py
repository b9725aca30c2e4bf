"""A round: declare from the lowest initiative up, reveal, then strike from the highest down."""

from dataclasses import replace
from functools import partial

from rules.asks import Answer
from rules.characters.features import Feature
from rules.duel import abilities, hands, reactions
from rules.duel.attacks import make_attack
from rules.duel.autoplay import tactics
from rules.duel.bout import Bout, Stage
from rules.duel.contests import feint, hide
from rules.duel.declarations import read_declaration
from rules.duel.duelist import Condition, Duelist
from rules.duel.maneuvers import Maneuver
from rules.duel.menu import maneuver_ask
from rules.duel.opening import flinch
from rules.duel.previews import allotment, headline
from rules.duel.round_state import Declaration, Edge, Gift
from rules.duel.vigor import check_sides, check_vigor, finish, lose_vigor, vigor_change
from rules.entries import Entry, Sum, Told, Tone
from rules.names import listing
from rules.table import Table

LAST_ROUND = 50


def step(bout: Bout, table: Table) -> None:
    match bout.stage:
        case Stage.ATTACK:
            _attack_step(bout, table)
        case Stage.DECLARE if waiting := bout.undeclared:
            _declare(bout, waiting[0], table)
        case Stage.DECLARE:
            _reveal(bout, table)
        case Stage.COUNTER if bout.queue:
            _contest_abilities(bout, bout[bout.queue.pop(0)], table)
        case Stage.COUNTER:
            _deal(bout, table)
        case Stage.FLINCH if bout.queue:
            flinch(bout, bout[bout.queue.pop(0)], table)
        case Stage.FLINCH:
            _open_round(bout, table)


def _attack_step(bout: Bout, table: Table) -> None:
    for attacker in bout.standing:
        if attacker.hand.attacks:
            make_attack(bout, attacker, attacker.hand.attacks.pop(0), table)
            return
    _close_round(bout, table)


def _open_round(bout: Bout, table: Table) -> None:
    bout.round += 1
    bout.stage = Stage.DECLARE
    table.say(Entry(None, f"Round {bout.round}", Tone.HEADING))


def _declare(bout: Bout, duelist: Duelist, table: Table) -> None:
    answer = table.ask_lazily(lambda: maneuver_ask(bout, duelist), lambda: tactics.maneuver(bout, duelist))
    declare(bout, duelist, answer, table)


def declare(bout: Bout, duelist: Duelist, answer: Answer, table: Table) -> None:
    """Nothing is spent until the reveal, so that a hidden maneuver leaves no trace."""
    duelist.declaration = declared = read_declaration(bout, duelist, answer)
    if declared.hidden:
        hide(bout, duelist, declared, table)
    else:
        table.narrate(partial(_announce, bout, duelist, declared, "declares", table))


def _announce(bout: Bout, duelist: Duelist, declared: Declaration, verb: str, table: Table) -> None:
    words, label = headline(declared), declared.maneuver.label
    dice = allotment(bout, duelist, declared, brief=True)
    # The small print goes when a seat's figures are hidden, so it may hold them.
    slots = [f"level {use.level} slot · " for use in declared.uses if use.level]
    causes = duelist.halvings(Edge.DEFENSE)
    working = "".join(slots) + (f"after halving for being {listing(causes)}, " if causes else "") + "dice:"
    if len(dice.terms) == 1:
        working, dice = working.replace("dice:", f"dice on {dice.terms[0].label}:"), replace(dice, terms=())
    # After a reveal the attacks follow, and show where every die went.
    working = working if verb == "declares" else ""
    told = Told("", f"{duelist.name} {verb} {label}", words.removeprefix(label).lstrip(), working=working)
    table.say(Entry(duelist.name, f"{verb} {words}", roll=dice, told=told))


def _declarations(bout: Bout) -> list[tuple[Duelist, Declaration]]:
    return [(duelist, duelist.declaration) for duelist in bout.standing if duelist.declaration]


def _reveal(bout: Bout, table: Table) -> None:
    for duelist, declared in _declarations(bout):
        if declared.uses:
            # A ruling since the declaration may have put an ability out of reach.
            declared.uses = [use for use in declared.uses if not abilities.unusable(duelist, use.feature)]
        if declared.hidden:
            declared.hidden = False
            table.narrate(partial(_announce, bout, duelist, declared, "reveals", table))
        hand = duelist.hand
        hand.maneuver, hand.stance, hand.rage = declared.maneuver, declared.stance, None
        for use in declared.uses:
            abilities.pay(duelist, use)
        if declared.using(Feature.ACTION_SURGE):
            table.say(Entry(duelist.name, "pays for Action Surge", change=lose_vigor(duelist, 1)))
    bout.stage = Stage.COUNTER
    bout.queue = [duelist.name for duelist, declared in _declarations(bout) if declared.uses]


def _contest_abilities(bout: Bout, duelist: Duelist, table: Table) -> None:
    if duelist.declaration is None:
        return
    reactions.counters(bout, duelist, duelist.declaration.uses, table)
    # A Reaction Attack since the reveal may have taken the dice.
    if duelist.inspiration and (spent := duelist.declaration.using(Feature.INSPIRATION)):
        spent.countered = reactions.countercharmed(bout, duelist, table)


def _deal(bout: Bout, table: Table) -> None:
    declarations = _declarations(bout)
    for duelist, declared in declarations:
        if aura := declared.using(Feature.AURA):
            duelist.warded = aura.targets
    dealt = hands.deal(bout, {duelist.name: declared for duelist, declared in declarations})
    for duelist in bout.standing:
        duelist.hand.attacks = []
    for duelist, declared in declarations:
        may_differ = declared.uses or duelist.evaluated or declared.maneuver in hands.CUNNING
        if may_differ and len(pool := hands.dueling_pool(duelist, declared)) > 1:
            table.say(Entry(duelist.name, "has this round's Dueling pool", roll=Sum.of(0, (), *pool)))
        duelist.hand, duelist.evaluated = dealt[duelist.name], hands.evaluation(duelist, declared)
        if duelist.inspiration and any(use.feature is Feature.INSPIRATION for use in declared.uses):
            duelist.inspiration = None
    for duelist, declared in declarations:
        if declared.uses or declared.loans:
            _take_effect(bout, duelist, declared, table)
        if declared.maneuver is Maneuver.FEINT:
            feint(bout, duelist, table)
    bout.stage = Stage.ATTACK


def _take_effect(bout: Bout, duelist: Duelist, declared: Declaration, table: Table) -> None:
    """The abilities that do something other than add dice to this round's pools."""
    if declared.using(Feature.WILD_SHAPE):
        before, duelist.wild_vigor = duelist.all_vigor, duelist.kit.wild_vigor
        table.say(Entry(duelist.name, "takes a Wild Shape", Tone.BOON, change=vigor_change(duelist, before)))
    helped = [name for use in declared.uses if abilities.helps(use) for name in use.targets]
    for name in dict.fromkeys([*helped, *(loan.taker for loan in declared.loans)]):
        if name != duelist.name and not bout[name].hears:
            text = f"is deafened, and cannot hear {duelist.name}, whose help is lost"
            table.say(Entry(name, text, Tone.MISS))
    if song := declared.using(Feature.BARDIC_INSPIRATION):
        ally = bout[song.targets[0]]
        if ally.hears and ally.standing:
            dice = duelist.kit.inspiration_dice + (ally.inspiration.dice if ally.inspiration else 0)
            ally.inspiration = Gift(duelist.name, ally.name, dice, Feature.INSPIRATION)
            table.say(Entry(ally.name, f"gains Inspiration from {duelist.name}", Tone.BOON))


def _close_round(bout: Bout, table: Table) -> None:
    for duelist in bout.standing:
        check_vigor(bout, duelist, table)
    check_sides(bout, table)
    for duelist in bout.duelists.values():
        duelist.previous, duelist.declaration, duelist.worn = duelist.declaration, None, 0
    if bout.stage is Stage.OVER:
        return
    if bout.round >= LAST_ROUND:
        finish(bout, f"After {LAST_ROUND} rounds the duel is a draw (house rule).", table)
        return
    for duelist in bout.standing:
        if duelist.stunned_through is not None and duelist.stunned_through <= bout.round:
            duelist.stunned_through = None
            del duelist.conditions[Condition.STUNNED]
            table.say(Entry(duelist.name, "is no longer stunned"))
    _open_round(bout, table)
