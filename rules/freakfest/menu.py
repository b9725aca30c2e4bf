"""The main actions that a fighter is offered, and why the others are not.

Simulations build this ask at every turn, so whatever its options share is worked out once.
"""

from dataclasses import replace

from rules.asks import ASK_ME, Answer, Ask, Choice, Field, Option
from rules.freakfest.attack import ALL_HITS, Attack
from rules.freakfest.catalog import UNARMED, Item, WeaponKind, wording
from rules.freakfest.catalog.vocabulary import OBSERVE
from rules.freakfest.character import Gear, Wear
from rules.freakfest.encounter import CHECKS, Arms, Encounter, Fighter, Use
from rules.freakfest.healing import require_need
from rules.freakfest.inventory import carried, jams, repair_roll, require_room
from rules.freakfest.loot import is_secret
from rules.freakfest.orders import CAUGHT, FORCE, KNOCKOUT_NOW
from rules.freakfest.rerolls import reroll_fields
from rules.freakfest.swing import Swing
from rules.freakfest.tactics import (
    attack_again,
    bearable_attack,
    cautious_action,
    suggest_action,
    usable_weapons,
)
from rules.freakfest.targeting import Crowd, only_against, seat_choice
from rules.names import fold, listing, split_names, suggest
from rules.refusal import Refusal

NO_ROLL = "none"
_AGAINST_A_RUNNER = ("attack", "grapple", "other", "pass")
_ROLLED = ("grapple", "flee", "observe", "repair", "other")
_FLEE = Option("flee", "Flee", "d20 + DEX")
_MOST_EXITS = 25
_OBSERVE = Option("observe", "Observe", "d20 − 3 + INT; a moderator narrates")
_ROLL = Field.among("stat", "Roll", [NO_ROLL, *(check for check in CHECKS if check != OBSERVE)], NO_ROLL)
_OTHER = Option("other", "Other", "Anything else; a moderator rules on it", [_ROLL])
_PASS = Option("pass", "Pass")
_EMPTY_HANDED = "You are carrying nothing."
_BARE_HANDS = ("fist", "fists", "hands", "barehands", "punch", "kick", "none")


class _WeaponField(Field):
    """Takes the everyday words for fighting unarmed."""

    def match(self, typed: str) -> str | None:
        return super().match(typed) or (UNARMED if fold(typed) in _BARE_HANDS else None)

    def settle(self, typed: tuple[str, ...] | None) -> tuple[str, ...]:
        for name in typed or ():
            if self.match(name) is None:
                offer = suggest(name, [choice.value for choice in self.choices])
                raise Refusal(f"You have no weapon called “{name[:60]}”. {offer}")
        return super().settle(typed)


def action_ask(
    encounter: Encounter,
    fighter: Fighter,
    quarry: Fighter | None = None,
    arms: Arms | None = None,
    after: Answer | None = None,
    beyond: Fighter | None = None,
) -> Ask:
    """`quarry` is a runner just caught, against whom this is the extra action.

    `arms` are the fighter's, if they have already been worked out, and `after` their last action this turn.
    `beyond` has been ruled out of reach, and this is the action that was given back.
    """
    crowd, arms = Crowd.around(encounter, fighter, quarry), arms or fighter.arms()
    item = _item(fighter)
    offers = {
        "attack": _attack(fighter, arms, crowd),
        "grapple": _grapple(crowd),
        "flee": "You cannot flee while grappled." if fighter.grapple else _flee(fighter),
        "observe": _OBSERVE,
        "use": _use(fighter, crowd),
        "repair": _repair(fighter),
        "release": _release(encounter, fighter),
        "final push": _final_push(fighter),
        "hand over": _hand_over(item, crowd),
        "drop": Option("drop", "Drop", fields=[item], free=True) if item else _EMPTY_HANDED,
        "other": _OTHER,
        "pass": _PASS,
    }
    for name in _ROLLED if (reroll := reroll_fields(fighter)) else ():
        if isinstance(offer := offers[name], Option):
            offers[name] = replace(offer, fields=[*offer.fields, *reroll])
    if encounter.spar:
        offers |= dict.fromkeys(("observe", "other"), "That takes a moderator, and a spar has none.")
    if quarry:
        offers |= {name: only_against(quarry) for name in offers if name not in _AGAINST_A_RUNNER}

    def check(answer: Answer) -> str:
        if beyond and beyond.name in answer.many("target") and _needs_reach(answer, arms):
            raise Refusal(f"A moderator has ruled {beyond.name} out of your reach.")
        # An NPC's health and gear may be hidden, so nobody else's move is refused for them.
        match answer.choice:
            case "attack":
                return Attack.read(encounter, fighter, answer, arms).preview
            case "use":
                patient, used = (
                    encounter.fighters[answer.one("target")],
                    fighter.usable_items()[answer.one("item")],
                )
                if used.is_for_a_moderator:
                    return "This uses it up, and a moderator says what comes of it."
                if patient.npc and patient is not fighter:
                    return f"This uses it up, whether or not {patient.name} needs it."
                require_need(patient.character, used, encounter.overheal)
            case "hand over" | "drop" if not answer.one("item"):
                raise Refusal("Pick the item.")
            case "hand over":
                if not (receiver := encounter.fighters[answer.one("target")]).npc:
                    require_room(receiver.character)
                return "This takes your action."
            case "drop" if encounter.room:
                return "This costs no action. After the fight it lies here, for anyone to take."
            case "drop":
                return "This costs no action. Only a moderator can give it back."
        return ""

    def caution(answer: Answer) -> str:
        return Attack.read(encounter, fighter, answer, arms).caution if answer.choice == "attack" else ""

    automatic = not encounter.left_to_people(fighter)
    suggested = suggest_action(encounter, fighter, arms, quarry) if automatic else None
    cautious = cautious_action(encounter, fighter, arms, quarry) if suggested and not fighter.npc else None
    again = attack_again(encounter, fighter, arms, after) if after and not quarry else None
    given_back = f"You have your action back, with {beyond.name} out of reach. " if beyond else ""
    return Ask(
        fighter.name,
        "action",
        f"You have an extra action against {quarry.name}." if quarry else f"{given_back}What do you do?",
        [offer for offer in offers.values() if isinstance(offer, Option)],
        safe=Answer("pass"),
        suggested=suggested,
        cautious=cautious,
        secret=fighter.npc and fighter.has_secrets,
        main=True,
        round=encounter.round,
        extra=bool(quarry or beyond),
        follows=after is not None and not quarry,
        has_second=fighter.actions > 1 or fighter.final_push != Use.UNAVAILABLE,
        by_order=_with_a_runner(encounter, fighter, arms, quarry) if quarry else {},
        unasked=(again or (fighter.npc and suggested) or Answer("pass")) if after or quarry else None,
        caution=caution,
        opens_on="" if isinstance(offers["attack"], Option) and crowd.field().foes else "pass",
        barred={name: offer for name, offer in offers.items() if isinstance(offer, str)},
        check=check,
    )


def _needs_reach(answer: Answer, arms: Arms) -> bool:
    if answer.choice == "attack":
        return arms[answer.one("weapon")][0].kind == WeaponKind.MELEE
    return answer.choice in ("grapple", "hand over")


def _with_a_runner(
    encounter: Encounter, fighter: Fighter, arms: Arms, quarry: Fighter
) -> dict[tuple[str, str], Answer | None]:
    return {
        (CAUGHT.name, "attack"): bearable_attack(encounter, fighter, arms, quarry),
        (CAUGHT.name, "grapple"): Answer("pass")
        if quarry.grapple
        else Answer.of("grapple", target=quarry.name),
        (CAUGHT.name, "nothing"): Answer("pass"),
        (CAUGHT.name, ASK_ME): None,
    }


def repairable(fighter: Fighter) -> dict[str, int]:
    """The jammed weapons at hand that the fighter can work on, with the natural roll that each needs."""
    needs = {name: repair_roll(fighter.character, name, fighter.catalog) for name in jams(fighter.character)}
    return {name: needed for name, needed in needs.items() if needed is not None}


def _attack(fighter: Fighter, arms: Arms, crowd: Crowd) -> Option | str:
    swings = [swing for swing, _ in arms.values()]
    if not crowd.choices:
        return "There is nobody to attack."
    all_running = all(other.flight for other in crowd.fighters)
    if all_running and all(s.kind == WeaponKind.MELEE for s in swings):
        return "Only a thrown or ranged weapon reaches someone who is running."
    target = crowd.field(most=max([swing.most_targets for swing in swings]))
    weapons = [_gear(name, fighter, _weapon_note(swing, gear)) for name, (swing, gear) in arms.items()]
    unusable = [gear for gear in fighter.character.inventory if not gear.at_hand]
    lost = {gear.name: f"Your {gear} cannot be used." for gear in unusable}
    for gear in fighter.character.inventory:
        weapon = fighter.catalog.weapons.get(fold(gear.name))
        if weapon and weapon.ammo and gear.at_hand and weapon.name not in arms:
            lost[gear.name] = f"Your {gear.name} needs {weapon.ammo}, and you have none."
    best = tuple(usable_weapons(arms, all_running)[:1])
    fields = [target, _WeaponField("weapon", "Weapon", weapons, (UNARMED,), barred=lost, opening=best)]
    most_hits = max(swing.hits for swing in swings)
    if most_hits > 1:
        fields.append(Field.among("hits", "Hits", [ALL_HITS, *map(str, range(1, most_hits + 1))], ALL_HITS))
    if any(swing.training.trick_shot for swing in swings):
        fields.append(_trick_shot(fighter))
    if any(swing.training.knockout_from is not None for swing in swings):
        fields.append(KNOCKOUT_NOW)
    if any(swing.weapon or swing.training.natural_20_kills for swing in swings):
        fields.append(FORCE)
    fields += reroll_fields(fighter, [swing.effects for swing in swings])
    return Option("attack", "Attack", fields=fields)


def _gear(name: str, holder: Fighter, note: str = "") -> Choice:
    return Choice(name, note=note, secret=is_secret(name, holder.catalog))


def _weapon_note(swing: Swing, gear: Gear | None) -> str:
    if gear and gear.wear == Wear.JAMMED:
        return "Jammed: it will backfire"
    if swing.above_rank:
        return "Above your rank: it works once"
    if swing.weapon is None:
        return "Bare hands, which can hurt you too"
    dice = f", {swing.weapon.damage}" if swing.own else ""
    return f"{str(swing.kind).title()}{dice}" + (", stuns" if swing.weapon.stuns else "")


def _trick_shot(fighter: Fighter) -> Field:
    if fighter.trick_shot == Use.READY:
        choices = [Choice("no"), Choice("yes", note="Always hits, for double damage. Once a week")]
        return Field("trick", "Trick Shot", choices, ("no",))
    barred = {"yes": "This week’s Trick Shot is spent."}
    return Field("trick", "Trick Shot", [Choice("no")], ("no",), barred=barred)


def _flee(fighter: Fighter) -> Option:
    exits = fighter.exits[:_MOST_EXITS]
    return replace(_FLEE, fields=[Field.among("to", "To", exits, exits[0])]) if exits else _FLEE


def _grapple(crowd: Crowd) -> Option | str:
    target = crowd.within_reach(to_grapple=True)
    if not target.choices:
        return "There is nobody within reach to grapple."
    return Option("grapple", "Grapple", "d20 + STR, holding on 10 or more", [target])


def _use(fighter: Fighter, crowd: Crowd) -> Option | str:
    items = [_gear(name, fighter, _item_note(item)) for name, item in fighter.usable_items().items()]
    if not items:
        return "You have no item at hand that heals or does anything when used."
    patients = [seat_choice(fighter.name, fighter.side, fighter.character.health), *crowd.choices]
    target = Field("target", "Target", patients, (fighter.name,), barred=crowd.barred)
    return Option("use", "Use item", fields=[Field("item", "Item", items), target])


def _item_note(item: Item) -> str:
    words = ", ".join(wording.in_words(item, ("heals", "cures"))) or item.note
    return words[0].upper() + words[1:]


def _item(fighter: Fighter) -> Field | None:
    names = carried(fighter.character)
    # It starts empty even with one choice, so that a stray press of the button loses nothing.
    return Field("item", "Item", [_gear(name, fighter) for name in names], default=()) if names else None


def _hand_over(item: Field | None, crowd: Crowd) -> Option | str:
    if item is None:
        return _EMPTY_HANDED
    target = crowd.within_reach(to_grapple=False)
    if not target.choices:
        return "There is nobody within reach to take it."
    return Option("hand over", "Hand over", fields=[item, target])


def _repair(fighter: Fighter) -> Option | str:
    if not jams(fighter.character):
        return "You have no jammed weapon at hand."
    if weapons := repairable(fighter):
        weapon = Field("weapon", "Weapon", [_gear(name, fighter) for name in weapons])
        return Option("repair", "Repair", "Clear a jam", [weapon])
    return "Clearing a jam takes a high enough rank in the weapon, or a Nerd."


def _release(encounter: Encounter, fighter: Fighter) -> Option | str:
    if held := encounter.held_by(fighter):
        names = listing(other.name for other in held)
        return Option("release", "Release", f"Let go of {names}, and still act", free=True)
    return "You are holding nobody."


def _final_push(fighter: Fighter) -> Option | str:
    if fighter.final_push == Use.READY:
        return Option("final push", "Final Push", "An extra action each turn. Once a story day", free=True)
    if fighter.final_push == Use.USED:
        return "Your Final Push is already under way."
    return "Today’s Final Push is spent." if fighter.push_spent else "Your class has no Final Push."


def typed_attack(
    ask: Ask,
    targets: str,
    weapon: str | None,
    hits: int | None,
    trick: bool,
    knockout: bool | None = None,
    force: str | None = None,
    reroll: str | None = None,
) -> Answer:
    """`targets` has commas between names. The ask judges whether the answer is legal."""
    fields = {field.name: field for field in ask.option("attack").fields}
    if trick and "trick" not in fields:
        raise Refusal("A Trick Shot needs a rank that gives one, and a weapon that the rank covers.")
    if "knockout" not in fields:
        if knockout:
            raise Refusal("A knockout needs a rank that gives one.")
        knockout = None
    if force and FORCE.name not in fields:
        raise Refusal("Bare hands leave nothing to choose on a natural 20, so leave out force.")
    if "hits" not in fields:
        if hits not in (None, 1):
            raise Refusal(f"Your attacks have 1 hit, not {hits}.")
        hits = None
    target = fields["target"]
    names = split_names(targets, [*(choice.value for choice in target.choices), *target.barred])
    finish = None if knockout is None else "yes" if knockout else "no"
    return Answer.of(
        "attack",
        target=names,
        weapon=weapon,
        hits=hits,
        trick="yes" if trick else None,
        knockout=finish,
        force=force,
        reroll=reroll,
    )


def weapon_reminder(attacker: Fighter) -> str:
    """Return a reminder for an attack that names no weapon. "" if there was none to use."""
    weapons = listing(usable_weapons(attacker.arms()), "or")
    advice = f"You could have used {weapons}: name it under weapon."
    return f"With no weapon named, that was a punch. {advice}" if weapons else ""
