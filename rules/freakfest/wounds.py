"""Damage and healing in an encounter, and all that follows from them."""

from bisect import bisect_left

from rules.asks import Answer, Ask, Option
from rules.entries import Change, Entry, Sum, Term, Told, Tone
from rules.freakfest import doses
from rules.freakfest.character import DEATH, Condition, HealthState
from rules.freakfest.encounter import Encounter, Fighter, Finish, Hit, Verdict
from rules.freakfest.phases import change_phase
from rules.freakfest.telling import wielding
from rules.table import Table

_HEALTH_AFTER = {Finish.KNOCKOUT: 0, Finish.FATAL: DEATH}
_HITS_KEPT = 6
_AFTER_DEATH = "· Their player can make another character with /freakfest sheet."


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
    told: Told | None = None,
    harm: Tone = Tone.HIT,
) -> None:
    """The death of a player's character calls them, and the moderators unless one of those `ruled` it.

    `healing` reads the same even when there was nothing to heal.
    """
    character = fighter.character
    before = character.health
    character.move_health(max(by, -before) if fighter.sparring else by)

    def tell() -> None:
        was, state = HealthState.at(before), character.state
        change = Change(fighter.name, "Health", before, character.health, state.value)
        fell = by < 0 and state != was and character.health <= 0
        tone = Tone.DOWN if fell else Tone.BOON if by > 0 or healing else harm
        if told and fighter.npc:
            told.state = f"{'still' if state == was else 'now'} {state}"
        entry = Entry(fighter.name, text, tone, roll, change=change, told=told)
        if fell and state == HealthState.DEAD and not fighter.npc:
            entry.alert, entry.notify, entry.advice = not ruled, True, _AFTER_DEATH
        table.say(entry)

    table.narrate(tell)
    if character.health <= 0:
        disengage(encounter, fighter, table)


def wound(
    encounter: Encounter,
    fighter: Fighter,
    damage: Sum,
    text: str,
    table: Table,
    *,
    ruled: bool = False,
    told: Told | None = None,
    is_hit: bool = False,
    harm: Tone = Tone.HIT,
    unhurt: tuple[str, str] | None = None,
) -> None:
    """Deal damage, less what the fighter's effects spare them.

    The amount is added to `told`. If it is none, `unhurt` has the lead and the rest to tell instead.
    """
    dealt = damage.total
    if spared := fighter.effects.spared(dealt, is_hit):
        damage = damage.plus(*spared)
    roll = damage if is_worked(damage) else None
    if told:
        # What an NPC is spared may be hidden, so it shows only in the sum.
        told.amount = dealt if fighter.npc and not damage.faces else damage.total
        told.working = (told.working or "taken") if roll else ""
        if not told.amount:
            told.amount, (told.lead, told.rest) = None, unhurt or (f"{fighter.name} is unhurt", "")
    move_health(encounter, fighter, -damage.total, text, table, roll, ruled=ruled, told=told, harm=harm)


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
    how = [wielding(hit.weapon) if hit.exchange else "", "through half a dodge" if halved else "", "for"]
    told = Told(hit.exchange, f"{hit.attacker} hits {target.name}", " ".join(filter(None, how)))
    before = target.character.health
    unhurt = told.lead, f"{how[0]} but does no damage".strip()
    text = f"takes {hit.attacker}’s hit"
    wound(encounter, target, damage, text, table, told=told, is_hit=True, unhurt=unhurt)
    # What an NPC is spared may be hidden, so the tally is of what was told.
    hit.damage, hit.cost = told.amount or 0, before - target.character.health
    encounter.fighters[hit.attacker].dealt += hit.damage
    for old in target.landed[: 1 - _HITS_KEPT]:
        maker = encounter.fighters[old.attacker]
        maker.reaches = [reach for reach in maker.reaches if not reach.has(old)]
    target.landed = [*target.landed[1 - _HITS_KEPT :], hit]
    hit.found_stunned = target.stunned
    if hit.stuns and target.can_act:
        stun(target, table, hit.exchange)
    for condition in hit.inflicts:
        _inflict(target, condition, hit.exchange, table)
    if hit.finish and not halved:
        verdict = Verdict(hit.attacker, target.name, hit.finish)
        if target.npc or target.sparring:
            _finish(encounter, verdict, table)
        else:
            encounter.verdicts.append(verdict)
    change_phase(encounter, target, table)


def take_back(encounter: Encounter, target: Fighter, hit: Hit, table: Table) -> None:
    """Cancel a hit that is coming, or undo all that one which has landed did."""
    text, told = (
        f"is spared {hit.attacker}’s hit",
        Told(lead=f"{hit.attacker}’s hit on {target.name} is cancelled"),
    )
    if hit in target.pending:
        target.pending.remove(hit)
        table.say(Entry(target.name, text, Tone.RULING, told=told))
        return
    if hit.stuns and not hit.found_stunned:
        # The stun is then that of a later hit, if there is one.
        if later := [it for it in target.landed[target.landed.index(hit) + 1 :] if it.stuns]:
            later[0].found_stunned = False
        else:
            target.stunned = False
    target.landed.remove(hit)
    tolls = doses.withdraw(target.doses, target.character, hit.exchange) if hit.inflicts else 0
    if hit.finish and (verdict := Verdict(hit.attacker, target.name, hit.finish)) in encounter.verdicts:
        encounter.verdicts.remove(verdict)
    encounter.fighters[hit.attacker].dealt -= hit.damage
    gain = min((hit.cost or 0) + tolls, target.character.room_to_heal(encounter.overheal))
    move_health(encounter, target, gain, text, table, healing=True, told=told)


def _inflict(target: Fighter, condition: Condition, exchange: str, table: Table) -> None:
    if not target.character.dead and doses.inflict(target.doses, target.character, condition, exchange):
        told = Told(exchange, state=condition.name)
        table.say(Entry(target.name, f"is now {condition.name}", Tone.MISHAP, told=told))


def land_pending(encounter: Encounter, target: Fighter, table: Table) -> None:
    while target.pending:
        land(encounter, target, target.pending.pop(0), table)


def would_kill(target: Fighter, hits: list[Hit]) -> bool:
    """Whether these hits can kill with no further word from a moderator."""
    fatal = target.npc and any(hit.finish == Finish.FATAL for hit in hits)
    return fatal or _kills(target, [hit.damage for hit in hits])


def room_to_live(target: Fighter, damage: int) -> int:
    """Return as much of a hit's damage as leaves the target alive, with the hits that they have coming."""
    coming = [hit.damage for hit in target.pending]
    return max(0, bisect_left(range(damage + 1), True, key=lambda it: _kills(target, [*coming, it])) - 1)


def _kills(target: Fighter, amounts: list[int]) -> bool:
    """An NPC's figures may be hidden, so it is judged by the worst that its state allows."""
    if target.sparring:
        return False
    if target.npc:
        return target.character.state.least - sum(amounts) <= DEATH
    effects = target.effects
    return target.character.health - sum(effects.damage_taken(it, is_hit=True) for it in amounts) <= DEATH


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


def stun(fighter: Fighter, table: Table, exchange: str = "") -> None:
    fighter.stunned, fighter.flight = True, None
    table.say(Entry(fighter.name, "is stunned for a turn", Tone.MISHAP, told=Told(exchange, state="stunned")))


def let_go(encounter: Encounter, fighter: Fighter, table: Table) -> None:
    for held in encounter.held_by(fighter):
        held.grapple = None
        table.say(Entry(fighter.name, f"lets go of {held.name}"))


def disengage(encounter: Encounter, fighter: Fighter, table: Table) -> None:
    """End all that someone who drops or leaves was caught up in."""
    fighter.stunned, fighter.grapple, fighter.flight, fighter.caught = False, None, None, []
    if fighter.character.dead and not fighter.next_phase:
        fighter.pending.clear()
    let_go(encounter, fighter, table)


def _still_to_lose(encounter: Encounter, verdict: Verdict) -> int:
    target = encounter.fighters[verdict.target]
    return 0 if target.gone else max(0, target.character.health - _HEALTH_AFTER[verdict.finish])


def _finish(encounter: Encounter, verdict: Verdict, table: Table) -> None:
    if loss := _still_to_lose(encounter, verdict):
        text = f"is {'killed' if verdict.finish == Finish.FATAL else 'knocked out'} by {verdict.attacker}"
        target, told = encounter.fighters[verdict.target], Told(lead=f"{verdict.target} {text}")
        for hit in reversed(target.landed):
            if (hit.attacker, hit.finish) == (verdict.attacker, verdict.finish):
                hit.cost = (hit.cost or 0) + loss
                break
        move_health(encounter, target, -loss, text, table, ruled=True, told=told)
