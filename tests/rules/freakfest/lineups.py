from rules import codec
from rules.freakfest import FreakFest
from rules.freakfest.catalog import Catalog
from rules.freakfest.character import Condition, Gear, Wear, new_character
from rules.game import Entrant, World
from tests.rules.freakfest.catalogs import OWN, random_world

PATHS = [
    (),
    ("Self Defense", "Arm Yourself"),
    ("Self Defense", "Brawler 01", "Brawler 02", "Brawler 03"),
    ("Target Practice", "Gun Range Training"),
]


def lineup(rng):
    game, world = FreakFest(), random_world(rng) if rng.random() < 0.6 else World()
    catalog = Catalog.of(world)
    own = [entry for entry in catalog if entry.name.startswith(OWN)]
    entrants = []
    for name in ["Ana", "Ben", "Cleo, the Bold", "Dev"][: rng.randint(1, 4)]:
        stats = [rng.randint(-1, 5) for _ in range(3)]
        health, class_name = (
            rng.choice([None, 8, 30]),
            rng.choice([None, *(it.name for it in catalog.classes.values())]),
        )
        character = new_character(name, *stats, health, class_name, catalog)
        character.ranks = rng.choice(PATHS)
        character.inventory = [
            Gear.new(entry) for entry in rng.sample([*catalog.weapons.values(), *catalog.items.values()], 3)
        ]
        for entry in rng.sample(own, len(own) // 2):
            character.ranks += (entry.name,) if entry.word == "rank" else ()
            character.inventory += [Gear.new(entry)] if entry.word in ("weapon", "item") else []
            character.conditions += [Condition.of(entry)] if entry.word == "condition" else []
        if rng.random() < 0.3:
            character.inventory.append(Gear("Pistol", Wear.JAMMED))
        entrants.append(
            Entrant(name, game.recruit(codec.dump(character), world), rng.choice(["", "", "Rivals"]))
        )
    for name, recruit in rng.sample(list(game.npcs(world).items())[-5:], rng.randint(1, 3)):
        entrants.append(Entrant(name, recruit, npc=True))
    return {"whiff": rng.choice(["off", "on"]), "overheal": rng.choice(["off", "on"])}, entrants
