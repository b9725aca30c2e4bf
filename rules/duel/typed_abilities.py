"""Reading the abilities and spells of a declaration, as they were typed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from rules.characters.features import SPELLINGS, Feature, opening
from rules.duel.abilities import ACTIVATED, METAMAGIC, SPELL_EXAMPLE, Aim, check_price, name_of, unusable
from rules.duel.bout import Bout
from rules.duel.duelist import Duelist, off_limits
from rules.duel.maneuvers import RULES, Maneuver
from rules.duel.round_state import Edge, Use
from rules.duel.statistics import aura_reach
from rules.names import NAME_LIMIT, counted, find, fold, listing
from rules.refusal import Refusal

#: Feet of each shape that reach one more creature. A plain "area" counts the creatures themselves.
AREAS = {"area": 1, "radius": 10, "cone": 15, "line": 30, "cube": 10}


_NAMES = SPELLINGS | {"cantrip": Feature.SPELLCASTING, "cast": Feature.SPELLCASTING}
_EDGES = {"offense": Edge.OFFENSE, "offence": Edge.OFFENSE, "defense": Edge.DEFENSE, "defence": Edge.DEFENSE}
_FILLER = frozenset({"level", "slot", "save", "ft", "feet", "foot", "hostile", "spell", "and"})
#: The metamagic that each named spell can take.
_SHAPED_BY = {
    Feature.ELDRITCH_BLAST: (Feature.EMPOWERED, Feature.HEIGHTENED),
    Feature.HEX: (Feature.TWINNED,),
    Feature.HUNTERS_MARK: (Feature.TWINNED,),
}
_NUMBER = re.compile(r"([0-9]{1,3})(ft|st|nd|rd|th)?")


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
    check_price(duelist, uses)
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
    rule, words, use = ACTIVATED[feature], _sort_words(bout, rest, text), Use(feature)
    if rule.slot:
        lowest = next((level for level, left in enumerate(duelist.kit.slots, 1) if left), 1)
        cantrip = fold(text).startswith("cantrip")
        unsaid = 0 if cantrip else lowest
        use.level = words.numbers.pop(0) if words.numbers else unsaid
        if use.level == 0 and feature is not Feature.SPELLCASTING:
            raise Refusal(f"{feature} needs a spell slot of level 1 or higher.")
    if rule.aim is Aim.EDGE:
        usual = Edge.DEFENSE if RULES[maneuver].defense else Edge.OFFENSE
        use.edge = _EDGES[words.flags.pop()] if words.flags and words.flags[-1] in _EDGES else usual
    elif feature is Feature.PATIENT_DEFENSE:
        use.edge = Edge.DEFENSE
    reach = aura_reach(duelist) if feature is Feature.AURA else 1
    if rule.spell:
        reach = _shape_spell(duelist, use, words)
    aim = Aim.SELF_OR_ALLY if use.friendly else rule.aim
    if words.numbers or words.flags or words.area or (words.seats and aim in (Aim.NOBODY, Aim.EDGE)):
        raise Refusal(f"“{text[:60]}” says more than {feature} can use. Put commas between abilities.")
    if maneuver is Maneuver.ALL_OUT_DEFENSE and (aim is Aim.FOE or feature is Feature.RECKLESS_ATTACK):
        raise Refusal(f"All-Out Defense allows nothing offensive, so {name_of(use)} cannot go with it.")
    if aim not in (Aim.NOBODY, Aim.EDGE):
        use.targets = _aim(bout, duelist, use, aim, words.seats, reach, foes)
    if feature is Feature.ELDRITCH_BLAST and foes and not words.seats:
        use.targets = tuple(foes)
    return use


def unnamed_ally(bout: Bout, duelist: Duelist) -> Refusal:
    allies = listing([ally.name for ally in bout.targets(duelist)], "or")
    return Refusal(f"You are charmed, and can attack only your own side. Name your target: {allies}.")


@lru_cache(maxsize=1024)
def _named(text: str) -> tuple[Feature | None, Sequence[str]]:
    return opening(text.split(), _NAMES)


def _sort_words(bout: Bout, typed: Sequence[str], text: str) -> _Wording:
    seats = {fold(name): name for name in bout.duelists}
    words, only_seats = _Wording(), False
    shapes: list[tuple[str, int]] = []
    start = 0
    while rest := typed[start : start + NAME_LIMIT]:
        word, (seat, after) = fold(rest[0]), opening(rest, seats)
        number = _NUMBER.fullmatch(rest[0].lower())
        keyword = word in {"dex", "dexterity", "friendly", *_EDGES} or SPELLINGS.get(word) in METAMAGIC
        # A seat may be called "Dex" or "7". Alone, such a word names it only after "on", "at" or "to".
        if seat and (only_seats or len(after) < len(rest) - 1 or not (number or keyword)):
            words.seats.append(seat)
            start += len(rest) - len(after)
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
        start += 1
    if shapes:
        if len(shapes) > 1 or len(words.numbers) < 2:
            raise Refusal(f"Give a spell its level, then one area with its size: {SPELL_EXAMPLE}")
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
    if use.feature in _SHAPED_BY:
        words.flags = [flag for flag in words.flags if SPELLINGS.get(flag) not in _SHAPED_BY[use.feature]]
        return 1 + (Feature.TWINNED in use.metamagic)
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
        deaf = [ally.name for ally in bout.allies(duelist) if not ally.hears]
        allies = [ally.name for ally in bout.allies(duelist) if ally.hears]
        meant = named or (deaf if aim is Aim.ALLY and not allies else [])
        if lost := [name for name in meant if name in deaf]:
            raise Refusal(f"{lost[0]} is deafened, so your {name_of(use)} would do nothing for them.")
        legal = [duelist.name, *allies] if aim is Aim.SELF_OR_ALLY else allies
    for name in named:
        if name not in legal:
            whom = "an ally" if aim is Aim.ALLY else "you or an ally"
            wrong = f"{use.feature} can go only to {whom} in the duel, not to {name}."
            raise Refusal(off_limits(duelist, bout[name]) if aim is Aim.FOE else wrong)
    if len(set(named)) > reach:
        raise Refusal(f"That {name_of(use)} reaches {counted(reach, 'duelist')}, not {len(set(named))}.")
    if not legal:
        raise Refusal(f"{use.feature} needs {'a foe' if aim is Aim.FOE else 'an ally'}, and you have none.")
    if aim is Aim.FOE and not named:
        legal = [*foes, *(foe.name for foe in bout.opponents(duelist))]
        if not legal:
            raise unnamed_ally(bout, duelist)
    return tuple(dict.fromkeys(named or legal))[:reach]
