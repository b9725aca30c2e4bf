"""The course of a match: the toss, turns and rounds, and who wins."""

from rules.asks import Answer, Ask, Option
from rules.entries import Entry, Sum, Told, Tone
from rules.faceoff.blows import FLINCH_FOULS, FOULS_TO_LOSE
from rules.faceoff.competitor import Trait
from rules.faceoff.match import Fighter, Match, Stage, ToughCookie
from rules.faceoff.roster import unique_trait
from rules.faceoff.strike import DECLINE, FLINCH, HOLD_STILL, best_strike, play_strike, strike_ask
from rules.names import counted
from rules.table import Table

LAST_ROUND = 100
_COIN = (Option("heads", "Heads"), Option("tails", "Tails"))
_ORDER = (Option("first", "Strike first"), Option("second", "Strike second"))


def refresh(fighter: Fighter, match: Match) -> None:
    """Ready a fighter for a bout."""
    unique = unique_trait(fighter)
    fighter.endurance, fighter.fouls = fighter.starting_endurance, 0
    fighter.dazed = fighter.flinching = fighter.will_flinch = fighter.strikes_again = False
    fighter.unique_uses = unique.uses
    fighter.uses = dict.fromkeys(fighter.competitor.traits, 1)
    if match.options.tough_cookie is ToughCookie.OFF:
        fighter.uses.pop(Trait.TOUGH_COOKIE, None)
    elif Trait.TOUGH_COOKIE in fighter.uses:
        fighter.uses[Trait.TOUGH_COOKIE] = unique.tough_cookies


def toss_coin(match: Match, table: Table) -> None:
    challenger, heads = match.fighters[0].name, Answer("heads")
    call = table.ask(Ask(challenger, "coin", "Call the coin.", _COIN, heads, heads)).choice
    face = table.roll(2, challenger)
    side = _COIN[face - 1].value
    match.opener = 0 if side == call else 1
    working = f"{challenger} calls {call}, and it is {side}:"
    told = Told("toss", f"{match.striker.name} wins the toss", working=working)
    table.say(Entry(challenger, f"calls {call}", Tone.ROLL, Sum.of(2, (face,)), outcome=side, told=told))
    match.stage = Stage.ORDER


def choose_order(match: Match, table: Table) -> None:
    first = Answer("first")
    prompt = "You won the toss. Do you strike first or second?"
    choice = table.ask(Ask(match.striker.name, "order", prompt, _ORDER, first, first)).choice
    told = Told("toss", f"{match.striker.name} wins the toss", f"and chooses to go {choice}")
    table.say(Entry(match.striker.name, f"wins the toss and chooses to go {choice}", told=told))
    if choice != first.choice:
        match.opener = 1 - match.opener
    open_bout(match, table)


def open_bout(match: Match, table: Table) -> None:
    match.stage = Stage.STRIKES
    table.say(Entry(None, heading(match), Tone.HEADING))
    _flinch_if_declared(match, table)


def heading(match: Match) -> str:
    """`Round 2`, or `Bout 3, round 2`"""
    return f"Bout {match.bout}, round {match.round}" if match.options.best_of > 1 else f"Round {match.round}"


def play_turn(match: Match, table: Table) -> None:
    striker = match.striker
    choice = table.ask_lazily(
        lambda: strike_ask(striker, match.defender),
        lambda: Answer(best_strike(striker, match.defender).value),
    ).choice
    if choice == FLINCH.value:
        declare_flinch(striker, table)
    elif choice == HOLD_STILL.value:
        striker.will_flinch = False
        table.say(Entry(striker.name, "will hold still after all"))
    elif choice == DECLINE.value:
        striker.strikes_again = match.defender.flinching = False
        table.say(Entry(striker.name, "declines to strike again"))
        _pass_turn(match, table)
    else:
        _strike(choice, match, table)


def declare_flinch(fighter: Fighter, table: Table) -> None:
    fighter.will_flinch = True
    table.say(Entry(fighter.name, "will flinch at the next strike"))


def flinch_now(match: Match, table: Table) -> None:
    defender = match.defender
    defender.flinching, defender.will_flinch = True, False
    outcome, change = counted(FLINCH_FOULS, "foul"), defender.move_fouls(FLINCH_FOULS)
    told = Told(lead=f"{defender.name} flinches", rest=f"and takes {outcome}")
    if change and change.after - change.before < FLINCH_FOULS:
        told.working = f"the count stops at {FOULS_TO_LOSE}"
    table.say(Entry(defender.name, "flinches", Tone.MISHAP, outcome=outcome, change=change, told=told))
    if defender.beaten:
        lose_bout(defender, match, table)


def _flinch_if_declared(match: Match, table: Table) -> None:
    if match.stage is Stage.STRIKES and match.defender.will_flinch:
        flinch_now(match, table)


def _strike(choice: str, match: Match, table: Table) -> None:
    striker, defender = match.striker, match.defender
    striker.strikes_again = False
    blow = play_strike(match, table, choice)
    flinched, defender.flinching = defender.flinching, False
    # Where one strike beats both, the order decides: a third foul outranks a knockout, and that a hurt hand.
    if striker.fouled_out:
        lose_bout(striker, match, table)
    elif defender.beaten:
        lose_bout(defender, match, table)
    elif striker.beaten:
        lose_bout(striker, match, table)
    elif flinched and not blow.hits:
        striker.strikes_again = True
        table.say(Entry(striker.name, f"may strike again, since {defender.name} flinched"))
    else:
        _pass_turn(match, table)


def _pass_turn(match: Match, table: Table) -> None:
    if match.turns % 2 == 0:
        match.turns += 1
    else:
        _end_round(match, table)
    _flinch_if_declared(match, table)


def _end_round(match: Match, table: Table) -> None:
    if match.round == LAST_ROUND:
        table.say(Entry(None, f"Both are still standing after {LAST_ROUND} rounds."))
        _end_bout(None, match, table)
        return
    for fighter in match.fighters:
        unique_trait(fighter).end_round(fighter, match, table)
    match.turns += 1
    table.say(Entry(None, heading(match), Tone.HEADING))


def lose_bout(loser: Fighter, match: Match, table: Table) -> None:
    text = f"fouls out, with {FOULS_TO_LOSE} fouls" if loser.fouled_out else "is knocked out"
    table.say(Entry(loser.name, text, Tone.DOWN))
    winner = match.opponent(loser)
    winner.bouts_won += 1
    _end_bout(winner, match, table)


def _end_bout(winner: Fighter | None, match: Match, table: Table) -> None:
    behind, ahead = sorted(match.fighters, key=lambda fighter: fighter.bouts_won)
    lead, bouts_left = ahead.bouts_won - behind.bouts_won, match.options.best_of - match.bout
    if lead > bouts_left or not bouts_left:
        score = f" {ahead.bouts_won}–{behind.bouts_won}" if match.options.best_of > 1 else ""
        finish(ahead if lead else None, match, table, score)
        return
    if winner:
        table.say(Entry(winner.name, f"wins bout {match.bout}", Tone.BOON))
    else:
        table.say(Entry(None, f"Bout {match.bout} is a draw."))
    match.earlier_rounds += match.round
    match.bout, match.turns = match.bout + 1, 0
    for fighter in match.fighters:
        refresh(fighter, match)
    # A moderator's ruling can decide a bout before the toss has settled who opens.
    if match.stage is Stage.STRIKES:
        match.opener = 1 - match.opener
        open_bout(match, table)


def finish(winner: Fighter | None, match: Match, table: Table, score: str = "") -> None:
    match.stage = Stage.OVER
    if winner:
        match.winner = winner.name
        table.say(Entry(winner.name, f"wins the match{score}", Tone.RESULT))
    else:
        table.say(Entry(None, f"The match is drawn{score}."))
