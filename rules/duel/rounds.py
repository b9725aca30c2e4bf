"""A round: declare from the lowest initiative up, reveal, then strike from the highest down."""

from dataclasses import replace

from rules.duel import abilities, hands, reactions
from rules.duel.attacks import make_attack
from rules.duel.autoplay import tactics
from rules.duel.bout import Bout, Stage
from rules.duel.contests import best_skill
from rules.duel.declarations import read_declaration
from rules.duel.duelist import Condition, Duelist
from rules.duel.features import Feature
from rules.duel.maneuvers import Maneuver
from rules.duel.menu import maneuver_ask
from rules.duel.opening import flinch
from rules.duel.previews import allotment, headline
from rules.duel.round_state import Declaration, Gift
from rules.duel.statistics import HIDING, READING
from rules.duel.vigor import check_sides, check_vigor, finish, lose_vigor, vigor_change
from rules.entries import Entry, Sum, Tone
from rules.table import SelfPlayingTable, Table

LAST_ROUND = 50


def step(bout: Bout, table: Table) -> None:
    match bout.stage:
        case Stage.FLINCH if bout.queue:
            flinch(bout, bout[bout.queue.pop(0)], table)
        case Stage.FLINCH:
            _open_round(bout, table)
        case Stage.DECLARE if waiting := bout.undeclared:
            _declare(bout, waiting[0], table)
        case Stage.DECLARE:
            _reveal(bout, table)
        case Stage.COUNTER if bout.queue:
            _contest_abilities(bout, bout[bout.queue.pop(0)], table)
        case Stage.COUNTER:
            _deal(bout, table)
        case Stage.ATTACK if attacker := next((one for one in bout.standing if one.hand.attacks), None):
            make_attack(bout, attacker, attacker.hand.attacks.pop(0), table)
        case Stage.ATTACK:
            _close_round(bout, table)


def _open_round(bout: Bout, table: Table) -> None:
    bout.round += 1
    bout.stage = Stage.DECLARE
    table.say(Entry(None, f"Round {bout.round}", Tone.HEADING))


def _declare(bout: Bout, duelist: Duelist, table: Table) -> None:
    """Nothing is spent until the reveal, so that a hidden maneuver leaves no trace."""
    # With nobody to choose or to read, menus and previews would be most of a simulation's work.
    unattended = isinstance(table, SelfPlayingTable)
    answer = tactics.maneuver(bout, duelist) if unattended else table.ask(maneuver_ask(bout, duelist))
    duelist.declaration = declared = read_declaration(bout, duelist, answer)
    if not declared.hidden:
        _announce(bout, duelist, declared, "declares", table)
        return
    veil = table.d20(duelist.name, best_skill(duelist, HIDING))
    table.say(Entry(duelist.name, "hides their maneuver", Tone.ROLL, veil))
    for observer in bout.others(duelist):
        look = table.d20(observer.name, best_skill(observer, READING))
        sees = look.total > veil.total
        if sees:
            declared.seen_by.append(observer.name)
        tone, outcome = (Tone.BOON, "sees through it (My view)") if sees else (Tone.MISS, "cannot tell")
        table.say(Entry(observer.name, f"watches {duelist.name}", tone, look, outcome=outcome))


def _announce(bout: Bout, duelist: Duelist, declared: Declaration, verb: str, table: Table) -> None:
    if not isinstance(table, SelfPlayingTable):
        dice = allotment(bout, duelist, declared)
        if len(dice.terms) == 1:
            caption, dice = f"Dice on {dice.terms[0].label}", replace(dice, terms=())
        else:
            caption = "Dice in all"
        # A sum with no dice hides its whole entry, so these words may hold figures.
        table.say(Entry(duelist.name, f"{verb} {headline(declared, figures=True)}. {caption}", roll=dice))


def _declarations(bout: Bout) -> list[tuple[Duelist, Declaration]]:
    return [(duelist, duelist.declaration) for duelist in bout.standing if duelist.declaration]


def _reveal(bout: Bout, table: Table) -> None:
    for duelist, declared in _declarations(bout):
        # A ruling since the declaration may have put an ability out of reach.
        declared.uses = [use for use in declared.uses if not abilities.unusable(duelist, use.feature)]
        if declared.hidden:
            declared.hidden = False
            _announce(bout, duelist, declared, "reveals", table)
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
        if len(pool := hands.dueling_pool(duelist, declared)) > 1:
            table.say(Entry(duelist.name, "has this round's Dueling pool", roll=Sum.of(0, (), *pool)))
        duelist.hand, duelist.evaluated = dealt[duelist.name], hands.evaluation(duelist, declared)
        if any(use.feature is Feature.INSPIRATION for use in declared.uses):
            duelist.inspiration = None
    for duelist, declared in declarations:
        _take_effect(bout, duelist, declared, table)
        if declared.maneuver is Maneuver.FEINT:
            _feint(bout, duelist, table)
    bout.stage = Stage.ATTACK


def _take_effect(bout: Bout, duelist: Duelist, declared: Declaration, table: Table) -> None:
    """The abilities that do something other than add dice to this round's pools."""
    if declared.using(Feature.WILD_SHAPE):
        before, duelist.wild_vigor = duelist.all_vigor, duelist.kit.wild_vigor
        table.say(Entry(duelist.name, "takes a Wild Shape", Tone.BOON, change=vigor_change(duelist, before)))
    if song := declared.using(Feature.BARDIC_INSPIRATION):
        ally = bout[song.targets[0]]
        gift = Gift(duelist.name, ally.name, duelist.kit.inspiration_dice, Feature.INSPIRATION)
        if not ally.benefits_from(gift):
            table.say(Entry(ally.name, f"is deafened, and cannot hear {duelist.name}", Tone.MISS))
        elif ally.standing:
            gift.dice += ally.inspiration.dice if ally.inspiration else 0
            ally.inspiration = gift
            table.say(Entry(ally.name, f"gains Inspiration from {duelist.name}", Tone.BOON))


def _feint(bout: Bout, feinter: Duelist, table: Table) -> None:
    bluff = table.d20(feinter.name, feinter.skills["deception"])
    table.say(Entry(feinter.name, "feints", Tone.ROLL, bluff))
    named = feinter.declaration.foes if feinter.declaration else ()
    for foe in [foe for foe in bout.foes(feinter) if foe.name in named or not feinter.sides_with(foe)]:
        look = table.d20(foe.name, best_skill(foe, READING))
        hands.apply_feint(feinter, foe, bluff.total - look.total)
        if bluff.total > look.total:
            tone, outcome = Tone.HIT, "fooled: defence halved"
        elif bluff.total == look.total:
            tone, outcome = Tone.MISS, "a tie: no effect"
        else:
            tone, outcome = Tone.MISS, "not fooled: +2 dice"
        table.say(Entry(foe.name, "reads the feint", tone, look, outcome=outcome))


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
