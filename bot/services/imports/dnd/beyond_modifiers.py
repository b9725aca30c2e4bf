"""The modifiers that are in force on a D&D Beyond character, whose file stores no final figure."""

from collections import defaultdict
from collections.abc import Iterator

from bot.services.imports.dnd.creatures import Creature
from bot.services.imports.dnd.documents import Node
from rules.sheet import Ability

ABILITY_BY_ID = {str(number): ability for number, ability in enumerate(Ability, 1)}


class Modifiers:
    def __init__(self, character: Node, creature: Creature) -> None:
        self._creature = creature
        #: The class that has each feature, by the feature's id.
        self.owners: dict[str, Node] = {}
        #: The names of the class features that its levels have reached.
        self.reached: dict[str, str] = {}
        for taken in character["classes"]:
            for feature in (each["definition"] for each in taken["classFeatures"]):
                self.owners[feature["id"].text] = taken
                if feature["requiredLevel"].number(1) <= taken["level"].number():
                    self.reached[feature["id"].text] = feature["name"].word
        self._by_kind: defaultdict[tuple[str, str], list[Node]] = defaultdict(list)
        for modifier in (*self._innate(character), *_from_items(character)):
            self._by_kind[modifier["type"].word, modifier["subType"].word].append(modifier)

    def all(self, type_: str, *subtypes: str) -> list[Node]:
        """Whatever their conditions."""
        return [modifier for subtype in subtypes for modifier in self._by_kind[type_, subtype]]

    def steady(self, type_: str, *subtypes: str) -> list[Node]:
        """Those that always hold. The others are noted."""
        steady = []
        for modifier in self.all(type_, *subtypes):
            if condition := modifier["restriction"].text or modifier["dice.diceString"].text:
                what = f"{type_} ({modifier['subType'].word})".replace("-", " ")
                self._creature.notes.append(f"A {what} is left out, as it depends on: {condition[:80]}")
            else:
                steady.append(modifier)
        return steady

    def bonus(self, *subtypes: str) -> int:
        return sum(map(self.worth, self.steady("bonus", *subtypes)))

    def worth(self, modifier: Node) -> int:
        sheet, ability = self._creature.sheet, ABILITY_BY_ID.get(modifier["statId"].text)
        adds_proficiency = any(kind.value == 1 for kind in modifier["bonusTypes"])
        fixed = modifier["value"].number(0) + self._creature.proficiency * adds_proficiency
        return fixed + (sheet.modifier(ability) if ability else 0)

    def multiplier(self, own: str, *shared: str) -> float:
        """How many times the proficiency bonus counts."""
        halves = {"half-proficiency-round-up": self._creature.half_rounded_up, "half-proficiency": 0.5}
        kinds = {"expertise": 2.0, "twice-proficiency": 2.0, "proficiency": 1.0} | halves
        return next((times for kind, times in kinds.items() if self.steady(kind, own, *shared)), 0)

    def _innate(self, character: Node) -> Iterator[Node]:
        gifts = character["background.definition.grantedFeats"]
        scores_from_background = any("ability score" in gift["name"].word for gift in gifts)
        multiclass = len(list(character["classes"])) > 1
        for source, modifiers in character["modifiers"].items():
            for modifier in modifiers if source not in ("item", "condition") else ():
                feature, subtype = modifier["componentId"].text, modifier["subType"].word
                if source == "race" and scores_from_background and subtype.endswith("-score"):
                    self._creature.notes.append(
                        "The species’ increases to scores are left out, as the background gives its own."
                    )
                elif source != "class" or feature not in self.owners:
                    yield modifier
                elif feature in self.reached:
                    later = multiclass and not self.owners[feature]["isStartingClass"]
                    # Older files mark a later class's saves as available.
                    first_only = modifier["availableToMulticlass"].value is False or (
                        self.reached[feature] == "proficiencies" and "saving" in subtype
                    )
                    if not (later and first_only):
                        yield modifier


def _from_items(character: Node) -> Iterator[Node]:
    """The file lists the modifiers of all that is carried, in use or not."""
    listed = defaultdict(list)
    for modifier in character["modifiers.item"]:
        listed[modifier["componentId"].text].append(modifier)
    seen = set()
    for item in character["inventory"]:
        kind = item["definition"]
        in_use = item["equipped"] or (item["isAttuned"] and kind["canEquip"].value is False)
        key = kind["id"].text or item.path
        if in_use and not kind["isConsumable"] and key not in seen:
            seen.add(key)
            for modifier in kind["grantedModifiers"] or listed[key]:
                if item["isAttuned"] or not modifier["requiresAttunement"]:
                    yield modifier
