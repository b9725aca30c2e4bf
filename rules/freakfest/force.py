"""The attacker's say in a great hit: all of the damage, less of it, a knockout or a kill."""

from rules.asks import Answer, Ask, Choice, Field, Option
from rules.entries import Entry, Sum, Told
from rules.freakfest.catalog import WeaponKind
from rules.freakfest.encounter import Fighter, Finish, Hit
from rules.freakfest.swing import Swing
from rules.freakfest.wounds import would_kill
from rules.refusal import Refusal
from rules.table import Table


def choose_force(
    hit: Hit, swing: Swing, roll: Sum, target: Fighter, at_once: bool, table: Table, knockout: bool | None
) -> None:
    """Changes the hit as the attacker chooses.

    `at_once` is for a hit that cannot be dodged, and `knockout` is what they chose with the attack.
    """
    natural_20, training = roll.natural == 20, swing.training
    least = training.knockout_from
    knocks_out = least is not None and roll.total >= least and target.standing
    if knocks_out and knockout:
        hit.finish = Finish.KNOCKOUT
        return
    if not (natural_20 or knocks_out):
        return
    full = Answer(str(hit.damage))
    options = [Option(full.choice, f"Full damage: {hit.damage}")]
    approval = "" if target.npc else "A moderator must allow it"
    suggested = full
    if natural_20 and swing.weapon and hit.damage:
        amounts = [Choice(str(amount)) for amount in range(0, hit.damage, hit.damage // 25 + 1)]
        options.append(Option("less", "Less damage", fields=[Field("damage", "Damage", amounts, free=True)]))
    if knocks_out and knockout is None:
        options.append(Option(Finish.KNOCKOUT.value, "Knock out", approval))
        suggested = Answer(Finish.KNOCKOUT.value) if target.npc else full
    if natural_20 and (swing.kind == WeaponKind.RANGED or training.natural_20_kills):
        options.append(Option(Finish.FATAL.value, "Fatal", approval))
    if len(options) == 1:
        return

    def check(answer: Answer) -> str:
        if answer.choice == "less" and answer.one("damage") not in map(str, range(hit.damage)):
            raise Refusal(f"Less damage is a whole number from 0 to {hit.damage - 1}.")
        return ""

    prompt = f"How hard do you hit {target.name}?"
    lethal = at_once and would_kill(target, [hit])
    ask = Ask(hit.attacker, "force", prompt, options, full, suggested, lethal=lethal, check=check)
    answer = table.ask(ask)
    if answer.choice == "less":
        hit.damage = int(answer.one("damage"))
        told = Told(hit.exchange, working=f"held back to {hit.damage}")
        table.say(Entry(hit.attacker, f"holds back, for {hit.damage} damage", told=told))
    elif answer.choice != full.choice:
        hit.finish = Finish(answer.choice)
