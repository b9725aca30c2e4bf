"""Sensible play, for NPCs and for players who leave it to the bot. It uses only what the seat knows."""

from collections.abc import Mapping
from dataclasses import dataclass

from rules.asks import Answer
from rules.duel import hands, statistics
from rules.duel.autoplay.ability_choice import abilities_for
from rules.duel.autoplay.estimates import blow, stake
from rules.duel.autoplay.maneuver_choice import STALLING, Outlook, Peril, best_loan, on_a_whim
from rules.duel.bout import Bout
from rules.duel.contests import feint_chances
from rules.duel.duelist import Duelist, known_declaration
from rules.duel.features import Feature
from rules.duel.maneuvers import Maneuver, Reaction, Stance
from rules.duel.round_state import Edge
from rules.duel.terms import halved, total

#: How much more a duelist minds a wound than they like to give one: at first, and when patience is gone.
_CAUTION, _LEAST_CAUTION = 1.3, 1.0
_PATIENT_ROUNDS = 12


@dataclass(slots=True)
class Guess:
    """What another duelist seems set to do: their dice on each target, and on defence."""

    attacks: dict[str, int]
    guard: int
    certain: bool


def maneuver(bout: Bout, duelist: Duelist) -> Answer:
    """One of the better plays against the foe who is easiest to hurt, with every detail filled in."""
    foes, allies = bout.targets(duelist), bout.allies(duelist)
    guesses = {other.name: _guess(bout, duelist, other) for other in bout.others(duelist)}
    hide = "no" if bout.declares_last(duelist) else "yes"
    if not foes:
        return Answer.of(Maneuver.ALL_OUT_DEFENSE.value, offense="even", hide=hide, stance=Stance.AUTO.value)
    if len(foes) > 1:
        reach = total(statistics.dueling(duelist))
        foes.sort(key=lambda foe: -blow(reach, guesses[foe.name].guard, stake(bout, foe)).harm)
    perils = {
        ally.name: Peril(threats, guesses[ally.name].guard, stake(bout, ally))
        for ally in allies
        if (threats := _threats(ally, guesses))
    }
    ally = max(perils, key=lambda name: perils[name].harm(), default="")
    outlook = _outlook(bout, duelist, foes[0], guesses, perils.get(ally))
    play = on_a_whim(duelist, bout.round, outlook)
    needier = ally and perils[ally].harm() > Peril(outlook.threats, play.defense, outlook.vigor).harm()
    ward = bout[ally] if needier else duelist
    using = abilities_for(bout, duelist, foes[0], ward, play.offense, play.defense)
    targets = _shares(bout, foes, guesses, play.offense)
    if not targets and duelist.sides_with(foes[0]):
        targets = [foes[0].name]
    if Feature.RECKLESS_ATTACK not in using and (lent := best_loan(play, outlook)[1]):
        targets.append(f"{ally}: {lent}")
    return Answer.of(
        play.maneuver.value,
        offense=play.split,
        targets=targets,
        using=using,
        hide=hide,
        stance=Stance.AUTO.value,
    )


def _guess(bout: Bout, duelist: Duelist, other: Duelist) -> Guess:
    """From their declaration if the duelist knows it, and otherwise from their last round."""
    known = known_declaration(other, frozenset({duelist.name}))
    hand = other.hand
    # A round of biding time says nothing about the next.
    if known or other.previous is None or other.previous.maneuver in STALLING:
        declared = known or hands.plain(other, Maneuver.ATTACK, bout.usual_target(other))
        hand = hands.alone(bout, other, declared)
    offense, defense = _halvings(other)
    attacks = {name: halved(dice, offense) for name, dice in hand.aimed.items()}
    return Guess(attacks, halved(max(0, total(hand.defense)), defense), certain=known is not None)


def _halvings(duelist: Duelist) -> tuple[int, int]:
    return len(duelist.halvings(Edge.OFFENSE)), len(duelist.halvings(Edge.DEFENSE))


def _threats(duelist: Duelist, guesses: Mapping[str, Guess]) -> tuple[int, ...]:
    return tuple([dice for guess in guesses.values() if (dice := guess.attacks.get(duelist.name))])


def _outlook(
    bout: Bout, duelist: Duelist, foe: Duelist, guesses: Mapping[str, Guess], ally: Peril | None
) -> Outlook:
    patience = max(0, 1 - bout.round / _PATIENT_ROUNDS)
    caution = _LEAST_CAUTION + (_CAUTION - _LEAST_CAUTION) * patience
    # Guarding against someone who keeps no defence only loses slowly.
    unguarded = not guesses[foe.name].guard
    threats = _threats(duelist, guesses)
    if not threats and not guesses[foe.name].certain:
        threats = (total(statistics.dueling(foe)) // 2,)
    stalled = duelist.previous is not None and duelist.previous.maneuver in STALLING
    return Outlook(
        total(statistics.dueling(duelist)),
        duelist.evaluated,
        total(statistics.attack(duelist)),
        total(statistics.defense(bout, duelist)),
        _halvings(duelist),
        stake(bout, duelist),
        threats,
        stake(bout, foe),
        guesses[foe.name].guard,
        feint_chances(duelist, foe),
        ally,
        _LEAST_CAUTION if unguarded else round(caution, 1),
        may_stall=not stalled,
    )


def _shares(bout: Bout, foes: list[Duelist], guesses: Mapping[str, Guess], offense: int) -> list[str]:
    """Offence goes to the first foe, but for dice that do more harm to the second."""
    if len(foes) < 2 or not offense:
        return [foes[0].name] if offense else []
    first, second = foes[:2]

    def harm(foe: Duelist, dice: int) -> float:
        return blow(dice, guesses[foe.name].guard, stake(bout, foe)).harm

    spare = max(range(offense), key=lambda dice: harm(first, offense - dice) + harm(second, dice))
    return [first.name, f"{second.name}: {spare}"] if spare else [first.name]


def reaction(
    bout: Bout, defender: Duelist, attacker: Duelist, offense: int, defense: Mapping[Reaction | None, int]
) -> Reaction | None:
    """The best reply to `offense` dice. `defense` is the pool that each gives with every spare die moved."""
    mine = stake(bout, defender)
    answering = blow(
        defender.hand.spare(attacker.name), total(attacker.hand.defense), stake(bout, attacker)
    ).harm

    def worth(reply: Reaction | None) -> float:
        taken = blow(offense, defense[reply], (mine + 1) // 2 if reply is Reaction.DODGE else mine)
        strikes = {None: 1 - taken.fatal, Reaction.PARRY: 1 - blow(offense, defense[reply], 1).fatal}
        return answering * strikes.get(reply, 0) - (_CAUTION + _LEAST_CAUTION) / 2 * taken.harm

    return max(defense, key=worth)
