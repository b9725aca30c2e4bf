"""What a moderator can do to a match, and the flinch that a player can also declare."""

from rules.entries import Change, Entry, Tone
from rules.faceoff.blows import FOULS_TO_LOSE
from rules.faceoff.bouts import declare_flinch, flinch_now, lose_bout
from rules.faceoff.match import Fighter, Match, Stage
from rules.faceoff.roster import unique_trait
from rules.refusal import Refusal
from rules.table import Table

#: The detail of a flinch from a strike that will come with no wait: a planned one, or the match's first.
AHEAD = "ahead"
_LARGEST_BONUS = 20


def adjust_endurance(fighter: Fighter, by: int, match: Match, table: Table) -> None:
    change = fighter.move_endurance(by)
    text = "keeps the same Endurance" if not change else "gains Endurance" if by > 0 else "loses Endurance"
    table.say(Entry(fighter.name, text, Tone.RULING, change=change))
    if fighter.endurance == 0:
        unique_trait(fighter).rally(fighter, table)
    _lose_if_beaten(fighter, match, table)


def adjust_fouls(fighter: Fighter, by: int, match: Match, table: Table) -> None:
    change = fighter.move_fouls(by)
    text = "keeps the same fouls" if not change else "is called for fouling" if by > 0 else "is let off"
    table.say(Entry(fighter.name, text, Tone.RULING, change=change))
    _lose_if_beaten(fighter, match, table)


def call_foul(fighter: Fighter, amount: int, match: Match, table: Table) -> None:
    if not 1 <= amount <= FOULS_TO_LOSE:
        raise Refusal(f"Call from 1 to {FOULS_TO_LOSE} fouls, not {amount}. To take one back, adjust fouls.")
    adjust_fouls(fighter, amount, match, table)


def flinch(fighter: Fighter, match: Match, table: Table, *, ahead: bool = False) -> None:
    """Flinch at the awaited strike or, against an NPC or if `ahead`, at the next one whenever it comes."""
    if fighter.npc:
        raise Refusal(f"{fighter.name} is an NPC, and NPCs never flinch.")
    if fighter.flinching or fighter.will_flinch:
        raise Refusal(f"{fighter.name} is already flinching at the coming strike.")
    if match.stage is Stage.STRIKES and fighter is match.defender:
        flinch_now(match, table)
    elif ahead or match.opponent(fighter).npc:
        declare_flinch(fighter, table)
    else:
        raise Refusal(f"{fighter.name} is not about to be struck, so there is nothing to flinch at.")


def grant_bonus(fighter: Fighter, amount: int, source: str, match: Match, table: Table) -> None:
    if not match.options.magic:
        raise Refusal("Magic is banned in this match, so no bonus can be granted.")
    if not 0 < abs(amount) <= _LARGEST_BONUS:
        raise Refusal(f"A bonus needs an amount from −{_LARGEST_BONUS} to +{_LARGEST_BONUS}, other than 0.")
    change = Change(fighter.name, "Next check", fighter.magic_bonus, fighter.magic_bonus + amount)
    fighter.magic_bonus = change.after
    text = f"gets a {'bonus' if amount > 0 else 'penalty'} from {' '.join(source.split())[:60] or 'magic'}"
    table.say(Entry(fighter.name, text, Tone.RULING, change=change))


def _lose_if_beaten(fighter: Fighter, match: Match, table: Table) -> None:
    if fighter.beaten:
        lose_bout(fighter, match, table)
