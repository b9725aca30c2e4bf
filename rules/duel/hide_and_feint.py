"""Hiding a maneuver and Feinting: one d20 against each of those who watch."""

from rules.duel import hands
from rules.duel.bout import Bout
from rules.duel.contests import best_skill
from rules.duel.duelist import Duelist
from rules.duel.round_state import Declaration
from rules.duel.statistics import HIDING, READING
from rules.entries import Entry, Sum, Told, Tone
from rules.names import listing
from rules.table import Table


def hide(bout: Bout, duelist: Duelist, declared: Declaration, table: Table) -> None:
    veil = table.d20(duelist.name, best_skill(duelist, HIDING))
    looks = {other.name: table.d20(other.name, best_skill(other, READING)) for other in bout.others(duelist)}
    declared.seen_by += [name for name, look in looks.items() if look.total > veil.total]
    key = bout.next_exchange()
    table.narrate(lambda: _tell_hiding(duelist, veil, looks, declared.seen_by, key, table))


def _tell_hiding(
    duelist: Duelist, veil: Sum, looks: dict[str, Sum], seers: list[str], key: str, table: Table
) -> None:
    rest = f", but {_who(seers, 'sees', 'see')} it under My view" if seers else "from everyone"
    told = Told(key, f"{duelist.name} hides their maneuver", rest, working=duelist.name)
    table.say(Entry(duelist.name, "hides their maneuver", Tone.ROLL, veil, told=told))
    for name, look in looks.items():
        tone = Tone.BOON if name in seers else Tone.MISS
        outcome = "sees through it (My view)" if name in seers else "cannot tell"
        told = Told(key, working=name)
        table.say(Entry(name, f"watches {duelist.name}", tone, look, outcome=outcome, told=told))


def feint(bout: Bout, feinter: Duelist, table: Table) -> None:
    bluff, key = table.d20(feinter.name, feinter.skills["deception"]), bout.next_exchange()
    named = feinter.declaration.foes if feinter.declaration else ()
    foes = [foe for foe in bout.foes(feinter) if foe.name in named or not feinter.sides_with(foe)]
    looks = {foe.name: table.d20(foe.name, best_skill(foe, READING)) for foe in foes}
    fooled = [name for name, look in looks.items() if bluff.total > look.total]
    seers = [name for name, look in looks.items() if bluff.total < look.total]
    lead = f"{feinter.name}’s Feint " + (f"fools {listing(fooled)}" if fooled else "fails")
    rest = ", halving their defence" if fooled else ""
    if seers:
        rest += f"; {_who(seers, 'sees', 'see')} through it, for 2 more dice against {feinter.name}"
    told = Told(key, lead, rest or (", on a tie" if foes else ""), working=feinter.name)
    table.say(Entry(feinter.name, "feints", Tone.ROLL, bluff, told=told))
    for name, look in looks.items():
        hands.apply_feint(feinter, bout[name], bluff.total - look.total)
        if name in fooled:
            tone, outcome = Tone.HIT, "fooled: defence halved"
        else:
            tone, outcome = Tone.MISS, "not fooled: +2 dice" if name in seers else "a tie: no effect"
        table.say(Entry(name, "reads the feint", tone, look, outcome=outcome, told=Told(key, working=name)))


def _who(names: list[str], one: str, many: str) -> str:
    return f"{listing(names)} {one if len(names) == 1 else many}"
