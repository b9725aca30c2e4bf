"""What a moderator can do to a duel."""

from rules.asks import Option
from rules.board import Fate
from rules.characters.features import Feature
from rules.duel import statistics
from rules.duel.attacks import no_reaction_attack, reaction_attack, take_guard
from rules.duel.bout import Bout, Ending, Stage
from rules.duel.duelist import Condition, Duelist, Statistic
from rules.duel.reactions import agrees
from rules.duel.vigor import check_sides, check_vigor, leave, lose_vigor, resolve, vigor_change
from rules.entries import Entry, Sum, Tone
from rules.names import pick
from rules.refusal import Refusal
from rules.table import Table

MOST_RULED_DICE = 30
CALLS = {
    "reaction attack": "The seat may make a Reaction Attack. Detail: the seat that provoked it",
    "sneak attack": "Allow the seat one Sneak Attack without an ally. Detail: on whom",
    "flee": "The seat runs from the duel, and each foe may make a Reaction Attack",
}


def in_play(bout: Bout, seat: str) -> Duelist:
    if bout.stage is Stage.LOBBY:
        raise Refusal("The duel has not begun.")
    if not bout[seat].standing:
        raise Refusal(f"{seat} is out of the duel.")
    return bout[seat]


def withdraw(bout: Bout, duelist: Duelist, how: str, table: Table) -> None:
    leave(bout, duelist, Fate.LEFT, how, table)
    check_sides(bout, table)


def adjust_vigor(bout: Bout, seat: str, by: int, table: Table) -> None:
    revived = by > 0 and bout[seat].fate in (Fate.DOWN, Fate.DEAD)
    duelist = bout[seat] if revived else in_play(bout, seat)
    if by <= 0:
        table.say(Entry(seat, "loses Vigor", Tone.RULING, change=lose_vigor(duelist, -by)))
        _settle(bout, duelist, table)
        return
    before, duelist.vigor = duelist.all_vigor, min(duelist.full_vigor, duelist.vigor + by)
    duelist.bled = duelist.vigor < duelist.full_vigor
    table.say(Entry(seat, "regains Vigor", Tone.RULING, change=vigor_change(duelist, before)))
    if revived and not (duelist.bled and bout.ending is Ending.FIRST_BLOOD):
        duelist.fate = Fate.PLAYING
        table.say(Entry(seat, "is back in the duel", Tone.BOON))


def damage(bout: Bout, duelist: Duelist, amount: int, table: Table) -> None:
    """Unlike an adjustment, this is a blow, and Resolve can meet it."""
    change = lose_vigor(duelist, amount)
    table.say(Entry(duelist.name, "loses Vigor", Tone.RULING, change=change))
    if change.before and not change.after:
        take_guard(bout)
        resolve(bout, duelist, table)
    _settle(bout, duelist, table)


def _settle(bout: Bout, duelist: Duelist, table: Table) -> None:
    """Once maneuvers are revealed, Vigor waits for the round's end. Until then it is checked at once."""
    if bout.stage in (Stage.FLINCH, Stage.DECLARE):
        check_vigor(bout, duelist, table)
        check_sides(bout, table)


def adjust_dice(bout: Bout, duelist: Duelist, statistic: Statistic, by: int, table: Table) -> None:
    ruled = duelist.ruled.get(statistic, 0) + by
    if abs(ruled) > MOST_RULED_DICE:
        raise Refusal(f"A moderator can move a statistic by {MOST_RULED_DICE} dice at most, in all.")
    duelist.ruled[statistic] = ruled
    name, when = statistic.title(), ", from next round" if bout.stage is Stage.ATTACK else ""
    terms = statistics.statistics(bout, duelist)[name]
    table.say(Entry(duelist.name, f"has new {name} dice{when}", Tone.RULING, Sum.of(0, (), *terms)))


def set_condition(bout: Bout, duelist: Duelist, condition: Condition, source: str, table: Table) -> None:
    needs_source = condition in (Condition.GRAPPLED, Condition.FRIGHTENED)
    if source or needs_source:
        source = _other(bout, duelist, source, f"by whom {duelist.name} is {condition}").name
    duelist.conditions[condition] = source
    if condition is Condition.STUNNED:
        duelist.stunned_through = None
    table.say(Entry(duelist.name, f"is {condition}" + (f" by {source}" if source else ""), Tone.RULING))


def clear_condition(duelist: Duelist, condition: Condition, table: Table) -> None:
    if duelist.conditions.pop(condition, None) is None:
        raise Refusal(f"{duelist.name} is not {condition}.")
    if condition is Condition.STUNNED:
        duelist.stunned_through = None
    table.say(Entry(duelist.name, f"is no longer {condition}", Tone.RULING))


def _other(bout: Bout, duelist: Duelist, typed: str, role: str) -> Duelist:
    """The other duelist whom a ruling names. With only one foe, it need not name them."""
    if typed:
        return bout[pick(typed, [other.name for other in bout.others(duelist)], "other duelist")]
    foes = [other for other in bout.others(duelist) if not other.sides_with(duelist)]
    if len(foes) != 1:
        raise Refusal(f"Say {role}.")
    return foes[0]


def call(bout: Bout, duelist: Duelist, name: str, detail: str, table: Table) -> None:
    if name == "sneak attack":
        _allow_sneak_attack(duelist, _other(bout, duelist, detail, "who is open to the Sneak Attack"), table)
        return
    take_guard(bout)
    if name == "flee":
        _flee(bout, duelist, table)
        return
    provoker = _other(bout, duelist, detail, "who provoked the Reaction Attack")
    if reason := no_reaction_attack(bout, duelist, provoker):
        raise Refusal(reason)
    _offer_reaction_attack(bout, duelist, provoker, table)
    _settle(bout, provoker, table)


def _allow_sneak_attack(rogue: Duelist, target: Duelist, table: Table) -> None:
    if not rogue.has(Feature.SNEAK_ATTACK):
        raise Refusal(f"Sneak Attack is not on {rogue.name}'s sheet.")
    if target.name not in rogue.openings:
        rogue.openings.append(target.name)
    table.say(Entry(rogue.name, f"needs no ally for their next Sneak Attack on {target.name}", Tone.RULING))


def _offer_reaction_attack(bout: Bout, attacker: Duelist, provoker: Duelist, table: Table) -> None:
    option = Option("reaction attack", "Reaction Attack", "It spends none of your dice")
    if agrees(attacker, option, f"{provoker.name} has left an opening. Strike?", table, against=provoker):
        reaction_attack(bout, attacker, provoker, table)
    else:
        table.say(Entry(attacker.name, f"lets {provoker.name}'s opening pass"))


def _flee(bout: Bout, runner: Duelist, table: Table) -> None:
    for foe in bout.standing:
        if runner.vigor and not no_reaction_attack(bout, foe, runner):
            _offer_reaction_attack(bout, foe, runner, table)
    if runner.vigor:
        leave(bout, runner, Fate.LEFT, "flees the duel", table)
    else:
        check_vigor(bout, runner, table)
    check_sides(bout, table)
