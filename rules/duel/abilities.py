"""Abilities and spells that are activated with a maneuver: how they are written, and what they cost."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import lru_cache

from rules.asks import Choice
from rules.duel.features import SPELLINGS, Feature, opening
from rules.duel.maneuvers import RULES, Maneuver
from rules.duel.state import Bout, Condition, Duelist, Edge, Ending, Use, off_limits
from rules.duel.statistics import aura_reach
from rules.names import counted, find, fold, listing
from rules.refusal import Refusal


class Aim(Enum):
    NOBODY = auto()
    #: Offence or defence, as the duelist chooses.
    EDGE = auto()
    FOE = auto()
    ALLY = auto()
    SELF_OR_ALLY = auto()


@dataclass(frozen=True, slots=True)
class Activated:
    hint: str
    aim: Aim = Aim.NOBODY
    #: The count that it draws on, and how much it takes.
    spends: Feature | None = None
    price: int = 1
    slot: bool = False
    spell: bool = False
    counterable: bool = True


ACTIVATED = {
    Feature.INSPIRATION: Activated("Add the bard's dice to your Dueling pool", counterable=False),
    Feature.ACTION_SURGE: Activated("Half your Dueling again, for 1 Vigor", spends=Feature.ACTION_SURGE),
    Feature.RAGE: Activated("That pool succeeds on 5 or more", Aim.EDGE, Feature.RAGE),
    Feature.RECKLESS_ATTACK: Activated("+4 offence, −2 defence"),
    Feature.CHANNEL_DIVINITY: Activated("+3 dice to that pool", Aim.EDGE, Feature.CHANNEL_DIVINITY),
    Feature.FLURRY: Activated("+2 offence, for 1 ki", spends=Feature.KI),
    Feature.PATIENT_DEFENSE: Activated("+2 defence, for 1 ki", spends=Feature.KI),
    Feature.STUNNING_STRIKE: Activated("A test to stun, for 1 ki", Aim.FOE, Feature.KI, counterable=False),
    Feature.WILD_SHAPE: Activated("Extra Vigor, which is lost first", spends=Feature.WILD_SHAPE),
    Feature.ELDRITCH_BLAST: Activated("+2 offence for each beam after the first", Aim.FOE, spell=True),
    Feature.HEX: Activated("+1 offence against one foe, all duel", Aim.FOE, slot=True, spell=True),
    Feature.HUNTERS_MARK: Activated("+1 offence against one foe, all duel", Aim.FOE, slot=True, spell=True),
    Feature.DIVINE_SMITE: Activated("The slot's level in offence dice", Aim.FOE, slot=True),
    Feature.SPELLCASTING: Activated("The slot's level in dice", Aim.FOE, slot=True, spell=True),
    Feature.LAY_ON_HANDS: Activated(
        "Defence dice that last until rolled", Aim.SELF_OR_ALLY, Feature.LAY_ON_HANDS, price=5
    ),
    Feature.BARDIC_INSPIRATION: Activated("Dice for an ally to spend", Aim.ALLY, Feature.BARDIC_INSPIRATION),
    Feature.AURA: Activated("Choose whom your aura covers", Aim.ALLY, counterable=False),
}
METAMAGIC = (Feature.EMPOWERED, Feature.HEIGHTENED, Feature.TWINNED)
#: Feet of each shape that reach one more creature. A plain "area" counts the creatures themselves.
AREAS = {"area": 1, "radius": 10, "cone": 15, "line": 30, "cube": 10}

_NAMES = SPELLINGS | {"cantrip": Feature.SPELLCASTING, "cast": Feature.SPELLCASTING}
_EDGES = {"offense": Edge.OFFENSE, "offence": Edge.OFFENSE, "defense": Edge.DEFENSE, "defence": Edge.DEFENSE}
_FILLER = frozenset({"level", "slot", "save", "ft", "feet", "foot", "hostile", "spell", "and"})
_NUMBER = re.compile(r"([0-9]{1,3})(ft|st|nd|rd|th)?")
_SPELL_EXAMPLE = "spell 3 hostile area 2 dex twinned"


@dataclass(slots=True)
class _Wording:
    """The words after an ability's name, sorted by kind."""

    numbers: list[int] = field(default_factory=list)
    seats: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    #: How many more creatures an area reaches.
    area: int = 0


def read_uses(
    bout: Bout, duelist: Duelist, texts: Sequence[str], maneuver: Maneuver, foes: Sequence[str]
) -> list[Use]:
    """The abilities as typed. Unless told otherwise they aim at `foes`, the declaration's targets."""
    uses = [_read_use(bout, duelist, text, maneuver, foes) for text in texts if fold(text) != "none"]
    if not uses:
        return uses
    features = [use.feature for use in uses]
    for feature in features:
        if features.count(feature) > 1 and not ACTIVATED[feature].spell:
            raise Refusal(f"{feature} can be used only once a round.")
    if sum(ACTIVATED[use.feature].spell for use in uses) > 1:
        raise Refusal("You can cast only one spell a round.")
    _check_price(duelist, uses)
    return uses


def _read_use(bout: Bout, duelist: Duelist, text: str, maneuver: Maneuver, foes: Sequence[str]) -> Use:
    feature, rest = _named(text)
    if feature is Feature.BARDIC_INSPIRATION and duelist.inspiration and not duelist.has(feature):
        feature = Feature.INSPIRATION
    if feature is None:
        known = listing([ability for ability in ACTIVATED if not unusable(duelist, ability)], "or")
        offer = f"You can use {known}." if known else "Your sheet has none to activate."
        raise Refusal(f"“{text[:60]}” is not an ability of a duel. {offer}")
    if reason := unusable(duelist, feature):
        raise Refusal(reason)
    rule, words, use = ACTIVATED[feature], _sort_words(bout, list(rest), text), Use(feature)
    if rule.slot:
        lowest = next((level for level, left in enumerate(duelist.kit.slots, 1) if left), 1)
        cantrip = fold(text).startswith("cantrip")
        use.level = words.numbers.pop(0) if words.numbers else 0 if cantrip else lowest
        if use.level == 0 and feature is not Feature.SPELLCASTING:
            raise Refusal(f"{feature} needs a spell slot of level 1 or higher.")
    if rule.aim is Aim.EDGE:
        usual = Edge.DEFENSE if RULES[maneuver].defense else Edge.OFFENSE
        use.edge = _EDGES[words.flags.pop()] if words.flags and words.flags[-1] in _EDGES else usual
    elif feature is Feature.PATIENT_DEFENSE:
        use.edge = Edge.DEFENSE
    reach = aura_reach(duelist) if feature is Feature.AURA else 1
    if feature in (Feature.SPELLCASTING, Feature.ELDRITCH_BLAST):
        reach = _shape_spell(duelist, use, words)
    aim = Aim.SELF_OR_ALLY if use.friendly else rule.aim
    if words.numbers or words.flags or words.area or (words.seats and aim in (Aim.NOBODY, Aim.EDGE)):
        raise Refusal(f"“{text[:60]}” says more than {feature} can use. Put commas between abilities.")
    if maneuver is Maneuver.ALL_OUT_DEFENSE and (aim is Aim.FOE or feature is Feature.RECKLESS_ATTACK):
        raise Refusal(f"All-Out Defense allows nothing offensive, so {name_of(use)} cannot go with it.")
    if aim not in (Aim.NOBODY, Aim.EDGE):
        use.targets = _aim(bout, duelist, use, aim, words.seats, reach, foes)
    return use


@lru_cache(maxsize=1024)
def _named(text: str) -> tuple[Feature | None, Sequence[str]]:
    return opening(text.split(), _NAMES)


def _sort_words(bout: Bout, rest: list[str], text: str) -> _Wording:
    seats = {fold(name): name for name in bout.duelists}
    words, only_seats = _Wording(), False
    shapes: list[tuple[str, int]] = []
    while rest:
        word, (seat, after) = fold(rest[0]), opening(rest, seats)
        number = _NUMBER.fullmatch(rest[0].lower())
        keyword = word in {"dex", "dexterity", "friendly", *_EDGES} or SPELLINGS.get(word) in METAMAGIC
        if seat and (only_seats or len(after) < len(rest) - 1 or not (number or keyword)):
            words.seats.append(seat)
            rest = after
            continue
        if number:
            words.numbers.append(int(number[1]))
        elif keyword:
            words.flags.append(word)
        elif word in AREAS:
            shapes.append((word, len(words.numbers)))
        elif word in ("on", "at", "to"):
            only_seats = True
        elif word not in _FILLER:
            if (seat := find(rest[0], bout.duelists)) is None:
                raise Refusal(
                    f"“{rest[0][:30]}” in “{text[:60]}” is neither a duelist nor a word of the rules."
                )
            words.seats.append(seat)
        rest = rest[1:]
    if shapes:
        if len(shapes) > 1 or len(words.numbers) < 2:
            raise Refusal(f"Give a spell its level, then one area with its size: {_SPELL_EXAMPLE}")
        shape, place = shapes[0]
        words.area = words.numbers.pop(min(place, len(words.numbers) - 1)) // AREAS[shape]
    return words


def _shape_spell(caster: Duelist, use: Use, words: _Wording) -> int:
    """Take the spell's kind, save, area and metamagic from its words. Returns how many it can reach."""
    flags = set(words.flags)
    use.metamagic = tuple(trick for trick in METAMAGIC if trick in map(SPELLINGS.get, flags))
    for trick in use.metamagic:
        if not caster.has(trick):
            raise Refusal(f"{trick} is not on your sheet.")
    if use.feature is Feature.ELDRITCH_BLAST:
        words.flags = [flag for flag in words.flags if SPELLINGS.get(flag) not in METAMAGIC[:2]]
        return 1
    use.friendly, use.dex_save = "friendly" in flags, bool(flags & {"dex", "dexterity"})
    if use.friendly and (use.dex_save or set(use.metamagic) - {Feature.TWINNED}):
        raise Refusal("A friendly spell has no saving throw, and cannot be empowered or heightened.")
    reach = 1 + words.area + (Feature.TWINNED in use.metamagic)
    words.flags, words.area = [flag for flag in words.flags if flag in _EDGES], 0
    return reach


def _aim(
    bout: Bout, duelist: Duelist, use: Use, aim: Aim, named: list[str], reach: int, foes: Sequence[str]
) -> tuple[str, ...]:
    if aim is Aim.FOE:
        legal = [*foes, *(foe.name for foe in bout.targets(duelist))]
    else:
        legal = [duelist.name] * (aim is Aim.SELF_OR_ALLY) + [ally.name for ally in bout.allies(duelist)]
    for name in named:
        if name not in legal:
            whom = "an ally" if aim is Aim.ALLY else "you or an ally"
            wrong = f"{use.feature} can go only to {whom} in the duel, not to {name}."
            raise Refusal(off_limits(duelist, bout[name]) if aim is Aim.FOE else wrong)
    if len(set(named)) > reach:
        raise Refusal(f"That {name_of(use)} reaches {counted(reach, 'duelist')}, not {len(set(named))}.")
    if not legal:
        raise Refusal(f"{use.feature} needs {'a foe' if aim is Aim.FOE else 'an ally'}, and you have none.")
    return tuple(dict.fromkeys(named or legal))[:reach]


def unusable(duelist: Duelist, feature: Feature) -> str:
    """Why the duelist cannot activate a feature whatever their maneuver, or ""."""
    if feature is Feature.INSPIRATION:
        if duelist.inspiration is None:
            return "You hold no Inspiration dice."
        return "You are deafened to your bard." if Condition.DEAFENED in duelist.conditions else ""
    if not duelist.has(feature):
        return f"{feature} is not on your sheet."
    if feature in METAMAGIC:
        return f"{feature} is part of a spell, as in: {_SPELL_EXAMPLE}"
    if feature not in ACTIVATED:
        return f"{feature} is not activated: it applies by itself."
    rule = ACTIVATED[feature]
    if rule.spends and duelist.kit.features[rule.spends] < rule.price:
        return f"You have too little {rule.spends} left."
    if feature is Feature.ACTION_SURGE and duelist.all_vigor <= 1:
        return "Action Surge cannot take your last point of Vigor."
    if feature is Feature.WILD_SHAPE and duelist.wild_vigor >= duelist.kit.wild_vigor:
        return "Wild Shape would give you no more Vigor than you have."
    return ""


def _check_price(duelist: Duelist, uses: Sequence[Use]) -> None:
    ki = sum(ACTIVATED[use.feature].spends is Feature.KI for use in uses)
    if ki and ki > duelist.kit.features[Feature.KI]:
        raise Refusal(f"That takes {ki} Ki, and you have {duelist.kit.features[Feature.KI]} left.")
    levels = [use.level for use in uses if use.level]
    for level in levels:
        needed, left = levels.count(level), sum(duelist.kit.slots[level - 1 : level])
        if needed > left:
            raise Refusal(f"That takes {counted(needed, 'slot')} of level {level}, and you have {left} left.")


def pay(duelist: Duelist, use: Use) -> None:
    rule = ACTIVATED[use.feature]
    if rule.spends:
        duelist.kit.features[rule.spends] -= rule.price
    if use.level:
        duelist.kit.slots[use.level - 1] -= 1


def name_of(use: Use) -> str:
    if use.feature is not Feature.SPELLCASTING:
        return use.feature.value
    kind = "friendly" if use.friendly else "hostile"
    return f"level {use.level} {kind} spell" if use.level else f"{kind} cantrip"


def describe(use: Use, foes: tuple[str, ...]) -> str:
    """`level 3 hostile spell (Dex save, twinned) on Ana and Ben`. Targets that repeat `foes` go unsaid."""
    marks = [f"level {use.level}"] * (use.feature is Feature.DIVINE_SMITE)
    marks += [str(use.edge)] * (ACTIVATED[use.feature].aim is Aim.EDGE) + ["Dex save"] * use.dex_save
    marks += [trick.split()[0].lower() for trick in use.metamagic]
    aside = f" ({', '.join(marks)})" if marks else ""
    return name_of(use) + aside + (f" on {listing(use.targets)}" if use.targets not in ((), foes) else "")


def ready_made(bout: Bout, duelist: Duelist) -> list[Choice]:
    """The abilities that the duelist can pick from a list. Anything else can be typed."""
    families = []
    for feature, rule in ACTIVATED.items():
        if (duelist.has(feature) or feature is Feature.INSPIRATION) and not unusable(duelist, feature):
            fatal = feature is Feature.ACTION_SURGE and bout.ending is Ending.FIRST_BLOOD
            hint = rule.hint + (", which counts as first blood" if fatal else "")
            families.append([(text, hint) for text in _variants(bout, duelist, feature)])
    # A list has room for 25: the longest family gives way first.
    while sum(map(len, families)) > 25:
        max(families, key=len).pop()
    return [Choice(text, text[0].upper() + text[1:], hint) for family in families for text, hint in family]


def _variants(bout: Bout, duelist: Duelist, feature: Feature) -> list[str]:
    name, rule = feature.lower(), ACTIVATED[feature]
    levels = [level for level, left in enumerate(duelist.kit.slots, 1) if left][::-1]
    if feature is Feature.SPELLCASTING:
        tricks = [trick.split()[0].lower() for trick in METAMAGIC if duelist.has(trick)]
        kinds = ["hostile", "friendly", *(f"hostile {trick}" for trick in tricks), "hostile dex"]
        kinds += ["hostile area 2 dex"] * (len(bout.duelists) > 2)
        return [f"spell {level} {kind}" for kind in kinds for level in levels]
    if feature is Feature.DIVINE_SMITE:
        return [f"{name} {level}" for level in levels]
    if rule.aim is Aim.EDGE:
        return [f"{name} offense", f"{name} defense"]
    if rule.aim in (Aim.ALLY, Aim.SELF_OR_ALLY):
        allies = [f"{name} on {ally.name}" for ally in bout.allies(duelist)]
        if feature is Feature.AURA and len(allies) <= aura_reach(duelist):
            return []
        return [name] * (rule.aim is Aim.SELF_OR_ALLY) + allies
    return [] if rule.slot and not levels else [name]
