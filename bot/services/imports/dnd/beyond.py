"""A D&D Beyond character."""

from collections import defaultdict

from bot.services.imports.dnd.beyond_modifiers import ABILITY_BY_ID, Modifiers
from bot.services.imports.dnd.creatures import INITIATIVE, TYPES, Creature
from bot.services.imports.dnd.documents import Node
from rules.sheet import SKILLS, Ability, ClassLevels, Size

_SIZE_BY_ID = {str(size + 1): size.name for size in Size}
_TYPE_BY_ID = dict(zip(map(str, (1, 2, 3, 4, 6, 7, 8, 9, 10, 11, 13, 14, 15, 16)), TYPES, strict=True))
#: From id 2 up.
_SKILLS = (
    *("athletics", "acrobatics", "sleight of hand", "stealth", "arcana", "history", "investigation"),
    *("nature", "religion", "animal handling", "insight", "medicine", "perception", "survival"),
    *("deception", "intimidation", "performance", "persuasion"),
)
_LIGHT, _MEDIUM, _HEAVY, _SHIELD = 1, 2, 3, 4
_MULTIPLIERS = {1: 0.0, 2: 0.5, 3: 1.0, 4: 2.0}
_HIGHEST_SCORE = 20
# What a player has set by hand, by `typeId`. Each override is followed by a magic and another bonus, and
# for a skill or a save by its proficiency.
_AC, _SKILL, _SAVE = 1, 23, 38
_BASE_AC, _SKILL_ABILITY = 4, 27
_CUSTOM_SKILL = 1
#: The Player's Handbook and the free rules.
_BOOKS_OF_2024 = ("145", "148")


def is_beyond(document: Node) -> bool:
    return "stats" in document and ("classes" in document or "baseHitPoints" in document)


def read_beyond(character: Node) -> Creature:
    creature = Creature.named(character["name"].text)
    classes = sorted(character["classes"], key=lambda each: not each["isStartingClass"])
    creature.set_classes(
        ClassLevels(it["definition.name"].word, it["level"].number(), it["subclassDefinition.name"].word)
        for it in classes
    )
    reader = _Reader(character, creature)
    reader.scores()
    creature.add_proficiency(reader.modifiers.bonus("proficiency-bonus"))
    creature.sheet.hp = character["overrideHitPoints"].number(0) or reader.hit_points()
    creature.sheet.ac = reader.armor_class()
    reader.size_and_type()
    reader.saves()
    reader.skills()
    reader.features()
    books = (book["sourceId"].text for each in character["classes"] for book in each["definition.sources"])
    if any(book in _BOOKS_OF_2024 for book in books):
        creature.note_rules_of_2024()
    return creature


class _Reader:
    def __init__(self, character: Node, creature: Creature) -> None:
        self._character, self._creature, self._sheet = character, creature, creature.sheet
        self.modifiers = Modifiers(character, creature)
        self._by_hand: defaultdict[tuple[str, str], Node] = defaultdict(lambda: Node(None))
        for each in character["characterValues"]:
            self._by_hand[each["typeId"].text, each["valueId"].text] = each["value"]

    def scores(self) -> None:
        base, added, fixed = (
            {ABILITY_BY_ID.get(stat["id"].text): stat["value"] for stat in self._character[key]}
            for key in ("stats", "bonusStats", "overrideStats")
        )
        for ability in Ability:
            nothing = Node(None, f"stats.{ability}")
            score = fixed.get(ability, nothing).number(0) or self._score(
                ability, base.get(ability, nothing).number(), added.get(ability, nothing).number(0)
            )
            setattr(self._sheet, ability.value, score)
        if self.modifiers.all("bonus", "choose-an-ability-score"):
            self._creature.notes.append("An increase to a score has not been chosen yet, and is left out.")

    def _score(self, ability: Ability, base: int, added: int) -> int:
        modifiers, name = self.modifiers, f"{ability}-score"
        raised = base + sum(each["value"].number(0) for each in modifiers.all("bonus", name))
        most = _HIGHEST_SCORE + sum(
            each["value"].number(0)
            for each in modifiers.all("bonus", "ability-score-maximum")
            if ABILITY_BY_ID.get(each["statId"].text, ability) is ability
        )
        if raised > max(base, most):
            self._creature.notes.append(f"{ability.name} would be {raised}, and is held to its maximum.")
            raised = max(base, most)
        return max([raised + added, *(each["value"].number(0) for each in modifiers.all("set", name))])

    def hit_points(self) -> int:
        character, sheet, modifiers = self._character, self._sheet, self.modifiers
        total = character["baseHitPoints"].number() + character["bonusHitPoints"].number(0)
        for each in modifiers.steady("bonus", "hit-points-per-level"):
            owner = modifiers.owners.get(each["componentId"].text)
            total += modifiers.worth(each) * (owner["level"].number() if owner else sheet.level)
        return total + sheet.level * sheet.modifier(Ability.CON)

    def armor_class(self) -> int:
        if self._hand(_AC).given:
            return self._hand(_AC).number()
        worn = defaultdict(list)
        for item in self._character["inventory"]:
            if item["equipped"] and item["definition.armorTypeId"]:
                worn[item["definition.armorTypeId"].number()].append(item["definition.armorClass"].number(0))
        modifiers, dexterity = self.modifiers, self._sheet.modifier(Ability.DEX)
        most = max(map(modifiers.worth, modifiers.steady("set", "ac-max-dex-armored-modifier")), default=2)
        adds = {_LIGHT: dexterity, _MEDIUM: min(dexterity, most), _HEAVY: 0}
        suits = [armor + add for kind, add in adds.items() for armor in worn[kind]]
        shield = max(worn[_SHIELD], default=0)
        base = max(suits) + modifiers.bonus("armored-armor-class") if suits else self._unarmored(bool(shield))
        if self._hand(_BASE_AC).given:
            base = self._hand(_BASE_AC).number()
        if modifiers.all("bonus", "dual-wield-armor-class"):
            self._creature.notes.append("AC leaves out the bonus for holding two weapons.")
        return base + shield + modifiers.bonus("armor-class") + self._hand_bonus(_AC)

    def _unarmored(self, shield: bool) -> int:
        modifiers, dexterity = self.modifiers, self._sheet.modifier(Ability.DEX)
        most = map(modifiers.worth, modifiers.all("set", "ac-max-dex-modifier"))
        natural = 0 if modifiers.all("ignore", "unarmored-dex-ac-bonus") else min([dexterity, *most])
        ways = [10 + dexterity]
        ways += [modifiers.worth(each) + natural for each in modifiers.all("set", "minimum-base-armor")]
        ways += [
            10 + natural + modifiers.worth(each)
            for each in modifiers.all("set", "unarmored-armor-class")
            # A monk's, unlike a barbarian's, is lost with a shield.
            if not (shield and ABILITY_BY_ID.get(each["statId"].text) is Ability.WIS)
        ]
        bracers = sum(map(modifiers.worth, modifiers.all("bonus", "unarmored-armor-class")))
        return max(ways) + (0 if shield else bracers)

    def size_and_type(self) -> None:
        race = self._character["race"]
        chosen = [size.name for size in Size if self.modifiers.all("size", size.name.lower())]
        usual = _SIZE_BY_ID.get(race["sizeId"].text, race["size"].text)
        self._creature.set_size(chosen[0] if chosen else usual)
        self._creature.set_type(_TYPE_BY_ID.get(race["creatureTypeId"].text, ""))

    def saves(self) -> None:
        for id_, ability in ABILITY_BY_ID.items():
            names = (f"{ability}-saving-throws", "saving-throws")
            self._creature.work_out_save(ability, *self._bonus(_SAVE, id_, ability, names))

    def skills(self) -> None:
        creature, modifiers = self._creature, self.modifiers
        for id_, skill in sorted(enumerate(_SKILLS, 2), key=lambda pair: pair[1]):
            ability = ABILITY_BY_ID.get(self._hand(_SKILL_ABILITY, str(id_)).text, SKILLS[skill])
            names = (skill.replace(" ", "-"), "ability-checks", f"{ability}-ability-checks")
            creature.work_out_skill(skill, ability, *self._bonus(_SKILL, str(id_), ability, names))
        names = (INITIATIVE, "ability-checks", "dexterity-ability-checks")
        multiplier = modifiers.multiplier(*names)
        creature.work_out_skill(INITIATIVE, Ability.DEX, multiplier, modifiers.bonus(*names))
        for custom in self._character["customProficiencies"]:
            if custom["type"].value != _CUSTOM_SKILL:
                continue
            name, rests_on = custom["name"].word, ABILITY_BY_ID.get(custom["statId"].text)
            if custom["override"].given:
                creature.state_skill(name, custom["override"].number())
            elif rests_on:
                bonus = custom["magicBonus"].number(0) + custom["miscBonus"].number(0)
                multiplier = _MULTIPLIERS.get(custom["proficiencyLevel"].number(1), 0)
                creature.work_out_skill(name, rests_on, multiplier, bonus)
            else:
                creature.notes.append(f"The skill “{name}” rests on no ability, and is left out.")

    def features(self) -> None:
        character, reached = self._character, self.modifiers.reached
        options = [option for source in character["options"] for option in source]
        spells = [spell for source in character["spells"] for spell in source]
        spells += [spell for book in character["classSpells"] for spell in book["spells"]]
        named = (each["definition.name"].word for each in (*character["feats"], *options, *spells))
        self._creature.take_features([*reached.values(), *named])
        if favored := {id_ for id_, name in reached.items() if name.startswith("favored enemy")}:
            enemies = [it["definition.name"].word for it in options if it["componentId"].text in favored]
            self._creature.take_favored_enemies(" ".join(enemies))

    def _bonus(self, kind: int, id_: str, ability: Ability, names: tuple[str, ...]) -> tuple[float, int]:
        """How many times proficiency counts for a skill or a save, and what else is added."""
        multiplier = _MULTIPLIERS.get(self._hand(kind + 3, id_).number(0), self.modifiers.multiplier(*names))
        if self._hand(kind, id_).given:
            usual = self._sheet.modifier(ability) + int(multiplier * self._creature.proficiency)
            return multiplier, self._hand(kind, id_).number() - usual
        return multiplier, self.modifiers.bonus(*names) + self._hand_bonus(kind, id_)

    def _hand(self, kind: int, id_: str = "") -> Node:
        return self._by_hand[str(kind), id_]

    def _hand_bonus(self, kind: int, id_: str = "") -> int:
        return self._hand(kind + 1, id_).number(0) + self._hand(kind + 2, id_).number(0)
