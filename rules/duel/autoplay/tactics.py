"""Sensible play, for NPCs and for players who leave it to the bot. It uses only what the seat knows."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from rules.asks import Answer
from rules.characters.features import Feature
from rules.duel import hands, statistics
from rules.duel.autoplay.ability_choice import abilities_for, ability_dice
from rules.duel.autoplay.estimates import (
    Stamina,
    blow,
    counter_chance,
    endurance,
    form_of,
    stake,
    stun_chance,
)
from rules.duel.autoplay.maneuver_choice import (
    STALLING,
    Outlook,
    Peril,
    Play,
    best_loan,
    dice_of,
    on_a_whim,
    reply_worth,
    worth,
)
from rules.duel.bout import Bout
from rules.duel.contests import feint_chances
from rules.duel.duelist import Duelist, known_declaration
from rules.duel.maneuvers import RULES, Maneuver, Reaction, Stance
from rules.duel.round_state import Declaration, Edge, halved, total

#: How much of a loss it is to fall together with the last foe.
_CAUTION = 0.25
#: How often a foe who cannot be read is expected to throw an All-Out Attack instead of what they did before.
_DOUBT = 0.2
_AUTO = (Stance.AUTO.value,)
_WITH_RESOLVE = frozenset(kind for kind, rule in RULES.items() if Reaction.RESOLVE in rule.reactions)
#: They cost the duelist's own Vigor or defence.
_RASH = (Feature.ACTION_SURGE, Feature.RECKLESS_ATTACK)


@dataclass(slots=True)
class Guess:
    """What another duelist seems set to do: their dice on each target, and on defence."""

    attacks: dict[str, int]
    guard: int
    certain: bool
    maneuver: Maneuver = Maneuver.ATTACK
    #: Whether they use abilities.
    boosted: bool = False


#: By the name of the duelist.
Guesses = Mapping[str, Guess]


def maneuver(bout: Bout, duelist: Duelist, *, cautious: bool = False) -> Answer:
    """One of the better plays against the foe who is easiest to hurt, with every detail filled in.

    A `cautious` one keeps half the pool on defence and the chance of Resolve, and costs no Vigor.
    """
    foes = bout.targets(duelist)
    hide = "no" if bout.declares_last(duelist) else "yes"
    details: dict[str, tuple[str, ...]] = {"hide": (hide,), "stance": _AUTO}
    if not foes:
        return Answer(str(Maneuver.ALL_OUT_DEFENSE), {"offense": ("even",), **details})
    guesses = {other.name: _guess(bout, duelist, other) for other in bout.others(duelist)}
    if len(foes) > 1:
        reach = statistics.dueling_count(duelist)
        foes.sort(key=lambda foe: -blow(reach, guesses[foe.name].guard, stake(bout, foe), bout.fumble).harm)
    may_help = len(guesses) > 1 and not cautious
    ally, peril = _in_most_danger(bout, duelist, guesses) if may_help else (duelist, None)
    outlook = _outlook(bout, duelist, foes[0], guesses, peril, cautious)
    play = on_a_whim(duelist, bout.round, outlook)
    needier = peril and peril.harm() > Peril(outlook.threats, play.defense, outlook.vigor, bout.fumble).harm()
    using = abilities_for(bout, duelist, foes[0], ally if needier else duelist, play.offense, play.defense)
    if cautious:
        using = [use for use in using if use not in _RASH]
    elif using and Feature.ACTION_SURGE in using:
        countered = _risk_of_counter(bout, duelist, foes[0], guesses[foes[0].name])
        if not _is_worth_a_surge(play, outlook, countered):
            using.remove(Feature.ACTION_SURGE)
    targets = _shares(bout, foes, guesses, play.offense, outlook.halvings[0])
    if not targets and duelist.sides_with(foes[0]):
        targets = [foes[0].name]
    if peril and Feature.RECKLESS_ATTACK not in using and (lent := best_loan(play, outlook)[1]):
        targets.append(f"{ally.name}: {lent}")
    details = {"offense": (play.split,), "targets": tuple(targets), "using": tuple(using), **details}
    return Answer(str(play.maneuver), details)


def would_strike_first(bout: Bout, duelist: Duelist) -> bool:
    """One on one, the second striker's Parry is worth more than choosing last, and less than a stun."""
    return len(bout.standing) > 2 or duelist.has(Feature.STUNNING_STRIKE)


def _in_most_danger(bout: Bout, duelist: Duelist, guesses: Guesses) -> tuple[Duelist, Peril | None]:
    """Of the allies who can be helped. With none under attack, it is the duelist."""
    perils = [
        (ally, Peril(threats, guesses[ally.name].guard, stake(bout, ally), bout.fumble))
        for ally in bout.allies(duelist)
        if ally.hears and (threats := _threats(ally, guesses))
    ]
    return max(perils, key=lambda each: each[1].harm()) if perils else (duelist, None)


@lru_cache(maxsize=16384)
def _is_worth_a_surge(play: Play, outlook: Outlook, countered: float) -> bool:
    if play.split != "all" or outlook.vigor == 1:
        return False
    surged = play._replace(offense=play.offense + outlook.dueling // 2)
    paid = outlook._replace(vigor=outlook.vigor - 1)
    return (1 - countered) * worth(surged, paid) + countered * worth(play, paid) > worth(play, outlook)


def _guess(bout: Bout, duelist: Duelist, other: Duelist) -> Guess:
    """From their declaration if the duelist knows it, and otherwise from their last round."""
    known = other.declaration and known_declaration(other, frozenset({duelist.name}))
    # A round of biding time says nothing about the next.
    basis = known or other.previous
    if known or basis is None or basis.maneuver in STALLING:
        kind, attacks, guard = _dice_of(bout, other, known)
    else:
        kind, attacks, guard = other.hand.maneuver, other.hand.aimed, max(0, total(other.hand.defense))
    if basis is None and (extra := ability_dice(other)):
        attacks = {name: dice + extra for name, dice in attacks.items()}
    if other.conditions:
        offense, defense = _halvings(other)
        attacks = {name: halved(dice, offense) for name, dice in attacks.items()}
        guard = halved(guard, defense)
    return Guess(attacks, guard, known is not None, kind, boosted=basis is None or bool(basis.uses))


def _dice_of(
    bout: Bout, other: Duelist, declared: Declaration | None
) -> tuple[Maneuver, dict[str, int], int]:
    """A declaration's maneuver, its dice on each target and its defence. None stands for an even Attack."""
    declared = declared or hands.plain(other, Maneuver.ATTACK, bout.usual_target(other))
    if declared.uses or declared.loans or other.hand.held or len(declared.shares) != 1:
        hand = hands.alone(bout, other, declared)
        return declared.maneuver, hand.aimed, max(0, total(hand.defense))
    # Most declarations are this plain, and dealing a whole hand for each would be most of the work.
    _, attack, defense = statistics.counts(bout, other)
    offense, guard = dice_of(declared.maneuver, declared.pool, declared.offense, attack, defense)
    return declared.maneuver, {declared.shares[0].target: offense} if offense else {}, guard


def _halvings(duelist: Duelist) -> tuple[int, int]:
    if not duelist.conditions:
        return 0, 0
    return len(duelist.halvings(Edge.OFFENSE)), len(duelist.halvings(Edge.DEFENSE))


def _threats(duelist: Duelist, guesses: Guesses) -> tuple[int, ...]:
    return tuple([dice for guess in guesses.values() if (dice := guess.attacks.get(duelist.name))])


def _caution(bout: Bout, duelist: Duelist) -> float:
    """Return how much of a loss it is to fall together. With a second foe left, it is a plain one."""
    last_foe = len(bout.duelists) == 2 or len(bout.foes(duelist)) <= 1 + len(bout.allies(duelist))
    return _CAUTION if last_foe else 1.0


def _outlook(
    bout: Bout, duelist: Duelist, foe: Duelist, guesses: Guesses, ally: Peril | None, cautious: bool
) -> Outlook:
    guess, threats = guesses[foe.name], _threats(duelist, guesses)
    head_on = len(threats) == (duelist.name in guess.attacks)
    engaged, leads = head_on and bool(threats), bout.order.index(duelist.name) < bout.order.index(foe.name)
    ours, theirs = form_of(bout, duelist), form_of(bout, foe)
    return Outlook(
        ours.dueling,
        duelist.evaluated,
        ours.attack,
        ours.defense,
        _halvings(duelist),
        ours.vigor,
        threats,
        theirs.vigor,
        guess.guard,
        feint_chances(duelist, foe),
        ally,
        _caution(bout, duelist),
        may_stall=duelist.previous is None or duelist.previous.maneuver not in STALLING,
        fumble=bout.fumble,
        paces=(ours.pace, theirs.pace),
        resolves=(ours.resolve, theirs.resolve),
        foe_resolves=guess.maneuver in _WITH_RESOLVE,
        reacts=engaged and not leads,
        parried=engaged and leads and Reaction.PARRY in RULES[guess.maneuver].reactions,
        doubt=_DOUBT if head_on and not guess.certain else 0.0,
        reckless=not cautious and duelist.has(Feature.RECKLESS_ATTACK),
        guarded=cautious,
        boosts=_boosts(bout, duelist, foe, guess),
        feinted=feint_chances(foe, duelist) if guess.maneuver is Maneuver.FEINT else (0.0, 0.0),
        stun=stun_chance(bout, duelist, foe),
    )


def _risk_of_counter(bout: Bout, duelist: Duelist, foe: Duelist, guess: Guess) -> float:
    return counter_chance(bout, foe, duelist) if Reaction.COUNTER in RULES[guess.maneuver].reactions else 0.0


def _boosts(bout: Bout, duelist: Duelist, foe: Duelist, guess: Guess) -> tuple[int, int]:
    ours, theirs = ability_dice(duelist), ability_dice(foe) if guess.boosted else 0
    ours = ours and round(ours * (1 - _risk_of_counter(bout, duelist, foe, guess)))
    return ours, theirs and round(theirs * counter_chance(bout, duelist, foe))


def _shares(bout: Bout, foes: list[Duelist], guesses: Guesses, offense: int, halvings: int) -> list[str]:
    """Offence goes to the first foe, but for dice that do more harm to the second, after any halving."""
    if len(foes) < 2 or not offense:
        return [foes[0].name] if offense else []
    first, second = foes[:2]

    def harm(foe: Duelist, dice: int) -> float:
        return blow(halved(dice, halvings), guesses[foe.name].guard, stake(bout, foe), bout.fumble).harm

    spare = max(range(offense), key=lambda dice: harm(first, offense - dice) + harm(second, dice))
    return [first.name, f"{second.name}: {spare}"] if spare else [first.name]


def reaction(
    bout: Bout, defender: Duelist, attacker: Duelist, offense: int, defense: Mapping[Reaction | None, int]
) -> Reaction | None:
    """The best reply to `offense` dice. `defense` is the pool that each gives with every spare die moved."""
    own, foe = form_of(bout, defender), form_of(bout, attacker)
    ours = Stamina(own.vigor, foe.pace, bout.fumble, own.resolve)
    theirs = Stamina(foe.vigor, own.pace, bout.fumble, foe.resolve)
    answering = (defender.hand.spare(attacker.name), max(0, total(attacker.hand.defense) - attacker.worn))
    struck = endurance(theirs, (answering,), foe.resolve * (attacker.hand.maneuver in _WITH_RESOLVE))
    resolve, caution = own.resolve * (defender.hand.maneuver in _WITH_RESOLVE), _caution(bout, defender)
    return max(
        defense,
        key=lambda reply: reply_worth(reply, offense, defense[reply], ours, resolve, theirs, struck, caution),
    )
