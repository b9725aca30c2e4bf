"""Initiative, the order of turns, and noticing that the fight is decided."""

from collections.abc import Callable

from rules.asks import Answer, Ask, Option
from rules.entries import Entry, Tone
from rules.freakfest.actions import act
from rules.freakfest.catalog.vocabulary import INITIATIVE
from rules.freakfest.conditions import suffer
from rules.freakfest.encounter import Encounter, Fighter, Use
from rules.freakfest.flight import let_runners_escape, run_on
from rules.freakfest.phases import change_phase, enter
from rules.freakfest.reactions import react
from rules.freakfest.wounds import hear_verdict
from rules.initiative import place_latecomer, roll_initiative, turn_order
from rules.knacks import Knack
from rules.names import listing
from rules.table import Table

OnWhiff = Callable[[str, str, Table], None]
"""Rolls and says a whiff between `you` and `foe`."""

_WAIT = Option("wait", "Keep it open")
_NOBODY_STANDING = "Nobody can act. End the encounter, heal someone or add a newcomer."
_WON = "The fight is over, and nobody is waited for. Whoever is up may still act, until a moderator ends it."


def open_fight(encounter: Encounter, table: Table) -> None:
    for fighter in encounter.fighters.values():
        enter(encounter, fighter, table)
    standing = {name: _enter(fighter, table) for name, fighter in encounter.fighters.items()}
    encounter.order = turn_order(standing, table)
    if encounter.one_sided:
        encounter.decided = True
        table.say(Entry(None, "Everyone is on one side, so the fight lasts until a moderator ends it."))
    _next_turn(encounter, table)


def join_fight(encounter: Encounter, newcomer: Fighter, table: Table) -> None:
    """A latecomer acts when their initiative next comes up."""
    enter(encounter, newcomer, table)
    _enter(newcomer, table)
    place_latecomer(newcomer.name, encounter.order, lambda name: _standing(encounter.fighters[name]))


def play_step(encounter: Encounter, table: Table, on_whiff: OnWhiff | None) -> None:
    fighter = encounter.fighters[encounter.turn]
    if fighter.caught:
        fighter.caught = [name for name in fighter.caught if encounter.fighters[name].standing]
    if encounter.verdicts:
        hear_verdict(encounter, table)
    elif encounter.given_back:
        _act_again(encounter, table)
    elif encounter.at_rest:
        _after_the_fight(encounter, table)
    elif not encounter.reacted:
        react(encounter, fighter, table)
        encounter.reacted = True
        encounter.actions_left = fighter.actions + (fighter.final_push == Use.USED)
    elif encounter.actions_left and fighter.standing:
        _take_turn(encounter, fighter, table)
    elif fighter.character.conditions and fighter.standing and not encounter.suffered:
        suffer(encounter, fighter, table)
        encounter.suffered = True
    elif any(map(_has_turn, encounter.fighters.values())):
        if on_whiff:
            _call_whiffs(encounter, fighter, table, on_whiff)
        _next_turn(encounter, table)
        return
    else:
        table.ask(_lull(encounter))
    take_stock(encounter, table)


def take_stock(encounter: Encounter, table: Table) -> None:
    """After anything that may have changed who is in the fight."""
    if not encounter.round:
        return
    for fighter in encounter.fighters.values():
        if fighter.character.health <= 0:
            change_phase(encounter, fighter, table)
    let_runners_escape(encounter, table)
    sides = encounter.sides_standing
    encounter.one_side_left = len(sides) <= 1
    if len(sides) > 1:
        encounter.decided = False
    elif not encounter.decided and not any(other.pending for other in encounter.fighters.values()):
        encounter.decided = True
        news = outcome(encounter)
        if encounter.spar or encounter.room:
            table.say(Entry(None, news.text + " The sheets are as they were." * encounter.spar, news.tone))
            return
        table.say(
            Entry(
                None, f"{news.text} A moderator can end the encounter.", news.tone, alert=True, on_board=True
            )
        )


def outcome(encounter: Encounter) -> Entry:
    sides = encounter.sides_standing
    if not sides:
        return Entry(None, "Nobody is left standing.")
    if encounter.winning_side is None:
        return Entry(None, "No side has won.")
    if encounter.spar:
        return Entry(None, f"{sides[0]} wins the spar.", Tone.RESULT)
    names = [fighter.name for fighter in encounter.fighters.values() if fighter.standing]
    roll_call = listing(names if len(names) <= 6 else [*names[:5], f"{len(names) - 5} more"])
    return Entry(None, f"One side is left standing: {sides[0]} ({roll_call}).", Tone.RESULT)


def _after_the_fight(encounter: Encounter, table: Table) -> None:
    """Only hits that are coming are answered, and only whoever chooses to act has a turn."""
    fighters = (encounter.fighters[name] for name in encounter.order)
    if threatened := next((fighter for fighter in fighters if fighter.pending), None):
        react(encounter, threatened, table)
    elif actor := encounter.fighters.get(encounter.acting):
        # The turn that was under way goes on if a foe arrives.
        turn = encounter.actions_left, encounter.last_action
        actor.stunned, actor.caught, encounter.last_action = False, [], None
        act(encounter, actor, table)
        if encounter.last_action and actor.standing:
            suffer(encounter, actor, table)
        (encounter.actions_left, encounter.last_action), encounter.acting = turn, ""
    else:
        table.ask(_lull(encounter))


def _act_again(encounter: Encounter, table: Table) -> None:
    """A voided action is taken afresh at once, and the turn that was under way then goes on."""
    actor, beyond = (encounter.fighters[name] for name in encounter.given_back[0])
    if actor.can_act and not actor.flight and not encounter.at_rest:
        turn, encounter.last_action = (encounter.actions_left, encounter.last_action), None
        act(encounter, actor, table, beyond)
        has_acted = encounter.last_action is not None
        encounter.actions_left, encounter.last_action = turn
        if not has_acted:
            return
    del encounter.given_back[0]


def _lull(encounter: Encounter) -> Ask:
    prompt = _WON if encounter.sides_standing else _NOBODY_STANDING
    return Ask(None, "lull", prompt, [_WAIT], Answer(_WAIT.value), None, resting=encounter.at_rest)


def _take_turn(encounter: Encounter, fighter: Fighter, table: Table) -> None:
    if fighter.stunned:
        fighter.stunned, fighter.caught, encounter.actions_left = False, [], 0
        table.say(Entry(fighter.name, "loses the turn, and shakes off the stun"))
    elif fighter.flight:
        run_on(encounter, fighter, table)
        encounter.actions_left = 0
    else:
        act(encounter, fighter, table)


def _has_turn(fighter: Fighter) -> bool:
    return fighter.standing or bool(fighter.pending)


def _next_turn(encounter: Encounter, table: Table) -> None:
    order, fighters = encounter.order, encounter.fighters
    later = order[order.index(encounter.turn) + 1 :] if encounter.turn else []
    name = next((name for name in later if _has_turn(fighters[name])), None)
    if name is None:
        name = next(name for name in order if _has_turn(fighters[name]))
        encounter.round += 1
        for fighter in fighters.values():
            fighter.missed.clear()
        table.say(Entry(None, f"Round {encounter.round}", Tone.HEADING))
    encounter.turn, encounter.reacted, encounter.actions_left = name, False, 0
    encounter.suffered, encounter.last_action = False, None


def _call_whiffs(encounter: Encounter, fighter: Fighter, table: Table, on_whiff: OnWhiff) -> None:
    """At the end of a turn, so that each pair is found once: when the second of them has had every swing."""
    for name, all_missed in fighter.missed.items():
        other = encounter.fighters[name]
        if all_missed and other.missed.get(fighter.name) and fighter.standing and other.standing:
            you, foe = (other, fighter) if fighter.npc and not other.npc else (fighter, other)
            on_whiff(you.name, foe.name, table)


def _enter(fighter: Fighter, table: Table) -> tuple[int, int]:
    """Note what a player brings, and roll initiative."""
    fighter.brought = None if fighter.npc else fighter.working_gear
    d20 = fighter.d20(INITIATIVE)
    hindered, knack = bool(d20.disadvantage), Knack(bool(d20.advantage))
    fighter.initiative = roll_initiative(fighter.name, d20.terms, table, disadvantage=hindered, knack=knack)
    return _standing(fighter)


def _standing(fighter: Fighter) -> tuple[int, int]:
    return fighter.initiative, fighter.character.dexterity
