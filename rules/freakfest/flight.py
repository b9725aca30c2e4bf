"""Fleeing, pursuit and the chase."""

from rules.asks import ASK_ME, Answer, Ask, Option
from rules.entries import Entry, Sum, Told, Tone
from rules.freakfest.catalog.vocabulary import FLEE, PURSUE
from rules.freakfest.encounter import FLED, Encounter, Fighter, Flight
from rules.freakfest.orders import CHASE
from rules.freakfest.rerolls import is_low, roll_for
from rules.freakfest.tables import CHASE_ROUNDS
from rules.freakfest.telling import working
from rules.freakfest.wounds import disengage, let_go
from rules.table import Table


def flee(encounter: Encounter, runner: Fighter, route: str, table: Table) -> None:
    roll, runner.route = roll_for(runner, FLEE, is_low, table, "flight"), route
    told = _running(runner, text := f"runs for {route or 'it'}", roll)
    if runner.npc and runner.self_harm > runner.dealt:
        told.rest = f", worse off for attacking{told.rest}"
    table.say(Entry(runner.name, text, Tone.ROLL, roll, told=told))
    let_go(encounter, runner, table)
    # With no second side, the quarrel can only be among those present.
    anyone = encounter.one_sided
    rivals = [other.name for other in encounter.others(runner) if anyone or other.side != runner.side]
    runner.flight, runner.caught = Flight(roll.total, rivals), []


def runners_before(encounter: Encounter, fighter: Fighter) -> list[Fighter]:
    """Those whom the fighter has yet to pursue or let go."""
    everyone = encounter.fighters.values()
    return [other for other in everyone if other.flight and fighter.name in other.flight.awaited]


def catch_on(runner: Fighter) -> str:
    assert runner.flight is not None
    return f"{runner.flight.total + 1}+"


def pursue(pursuer: Fighter, runner: Fighter, table: Table, is_chosen: bool = False) -> bool:
    """Whether the runner is caught. The bot rolls a chase by itself, so that has no rerolls."""
    assert runner.flight is not None
    outruns = runner.flight.outruns
    roll = roll_for(pursuer, PURSUE, lambda it: is_chosen and outruns(it), table, "pursuit")
    caught = not outruns(roll)
    tone, outcome = (Tone.HIT, "caught, extra action") if caught else (Tone.MISS, "outrun")
    text = f"pursues {runner.name}, needing {catch_on(runner)}"
    told = Told(lead=f"{runner.name} outruns {pursuer.name}")
    if caught:
        told = Told(lead=f"{pursuer.name} catches {runner.name}", rest="and gets an extra action")
    told.working = working("pursuit", pursuer.d20(PURSUE), pursuer, catch_on(runner))
    table.say(Entry(pursuer.name, text, tone, roll, outcome=outcome, told=told))
    if caught:
        runner.flight = None
        pursuer.caught.append(runner.name)
    return caught


def offer_chase(pursuer: Fighter, runner: Fighter, table: Table) -> None:
    assert runner.flight is not None
    prompt = f"{runner.name} is getting away. A chase lasts up to {CHASE_ROUNDS} rounds (house rule)."
    options = [Option("chase", "Give chase"), Option("let go", "Let them go")]
    suggested = Answer("let go" if pursuer.is_ally(runner) else "chase")
    ask = Ask(
        pursuer.name, "chase", prompt, options, Answer("let go"), suggested, reaction=True, opens_turn=True
    )
    ask.by_order = {
        (CHASE.name, "yes"): Answer("chase"),
        (CHASE.name, "no"): ask.safe,
        (CHASE.name, ASK_ME): None,
    }
    ask.unasked = suggested if pursuer.npc else ask.safe
    if table.ask(ask).choice == "chase":
        runner.flight.chasers.append(pursuer.name)
        table.say(Entry(pursuer.name, f"gives chase to {runner.name}"))
    else:
        table.say(Entry(pursuer.name, f"lets {runner.name} go"))


def run_on(encounter: Encounter, runner: Fighter, table: Table) -> None:
    """The turn of someone who is being chased: a fresh roll against each chaser's."""
    flight = runner.flight
    assert flight is not None
    chasers = _able(encounter, flight.chasers)
    if chasers:
        flight.rounds_chased += 1
        roll = runner.d20(FLEE).roll(runner.name, table)
        flight.total = roll.total
        text = f"runs on, chase round {flight.rounds_chased} of {CHASE_ROUNDS} (house rule)"
        told = _running(runner, f"runs on ({flight.rounds_chased} of {CHASE_ROUNDS})", roll)
        table.say(Entry(runner.name, text, Tone.ROLL, roll, told=told))
        if any(pursue(chaser, runner, table) for chaser in chasers) or flight.rounds_chased < CHASE_ROUNDS:
            return
    _escape(encounter, runner, table)


def let_runners_escape(encounter: Encounter, table: Table) -> None:
    """Those whom nobody can still catch or hit are gone."""
    for runner in encounter.fighters.values():
        flight = runner.flight
        if flight and not runner.pending and not _able(encounter, flight.awaited + flight.chasers):
            _escape(encounter, runner, table)


def _running(runner: Fighter, deed: str, roll: Sum) -> Told:
    lead, label = f"{runner.name} {deed}", working("flight", runner.d20(FLEE), runner)
    return Told("", lead, ": catching them takes", roll.total + 1, working=label)


def _able(encounter: Encounter, names: list[str]) -> list[Fighter]:
    fighters = (encounter.fighters[name] for name in names)
    return [fighter for fighter in fighters if fighter.free and fighter.flight is None]


def _escape(encounter: Encounter, runner: Fighter, table: Table) -> None:
    runner.gone = FLED
    table.say(Entry(runner.name, "escapes", Tone.BOON))
    disengage(encounter, runner, table)
