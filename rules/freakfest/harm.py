"""Damage and healing in an encounter, and all that follows from them."""

from rules.asks import Answer, Ask, Option
from rules.entries import Change, Entry, Sum, Term, Tone
from rules.freakfest.encounter import Encounter, Fighter, Finish, Hit, Verdict
from rules.freakfest.health import DEATH, HealthState
from rules.table import Table

_HEALTH_AFTER = {Finish.KNOCKOUT: 0, Finish.FATAL: DEATH}


def move_health(
    encounter: Encounter,
    fighter: Fighter,
    by: int,
    text: str,
    table: Table,
    roll: Sum | None = None,
    *,
    ruled: bool = False,
    healing: bool = False,
) -> None:
    """The death of a player's character calls the moderators, unless one of them `ruled` it.

    `healing` reads the same even when there was nothing to heal.
    """
    character = fighter.character
    before, was = character.health, character.state
    character.move_health(by)
    state = character.state
    change = Change(fighter.name, "Health", before, character.health, state.value)
    fell = by < 0 and state != was and character.health <= 0
    tone = Tone.DOWN if fell else Tone.BOON if by > 0 or healing else Tone.HIT
    died = fell and state == HealthState.DEAD and not fighter.npc
    table.say(Entry(fighter.name, text, tone, roll, change=change, alert=died and not ruled))
    if character.health <= 0:
        disengage(encounter, fighter, table)


def wound(
    encounter: Encounter, fighter: Fighter, damage: Sum, text: str, table: Table, *, ruled: bool = False
) -> None:
    """Deal damage, less what the fighter's class spares them."""
    spared = damage.total - fighter.character.damage_taken(damage.total, fighter.catalog)
    if spared:
        damage = damage.plus(Term(-spared, fighter.character.class_name))
    move_health(
        encounter, fighter, -damage.total, text, table, damage if is_worked(damage) else None, ruled=ruled
    )


def is_worked(damage: Sum) -> bool:
    """Whether there is more to show than one number."""
    return bool(damage.faces) or len(damage.terms) > 1


def flat(amount: int) -> Sum:
    return Sum.of(0, (), Term(amount, "damage"))


def land(encounter: Encounter, target: Fighter, hit: Hit, table: Table, halved: bool = False) -> None:
    if target.character.dead:
        return
    damage = flat(hit.damage)
    if halved:
        damage = damage.plus(Term(-(hit.damage // 2), "tied dodge"))
    wound(encounter, target, damage, f"takes {hit.attacker}’s hit", table)
    if hit.stuns and target.can_act:
        stun(target, table)
    if hit.finish and not halved:
        verdict = Verdict(hit.attacker, target.name, hit.finish)
        if target.npc:
            _finish(encounter, verdict, table)
        else:
            encounter.verdicts.append(verdict)


def land_pending(encounter: Encounter, target: Fighter, table: Table) -> None:
    while target.pending:
        land(encounter, target, target.pending.pop(0), table)


def would_kill(target: Fighter, hits: list[Hit]) -> bool:
    """Whether these hits can kill with no further word from a moderator.

    An NPC's figures may be hidden, so it is judged by the worst that its state allows.
    """
    if target.npc:
        fatal = any(hit.finish == Finish.FATAL for hit in hits)
        return fatal or target.character.state.least - sum(hit.damage for hit in hits) <= DEATH
    taken = sum(target.character.damage_taken(hit.damage, target.catalog) for hit in hits)
    return target.character.health - taken <= DEATH


def hear_verdict(encounter: Encounter, table: Table) -> None:
    verdict = encounter.verdicts[0]
    deed = "kill" if verdict.finish == Finish.FATAL else "knockout"
    if _still_to_lose(encounter, verdict):
        prompt = f"{verdict.attacker} goes for a {deed} on {verdict.target}. Is it allowed?"
        options = [Option("yes", f"Allow the {deed}"), Option("no", "Damage only")]
        if table.ask(Ask(None, "verdict", prompt, options, Answer("no"), None)).choice == "yes":
            _finish(encounter, verdict, table)
        else:
            table.say(Entry(verdict.target, f"is spared the {deed}", Tone.RULING))
    del encounter.verdicts[0]


def stun(fighter: Fighter, table: Table) -> None:
    fighter.stunned, fighter.flight = True, None
    table.say(Entry(fighter.name, "is stunned for a turn", Tone.MISHAP))


def let_go(encounter: Encounter, fighter: Fighter, table: Table) -> None:
    for held in encounter.held_by(fighter):
        held.grapple = None
        table.say(Entry(fighter.name, f"lets go of {held.name}"))


def disengage(encounter: Encounter, fighter: Fighter, table: Table) -> None:
    """End all that someone who drops or leaves was caught up in."""
    fighter.stunned, fighter.grapple, fighter.flight, fighter.caught = False, None, None, []
    if fighter.character.dead:
        fighter.pending.clear()
    let_go(encounter, fighter, table)


def _still_to_lose(encounter: Encounter, verdict: Verdict) -> int:
    target = encounter.fighters[verdict.target]
    return 0 if target.gone else max(0, target.character.health - _HEALTH_AFTER[verdict.finish])


def _finish(encounter: Encounter, verdict: Verdict, table: Table) -> None:
    if loss := _still_to_lose(encounter, verdict):
        text = f"is {'killed' if verdict.finish == Finish.FATAL else 'knocked out'} by {verdict.attacker}"
        move_health(encounter, encounter.fighters[verdict.target], -loss, text, table, ruled=True)
