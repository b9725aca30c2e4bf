"""The main actions that a fighter is offered, and why the others are not."""

from collections.abc import Callable

from rules.asks import Answer, Ask, Choice, Field, Option
from rules.freakfest.attack import ALL_HITS, Attack
from rules.freakfest.catalog import UNARMED, WeaponKind
from rules.freakfest.character import Gear, Wear
from rules.freakfest.encounter import CHECKS, OBSERVE, Encounter, Fighter, Use
from rules.freakfest.healing import room_to_heal
from rules.freakfest.inventory import repair_roll
from rules.freakfest.swing import Swing
from rules.freakfest.tactics import suggest_action
from rules.names import listing

NO_ROLL = "none"
_AGAINST_A_RUNNER = ("attack", "grapple", "other", "pass")


def action_ask(encounter: Encounter, fighter: Fighter, quarry: Fighter | None = None) -> Ask:
    """`quarry` is a runner just caught, against whom this is the extra action."""
    offers = {
        "attack": _attack(encounter, fighter, quarry),
        "grapple": _grapple(encounter, fighter, quarry),
        "flee": "You cannot flee while grappled." if fighter.grapple else Option("flee", "Flee", "d20 + DEX"),
        "observe": Option("observe", "Observe", "d20 − 3 + INT; a moderator narrates"),
        "use": _use(encounter, fighter),
        "repair": _repair(fighter),
        "release": _release(encounter, fighter),
        "final push": _final_push(fighter),
        "other": _OTHER,
        "pass": Option("pass", "Pass"),
    }
    if quarry:
        only = f"This extra action has to be against {quarry.name}."
        offers = {name: offer if name in _AGAINST_A_RUNNER else only for name, offer in offers.items()}

    def check(answer: Answer) -> str:
        if answer.choice == "attack":
            return Attack.read(encounter, fighter, answer).preview
        if answer.choice == "use":
            room_to_heal(encounter.fighters[answer.one("target")].character, encounter.overheal)
        return ""

    return Ask(
        fighter.name,
        "action",
        f"You have an extra action against {quarry.name}." if quarry else "What do you do?",
        [offer for offer in offers.values() if isinstance(offer, Option)],
        safe=Answer("pass"),
        suggested=None if encounter.left_to_people(fighter) else suggest_action(encounter, fighter, quarry),
        main=True,
        barred={name: offer for name, offer in offers.items() if isinstance(offer, str)},
        check=check,
    )


def repairable(fighter: Fighter) -> dict[str, int]:
    """The jammed weapons at hand that the fighter can work on, with the natural roll that each needs."""
    jams = [gear for gear in fighter.character.inventory if gear.at_hand and gear.wear == Wear.JAMMED]
    needs = {gear.name: repair_roll(fighter.character, gear, fighter.catalog) for gear in jams}
    return {name: needed for name, needed in needs.items() if needed is not None}


_OTHER = Option(
    "other",
    "Other",
    "Anything else; a moderator rules on it",
    [Field.among("stat", "Roll", [NO_ROLL, *(check for check in CHECKS if check != OBSERVE)], NO_ROLL)],
)


def _targets(encounter: Encounter, fighter: Fighter, objection: Callable[[Fighter], str]) -> Field:
    """Everyone present to whom there is no objection, with standing foes first."""
    choices, barred = [], {}
    everyone = encounter.fighters.values()
    for other in sorted(everyone, key=lambda other: (other.side == fighter.side, not other.standing)):
        if not other.present:
            barred[other.name] = f"{other.name} {'has left the encounter' if other.gone else 'is dead'}."
        elif reason := objection(other):
            barred[other.name] = reason
        else:
            choices.append(Choice(other.name, note=f"{other.side} · {other.character.state}"))
    return Field("target", "Target", choices, barred=barred)


def _off_limits(fighter: Fighter, other: Fighter, quarry: Fighter | None) -> str:
    if other is fighter:
        return "You cannot target yourself."
    return f"This extra action has to be against {quarry.name}." if quarry and other is not quarry else ""


def _attack(encounter: Encounter, fighter: Fighter, quarry: Fighter | None) -> Option | str:
    target = _targets(encounter, fighter, lambda other: _off_limits(fighter, other, quarry))
    arms = fighter.arms()
    swings = [swing for swing, _ in arms.values()]
    if not target.choices:
        return "There is nobody to attack."
    if all(swing.kind == WeaponKind.MELEE for swing in swings) and all(
        encounter.fighters[choice.value].flight for choice in target.choices
    ):
        return "Only a thrown or ranged weapon reaches someone who is running."
    target.most = max(swing.most_targets for swing in swings)
    weapons = [Choice(name, note=_weapon_note(swing, gear)) for name, (swing, gear) in arms.items()]
    lost = {
        gear.name: f"Your {gear} cannot be used." for gear in fighter.character.inventory if not gear.at_hand
    }
    fields = [target, Field("weapon", "Weapon", weapons, (UNARMED,), barred=lost)]
    most_hits = max(swing.hits for swing in swings)
    if most_hits > 1:
        fields.append(Field.among("hits", "Hits", [ALL_HITS, *map(str, range(1, most_hits + 1))], ALL_HITS))
    if any(swing.training.trick_shot for swing in swings):
        fields.append(_trick_shot(fighter))
    return Option("attack", "Attack", fields=fields)


def _weapon_note(swing: Swing, gear: Gear | None) -> str:
    if gear and gear.wear == Wear.JAMMED:
        return "Jammed: it will backfire"
    if swing.above_rank:
        return "Above your rank: it works once"
    if swing.weapon is None:
        return "Bare hands, which can hurt you too"
    return str(swing.kind).title() + (", stuns" if swing.weapon.stuns else "")


def _trick_shot(fighter: Fighter) -> Field:
    if fighter.trick_shot == Use.READY:
        choices = [Choice("no"), Choice("yes", note="Always hits, for double damage. Once a week")]
        return Field("trick", "Trick Shot", choices, ("no",))
    return Field(
        "trick", "Trick Shot", [Choice("no")], ("no",), barred={"yes": "This week’s Trick Shot is spent."}
    )


def _grapple(encounter: Encounter, fighter: Fighter, quarry: Fighter | None) -> Option | str:
    def objection(other: Fighter) -> str:
        if reason := _off_limits(fighter, other, quarry):
            return reason
        if other.grapple:
            return f"{other.name} is already held by {other.grapple.by}."
        if other.flight:
            return f"{other.name} is running, and out of arm’s reach."
        return "" if other.standing else f"{other.name} is unconscious."

    target = _targets(encounter, fighter, objection)
    if not target.choices:
        return "There is nobody within reach to grapple."
    return Option("grapple", "Grapple", "d20 + STR, holding on 10 or more", [target])


def _use(encounter: Encounter, fighter: Fighter) -> Option | str:
    items = [Choice(name, note=f"Heals {item.heals}") for name, item in fighter.remedies().items()]
    if not items:
        return "You have no healing item at hand."
    target = _targets(encounter, fighter, lambda other: "")
    target.default = (fighter.name,)
    return Option("use", "Use an item", fields=[Field("item", "Item", items), target])


def _repair(fighter: Fighter) -> Option | str:
    if weapons := repairable(fighter):
        return Option("repair", "Repair", "Clear a jam", [Field.among("weapon", "Weapon", weapons)])
    if any(gear.at_hand and gear.wear == Wear.JAMMED for gear in fighter.character.inventory):
        return "Clearing a jam takes a high enough rank in the weapon, or a Nerd."
    return "You have no jammed weapon at hand."


def _release(encounter: Encounter, fighter: Fighter) -> Option | str:
    held = listing(other.name for other in encounter.held_by(fighter))
    return (
        Option("release", "Release", f"Let go of {held}, and still act")
        if held
        else "You are holding nobody."
    )


def _final_push(fighter: Fighter) -> Option | str:
    if fighter.final_push == Use.READY:
        return Option("final push", "Final Push", "An extra action each turn. Once a story day")
    if fighter.final_push == Use.USED:
        return "Your Final Push is already under way."
    has_it = fighter.character.class_in(fighter.catalog).final_push
    return "Today’s Final Push is spent." if has_it else "Your class has no Final Push."
