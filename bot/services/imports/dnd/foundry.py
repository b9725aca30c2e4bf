"""An actor of Foundry's dnd5e system. Old versions store AC and hit points, and new ones work them out."""

import math
import re

from bot.services.imports.dnd.creatures import INITIATIVE, Creature, slots_in
from bot.services.imports.dnd.documents import Node
from bot.services.imports.dnd.foundry_effects import Figures, is_attuned, system_of
from rules.refusal import Refusal
from rules.sheet import ABILITY_WORDS, FIFTH_EDITION_SKILLS, SKILLS, Ability, ClassLevels

_KEYS = "acr ani arc ath dec his ins itm inv med nat prc prf per rel slt ste sur"
_SKILLS = dict(zip(_KEYS.split(), FIFTH_EDITION_SKILLS, strict=True))
_SIZES = {"sm": "small", "med": "medium", "lg": "large", "grg": "gargantuan"}
_ARMORS = ("light", "medium", "heavy", "natural")
_PHYSICAL = (Ability.STR, Ability.DEX, Ability.CON)
_AC_FORMULAS = {
    "natural": "@attributes.ac.flat",
    "default": "@attributes.ac.armor + @attributes.ac.dex",
    "mage": "13 + @abilities.dex.mod",
    "draconic": "13 + @abilities.dex.mod",
    "unarmoredMonk": "10 + @abilities.dex.mod + @abilities.wis.mod",
    "unarmoredBarb": "10 + @abilities.dex.mod + @abilities.con.mod",
    "unarmoredBard": "10 + @abilities.dex.mod + @abilities.cha.mod",
}
_MOST_LEVELS = 30


def is_foundry(document: Node) -> bool:
    system = system_of(document)
    return "attributes" in system and "value" in system["abilities.str"]


def read_foundry(actor: Node) -> Creature:
    kind = actor["type"].word or "character"
    if kind not in ("character", "npc"):
        raise Refusal(f"It is a Foundry {kind}. Export a character or an NPC.")
    creature = Creature.named(actor["name"].text, monster=kind == "npc")
    reader = _Reader(actor, creature)
    reader.level()
    reader.scores()
    creature.sheet.hp = reader.hit_points()
    creature.sheet.ac = reader.armor_class()
    reader.saves()
    reader.skills()
    reader.features()
    return creature


def _description(item: Node) -> str:
    """Without its HTML and its links."""
    return re.sub(r"<[^<>]*+>|\[\[[^\[\]]*+\]\]", " ", system_of(item)["description"].text)


class _Reader:
    def __init__(self, actor: Node, creature: Creature) -> None:
        self._actor, self._system = actor, system_of(actor)
        self._creature, self._sheet, self._notes = creature, creature.sheet, creature.notes
        self._figures = Figures(actor, creature.notes)
        first = self._system["details.originalClass"].text
        self._classes = sorted(self._items("class"), key=lambda item: not first or item["_id"].text != first)

    def level(self) -> None:
        creature, details = self._creature, self._system["details"]
        subclasses = {system_of(i)["classIdentifier"].word: i["name"].word for i in self._items("subclass")}
        classes = []
        for item in self._classes:
            system = system_of(item)
            name = system["identifier"].word or item["name"].word
            subclass = subclasses.get(name, system["subclass"].word)
            classes.append(ClassLevels(name.replace("-", " "), system["levels"].number(1), subclass))
            self._figures.references[f"classes.{name}.levels"] = classes[-1].levels
        if creature.monster:
            creature.set_rating(details["cr"].text)
        elif classes:
            creature.set_classes(classes)
            if self._is_2024:
                creature.note_rules_of_2024()
        else:
            self._sheet.level = details["level"].number(0) or 1
            creature.notes.append(f"It has no class, and is taken to be level {self._sheet.level}.")
        usual = self._sheet.proficiency
        creature.add_proficiency(math.floor(self._figures.number("attributes.prof", usual)) - usual)
        self._figures.references |= dict.fromkeys(("prof", "attributes.prof"), creature.proficiency)
        self._figures.references["details.level"] = self._sheet.level

    def scores(self) -> None:
        for ability in Ability:
            path = f"abilities.{ability.name.lower()}"
            score = math.floor(self._figures.number(f"{path}.value", self._system[f"{path}.value"].number()))
            setattr(self._sheet, ability.value, score)
            self._figures.references |= {f"{path}.value": score, f"{path}.mod": self._sheet.modifier(ability)}

    def hit_points(self) -> int:
        figures, stored = self._figures, self._system["attributes.hp.max"]
        if stored.given or self._creature.monster or not self._classes:
            return math.floor(figures.number("attributes.hp.max", stored.number()))
        constitution = self._sheet.modifier(Ability.CON)
        gains = [gain for item in self._classes for gain in self._gains(item, item is self._classes[0])]
        total = sum(max(1, gain + constitution) for gain in gains)
        total += self._sheet.level * figures.whole("attributes.hp.bonuses.level")
        total += figures.whole("attributes.hp.bonuses.overall")
        return math.floor(figures.number("attributes.hp.max", total))

    def _gains(self, item: Node, first: bool) -> list[int]:
        """What each level of a class rolled or took."""
        system = system_of(item)
        written = system["hd.denomination"].word or system["hitDice"].word
        if not re.fullmatch("d[0-9]{1,2}", written):
            raise Refusal(f"It has no maximum hit points, and its class {item['name'].word} has no hit die.")
        die = int(written[1:])
        usual = {"max": die, "avg": die // 2 + 1}
        taken = next((a["value"] for a in system["advancement"] if a["type"].text == "HitPoints"), Node(None))
        gains = []
        for level in range(1, min(system["levels"].number(1), _MOST_LEVELS) + 1):
            gain = taken[str(level)]
            if not gain.given:
                self._notes.append("Some levels have no hit points recorded, and take the fixed amount.")
            fixed = usual["max" if first and level == 1 else "avg"]
            gains.append(usual.get(gain.word) or gain.number(fixed))
        return gains

    def armor_class(self) -> int:
        figures, stored = self._figures, self._system["attributes.ac"]
        way = figures.text("attributes.ac.calc")
        if not way and stored["value"].given:
            return math.floor(figures.number("attributes.ac.value", stored["value"].number()))
        if way == "flat":
            return math.floor(figures.number("attributes.ac.flat", stored["flat"].number()))
        shield = self._wear_armor()
        formula = figures.text("attributes.ac.formula") if way == "custom" else _AC_FORMULAS.get(way)
        base = figures.worked_out(formula) if formula else None
        if base is None:
            self._notes.append(
                f"The way to work out AC (“{(formula or way)[:60]}”) is unclear, so it is armor and DEX."
            )
            base = figures.worked_out(_AC_FORMULAS["default"]) or 0
        total = math.floor(base) + shield + figures.whole("attributes.ac.bonus")
        least = figures.whole("attributes.ac.min")
        return max(least, math.floor(figures.number("attributes.ac.value", total)))

    def _wear_armor(self) -> int:
        """Tell formulas of the armor, and give the shield's bonus. Foundry counts the first of each."""
        dexterity = self._sheet.modifier(Ability.DEX)
        suits, shields = [], []
        for item in self._items("equipment"):
            system = system_of(item)
            kind = system["type"].word or system["armor.type"].word or system["armorType"].word
            if system["equipped"].word != "true" or kind not in (*_ARMORS, "shield"):
                continue
            magic = system["armor.magicalBonus"].number(0) if is_attuned(item) else 0
            if kind == "shield":
                shields.append(system["armor.value"].number(0) + magic)
            else:
                adds = 0 if kind == "heavy" else min(dexterity, system["armor.dex"].number(dexterity))
                suits.append((system["armor.value"].number(10) + magic, adds))
        if len(suits) > 1 or len(shields) > 1:
            self._notes.append("Several suits of armor or shields are equipped, and the first counts.")
        armor, adds = suits[0] if suits else (10, dexterity)
        flat = self._figures.whole("attributes.ac.flat")
        known = {"armor": armor, "base": armor, "dex": adds, "flat": flat}
        self._figures.references |= {f"attributes.ac.{name}": value for name, value in known.items()}
        return shields[0] if shields else 0

    def saves(self) -> None:
        figures, creature = self._figures, self._creature
        for ability in Ability:
            path = f"abilities.{ability.name.lower()}"
            multiplier = 1 if figures.flag("diamondSoul") else self._multiplier(f"{path}.proficient")
            bonus = figures.whole(f"{path}.bonuses.save", "bonuses.abilities.save")
            creature.work_out_save(ability, multiplier, bonus)

    def skills(self) -> None:
        figures = self._figures
        for key, skill in _SKILLS.items():
            ability = ABILITY_WORDS.get(figures.text(f"skills.{key}.ability"), SKILLS[skill])
            multiplier = self._multiplier(f"skills.{key}.value") or self._untrained(ability)
            bonus = figures.whole(f"skills.{key}.bonuses.check", "bonuses.abilities.skill")
            self._creature.work_out_skill(skill, ability, multiplier, bonus + self._checks(ability))
        others = [key for key, it in self._system["skills"].items() if key not in _SKILLS and it["value"]]
        if others:
            self._notes.append(f"Skills that the file does not name are left out: {', '.join(others[:9])}.")
        ability = ABILITY_WORDS.get(figures.text("attributes.init.ability"), Ability.DEX)
        bonus = figures.whole("attributes.init.bonus") + self._checks(ability)
        multiplier = 0 if self._is_2024 else self._untrained(ability)
        if figures.flag("initiativeAlert"):
            multiplier, bonus = (1, bonus) if self._is_2024 else (multiplier, bonus + 5)
        self._creature.work_out_skill(INITIATIVE, ability, multiplier, bonus)

    def features(self) -> None:
        creature, system = self._creature, self._system
        size = self._figures.text("traits.size").lower()
        creature.set_size(_SIZES.get(size, size))
        types = [system_of(race)["type"].word for race in self._items("race")]
        creature.set_type(types[0] if types else system["details.type"].word)
        feats = {item["name"].word: item for item in (*self._items("feat"), *self._items("weapon"))}
        if favored := [name for name in feats if name.startswith("favored enemy")]:
            creature.take_favored_enemies(" ".join(favored))
        if "multiattack" in feats:
            creature.take_multiattack(_description(feats["multiattack"]))
        if creature.monster:
            self._monster_slots(_description(feats.get("spellcasting", Node(None))))
        creature.take_features([*feats, *(spell["name"].word for spell in self._items("spell"))])

    def _monster_slots(self, spellcasting: str) -> None:
        """New versions work the most out from a caster level, and store only how many are left."""
        creature, spells = self._creature, self._system["spells"]

        def stored(key: str) -> dict[int, int]:
            return {level: spells[f"spell{level}.{key}"].number(0) for level in range(1, 10)}

        most = next((slots for slots in map(stored, ("override", "max")) if any(slots.values())), None)
        slots = slots_in(spellcasting) or most
        if not slots and any(stored("value").values()):
            creature.notes.append("The file has only the spell slots that are left, and those are taken.")
        creature.take_slots(slots or stored("value"))

    @property
    def _is_2024(self) -> bool:
        return any(system_of(each)["source.rules"].text == "2024" for each in (self._actor, *self._classes))

    def _multiplier(self, path: str) -> float:
        stored = self._system[path]
        times = float(stored.value) if isinstance(stored.value, bool) else stored.amount(0)
        return self._figures.number(path, times)

    def _untrained(self, ability: Ability) -> float:
        if ability in _PHYSICAL and not self._is_2024 and self._figures.flag("remarkableAthlete"):
            return self._creature.half_rounded_up
        return 0.5 if self._figures.flag("jackOfAllTrades") else 0

    def _checks(self, ability: Ability) -> int:
        own = f"abilities.{ability.name.lower()}.bonuses.check"
        return self._figures.whole(own, "bonuses.abilities.check")

    def _items(self, kind: str) -> list[Node]:
        return [item for item in self._actor["items"] if item["type"].word == kind]
