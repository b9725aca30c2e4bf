"""The ask for a maneuver, and all that it offers."""

from functools import cache, lru_cache

from rules.asks import Answer, Ask, Choice, Field, Option
from rules.duel import hands
from rules.duel.abilities import (
    ACTIVATED,
    METAMAGIC,
    Aim,
    unusable,
)
from rules.duel.autoplay import tactics
from rules.duel.bout import Bout, Ending
from rules.duel.declarations import MOST_TARGETS, read_declaration
from rules.duel.duelist import Duelist
from rules.duel.features import Feature
from rules.duel.maneuvers import RULES, Maneuver, Reaction, Stance, offense_range
from rules.duel.previews import preview
from rules.duel.statistics import aura_reach

_STANCES = {
    Stance.ASK: Choice(Stance.ASK, "ask me"),
    Stance.AUTO: Choice(Stance.AUTO, "decide for me", "Reacts whenever it looks worthwhile"),
    Stance.DODGE: Choice(Stance.DODGE, "always Dodge", "Moves all your unrolled offence dice"),
    Stance.PARRY: Choice(Stance.PARRY, "always Parry", "Moves all your unrolled offence dice"),
    Stance.COUNTER: Choice(Stance.COUNTER, "only Counter", "Counters every ability; never Dodges or Parries"),
    Stance.NONE: Choice(Stance.NONE, "never", "Resolve is still rolled for you"),
}
_STANCE_NEEDS = {Stance.DODGE: Reaction.DODGE, Stance.PARRY: Reaction.PARRY, Stance.COUNTER: Reaction.COUNTER}
_IN_THE_OPEN = Choice("no", "no")
_HIDE = Field(
    "hide",
    "Hide",
    [_IN_THE_OPEN, Choice("yes", "yes, try to", "A free check against each observer")],
    ("no",),
)
_LAST_TO_DECLARE = Field(
    "hide",
    "Hide",
    [_IN_THE_OPEN],
    ("no",),
    barred={"yes": "You declare last, so there is nobody to hide from."},
)
_NOT_MANEUVERS = {
    name.value: f"{name.title()} is a reaction, not a maneuver. Set it as your stance, or wait to be asked."
    for name in _STANCE_NEEDS
}


def maneuver_ask(bout: Bout, duelist: Duelist) -> Ask:
    foes = [
        Choice(foe.name, f"Target {foe.name}", "Your targets share your offence")
        for foe in bout.targets(duelist)
    ]
    allies = [
        Choice(ally.name, f"Cover {ally.name}", "Share your defence evenly") for ally in bout.allies(duelist)
    ]
    usual = bout.usual_target(duelist) if bout.opponents(duelist) else None
    using = Field(
        "using",
        "Abilities",
        _ready_made(bout, duelist),
        (),
        most=len(ACTIVATED),
        free=True,
    )
    hide = _LAST_TO_DECLARE if bout.declares_last(duelist) else _HIDE
    options = []
    for maneuver, rule in RULES.items():
        aimed = maneuver is not Maneuver.ALL_OUT_DEFENSE
        listed = (foes if aimed else []) + (allies if rule.lends else [])
        targets = Field(
            "targets", "Targets", listed, (usual,) if usual and aimed else (), most=MOST_TARGETS, free=True
        )
        fields = (
            _splits(maneuver, hands.plain(duelist, maneuver, usual).pool),
            targets,
            using,
            hide,
            _stances(maneuver),
        )
        options.append(Option(maneuver.value, maneuver.label, rule.summary, fields))
    return Ask(
        duelist.name,
        "maneuver",
        "Choose your maneuver.",
        options,
        safe=Answer.of(Maneuver.ALL_OUT_DEFENSE.value, stance=Stance.NONE.value),
        suggested=tactics.maneuver(bout, duelist),
        main=True,
        secret=True,
        lethal=bout.ending is Ending.DEATH,
        barred=_NOT_MANEUVERS,
        check=lambda answer: preview(bout, duelist, read_declaration(bout, duelist, answer)),
    )


@lru_cache(maxsize=512)
def _splits(maneuver: Maneuver, pool: int) -> Field:
    """Words come first, because they still fit when an ability enlarges the pool."""
    fewest, most = offense_range(maneuver, pool)
    if not RULES[maneuver].splits:
        choices = [Choice("all", "Every die") if most else Choice("0", "No dice")]
    else:
        even = "even" if (fewest, most) == (0, pool) else "as even as allowed"
        # A list has room for 25, so a large pool goes down in longer steps.
        counts = range(most, fewest - 1, -((most - fewest) // 22 + 1))
        choices = [Choice("even", even), Choice("all", "most on offence")]
        choices += [Choice(str(dice), f"{dice} offence, {pool - dice} defence") for dice in counts]
    return Field("offense", "Split", choices, (choices[0].value,), free=True)


@cache
def _stances(maneuver: Maneuver) -> Field:
    barred: dict[str, str] = {
        stance: f"{maneuver.label} does not allow a {reaction}."
        for stance, reaction in _STANCE_NEEDS.items()
        if reaction not in RULES[maneuver].reactions
    }
    choices = [choice for stance, choice in _STANCES.items() if stance not in barred]
    return Field("stance", "Reactions", choices, (Stance.ASK.value,), barred=barred)


def _ready_made(bout: Bout, duelist: Duelist) -> list[Choice]:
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
        if len(bout.duelists) > 2:
            kinds.append("hostile area 2 dex")
        return [f"spell {level} {kind}" for kind in kinds for level in levels]
    if feature in (Feature.HEX, Feature.HUNTERS_MARK) and levels:
        twins = duelist.has(Feature.TWINNED) and len(bout.targets(duelist)) > 1
        return [name, f"{name} twinned"] if twins else [name]
    if feature is Feature.DIVINE_SMITE:
        return [f"{name} {level}" for level in levels]
    if rule.aim is Aim.EDGE:
        return [f"{name} offense", f"{name} defense"]
    if rule.aim in (Aim.ALLY, Aim.SELF_OR_ALLY):
        allies = [f"{name} on {ally.name}" for ally in bout.allies(duelist)]
        if feature is Feature.AURA and len(allies) <= aura_reach(duelist):
            return []
        return [name, *allies] if rule.aim is Aim.SELF_OR_ALLY else allies
    return [] if rule.slot and not levels else [name]
