"""What a character's classes suggest, and what they leave for its player to choose."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from rules.characters.armor import Kind
from rules.characters.build import Build
from rules.characters.classes import CLASSES, Pick, Rules, class_of, gains_of
from rules.characters.features import subject
from rules.names import counted
from rules.refusal import Refusal
from rules.sheet import Ability, Training, skill_key

_STANDARD_SCORES = (15, 14, 13, 12, 10, 8)
_HIGHEST_SCORE = 20
_SKILLS, _EXPERTISE, _FEAT, _COUNTED = "skills", "expertise", "feat", "counted"


@dataclass(frozen=True, slots=True)
class Choice:
    #: It differs for each score increase, so that none is taken twice.
    key: str
    prompt: str
    #: Labels, by value.
    options: dict[str, str]
    most: int = 1


def usual_scores(build: Build) -> dict[Ability, int]:
    """Return the standard array, highest where the first class needs it. With no class there is none."""
    first = class_of(build.classes[0], build.rules) if build.classes else None
    return dict(zip(first.leans_on, _STANDARD_SCORES, strict=True)) if first else {}


def choices(build: Build) -> list[Choice]:
    skills, expertise = _picks(build)
    trained = {skill_key(name): training for name, training in build.training.items()}
    experts = [key for key, training in trained.items() if training is Training.EXPERTISE]
    untrained = [name for name in Pick(0).among if skill_key(name) not in trained]
    proficient = [name for name in Pick(0).among if trained.get(skill_key(name)) is Training.PROFICIENT]
    offered = (
        _among(_SKILLS, "Choose {}", _left(skills, trained), untrained),
        _among(_EXPERTISE, "Choose expertise in {}", _left(expertise, experts), proficient),
        _increase(build),
    )
    return [choice for choice in offered if choice.options]


def choose(build: Build, key: str, values: Sequence[str]) -> None:
    choice = next((choice for choice in choices(build) if choice.key == key), None)
    if not choice or not 0 < len(values) <= choice.most or not {*values} <= {*choice.options}:
        raise Refusal(
            "The sheet has changed since that was offered. /character show has what is left to choose."
        )
    if key in (_SKILLS, _EXPERTISE):
        held = {skill_key(name): name for name in build.training}
        training = Training.PROFICIENT if key == _SKILLS else Training.EXPERTISE
        build.training = build.training | {held.get(skill_key(name), name): training for name in values}
    elif values[0] == _COUNTED:
        build.increases = build.increases_due()
    else:
        build.increases += 1
        for name in [] if values[0] == _FEAT else values[0].split():
            setattr(build, name, getattr(build, name) + 1)


def _picks(build: Build) -> tuple[list[Pick], list[Pick]]:
    """Return all that its levels have offered, of skills and of expertise."""
    skills, expertise = [], []
    for taken in build.classes:
        if (known := class_of(taken, build.rules)) and taken is build.classes[0]:
            skills.append(known.skills)
        elif known and known.teaches_a_skill:
            skills.append(replace(known.skills, count=1))
        for gains in gains_of(taken, build.rules):
            skills += [pick for level, pick in gains.skills.items() if level <= taken.levels]
            expertise += [pick for level, pick in gains.expertise.items() if level <= taken.levels]
    return skills, expertise


def _left(picks: list[Pick], held: Collection[str]) -> list[Pick]:
    """Return the picks that these skills do not fill. Short lists are filled first, with what others lack."""
    spare, left = list(held), []
    lists = [set(map(skill_key, pick.among)) for pick in picks]
    spare.sort(key=lambda key: sum(key in among for among in lists))
    for pick in sorted(picks, key=lambda pick: len(pick.among)):
        used = [key for key in spare if key in map(skill_key, pick.among)][: pick.count]
        spare = [key for key in spare if key not in used]
        left += [replace(pick, count=pick.count - len(used))] if len(used) < pick.count else []
    return left


def _among(key: str, prompt: str, left: list[Pick], open_to: list[str]) -> Choice:
    """Offer one list at a time."""
    among = next((pick.among for pick in left if {*pick.among} & {*open_to}), ())
    options = {name: name.capitalize() for name in open_to if name in among}
    most = min(len(options), sum(pick.count for pick in left if pick.among == among))
    return Choice(key, prompt.format(counted(most, "skill")), options, most)


def _increase(build: Build) -> Choice:
    left, options = build.increases_due() - build.increases, {}
    if left > 0:
        scores, order = build.scores(), list(usual_scores(build) or Ability)
        room = {ability: _HIGHEST_SCORE - getattr(build, ability) for ability in order}
        for it in (it for it in order if room[it] >= 2):
            options[f"{it} {it}"] = f"{it.name} +2 (now {scores[it]})"
        for one, other in combinations([it for it in order if room[it] >= 1], 2):
            options[f"{one} {other}"] = f"{one.name} +1, {other.name} +1 (now {scores[one]}, {scores[other]})"
        options |= {_FEAT: "A feat instead", _COUNTED: "My scores have all their increases"}
    return Choice(f"increase{build.increases}", f"Score increase ({left} left)", options)


_METAMAGIC = ("empowered spell", "heightened spell", "twinned spell")
#: The level at which each class has a fighting style.
_STYLES = {"fighter": 1, "paladin": 2, "ranger": 2}
_ORDERS = {"cleric": "thaumaturge", "druid": "magician"}


def class_remarks(build: Build) -> list[str]:
    """Return a remark on each feature that the classes leave their player to write."""
    remarks, is_2024 = [], build.rules is Rules.OF_2024
    has = {subject(feature.removeprefix("metamagic")) for feature in build.all_features()}
    is_armored = any(armor.kind is Kind.WORN for armor in build.armor) and build.ac is None
    # A file that gives one of these gives it as a bonus.
    bonuses = {bonus.to for bonus in build.bonuses}
    for name, levels in ((taken.name, taken.levels) for taken in build.classes):
        if name not in CLASSES:
            remarks.append(f"The class “{name}” adds nothing here, so write its features yourself.")
        if name == "ranger" and not is_2024 and not any(each.startswith("favored enemy") for each in has):
            remarks.append("For duels, add your choice to features, such as: favored enemy undead.")
        if name == "sorcerer" and levels >= (2 if is_2024 else 3) and has.isdisjoint(_METAMAGIC):
            remarks.append(
                f"For duels, add the Metamagic that you know to features: {', '.join(_METAMAGIC)}."
            )
        if name in _STYLES and levels >= _STYLES[name] and is_armored and not (bonuses or "defense" in has):
            remarks.append("If your fighting style is Defense, add to features: defense.")
        if name in _ORDERS and is_2024 and not (bonuses or _ORDERS[name] in has):
            remarks.append(f"If your order is {_ORDERS[name].title()}, add to features: {_ORDERS[name]}.")
    if "rage 99" in build.granted():
        remarks.append("“rage 99” stands for rages without limit.")
    return list(dict.fromkeys(remarks))
