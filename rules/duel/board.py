"""The duel as one viewer may see it."""

from rules.board import PUBLIC, Board, Fate, Meter, SeatView, Viewer
from rules.duel.abilities import ACTIVATED
from rules.duel.bout import Bout, Ending, Stage
from rules.duel.duelist import Duelist, known_declaration
from rules.duel.pools import defense_dice, offense_dice
from rules.duel.previews import allotment, headline
from rules.duel.round_state import Declaration, itemised
from rules.duel.statistics import statistics
from rules.names import counted, listing

_COUNTED = {rule.spends for rule in ACTIVATED.values()}
_ENDINGS = {
    Ending.DEFEAT: "Whoever ends a round at 0 Vigor is out.",
    Ending.FIRST_BLOOD: "To first blood: whoever loses any Vigor is out when that round ends.",
    Ending.DEATH: "To the death: whoever ends a round at 0 Vigor is slain.",
}
_FATES = {Fate.DOWN: "Defeated", Fate.DEAD: "Slain"}


def board(bout: Bout, viewer: Viewer) -> Board:
    faces = f"A die of 9–10 scores 2, 6–8 scores 1, 3–5 nothing, and 1–2 is a fumble: −{bout.fumble}."
    key = [faces, f"Damage is hits − dodges. {_ENDINGS[bout.ending]}"]
    if terms := _unusual(bout):
        key.append(" · ".join(terms))
    notes: list[str] = []
    if bout.order and bout.stage is not Stage.OVER:
        names = ", ".join(duelist.name for duelist in bout.standing)
        # Flinching can still change it until the first round.
        (key if bout.round else notes).append(f"Strike order: {names}. The last chooses first.")
    seats = tuple(_seat(bout, duelist, viewer) for duelist in bout.duelists.values())
    unbegun = "Lobby" if bout.stage is Stage.LOBBY else "Squaring off"
    return Board(
        f"Round {bout.round}" if bout.round else unbegun, seats, bout.round, tuple(notes), key=tuple(key)
    )


def _unusual(bout: Bout) -> list[str]:
    """Return every term that is not the usual one, so that whoever joins has agreed to it."""
    terms = {
        "A short duel: Vigor counts the Constitution modifier, not the score": bout.short,
        f"Fumbles cost {bout.fumble}, not 1": bout.fumble != 1,
    }
    return [term for term, applies in terms.items() if applies]


def _seat(bout: Bout, duelist: Duelist, viewer: Viewer) -> SeatView:
    known = duelist.declaration if viewer.moderator else known_declaration(duelist, viewer.seats)
    vigor = Meter("Vigor", duelist.all_vigor, duelist.full_vigor + duelist.wild_vigor, bar=True)
    # Once nobody has a maneuver left to choose, the channel needs the room for the blows.
    declared = _declared(duelist, known) if bout.stage is Stage.DECLARE or viewer != PUBLIC else ()
    notes = (*declared, *_notes(duelist))
    return SeatView(
        duelist.name,
        (vigor, *_clashing(bout, duelist), *_hidden_split(bout, duelist, known)),
        duelist.side,
        duelist.fate,
        _FATES.get(duelist.fate, duelist.shape),
        notes if duelist.standing and bout.stage is not Stage.OVER else (),
        _details(bout, duelist, known),
    )


def _clashing(bout: Bout, duelist: Duelist) -> list[Meter]:
    """The two pools, while a defender weighs a Dodge or a Parry. A prompt could not hide an NPC's."""
    if bout.clash is None:
        return []
    attacker, attack = bout[bout.clash.attacker], bout.clash.attack
    if duelist is attacker:
        dice = offense_dice(bout, attacker, attack).count
        return [Meter("Offence", dice, brief=f"attacks with {counted(dice, 'die', 'dice')}")]
    if duelist.name == attack.target:
        dice = defense_dice(bout, duelist, attacker, attack.dex_save).count
        return [Meter("Defence", dice, brief=f"defends with {dice}")]
    return []


def _hidden_split(bout: Bout, duelist: Duelist, known: Declaration | None) -> list[Meter]:
    """Where a hidden declaration's dice go, for those who know it. An open one's were announced."""
    if known is None or not known.hidden:
        return []
    terms = allotment(bout, duelist, known).terms
    return [Meter(term.label[0].upper() + term.label[1:], term.value) for term in terms]


def _declared(duelist: Duelist, known: Declaration | None) -> tuple[str, ...]:
    if known:
        return (headline(known) + (" (hidden)" if known.hidden else ""),)
    return ("Hidden maneuver",) if duelist.declaration else ()


def _notes(duelist: Duelist) -> tuple[str, ...]:
    notes = [] if duelist.vigor else ["Out at the round’s end"]
    for condition, source in duelist.conditions.items():
        notes.append(condition.title() + (f" by {source}" if source else ""))
    if mark := duelist.hand.mark:
        notes.append(f"{mark.feature} on {listing(mark.targets)}")
    boons = {
        "Evaluated (house rule)": duelist.evaluated,
        "Inspired": duelist.inspiration,
        "Lay on Hands": duelist.hand.held,
        "Wild Shape": duelist.wild_vigor,
    }
    notes += [name for name, present in boons.items() if present]
    if duelist.openings:
        notes.append(f"May Sneak Attack {listing(duelist.openings)}")
    return tuple(notes)


def _details(bout: Bout, duelist: Duelist, known: Declaration | None) -> tuple[str, ...]:
    lines = [f"{name} {itemised(terms)}" for name, terms in statistics(bout, duelist).items()]
    if known and bout.stage is Stage.DECLARE:
        lines.append(f"Declared dice: {itemised(allotment(bout, duelist, known).terms)}")
    kit = duelist.kit
    if kit.understood:
        lines.append(f"Features: {', '.join(kit.understood)}")
    left = [f"{feature} {count}" for feature, count in kit.features.items() if feature in _COUNTED]
    left += [f"slots {'/'.join(map(str, kit.slots))}"] if kit.slots else []
    if left:
        lines.append(f"Left: {', '.join(left)}")
    if duelist.inspiration:
        lines.append(f"Inspiration: {counted(duelist.inspiration.dice, 'die', 'dice')}")
    if duelist.hit_points_lost:
        lines.append(f"Hit points lost: {duelist.hit_points_lost} of {duelist.sheet.hp}")
    return tuple(lines)
