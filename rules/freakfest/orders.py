"""The choices of an encounter that a player can make ahead."""

from dataclasses import replace

from rules.asks import Choice, Field

FORCE = Field.order(
    "force",
    "On a natural 20",
    Choice("spare", "leave them alive", "Hold a weapon back from killing. A punch cannot be"),
    Choice("full", "full damage", "Even if it kills"),
    Choice("fatal", "Fatal", "Where the weapon or rank allows, and else full damage"),
)
KNOCKOUT = Field.order(
    "knockout",
    "Knockout",
    Choice("yes", note="If the roll allows. On a player’s character, a moderator must allow it"),
    Choice("no", note="Only the damage"),
)
#: In an attack the rules read it themselves, at either pace.
KNOCKOUT_NOW = replace(KNOCKOUT, choices=KNOCKOUT.choices[:-1], ahead=False)
PURSUE = Field.order(
    "pursue",
    "When a foe runs",
    Choice("yes", "pursue", "Unless there is a hit to dodge"),
    Choice("no", "let them go"),
)
CAUGHT = Field.order(
    "caught",
    "If you catch them",
    Choice("attack", "attack", "With your best weapon that cannot drop you"),
    Choice("grapple", "grapple"),
    Choice("nothing", "do nothing"),
    unsaid="If you catch them, you do nothing with the extra action: pick attack or grapple under caught.",
)
CHASE = Field.order("chase", "If they outrun you", Choice("yes", "give chase"), Choice("no", "let them go"))
REROLL = Field.order(
    "reroll",
    "If a roll fails",
    Choice("yes", "reroll", "While you have a reroll left. The new roll stands"),
    Choice("no", "keep it"),
)
STANDING_ORDERS = (FORCE, KNOCKOUT, PURSUE, CAUGHT, CHASE, REROLL)
