"""Words that the tellings of several rolls share, and what each choice means to a newcomer."""

from rules.entries import Told
from rules.freakfest.catalog import Weapon
from rules.freakfest.effects import D20
from rules.freakfest.encounter import Fighter
from rules.freakfest.swing import VEILED_WEAPON
from rules.freakfest.tables import CHASE_ROUNDS

#: By the key of the ask.
EXPLANATIONS = {
    "action": (
        "You have one action. An attack is d20 − 3, or better with a rank: a weapon hits on a total of 9, "
        "and a punch on 7. The hit lands on your target’s turn, unless they dodge it.\n"
        "An untrained punch costs you 1 to 3 health, hit or miss. A low roll drops or jams a weapon, "
        "and a 1 breaks it and hurts you.\n"
        "Someone grappled cannot dodge or flee. If you flee, each foe gets one try at catching you. "
        "Observe and Other ask a moderator what happens.\n"
        "With a rank that can knock out, the attack’s Knockout choice settles that before the roll.\n"
        "At 0 health you are unconscious, and at −10 dead."
    ),
    "reaction": (
        "Your turn opens with one reaction, which is free: you still get your action.\n"
        "Dodge stops one hit if d20 + DEX reaches the number given. Against a blow or a punch, one short "
        "of it halves the damage. Any other hits land.\n"
        "Pursue catches a runner with a higher d20 + DEX, for an extra action against them.\n"
        "While you are grappled you can only try to break free, with d20 + STR."
    ),
    "force": (
        "Your roll was so good that you choose how hard the hit is.\n"
        "A knockout leaves them at 0 health, and Fatal kills. Against a player’s character, either needs "
        "a moderator’s word. If they can dodge, they still get to try."
    ),
    "reroll": (
        "Something that you have lets you roll a d20 again, so many times a story day. It is offered when a "
        "roll fails or, where there is no total to reach, when the die shows 10 or less.\n"
        "The new roll stands, even if it is worse. Keeping the first costs nothing."
    ),
    "warning": (
        "Each weapon has a level, and ranks unlock the higher ones. Without the rank you can attack with "
        "it once, and then it is broken. Choosing again costs nothing."
    ),
    "chase": (
        "The runner beat your roll. If you give chase, you both roll d20 + DEX again on each of their "
        f"turns, up to {CHASE_ROUNDS} times. Roll higher, and you catch them and get an extra action against "
        "them. You keep your own turns either way."
    ),
    "verdict": (
        "An attacker has earned a knockout or a kill against a player’s character, and a moderator has the "
        "last word. The damage has landed already. A knockout leaves them at 0 health, and a kill at −10."
    ),
    "last hit": (
        "Someone is leaving, or the encounter is ending, with a hit still coming. The bot has rolled the "
        "dodge that was due. As the hit would kill a player’s character, a moderator has the last word."
    ),
    "lull": (
        "There is nobody left to fight, so there are no turns and no deadline, and conditions hurt only "
        "whoever acts. A moderator can heal someone with /mod heal, bring someone in with /mod add, or "
        "finish with /mod end."
    ),
    "roll": (
        "A moderator wants a d20 roll, with what your sheet adds to it. Higher is better. It does not use "
        "your turn. Of a blind check, only moderators see the result."
    ),
}


def working(label: str, d20: D20, fighter: Fighter, needed: str = "") -> str:
    """What the small print calls a d20 roll. What an NPC has may be hidden, so its advantage is unsaid."""
    if d20.edge and not fighter.npc:
        label += f" at {d20.edge}"
    return f"{label} (needs {needed})" if needed else label


def wielding(weapon: str) -> str:
    """`weapon` is a swing's public name, or "" for bare hands."""
    return f"with {a_weapon(weapon)}" if weapon else "unarmed"


def a_weapon(public_name: str) -> str:
    return f"a {public_name}" if public_name == VEILED_WEAPON else public_name


def in_public(name: str, holder: Fighter) -> str:
    """What everyone is told that a weapon or item is."""
    entry = holder.catalog.find_gear(name)
    if entry is None or not entry.secret:
        return name
    return a_weapon(VEILED_WEAPON) if isinstance(entry, Weapon) else "an item"


def healed(patient: Fighter, lead: str, rest: str, gain: int) -> Told:
    """How much an NPC had to heal may be hidden, so only its meter tells."""
    if patient.npc or not gain:
        return Told(lead=lead, rest=rest)
    return Told(lead=lead, rest=f"{rest} for".strip(), amount=gain, unit="health")
