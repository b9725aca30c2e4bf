"""The modifiers that are in force on a D&D Beyond character, whose file stores no final figure."""

import re
from collections import defaultdict
from collections.abc import Iterator

from bot.services.imports.dnd.documents import Node
from rules.sheet import Ability

ABILITY_BY_ID = {str(number): ability for number, ability in enumerate(Ability, 1)}
#: A modifier's restriction is free text. Beside an AC it is a remark unless it has such a word.
_CONDITION = re.compile(
    r"\b(?:against|vs|versus|while|when|whenever|if|unless|until|during|once|reaction|in|for)\b"
)
#: Beside anything else it is a condition, unless it is one that always holds here.
_ALWAYS = re.compile(
    r".{0,40}\b(?:minimum|conscious|on your person)\b.{0,20}"
    r"|while (?:you are )?(?:wearing|attuned to|holding) (?:it|th).{0,25}"
)


class Modifiers:
    def __init__(self, character: Node, notes: list[str]) -> None:
        self._notes = notes
        replaced = {each["affectedClassFeatureId"].text for each in character["optionalClassFeatures"]}
        #: The class that has each feature, by the feature's id.
        self.owners: dict[str, Node] = {}
        #: By id, the names of the class features that its levels have reached, and of those it has swapped.
        self.reached: dict[str, str] = {}
        self.replaced: dict[str, str] = {}
        for taken in character["classes"]:
            for feature in (each["definition"] for each in taken["classFeatures"]):
                self.owners[id_ := feature["id"].text] = taken
                if id_ and id_ in replaced:
                    self.replaced[id_] = feature["name"].word
                elif feature["requiredLevel"].number(1) <= taken["level"].number():
                    self.reached[id_] = feature["name"].word
        self._by_kind: defaultdict[tuple[str, str], list[tuple[str, Node]]] = defaultdict(list)
        for source, modifier in (*self._innate(character), *_from_items(character)):
            self._by_kind[modifier["type"].word, modifier["subType"].word].append((source, modifier))

    def sourced(self, type_: str, subtype: str) -> list[tuple[str, Node]]:
        """Return them whatever their conditions, each after `race`, `class`, `item` or the like."""
        return self._by_kind[type_, subtype]

    def all(self, type_: str, subtype: str) -> list[Node]:
        return [modifier for _, modifier in self.sourced(type_, subtype)]

    def steady(self, type_: str, subtype: str) -> Iterator[Node]:
        """Yield those that always hold. The others are noted."""
        what = f"{'An' if type_[0] in 'aeiou' else 'A'} {type_} ({subtype})".replace("-", " ")
        for modifier in self.all(type_, subtype):
            words, dice = modifier["restriction"].text[:200], modifier["dice.diceString"].text
            if not dice and (not words or _ALWAYS.fullmatch(words.lower())):
                yield modifier
            elif not dice and "armor-class" in subtype and not _CONDITION.search(words.lower()):
                self._notes.append(f"{what} is counted, with the remark: {words[:80]}")
                yield modifier
            # Dice of hit points are healing.
            elif not (dice and subtype == "hit-points"):
                self._notes.append(f"{what} is left out, as it depends on: {(words or dice)[:80]}")

    def _innate(self, character: Node) -> Iterator[tuple[str, Node]]:
        gifts = character["background.definition.grantedFeats"]
        scores_from_background = any("ability score" in gift["name"].word for gift in gifts)
        multiclass = len(list(character["classes"])) > 1
        parents = {it["definition.id"].text: it["componentId"].text for it in character["options.class"]}
        for source, modifiers in character["modifiers"].items():
            for modifier in modifiers if source not in ("item", "condition") else ():
                feature, subtype = modifier["componentId"].text, modifier["subType"].word
                feature = feature if feature in self.owners else parents.get(feature, feature)
                if source == "race" and scores_from_background and subtype.endswith("-score"):
                    self._notes.append(
                        "The species’ increases to scores are left out, as the background gives its own."
                    )
                elif source != "class" or feature not in self.owners:
                    yield source, modifier
                elif feature in self.reached:
                    later = multiclass and not self.owners[feature]["isStartingClass"]
                    # Older files mark a later class's saves as available.
                    first_only = modifier["availableToMulticlass"].value is False or (
                        self.reached[feature] == "proficiencies" and "saving" in subtype
                    )
                    if not (later and first_only):
                        yield source, modifier


def _from_items(character: Node) -> Iterator[tuple[str, Node]]:
    """The file lists the modifiers of all that is carried, in use or not."""
    listed = defaultdict(list)
    for modifier in character["modifiers.item"]:
        listed[modifier["componentId"].text].append(modifier)
    seen = set()
    for item in character["inventory"]:
        kind = item["definition"]
        in_use = item["equipped"] or (
            kind["canEquip"].value is False and (item["isAttuned"] or not kind["canAttune"])
        )
        key = kind["id"].text or item.path
        if in_use and not kind["isConsumable"] and key not in seen:
            seen.add(key)
            for modifier in kind["grantedModifiers"] or listed[key]:
                if item["isAttuned"] or not modifier["requiresAttunement"]:
                    yield "item", modifier
