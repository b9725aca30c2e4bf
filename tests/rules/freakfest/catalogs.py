"""Seeded random catalogs, typed as a moderator would type them. The contract suites play them."""

from contextlib import suppress

from rules.freakfest.catalog import Catalog
from rules.freakfest.catalog.vocabulary import ROLLS
from rules.refusal import Refusal
from tests.rules.freakfest.fights import entry, world_with

OWN = "Own"
_DAMAGE = ("0", "3", "1d4+1", "2d8", "1d6-3")


def random_world(rng):
    entries = []
    for kind in ("condition", "item", "weapon", "rank", "class", "npc"):
        for number in range(3):
            entries.append(_random_entry(rng, kind, f"{OWN} {kind} {number}", entries))
    return world_with(*entries)


def _random_entry(rng, kind, name, earlier):
    """Whatever is refused is drawn again."""
    while True:
        offered = _effects(rng) + _figures(rng, kind, earlier)
        with suppress(Refusal):
            made = entry(kind, name, ", ".join(it for it in offered if rng.random() < 0.4))
            Catalog.of(world_with(*earlier, made)).check()
            return made


def _effects(rng):
    first, second, third, fourth = (rng.choice(ROLLS[:6] if rng.random() < 0.5 else ROLLS) for _ in range(4))
    return [
        f"bonus={first} {rng.randint(1, 4):+d}, {second} {rng.randint(-4, -1)}",
        f"advantage={third}",
        f"disadvantage={fourth}",
        f"armour={rng.randint(1, 2)}",
        f"rerolls={rng.randint(1, 2)}",
    ]


def _figures(rng, kind, earlier):
    def one(word):
        return rng.choice([it.name for it in earlier if it.word == word] or ["none"])

    failure, damage = rng.choice(["miss", "jams", "dropped", "breaks"]), rng.choice(_DAMAGE)
    table = f"table=3 {failure}; 8 miss; 14 {damage}; 15+ 1d6 {one('condition')}"
    return {
        "condition": [f"modifier={rng.randint(-3, 2)}", "damage=1", f"turns={rng.randint(1, 3)}"],
        "item": [f"heals={rng.choice(_DAMAGE)}", f"cures={one('condition')}", "charges=3", "note=It hums"],
        "weapon": [
            f"kind={rng.choice(['ranged', 'thrown'])}",
            f"damage={damage}",
            f"inflicts={one('condition')}",
            f"ammo={one('item')}",
            f"charges={rng.randint(1, 3)}",
            "targets=2",
            table,
        ],
        "rank": [f"covers={rng.choice(['unarmed', 'melee', 'ranged'])}", "hits=2", table],
        "class": ["damage_reduction=25", "final_push=yes", "disadvantage_choice=dodge, attack"],
        "npc": [
            f"health={rng.randint(4, 25)}",
            f"gear={one('weapon')}, {one('item')}",
            f"class={one('class')}",
            f"attacks=Bite 1d4 inflicts {one('condition')}",
            "actions=2",
            f"then={one('npc')}",
            "entrance=It stirs",
        ],
    }[kind]
