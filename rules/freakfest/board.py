"""How an encounter stands. Freak Fest keeps no secrets of its own."""

from rules.board import Board, Fate, Meter, SeatView
from rules.freakfest.encounter import Encounter, Fighter, Use
from rules.freakfest.limits import STATS
from rules.freakfest.turns import outcome
from rules.names import counted, listing, signed


def board(encounter: Encounter) -> Board:
    # In mid-step, a latecomer has a seat and not yet a place in the order.
    names = dict.fromkeys([*encounter.order, *encounter.fighters])
    return Board(
        f"Round {encounter.round}" if encounter.round else "Lobby",
        tuple(_seat(encounter.fighters[name]) for name in names),
        encounter.round,
        (outcome(encounter).text,) if encounter.decided and not encounter.one_sided else (),
        endable=encounter.decided,
    )


def _seat(fighter: Fighter) -> SeatView:
    character = fighter.character
    return SeatView(
        fighter.name,
        (Meter("Health", character.health, character.base_health, bar=True),),
        fighter.side,
        _fate(fighter),
        character.state.value,
        _notes(fighter),
        _details(fighter),
    )


def _fate(fighter: Fighter) -> Fate:
    if fighter.character.dead:
        return Fate.DEAD
    if fighter.character.health <= 0:
        return Fate.DOWN
    return Fate.LEFT if fighter.gone else Fate.PLAYING


def _notes(fighter: Fighter) -> tuple[str, ...]:
    notes = (
        fighter.gone,
        "stunned" if fighter.stunned else "",
        f"held by {fighter.grapple.by}" if fighter.grapple else "",
        "running" if fighter.flight else "",
        f"{counted(len(fighter.pending), 'hit')} coming" if fighter.pending else "",
        "Final Push" if fighter.final_push == Use.USED and fighter.standing else "",
    )
    return tuple(filter(None, notes))


def _details(fighter: Fighter) -> tuple[str, ...]:
    character = fighter.character
    stats = [f"{term.label} {signed(term.value)}" for term in map(character.stat, STATS)]
    uses = {"Final Push": fighter.final_push, "Trick Shot": fighter.trick_shot}
    lists = {
        "Ranks": ", ".join(character.ranks),
        "Gear": ", ".join(map(str, character.inventory)),
        "Disadvantage": listing(character.disadvantages(fighter.catalog)),
        "Ready": listing(name for name, use in uses.items() if use == Use.READY),
    }
    return (
        " · ".join(filter(None, [character.class_name, *stats])),
        *(f"{label}: {words}" for label, words in lists.items() if words),
    )
