"""The template of an NPC."""

from dataclasses import dataclass
from typing import Annotated

from rules.freakfest.catalog.entry import Box, Figure
from rules.freakfest.catalog.kinds import Health, Names, Price, signed_figure
from rules.freakfest.catalog.vocabulary import (
    UNARMED,
    Effectful,
)
from rules.freakfest.limits import (
    MOST_GEAR,
    MOST_RANKS,
    STAT_BOUNDS,
    within,
)
from rules.freakfest.own_attacks import inflicted_by, read_attack, split_attacks
from rules.names import fold
from rules.refusal import Refusal
from rules.sheet import PORTRAIT_LENGTH, check_portrait

MOST_ATTACKS, MOST_PHASES = 6, 10
_ATTACKS = Figure(
    "attacks: {}",
    (0, MOST_ATTACKS),
    "Claw 2d6+1, Bite 1d4 inflicts poisoned",
    split_attacks,
    ("condition",),
    inflicted_by,
    box=Box(
        "Its own attacks, one to a line",
        "Claw 2d6+1 · Spit 1d4 ranged inflicts poisoned · Tail 1d8 +2 to hit, stuns, 3 targets",
        700,
    ),
)
_PORTRAIT = Figure(
    "has a portrait", box=Box("Portrait", "The https address of an image", PORTRAIT_LENGTH, is_short=True)
)


@dataclass(frozen=True, slots=True)
class Npc(Effectful):
    word, title = "npc", "NPC templates"
    hint = "Armour comes off every hit. Actions are for each turn. Class, ranks and gear are the catalog’s"
    advice = "/mod add brings it into an encounter."
    for_players, always_told, unoffered = False, ("health",), ("price",)

    strength: Annotated[int, signed_figure("strength {}", *STAT_BOUNDS)] = 0
    dexterity: Annotated[int, signed_figure("dexterity {}", *STAT_BOUNDS)] = 0
    intelligence: Annotated[int, signed_figure("intelligence {}", *STAT_BOUNDS)] = 0
    health: Health = 20
    class_name: Annotated[str, Figure("{}", example="Jock", names=("class",), aliases=("class",))] = ""
    ranks: Annotated[Names, Figure("{}", (0, MOST_RANKS), "Self Defense", names=("rank",))] = ()
    gear: Annotated[Names, Figure("carries {}", example="Machete, Bandage", names=("weapon", "item"))] = ()
    #: Its own, as `read_attack` takes them. They are no gear, so they never jam, drop or break.
    attacks: Annotated[Names, _ATTACKS] = ()
    actions: Annotated[int, Figure("{} actions a turn", (1, 6))] = 1
    portrait: Annotated[str, _PORTRAIT] = ""
    price: Price = None
    #: There is one. It keeps its wounds, gear and conditions, and is in one fight at a time.
    unique: Annotated[bool, Figure("unique")] = False
    practice: Annotated[bool, Figure("for practice")] = False
    #: Who takes its place when it drops.
    then: Annotated[str, Figure("then {}", example="The Maw Unbound", names=("npc",))] = ""
    entrance: Annotated[str, Figure("enters with “{}”", (0, 500), "The floor splits", prose=True)] = ""

    def check(self) -> None:
        Effectful.check(self)
        within("The amount of gear", len(self.gear), 0, MOST_GEAR - len(self.attacks))
        check_portrait(self.portrait)
        if self.practice and self.secret:
            raise Refusal(f"Players could never choose to practise on {self.name} while it is secret.")
        taken = {UNARMED, *map(fold, self.gear)}
        for attack in map(read_attack, self.attacks):
            if fold(attack.name) in taken:
                raise Refusal(f"{self.name} already has something called “{attack.name}”. Rename the attack.")
            taken.add(fold(attack.name))
