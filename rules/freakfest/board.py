"""How an encounter stands. Freak Fest keeps no secrets of its own."""

from rules.board import Board, Fate, Meter, SeatView
from rules.freakfest.catalog import SOCIAL
from rules.freakfest.encounter import Encounter, Fighter, Use
from rules.freakfest.limits import STATS
from rules.freakfest.reach import open_claims
from rules.freakfest.turns import outcome
from rules.names import counted, listing, signed

_HEALTH = (
    "Health and physical rolls: Peak 25 and up +2 · Prime 10 and up · Weakened under 10 −1 · "
    "Struggling under 4 −2 · unconscious at 0"
)
_SPAR = "🥊 A spar: nobody dies, and nothing is kept."
_STRUCK_OUT = "A struck-out die is disadvantage, where the lower of two rolls counts, or advantage."


def board(encounter: Encounter) -> Board:
    # In mid-step, a latecomer has a seat and not yet a place in the order.
    names = dict.fromkeys([*encounter.order, *encounter.fighters])
    notes = (outcome(encounter).text,) if encounter.decided and not encounter.one_sided else ()
    claims = open_claims(encounter)
    return Board(
        f"Round {encounter.round}" if encounter.round else "Lobby",
        tuple(_seat(encounter, encounter.fighters[name]) for name in names),
        encounter.round,
        (_SPAR,) if encounter.spar else notes,
        endable=encounter.decided,
        key=_key(encounter) if encounter.round else (),
        objection="Out of reach?" if claims else "",
        objection_is_new=any(it.reach.number > encounter.fighters[it.target].acted_at for it in claims),
    )


def _key(encounter: Encounter) -> tuple[str, ...]:
    players = (fighter for fighter in encounter.fighters.values() if not fighter.npc)
    edges = any(
        it.advantage or {*it.disadvantage} - {SOCIAL} for each in players for it in each.effects.sources
    )
    health = _HEALTH if encounter.spar else f"{_HEALTH} · dead at −10"
    return (health, _STRUCK_OUT) if edges else (health,)


def _seat(encounter: Encounter, fighter: Fighter) -> SeatView:
    character = fighter.character
    return SeatView(
        fighter.name,
        (Meter("Health", character.health, character.base_health, bar=True),),
        fighter.side,
        _fate(fighter),
        character.state.value,
        _notes(fighter),
        _details(fighter),
        has_move=encounter.has_move(fighter),
    )


def _fate(fighter: Fighter) -> Fate:
    if fighter.character.dead:
        return Fate.DEAD
    if fighter.character.health <= 0:
        return Fate.DOWN
    return Fate.LEFT if fighter.gone else Fate.PLAYING


def _notes(fighter: Fighter) -> tuple[str, ...]:
    notes = (
        fighter.phase and f"now {fighter.phase}",
        fighter.gone,
        "stunned" if fighter.stunned else "",
        f"held by {fighter.grapple.by}" if fighter.grapple else "",
        "running" if fighter.flight else "",
        f"{counted(len(fighter.pending), 'hit')} coming" if fighter.pending else "",
        "Final Push" if fighter.final_push == Use.USED and fighter.standing else "",
    )
    conditions = [] if fighter.character.dead else fighter.character.conditions
    named = (f"{it.name} ({counted(it.turns, 'turn')})" if it.turns else it.name for it in conditions)
    return (*filter(None, notes), *named)


def _details(fighter: Fighter) -> tuple[str, ...]:
    character, effects = fighter.character, fighter.effects
    stats = [f"{term.label} {signed(term.value)}" for term in map(character.stat, STATS)]
    uses = {"Final Push": fighter.final_push, "Trick Shot": fighter.trick_shot}
    lists = {
        "Attacks": ", ".join(fighter.attacks),
        "Actions a turn": str(fighter.actions) if fighter.actions > 1 else "",
        "Armour": str(effects.armour or ""),
        "Conditions": ", ".join(map(str, character.conditions)),
        "Ranks": ", ".join(character.ranks),
        "Gear": ", ".join(map(str, character.inventory)),
        "Bonuses": ", ".join(f"{bonus} ({it.label})" for it in effects.sources for bonus in it.bonus),
        "Advantage": listing(dict.fromkeys(roll for it in effects.sources for roll in it.advantage)),
        "Disadvantage": listing(dict.fromkeys(roll for it in effects.sources for roll in it.disadvantage)),
        "Rerolls left": str(len(effects.rerolls(character.rerolled)) or ""),
        "Ready": listing(name for name, use in uses.items() if use == Use.READY),
    }
    return (
        " · ".join(filter(None, [character.class_name, *stats])),
        *(f"{label}: {words}" for label, words in lists.items() if words),
    )
