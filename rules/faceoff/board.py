"""How a match stands."""

from rules.board import Board, Fate, Meter, SeatView
from rules.faceoff.blows import FOULS_TO_LOSE
from rules.faceoff.bouts import heading
from rules.faceoff.competitor import Trait
from rules.faceoff.match import Fighter, Match, Options, Stage, ToughCookie
from rules.faceoff.roster import NPCS
from rules.names import counted

_BEFORE_STRIKES = {Stage.LOBBY: "Challenge", Stage.TOSS: "Coin toss", Stage.ORDER: "Coin toss"}


def board(match: Match) -> Board:
    seats = tuple(_seat(fighter, match) for fighter in match.fighters)
    if match.stage in _BEFORE_STRIKES:
        return Board(_BEFORE_STRIKES[match.stage], seats, 0, _unusual(match.options))
    return Board(heading(match), seats, match.earlier_rounds + match.round, _unusual(match.options))


def _unusual(options: Options) -> tuple[str, ...]:
    notes = {
        f"Best of {options.best_of}": options.best_of > 1,
        f"{Trait.TOUGH_COOKIE.label}: {options.tough_cookie}": options.tough_cookie is not ToughCookie.REDUCE,
        "No Endurance cap": not options.endurance_cap,
        "Magic allowed": options.magic,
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
    if fighter.endurance == 0:
        return Fate.DOWN
    return Fate.LEFT if fighter.withdrawn or fighter.fouled_out else Fate.PLAYING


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
