"""The twenty results. A d6 or a d12 reaches only the first, more earthly ones."""

from collections.abc import Callable
from dataclasses import dataclass

from rules.entries import Entry, Told, Tone
from rules.table import Table
from rules.whiff.melee import Role
from rules.whiff.questions import EQUAL, ORDINARY, duration, one_of_the_two, roll_die, settle, yes_or_no
from rules.whiff.state import Effect, Topic, Whiff


@dataclass(frozen=True, slots=True)
class Result:
    title: str
    #: The whole rule, so that a moderator can narrate from it alone.
    text: str
    play: Callable[[Whiff, Table], None] | None = None
    assumes_weapons: bool = False
    #: An effect that does not wear off, and a choice that `{you}` then has.
    leaves: str = ""
    offers: Topic | None = None


def _helms_off(whiff: Whiff, table: Table) -> None:
    for role in Role:
        settle(whiff, Topic.HELM, role, yes_or_no(whiff.melee.fighter(role).helm), table)


def _tumble(whiff: Whiff, table: Table) -> None:
    one_of_the_two(whiff, "On top", table, "lands on top")


def _knocked_back(whiff: Whiff, table: Table) -> None:
    yours, theirs = whiff.melee.you.hit_dice, whiff.melee.foe.hit_dice
    lesser = None
    if yours is not None and theirs is not None:
        lesser = EQUAL if yours == theirs else Role.YOU if yours < theirs else Role.FOE
    settle(whiff, Topic.HIT_DICE, Role.YOU, lesser, table)


def _din(whiff: Whiff, table: Table) -> None:
    roll = roll_die(6, whiff.melee.you, table)
    outcome = "something is coming" if roll.total == 1 else "nothing comes"
    text = "Wandering-monster check (1 in 6, house rule)"
    told = Told(lead=outcome.capitalize(), working=f"{text}:")
    table.say(Entry(None, text, Tone.ROLL, roll, outcome=outcome, told=told))


def _disarm(whiff: Whiff, table: Table) -> None:
    settle(whiff, Topic.NATURAL_WEAPONS, Role.FOE, yes_or_no(whiff.melee.foe.natural_weapons), table)


def _pinned(whiff: Whiff, table: Table) -> None:
    rounds = duration(whiff, 3, "Pinned for", table)
    whiff.leave("{you} is pinned, but can fight", rounds, "{you} tears free as this round ends.")


def _war_sigil(whiff: Whiff, table: Table) -> None:
    name = one_of_the_two(whiff, "Stepped on by", table, "trod on it")
    ending = f"{name} floats 10 feet up for this round, and then drifts down unhurt."
    whiff.effect = Effect(f"{name} floats 10 feet up", 1, ending)


def _skyknife(whiff: Whiff, table: Table) -> None:
    rounds = duration(whiff, 6, "It falls in", table)
    ending = "{you}'s weapon falls. The moderator rules on whether it hits anyone below."
    whiff.leave("{you}'s weapon is overhead", rounds, ending)
    settle(whiff, Topic.CEILING, Role.YOU, yes_or_no(whiff.melee.ceiling), table)


def _glow(whiff: Whiff, table: Table) -> None:
    rounds = duration(whiff, 6, "The glow lasts", table)
    ending = "The glow fades from {you} and {foe} as this round ends."
    whiff.leave("{you} and {foe} glow: AC 4 worse", rounds, ending)


def _dead_realm(whiff: Whiff, table: Table) -> None:
    ending = "{you} roams the Dead Realm for this round, and then returns at the spot reached."
    whiff.leave("{you} is in the Dead Realm", 1, ending)


def _shattered(whiff: Whiff, table: Table) -> None:
    for role in Role:
        fighter = whiff.melee.fighter(role)
        if fighter.natural_weapons:
            table.say(Entry(fighter.name, "has natural weapons: the moderator rules on what breaks"))
        else:
            bonus = None if fighter.magic_bonus is None else str(fighter.magic_bonus or ORDINARY)
            settle(whiff, Topic.MAGIC, role, bonus, table)


SPARKS, OIL = 8, 9

RESULTS = {
    1: Result(
        "Helms off",
        "{you} and {foe} each catch a glancing blow that sends a helm flying. A bare head takes 1d6 damage.",
        _helms_off,
    ),
    2: Result(
        "Tumble",
        "{you} and {foe} go down in a heap. There is room for fists, feet and daggers, but nothing longer.",
        _tumble,
    ),
    3: Result(
        "Swapped weapons",
        "{you} and {foe} lock hilts and shove apart, and each is left standing over the other's weapon.",
        assumes_weapons=True,
    ),
    4: Result(
        "Cut strap",
        "{foe} slices through a strap, and the first item on {you}'s inventory drops to the ground.",
    ),
    5: Result(
        "Knocked back",
        "{you} and {foe} collide, and the one with fewer Hit Dice reels back. If an ally stands behind, that "
        "ally falls over unless they make a save of the moderator's choosing.",
        _knocked_back,
    ),
    6: Result(
        "Wreckage",
        "{you} and {foe} hit everything but each other. The moderator says what suffers: a split beam, a "
        "spilled brazier, a smashed table, something priceless.",
    ),
    7: Result(
        "Loose tooth",
        "A stray elbow costs {you} no hit points, but leaves a tooth dangling. Spat at {foe}, it is worth +4 "
        "to hit next round. Left where it is, it might yet be mended.",
        offers=Topic.TOOTH,
    ),
    SPARKS: Result(
        "Sparks",
        "Steel skids along stone and showers {you} and {foe} with sparks. Their hair singes, and any "
        "uncovered paper or oil catches fire.",
    ),
    OIL: Result(
        "Oil everywhere",
        "{you} grazes a flask or gland of oil on {foe}, and it bursts over them both and the ground below.",
        leaves="{you}, {foe} and the ground are soaked in oil",
    ),
    10: Result(
        "An opening",
        "{foe}'s guard slips for a heartbeat. {you} can let it pass, or swing for a sure hit with the better "
        "of two damage rolls and leave the weapon stuck in the wound.",
        offers=Topic.OPENING,
        assumes_weapons=True,
    ),
    11: Result(
        "Grit in the eyes",
        "{foe}'s wild stroke flings dirt and sweat across {you}'s face. {you}'s AC is 4 worse until a round "
        "goes on clearing it.",
        leaves="{you} is half blind with grit: AC 4 worse",
        offers=Topic.GRIT,
    ),
    12: Result(
        "What a din", "{you} and {foe} meet with a clang that carries to whatever lurks nearby.", _din
    ),
    13: Result(
        "Disarmed",
        "With a lucky twist, {you} sends the weapon spinning away behind {foe}. A foe who fights with "
        "natural weapons takes 1d6 damage instead.",
        _disarm,
    ),
    14: Result(
        "Pinned",
        "{foe} nails {you} to the spot, and has to let go of the weapon. {you} can fight, but cannot move.",
        _pinned,
        assumes_weapons=True,
    ),
    15: Result(
        "War-sigil",
        "A worn-out sigil from some old war flares under {you} and {foe}. Whoever trod on it hangs 10 feet "
        "up for the next round, and is then set down softly.",
        _war_sigil,
    ),
    16: Result(
        "Skyknife",
        "{foe} bats {you}'s weapon straight up. It will drop from the ceiling on whoever is below or, under "
        "open sky, at someone nearby.",
        _skyknife,
        assumes_weapons=True,
    ),
    17: Result(
        "Aglow",
        "Stray magic feeds on their ill will, and {you} and {foe} shine as bright as torches. While it "
        "lasts, the AC of each is 4 worse.",
        _glow,
    ),
    18: Result(
        "Gore",
        "{you} and {foe} are suddenly red from head to foot. It may be someone else's blood, or the applause "
        "of a god who likes this sort of thing.",
    ),
    19: Result(
        "The Dead Realm",
        "{foe}'s killing stroke cuts only air: {you} has slipped into the Dead Realm, a chill grey mist "
        "where only the local spirits and undead remain. {you} has 1 round to walk it, and returns at the "
        "spot reached. While there, any treasure that {you} did not bring is dust.",
        _dead_realm,
    ),
    20: Result(
        "Shattered",
        "{you} and {foe} strain blade against blade until both snap. A magic weapon survives if a d6 plus "
        "its bonus makes 4 or more.",
        _shattered,
        assumes_weapons=True,
    ),
}
