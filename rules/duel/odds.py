"""The exact chances of a split, from only what the duelist knows."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain

from rules.board import Odds
from rules.chances import Chances, chance_of_at_least, mean
from rules.duel import hands
from rules.duel.bout import Bout, Clash
from rules.duel.contests import best_skill, feint_chances
from rules.duel.defence import Reply, reply_with
from rules.duel.duelist import Duelist, known_declaration, off_limits
from rules.duel.maneuvers import RULES, Maneuver, Reaction
from rules.duel.pools import Dice, defense_dice, net_chances, offense_dice, wound_chances
from rules.duel.round_state import Declaration, Share
from rules.duel.statistics import READING
from rules.names import counted, listing

#: The chance of each count of attacks met and Vigor lost.
Tally = dict[tuple[int, int], float]
_REMOTE = 0.0001


def damage_chances(offense: Dice, defense: Dice) -> Chances:
    chances = wound_chances(offense.count, offense.scoring, defense.count, defense.scoring)
    return {lost: chance for lost, chance in enumerate(chances) if chance}


def split_odds(bout: Bout, duelist: Duelist, hidden: frozenset[str]) -> list[Odds]:
    """Each maneuver at its even split, and Attack at its extremes."""
    target = bout.usual_target(duelist)
    if target is None:
        return []
    splits = [hands.plain(duelist, maneuver, target) for maneuver in Maneuver]
    attack = splits[0]
    splits[1:1] = [replace(attack, offense=dice) for dice in (attack.pool, 0) if dice != attack.offense]
    if unknown := [foe.name for foe in bout.foes(duelist) if foe.name in hidden]:
        rows = [_own_dice(bout, duelist, target, declared) for declared in splits]
        rows[-1].note = f"Your own dice only: the figures of {listing(unknown)} are hidden."
        return rows
    theirs, guessed = {}, []
    for other in bout.others(duelist):
        known = known_declaration(other, frozenset({duelist.name}))
        if other.name in hidden:
            continue
        if known is None and not off_limits(other, duelist):
            known = hands.plain(other, Maneuver.ATTACK, duelist.name)
            guessed.append(other.name)
        theirs[other.name] = known or hands.plain(other, Maneuver.ATTACK, None)
    rows = [_round(bout, duelist, declared, theirs) for declared in splits]
    guess = f" Supposing an evenly split Attack on you from {listing(guessed)}." if guessed else ""
    rows[-1].note += f" All before your abilities, reactions and tests.{guess}"
    return rows


def reply_odds(bout: Bout, clash: Clash, choices: Sequence[str], hidden: frozenset[str]) -> list[Odds]:
    """Each way to meet an attack, with every spare die moved."""
    attacker, defender = bout[clash.attacker], bout[clash.attack.target]
    offense, rows = offense_dice(bout, attacker, clash.attack), []
    for choice in choices:
        spare = defender.hand.spare(attacker.name)
        reply = Reply() if choice == "none" else reply_with(defender, Reaction(choice.title()), spare)
        defense = defense_dice(bout, defender, attacker, clash.attack.dex_save, reply.terms)
        title = f"{reply.reaction or 'Just defend'}, with {counted(defense.count, 'die', 'dice')}"
        if attacker.name in hidden:
            rows.append(Odds(title, _scoring_at_least(defense, "dodges")))
            continue
        times = 2 if reply.reaction is Reaction.DODGE else 1
        taken = {lost * times: chance for lost, chance in damage_chances(offense, defense).items()}
        rows.append(Odds(title, _risks(defender, taken), f"Take {mean(taken):.1f} on average."))
    return rows


def _title(declared: Declaration) -> str:
    if not RULES[declared.maneuver].splits:
        return declared.maneuver.label
    return f"{declared.maneuver.label}, {declared.offense} of {declared.pool} on offence"


def _scoring_at_least(dice: Dice, what: str) -> tuple[tuple[str, float], ...]:
    nets = net_chances(dice.count, dice.scoring)
    return tuple((f"{least}+ {what}", chance_of_at_least(least, nets)) for least in (2, 4))


def _risks(duelist: Duelist, taken: Chances) -> tuple[tuple[str, float], ...]:
    return _worth_showing("be wounded", "drop to 0", taken, duelist)


def _worth_showing(wound: str, fall: str, lost: Chances, loser: Duelist) -> tuple[tuple[str, float], ...]:
    """The chance of a wound and, unless it is remote, of a fall."""
    wounds, falls = chance_of_at_least(1, lost), chance_of_at_least(max(1, loser.all_vigor), lost)
    return ((wound, wounds), (fall, falls)) if falls >= _REMOTE else ((wound, wounds),)


def _own_dice(bout: Bout, duelist: Duelist, target: str, declared: Declaration) -> Odds:
    dealt = hands.as_dealt(bout, {duelist.name: declared})[duelist.name]
    hits = [offense_dice(bout, dealt, attack) for attack in dealt.hand.attacks if attack.target == target]
    dodges = _scoring_at_least(defense_dice(bout, dealt), "dodges")
    return Odds(_title(declared), (_scoring_at_least(hits[0], "hits") if hits else ()) + dodges)


def _round(bout: Bout, duelist: Duelist, declared: Declaration, theirs: Mapping[str, Declaration]) -> Odds:
    """What all the offence would do to each foe, and what all the foes would do to the duelist."""
    dealt = {}
    for foe in bout.targets(duelist):
        aimed = {**theirs, duelist.name: replace(declared, shares=[Share(foe.name)])}
        duelists = hands.as_dealt(bout, aimed)
        dealt[foe.name] = _losses(bout, duelists[foe.name], [duelists[duelist.name]], duelists)
    duelists = hands.as_dealt(bout, {**theirs, duelist.name: declared})
    foes = [other.name for other in bout.standing if not other.counts_as_ally(duelist)]
    attackers = [duelists[name] for name in foes if name in theirs]
    taken = _losses(bout, duelists[duelist.name], attackers, duelists)
    wounds = (_worth_showing(f"wound {foe}", f"take {foe} to 0", dealt[foe], bout[foe]) for foe in dealt)
    means = listing([f"{mean(lost):.1f}" for lost in dealt.values()], "or")
    note = f"Deal {means} and take {mean(taken):.1f} on average."
    return Odds(_title(declared), tuple(chain(*wounds, _risks(duelist, taken))), note)


def _losses(
    bout: Bout, defender: Duelist, attackers: Sequence[Duelist], duelists: Mapping[str, Duelist]
) -> Chances:
    """The Vigor that the attackers take, one after another, with every Feint weighed."""
    losses: dict[int, float] = defaultdict(float)
    # One bluff is rolled against all who watch it, so they do not see through it independently.
    bluffs = range(1, 21) if defender.hand.maneuver is Maneuver.FEINT else [None]
    for fooled, fooled_chance in _times_fooled(defender, duelists).items():
        for bluff in bluffs:
            tally = {(0, 0): fooled_chance / len(bluffs)}
            for attacker in attackers:
                tally = _after_attack(bout, attacker, defender, bluff, fooled, tally)
            for (_, lost), chance in tally.items():
                losses[lost] += chance
    return losses


def _times_fooled(defender: Duelist, duelists: Mapping[str, Duelist]) -> Chances:
    """The chance of each number of Feints that fool the defender."""
    counts = [1.0]
    for other in duelists.values():
        hostile = other is not defender and not other.counts_as_ally(defender)
        if hostile and other.hand.maneuver is Maneuver.FEINT:
            fooled = feint_chances(other, defender)[0]
            pairs = zip([*counts, 0], [0, *counts], strict=True)
            counts = [as_many * (1 - fooled) + one_fewer * fooled for as_many, one_fewer in pairs]
    return dict(enumerate(counts))


def _after_attack(
    bout: Bout, attacker: Duelist, defender: Duelist, bluff: int | None, fooled: int, before: Tally
) -> Tally:
    """The tally after one more attacker. `bluff` is the face of the defender's own Feint, if any."""
    seen = 0.0
    if bluff is not None and not defender.counts_as_ally(attacker):
        deception, look = defender.skills["deception"], best_skill(attacker, READING)
        to_beat, knack = defender.knack(deception).total(bluff, deception.value), attacker.knack(look)
        seen = sum(knack.total(face, look.value) > to_beat for face in range(1, 21)) / 20
    after: Tally = defaultdict(float)
    for margin, likelihood in ((-1, seen), (0, 1 - seen)):
        if not likelihood:
            continue
        attacks = [replace(attack, terms=list(attack.terms)) for attack in attacker.hand.attacks]
        striker = replace(attacker, hand=replace(attacker.hand, attacks=attacks, defense=[]))
        hands.apply_feint(defender, striker, margin)
        attack = hands.attack_on(attacks, defender.name)
        offense = offense_dice(bout, striker, attack)
        strikes = attack.dice > 0 and offense.count > 0 and not off_limits(striker, defender)
        blows: dict[int, Chances] = {}
        for (met, lost), chance in before.items():
            if met not in blows:
                # The dice of Lay on Hands go with the first defence.
                hand = replace(defender.hand, fooled=fooled, held=[] if met else defender.hand.held)
                worn = replace(defender, hand=hand, worn=defender.worn + met)
                defense = defense_dice(bout, worn, striker, attack.dex_save)
                blows[met] = damage_chances(offense, defense) if strikes else {0: 1.0}
            for more, blow_chance in blows[met].items():
                in_all = min(lost + more, defender.all_vigor)
                after[met + strikes, in_all] += chance * likelihood * blow_chance
    return after
