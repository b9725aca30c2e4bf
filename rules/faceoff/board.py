"""How a match stands."""

from collections.abc import Iterator

from rules.board import Board, Fate, Meter, SeatView
from rules.faceoff.blows import FOUL_LINE, FOULS_TO_LOSE
from rules.faceoff.bouts import heading
from rules.faceoff.competitor import Trait
from rules.faceoff.match import Fighter, First, Match, Stage, ToughCookie
from rules.faceoff.roster import NPCS
from rules.names import counted, listing

_BEFORE_STRIKES = {Stage.LOBBY: "Challenge", Stage.TOSS: "Coin toss", Stage.ORDER: "Coin toss"}
_HOW_TO_LOSE = f"You lose at 0 Endurance or {FOULS_TO_LOSE} fouls. A strike of {FOUL_LINE} or less is a foul."


def board(match: Match) -> Board:
    seats = tuple(_seat(fighter, match) for fighter in match.fighters)
    traits = (line for fighter in match.fighters if fighter.npc for line in _npc_traits(fighter))
    key = tuple(filter(None, [_HOW_TO_LOSE, " · ".join(_unusual(match)), *traits]))
    if match.stage in _BEFORE_STRIKES:
        return Board(_BEFORE_STRIKES[match.stage], seats, key=key)
    return Board(heading(match), seats, match.earlier_rounds + match.round, key=key)


def _npc_traits(fighter: Fighter) -> Iterator[str]:
    """Everyone reads these even of a hidden NPC, so they hold no modifier."""
    if fighter.uses:
        yield f"{fighter.name} has {listing(trait.label for trait in fighter.uses)}."
    npc = NPCS.get(fighter.competitor.npc)
    # Under another name, its unique trait would tell which of the roster it is, and so its modifiers.
    if npc and npc.unique.name and fighter.name.startswith(npc.name):
        yield f"{fighter.name}’s {npc.quirk}"


def _unusual(match: Match) -> tuple[str, ...]:
    """Return every term that is not the usual one, so that whoever accepts has agreed to it."""
    options = match.options
    challenger = match.fighters[0].name if match.fighters else "the challenger"
    place = "first" if options.first is First.CHALLENGER else "second"
    notes = {
        f"No coin toss: {challenger} strikes {place}": options.first is not First.TOSS and match.bout == 1,
        f"Best of {options.best_of}": options.best_of > 1,
        f"{Trait.TOUGH_COOKIE.label}: {options.tough_cookie}": options.tough_cookie is not ToughCookie.REDUCE,
        "No Endurance cap": not options.endurance_cap,
        f"+{options.bonus_endurance} Endurance for both": options.bonus_endurance > 0,
        "Magic allowed": options.magic,
        "No size limit": not options.size_limit,
    }
    return tuple(note for note, applies in notes.items() if applies)


def _seat(fighter: Fighter, match: Match) -> SeatView:
    meters = (
        Meter("Endurance", fighter.endurance, max(fighter.endurance, fighter.starting_endurance), bar=True),
        Meter("Fouls", fighter.fouls, FOULS_TO_LOSE),
    )
    playing = match.stage is not Stage.OVER
    notes = {
        f"{counted(fighter.bouts_won, 'bout')} won": match.options.best_of > 1 and fighter.bouts_won > 0,
        "dazed": playing and fighter.dazed,
        "flinching": playing and fighter.flinching,
        "will flinch": playing and fighter.will_flinch,
        "enchanted": playing and fighter.magic_bonus != 0,
    }
    return SeatView(
        fighter.name,
        meters,
        fate=_fate(fighter),
        condition="Fouled out" if fighter.fouled_out else fighter.condition,
        notes=tuple(note for note, applies in notes.items() if applies),
        details=_details(fighter),
    )


def _fate(fighter: Fighter) -> Fate:
    if fighter.beaten:
        return Fate.DOWN
    return Fate.LEFT if fighter.withdrawn else Fate.PLAYING


def _details(fighter: Fighter) -> tuple[str, ...]:
    competitor = fighter.competitor
    left = [
        competitor.describe(trait) + (f" ×{uses}" if uses > 1 else "")
        for trait, uses in fighter.uses.items()
        if uses
    ]
    details = [competitor.profile, f"Traits left: {', '.join(left) or 'none'}"]
    if npc := NPCS.get(competitor.npc):
        details.append(npc.quirk + (f" ({fighter.unique_uses} left)" if npc.unique.uses else ""))
    return tuple(details)
