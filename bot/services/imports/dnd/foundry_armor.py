"""The armor of a Foundry actor, and the way to an AC that it has chosen."""

from bot.services.imports.dnd.creatures import Creature
from bot.services.imports.dnd.documents import Node
from bot.services.imports.dnd.foundry_effects import Effects, is_attuned, system_of
from rules.characters.armor import ARMORS, Armor, Kind, natural, worn
from rules.characters.bonuses import Bonus, To
from rules.sheet import Ability

_KINDS = ("light", "medium", "heavy", "natural", "shield")
#: Each way to an AC without armor, and the class feature that it stands for.
_UNARMORED = {
    "mage": (ARMORS["mage armor"], ""),
    "draconic": (natural(13, Ability.DEX), "draconic resilience"),
    "unarmoredMonk": (natural(10, Ability.DEX, Ability.WIS), "unarmored defense"),
    "unarmoredBarb": (natural(10, Ability.DEX, Ability.CON), "unarmored defense"),
    "unarmoredBard": (natural(10, Ability.DEX, Ability.CHA), "draconic resilience"),
}


def read_armor(actor: Node, effects: Effects, creature: Creature) -> None:
    build, stored, way = creature.build, system_of(actor)["attributes.ac"], effects.text("attributes.ac.calc")
    suit, shield = _equipped(actor, effects, creature)
    build.armor = (*suit, *shield)
    if way == "flat" or (not way and stored["value"].given):
        key = "flat" if way else "value"
        total = effects.whole(f"attributes.ac.{key}", stored[key].number())
        build.ac = total if way or total != creature.figures.ac() else None
        return
    if way == "natural":
        base = effects.whole("attributes.ac.flat") - creature.figures.modifiers[Ability.DEX]
        build.armor = (natural(base, Ability.DEX), *shield)
        creature.add(Bonus(To.AC, min(0, base - 10)))
    elif way in _UNARMORED:
        build.armor += () if build.has(_UNARMORED[way][1]) else (_UNARMORED[way][0],)
    elif way not in ("default", ""):
        formula = effects.text("attributes.ac.formula") if way == "custom" else way
        build.armor = (*(_custom(formula, suit, effects, creature) or suit), *shield)
    creature.add(*effects.bonuses(To.AC, "attributes.ac.bonus"))
    creature.add(effects.shift(To.AC, "attributes.ac.value", creature.figures.ac()))
    if (least := effects.whole("attributes.ac.min")) > creature.figures.ac():
        build.ac = least


def _custom(formula: str, suit: list[Armor], effects: Effects, creature: Creature) -> list[Armor]:
    modifiers, held = creature.figures.modifiers, suit[0] if suit else natural(10, Ability.DEX)
    known = {"armor": held.base, "base": held.base, "dex": held.worth(modifiers) - held.base}
    known["flat"] = effects.whole("attributes.ac.flat")
    effects.references |= {f"attributes.ac.{name}": value for name, value in known.items()}
    if (total := effects.worked_out(formula)) is None:
        creature.notes.append(
            f"The way to work out AC (“{formula[:60]}”) is unclear, so it is armor and DEX."
        )
        return []
    is_whole = held.most is None and held.adds
    named = formula.replace("attributes.ac.dex", "abilities.dex.mod") if is_whole else formula
    adds = [ability for ability in Ability if f"@abilities.{ability.name.lower()}.mod" in named]
    return [natural(int(total) - sum(modifiers[ability] for ability in adds), *adds)]


def _equipped(actor: Node, effects: Effects, creature: Creature) -> tuple[list[Armor], list[Armor]]:
    """Return the suit and the shield, if any. Foundry counts the first of each."""
    suits: list[Armor] = []
    shields: list[Armor] = []
    for item in actor["items"]:
        system = system_of(item)
        kind = system["type"].word or system["armor.type"].word or system["armorType"].word
        if item["type"].word != "equipment" or system["equipped"].word != "true" or kind not in _KINDS:
            continue
        if pieces := shields if kind == "shield" else suits:
            creature.notes.append("Several suits of armor or shields are equipped, and the first counts.")
            continue
        base = effects.whole("armor.value", system["armor.value"].number(0 if kind == "shield" else 10), item)
        most = system["armor.dex"].number() if system["armor.dex"].given else None
        armor = Armor(Kind.SHIELD, base) if kind == "shield" else worn(base, 0 if kind == "heavy" else most)
        pieces.append(armor.called(item["name"].word))
        creature.add(*(effects.bonuses(To.AC, "armor.magicalBonus", item) if is_attuned(item) else ()))
    return suits, shields
