"""The second step of a turn: the main action."""

from contextlib import nullcontext

from rules.entries import Entry, Told, Tone
from rules.freakfest.attack import Attack, make_attack
from rules.freakfest.catalog import Item, WeaponKind
from rules.freakfest.catalog.vocabulary import GRAPPLE, OBSERVE
from rules.freakfest.character import Wear
from rules.freakfest.damage_dice import healing_dice
from rules.freakfest.effects import D20
from rules.freakfest.encounter import Encounter, Fighter, Grapple, Use
from rules.freakfest.flight import flee
from rules.freakfest.healing import cure
from rules.freakfest.inventory import drop, hand_over, held, jammed, use_up
from rules.freakfest.loot import is_secret
from rules.freakfest.menu import NO_ROLL, action_ask, repairable
from rules.freakfest.reach import reaching
from rules.freakfest.rerolls import is_low, roll_d20, roll_for
from rules.freakfest.swing import VEILED_WEAPON
from rules.freakfest.tables import GRAPPLE_HOLDS_FROM, grapple_holds
from rules.freakfest.tactics import suggest_action
from rules.freakfest.telling import a_weapon, healed, in_public, working
from rules.freakfest.wounds import let_go, move_health
from rules.table import Table


def act(encounter: Encounter, fighter: Fighter, table: Table, beyond: Fighter | None = None) -> None:
    """`beyond` has been ruled out of the fighter's reach, for an action that this one replaces."""
    quarry = encounter.fighters[fighter.caught[0]] if fighter.caught and not beyond else None
    arms = fighter.arms()
    answer = table.ask_lazily(
        lambda: action_ask(encounter, fighter, quarry, arms, encounter.last_action, beyond),
        lambda: None if encounter.decided else suggest_action(encounter, fighter, arms, quarry),
    )
    # An action that is given back may come before the reaction to a blow.
    fighter.acted_at = fighter.acted_at if beyond else encounter.exchanges
    match answer.choice:
        case "final push":
            fighter.final_push = Use.USED
            encounter.actions_left += 1
            table.say(Entry(fighter.name, "makes a Final Push: two actions a turn from now on", Tone.BOON))
            return
        case "release":
            let_go(encounter, fighter, table)
            return
        case "drop":
            _drop(fighter, answer.one("item"), table)
            return
        case "flee":
            flee(encounter, fighter, answer.one("to") or "".join(fighter.exits[:1]), table)
            encounter.actions_left, encounter.last_action = 0, answer
            return
        case "attack":
            attack = Attack.read(encounter, fighter, answer, arms)
            is_melee = attack.swing.kind == WeaponKind.MELEE
            with reaching(encounter, fighter, attack.gear) if is_melee else nullcontext():
                if not make_attack(encounter, attack, table):
                    return
        case "grapple":
            with reaching(encounter, fighter):
                _grapple(encounter, fighter, encounter.fighters[answer.one("target")], table)
        case "observe":
            _improvise(fighter, "looks around", OBSERVE, table)
        case "other":
            _improvise(fighter, "tries something else", answer.one("stat"), table)
        case "use":
            _use(encounter, fighter, answer.one("item"), encounter.fighters[answer.one("target")], table)
        case "repair":
            _repair(fighter, answer.one("weapon"), table)
        case "hand over":
            _hand_over(fighter, answer.one("item"), encounter.fighters[answer.one("target")], table)
        case "pass":
            table.say(Entry(fighter.name, "passes"))
            # Passing gives up a Final Push's second action too, so that an absent player is awaited once.
            if not quarry:
                encounter.actions_left, encounter.last_action = 0, answer
                return
    if quarry:
        del fighter.caught[:1]
    else:
        encounter.actions_left -= 1
        encounter.last_action = answer


def _grapple(encounter: Encounter, fighter: Fighter, target: Fighter, table: Table) -> None:
    roll = roll_for(fighter, GRAPPLE, lambda it: not grapple_holds(it), table, GRAPPLE)
    holds = grapple_holds(roll)
    tone, outcome = (Tone.HIT, "held") if holds else (Tone.MISS, "no hold")
    told = Told(
        lead=f"{fighter.name} {'grabs' if holds else 'fails to grab'} {target.name}",
        rest=", who cannot dodge or flee" if holds else "",
        working=working(GRAPPLE, fighter.d20(GRAPPLE), fighter, f"{GRAPPLE_HOLDS_FROM}+"),
    )
    table.say(Entry(fighter.name, f"grabs at {target.name}", tone, roll, outcome=outcome, told=told))
    if holds:
        let_go(encounter, fighter, table)
        target.grapple = Grapple(fighter.name, roll.total, roll.natural == 20)


def _improvise(fighter: Fighter, text: str, check: str, table: Table) -> None:
    if check == NO_ROLL:
        table.say(Entry(fighter.name, f"{text}, for a moderator to rule on", alert=True, owed=True))
        return
    roll, label = roll_for(fighter, check, is_low, table), working(check, fighter.d20(check), fighter)
    told = Told("", f"{fighter.name} {text}", "and rolls", roll.total, working=label)
    table.say(Entry(fighter.name, text, Tone.ROLL, roll, told=told))
    waits = f"A moderator will say what comes of {fighter.name}’s roll."
    table.say(Entry(None, waits, alert=True, about=fighter.name, owed=True))


def _use(encounter: Encounter, user: Fighter, name: str, patient: Fighter, table: Table) -> None:
    item, shown = user.usable_items()[name], in_public(name, user)
    use_up(user.character, held(user.character, name))
    on = "" if patient is user else f" on {patient.name}"
    if item.heals:
        _heal(encounter, user, item, patient, table)
    elif item.secret or item.cures:
        table.say(Entry(user.name, f"uses {shown}{on}"))
    for condition in cure(patient.character, item):
        table.say(Entry(patient.name, f"is no longer {condition}", Tone.BOON))
    if item.note:
        text = f"uses {name}{on}: {item.note}" if item.is_for_a_moderator else f"’s {name}: {item.note}"
        note = Entry(user.name, text, audience=(user.name,) if item.secret else None)
        note.alert = note.owed = item.is_for_a_moderator and not encounter.spar
        table.say(note)


def _heal(encounter: Encounter, user: Fighter, item: Item, patient: Fighter, table: Table) -> None:
    shown = in_public(item.name, user)
    rolled = healing_dice(item.heals, shown).roll(table, user.name)
    gain = min(rolled.total, patient.character.room_to_heal(encounter.overheal))
    if patient is user:
        text, told = f"uses {shown}", healed(patient, f"{user.name} uses {shown}", "", gain)
    else:
        text = f"is patched up with {user.name}’s {'item' if item.secret else item.name}"
        told = healed(patient, f"{user.name} heals {patient.name}", f"with {shown}", gain)
    told.working = "healing" if rolled.faces else ""
    move_health(
        encounter, patient, gain, text, table, rolled if rolled.faces else None, healing=True, told=told
    )


def _drop(fighter: Fighter, name: str, table: Table) -> None:
    account, item = drop(fighter.character, name), in_public(name, fighter)
    table.say(Entry(None, account if item == name else f"{fighter.name} drops {item}."))


def _hand_over(giver: Fighter, name: str, receiver: Fighter, table: Table) -> None:
    account = hand_over(giver.character, receiver.character, name, any_amount=receiver.npc)
    item = in_public(name, giver)
    if item == name:
        table.say(Entry(None, account))
    else:
        table.say(Entry(None, f"{giver.name} hands {item} to {receiver.name}."))
        table.say(Entry(receiver.name, f"now has {name}", audience=(giver.name, receiver.name)))
    receiver.learn(giver.catalog.around(filter(None, [giver.catalog.find_gear(name)])))


def _repair(fighter: Fighter, name: str, table: Table) -> None:
    needed = repairable(fighter)[name]
    roll = roll_d20(fighter, "repair", D20(), lambda it: it.natural < needed, table) if needed > 1 else None
    cleared = roll is None or roll.natural >= needed
    tone, outcome = (Tone.BOON, "repaired") if cleared else (Tone.MISS, "still jammed")
    weapon = VEILED_WEAPON if is_secret(name, fighter.catalog) else name
    text = f"works on {a_weapon(weapon)}"
    lead = f"{fighter.name}’s {weapon} is still jammed"
    if cleared:
        lead = f"{fighter.name} clears the jam in {a_weapon(weapon)}"
    told = Told(lead=lead, working=f"repair (needs {needed})" if roll else "")
    table.say(Entry(fighter.name, text, tone, roll, outcome=outcome, told=told))
    if cleared:
        jammed(fighter.character, name).wear = Wear.SOUND
