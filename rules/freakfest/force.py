"""The attacker's choice on a great hit: how much of it to deal."""

from dataclasses import replace

from rules.asks import ASK_ME, Answer, Ask, Choice, Field, Option
from rules.entries import Entry, Sum, Told
from rules.freakfest.catalog import WeaponKind
from rules.freakfest.encounter import Fighter, Finish, Hit
from rules.freakfest.orders import FORCE, KNOCKOUT
from rules.freakfest.swing import Swing
from rules.freakfest.wounds import room_to_live, would_kill
from rules.refusal import Refusal
from rules.table import Table

_KNOCK_OUT = Answer(Finish.KNOCKOUT.value)


def choose_force(
    hit: Hit, swing: Swing, roll: Sum, target: Fighter, at_once: bool, table: Table, knockout: bool | None
) -> None:
    """Change a great hit as the attacker chooses: all of the damage, less of it, a knockout or a kill.

    `at_once` is for a hit that cannot be dodged, and `knockout` is what they chose with the attack.
    """
    natural_20, training = roll.natural == 20, swing.training
    least = training.knockout_from
    knocks_out = least is not None and roll.total >= least and target.standing
    if not (natural_20 or knocks_out):
        return
    is_grave = natural_20 and not target.sparring
    holds_back = is_grave and swing.weapon is not None and hit.damage > 0
    kills = is_grave and (swing.kind == WeaponKind.RANGED or training.natural_20_kills)
    sparing = room_to_live(target, hit.damage) if holds_back else hit.damage
    if knocks_out and knockout:
        answer = _KNOCK_OUT
    elif holds_back or kills or (knocks_out and knockout is None):
        ask = _force_ask(hit, target, sparing, holds_back, knocks_out and knockout is None, kills)
        ask.lethal = at_once and would_kill(target, [hit if target.npc else replace(hit, damage=sparing)])
        answer = table.ask(ask)
    else:
        return
    damage = int(answer.one("damage") or hit.damage)
    if answer.choice in tuple(Finish):
        hit.finish = Finish(answer.choice)
        damage = sparing if hit.finish == Finish.KNOCKOUT and not target.npc else damage
    if damage < hit.damage:
        hit.damage, told = damage, Told(hit.exchange, working=f"held back to {damage}")
        table.say(Entry(hit.attacker, f"holds back, for {damage} damage", told=told))


def _force_ask(
    hit: Hit, target: Fighter, sparing: int, holds_back: bool, knocks_out: bool, kills: bool
) -> Ask:
    """`sparing` is the most damage that is sure to leave the target alive."""
    full, fatal = Answer(str(hit.damage)), Answer(Finish.FATAL.value)
    spare = Answer.of("less", damage=sparing) if sparing < hit.damage else full
    is_deadly = spare is not full and not target.npc
    approval = "" if target.npc or target.sparring else "A moderator must allow it"
    options = [Option(full.choice, f"Full damage: {hit.damage}", "It can kill them" if is_deadly else "")]
    by_order: dict[tuple[str, str], Answer | None] = {(FORCE.name, "fatal"): fatal} if kills else {}
    if holds_back:
        amounts = sorted({*range(0, hit.damage, hit.damage // 24 + 1), sparing} - {hit.damage})
        amount = Field("damage", "Damage", [Choice(str(it)) for it in amounts], free=True)
        amount.opening = (str(sparing),) if is_deadly else ()
        note = f"{sparing} or less leaves them alive" if is_deadly else ""
        options.append(Option("less", "Less damage", note, [amount]))
    if knocks_out:
        options.append(Option(Finish.KNOCKOUT.value, "Knock out", approval))
        by_order |= {(KNOCKOUT.name, "yes"): _KNOCK_OUT, (KNOCKOUT.name, ASK_ME): None}
    if kills:
        options.append(Option(fatal.choice, "Fatal", approval))
    if holds_back or kills:
        by_order |= {(FORCE.name, "spare"): spare, (FORCE.name, "full"): full, (FORCE.name, ASK_ME): None}
        by_order.setdefault((FORCE.name, "fatal"), full)

    def check(answer: Answer) -> str:
        if answer.choice == "less" and answer.one("damage") not in map(str, range(hit.damage)):
            raise Refusal(f"Less damage is a whole number from 0 to {hit.damage - 1}.")
        return ""

    return Ask(
        hit.attacker,
        "force",
        f"How hard do you hit {target.name}?",
        options,
        safe=full if target.npc else spare,
        suggested=_KNOCK_OUT if knocks_out and target.npc else full,
        cautious=spare if is_deadly else None,
        check=check,
        by_order=by_order,
        unasked=None if kills or is_deadly else full,
    )
