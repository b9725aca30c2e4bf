"""Losing Vigor, clinging on at 0, and leaving the duel."""

from rules.board import Fate
from rules.characters.features import Feature
from rules.duel.bout import Bout, Ending, Stage
from rules.duel.duelist import HOLDS, Duelist
from rules.duel.maneuvers import Reaction, resolve_needs
from rules.duel.pools import RELENTLESS_DICE, base_defense_dice, bonuses
from rules.duel.round_state import Edge
from rules.duel.telling import scoring_notes
from rules.entries import Change, Entry, Sum, Term, Told, Tone
from rules.names import listing
from rules.table import Table


def vigor_change(duelist: Duelist, before: int) -> Change:
    return Change(duelist.name, "Vigor", before, duelist.all_vigor, duelist.shape)


def lose_vigor(duelist: Duelist, amount: int) -> Change:
    """Wild Shape's Vigor goes first."""
    before, absorbed = duelist.all_vigor, min(amount, duelist.wild_vigor)
    duelist.wild_vigor -= absorbed
    duelist.vigor = max(0, duelist.vigor - (amount - absorbed))
    duelist.bled = duelist.bled or amount > 0
    return vigor_change(duelist, before)


def resolve(bout: Bout, duelist: Duelist, table: Table) -> None:
    """The reaction to dropping to 0. It costs nothing, so nobody is asked."""
    dice = base_defense_dice(bout, duelist, bonuses(duelist, Feature.RELENTLESS_RAGE, dice=RELENTLESS_DICE))
    needed = resolve_needs(duelist.resolves)
    name = duelist.name
    if not duelist.hand.allows(Reaction.RESOLVE):
        text = f"gets no Resolve roll to stay up, as {duelist.hand.maneuver.label} allows none"
        table.say(Entry(name, text, Tone.MISHAP))
        return
    if dice.count * dice.scoring.critical < needed:
        table.say(Entry(name, f"has too few Defense dice to stay up: Resolve needs {needed}", Tone.MISHAP))
        return
    duelist.resolves += 1
    pool, text = dice.roll(table), f"calls on Resolve, needing {needed} successes"
    rest = "; ".join([f"which needed {needed} successes", *scoring_notes(duelist, Edge.DEFENSE)])
    if pool.net >= needed:
        duelist.vigor = 1
        told = Told("", f"{name} stays up on Resolve", f", {rest}", working="for Resolve")
        change = vigor_change(duelist, 0)
        table.say(Entry(name, text, Tone.BOON, pool=pool, outcome="stays up", change=change, told=told))
    else:
        told = Told("", f"{name} fails the Resolve roll to stay up", f", {rest}", working="for Resolve")
        table.say(Entry(name, text, Tone.MISS, pool=pool, outcome="fails", told=told))


def leave(bout: Bout, duelist: Duelist, fate: Fate, how: str, table: Table) -> None:
    duelist.fate, duelist.declaration = fate, None
    duelist.hand.attacks = []
    spent = fate is not Fate.LEFT and not duelist.vigor
    told = Told("", f"{duelist.name} {how}", ", with no Vigor left") if spent else None
    tone = Tone.NOTE if fate is Fate.LEFT else Tone.DOWN
    table.say(Entry(duelist.name, how, tone, told=told, notify=fate is Fate.DEAD))
    for other in bout.standing:
        for hold in HOLDS:
            if other.conditions.get(hold) == duelist.name:
                del other.conditions[hold]
                table.say(Entry(other.name, f"is no longer {hold}"))


def check_vigor(bout: Bout, duelist: Duelist, table: Table) -> None:
    if duelist.vigor == 0 and bout.ending is Ending.DEATH:
        leave(bout, duelist, Fate.DEAD, "is slain", table)
    elif duelist.vigor == 0:
        leave(bout, duelist, Fate.DOWN, "is defeated", table)
    elif duelist.bled and bout.ending is Ending.FIRST_BLOOD:
        leave(bout, duelist, Fate.DOWN, "has shed first blood, and is out", table)


def check_sides(bout: Bout, table: Table) -> None:
    """End the duel if no two sides are left. A side's fallen share its victory."""
    standing = bout.standing
    if not standing:
        finish(bout, "Nobody is left standing: the duel is a draw.", table)
    elif all(map(standing[0].sides_with, standing)):
        side = [duelist for duelist in bout.duelists.values() if duelist.sides_with(standing[0])]
        bout.winners = [duelist.name for duelist in side if duelist.fate is not Fate.LEFT]
        verb = "wins" if len(bout.winners) == 1 else "win"
        finish(bout, f"{listing(bout.winners)} {verb} the duel.", table)


def finish(bout: Bout, result: str, table: Table) -> None:
    bout.stage = Stage.OVER
    table.say(Entry(None, result, Tone.RESULT if bout.winners else Tone.NOTE))
    for duelist in bout.duelists.values():
        # Even a wound that rounds to no hit points, or the words would tell how few a hidden NPC has.
        if duelist.vigor < duelist.full_vigor:
            table.say(_wounds(duelist))
        else:
            table.say(Entry(duelist.name, "loses no hit points"))


def _wounds(duelist: Duelist) -> Entry:
    name, hp, full = duelist.name, duelist.sheet.hp, duelist.full_vigor
    loss = Term(-duelist.hit_points_lost, f"for losing {full - duelist.vigor} of {full} Vigor")
    left = Sum.of(0, (), Term(hp, "HP"), loss)
    told = Told("", f"{name}’s hit points", "after the duel", working="in proportion:")
    change = Change(name, "HP", hp, left.total, duelist.shape)
    return Entry(name, "ends the duel wounded", roll=left, change=change, told=told)
