"""One strike, from the choice of a boost to the last point of Endurance lost."""

from rules.asks import Answer, Ask, Option
from rules.entries import Entry, Told, Tone
from rules.faceoff.blows import FOUL_LINE, FOULS_TO_LOSE, Blow
from rules.faceoff.competitor import Trait
from rules.faceoff.contest import Check, Strike, Verdict, amended
from rules.faceoff.match import Fighter, Match, ToughCookie
from rules.faceoff.offers import accepts, offer_reroll
from rules.faceoff.roster import unique_trait
from rules.faceoff.telling import say_blow, say_dazed
from rules.names import counted
from rules.sheet import Ability
from rules.table import Table

STRIKE = Option("strike", "Strike")
HARD_HITTER = Option(Trait.HARD_HITTER.value, Trait.HARD_HITTER.label, "Double your Strength modifier")
MIND_GAME = Option(Trait.MIND_GAME.value, Trait.MIND_GAME.label, "Add your Charisma or Intelligence modifier")
DECLINE = Option("decline", "Decline", "Give up the extra strike")
FLINCH = Option("flinch", "Flinch", "At the next strike at you, for 2 fouls. You still strike first")
HOLD_STILL = Option("hold still", "Hold still", "Take back your flinch")
#: The answers to a strike ask that roll dice.
STRIKES = (STRIKE, HARD_HITTER, MIND_GAME)
_BOOSTS = {Trait.HARD_HITTER: HARD_HITTER, Trait.MIND_GAME: MIND_GAME}
_UNQUALIFIED = {
    Trait.HARD_HITTER: "Hard Hitter needs an unarmed damage die, such as a sheet's “martial arts” feature.",
    Trait.MIND_GAME: "Mind Game needs Charisma or Intelligence of 13 or more.",
}


def strike_ask(striker: Fighter, defender: Fighter) -> Ask:
    options, barred = [STRIKE], {}
    for trait, option in _BOOSTS.items():
        if reason := _why_not(trait, striker, defender):
            barred[option.value] = reason
        else:
            options.append(option)
    plain, suggested = Answer(STRIKE.value), Answer(best_strike(striker, defender).value)
    if striker.strikes_again:
        options.append(DECLINE)
    # An NPC's reply comes at once, so this is the last moment at which to flinch from it.
    if striker.will_flinch:
        options.append(HOLD_STILL)
    elif defender.npc and not striker.npc:
        options.append(FLINCH)
    prompt = f"Your strike at {defender.name}" + (", still dazed." if striker.dazed else ".")
    return Ask(striker.name, "strike", prompt, options, plain, suggested, main=True, barred=barred)


def best_strike(striker: Fighter, defender: Fighter) -> Option:
    """Bouts are short, so a boost that is held back tends to go unused."""
    for trait, option in _BOOSTS.items():
        if striker.can_use(trait) and not _why_not(trait, striker, defender):
            return option
    return STRIKE


def _why_not(boost: Trait, fighter: Fighter, opponent: Fighter) -> str:
    """Why a boost cannot be used, or "" if it can."""
    if boost not in fighter.uses:
        return _UNQUALIFIED[boost]
    if not fighter.can_use(boost):
        return f"{boost.label} has already been used."
    if boost is Trait.HARD_HITTER and fighter.competitor.sheet.modifier(Ability.STR) <= 0:
        return "Hard Hitter adds nothing without a positive Strength modifier."
    if boost is Trait.MIND_GAME and not unique_trait(opponent).gullibility:
        return f"Mind Game does not work on {opponent.name}."
    return ""


def wind_up(match: Match, choice: str, table: Table) -> Strike:
    """Settle every modifier of the coming strike. `choice` is the answer to the strike ask."""
    striker, defender = match.striker, match.defender
    match.strikes += 1
    told = Told(f"strike {match.strikes}", f"{striker.name} strikes at {defender.name}")
    swing, brace = _check(striker, Ability.STR, told), _check(defender, Ability.CON, told)
    strike = Strike(match, swing, brace)
    swing.disadvantage, striker.dazed = striker.dazed, False
    if choice == HARD_HITTER.value:
        striker.uses[Trait.HARD_HITTER] -= 1
        swing.add(striker.competitor.sheet.modifier(Ability.STR), HARD_HITTER.label)
    elif choice == MIND_GAME.value:
        _play_mind_game(swing, against=brace)
    swing.unique.before_striking(strike)
    brace.unique.before_defending(strike, table)
    if not _why_not(Trait.MIND_GAME, defender, striker):
        prompt = f"{striker.name} winds up. Add Mind Game to your defence?"
        wise = defender.endurance <= 2 or brace.unique.regains_mind_game
        if accepts(defender, MIND_GAME, prompt, table, wise=wise):
            _play_mind_game(brace, against=swing)
    return strike


def _check(fighter: Fighter, ability: Ability, told: Told) -> Check:
    check = Check(fighter, unique_trait(fighter), exchange=told.exchange, lead=told.lead)
    sheet = fighter.competitor.sheet
    check.add(sheet.modifier(ability), ability.name)
    check.knack = sheet.knack(ability)
    if added := sheet.checks.get(ability):
        check.add(added, "to checks")
    if fighter.magic_bonus:
        check.add(fighter.magic_bonus, "magic")
        fighter.magic_bonus = 0
    return check


def _play_mind_game(check: Check, against: Check) -> None:
    check.fighter.uses[Trait.MIND_GAME] -= 1
    check.mind_game = True
    times = against.unique.gullibility
    label = MIND_GAME.label + (f" ×{times}" if times > 1 else "")
    check.add(check.fighter.competitor.wit * times, label)


def _option(trait: Trait, note: str) -> Option:
    return Option(trait.value, trait.label, note)


_SHARP_INSTINCTS = _option(Trait.SHARP_INSTINCTS, "Reroll the check")
_COOKIE_REROLL = _option(Trait.TOUGH_COOKIE, "Reroll the check")
_COOKIE_REDUCE = _option(Trait.TOUGH_COOKIE, "Lose 1 less Endurance")
_GRACEFUL_SAVE = _option(Trait.GRACEFUL_SAVE, "Add your Dexterity modifier to avoid the foul")


def play_strike(match: Match, table: Table, choice: str) -> Blow:
    """Play the strike that `choice`, the answer to the strike ask, calls for."""
    strike = wind_up(match, choice, table)
    _roll(strike, table)
    _second_chances(strike, table)
    verdict = strike.verdict()
    fouled = _call_fouls(strike, verdict, table)
    blow = _settle_blow(strike, table)
    _land(blow, strike, fouled, table)
    _sting(verdict.sting, strike, table)
    for check in (strike.swing, strike.brace):
        check.unique.after_strike(check, strike, table)
    return blow


def _roll(strike: Strike, table: Table) -> None:
    swing = strike.swing
    swing.roll(f"strikes {strike.defender.name}", table, "strike")
    if swing.natural == 1 and swing.unique.rerolls_ones:
        swing.roll("rerolls the natural 1", table, f"rerolled by {swing.unique.name}")
    strike.brace.roll("braces", table, "brace")


def _second_chances(strike: Strike, table: Table) -> None:
    checks = (strike.swing, strike.brace)
    for check in checks:
        _offer_trait_rerolls(check, strike, table)
    for check in checks:
        check.unique.reroll(check, strike, table)
    for check in checks:
        check.unique.add_to(check, strike, table)


def _offer_trait_rerolls(check: Check, strike: Strike, table: Table) -> None:
    fighter, means = check.fighter, []
    cookie_rerolls = check is strike.brace and strike.match.options.tough_cookie is ToughCookie.REROLL
    if cookie_rerolls and fighter.can_use(Trait.TOUGH_COOKIE) and not check.mind_game:
        means.append(_COOKIE_REROLL)
    if fighter.can_use(Trait.SHARP_INSTINCTS):
        means.append(_SHARP_INSTINCTS)
    while means and (used := offer_reroll(check, strike, means, table)):
        fighter.uses[Trait(used.value)] -= 1
        means.remove(used)


def _call_fouls(strike: Strike, verdict: Verdict, table: Table) -> bool:
    """Whether any were called."""
    if not verdict.fouls or _saved_gracefully(strike, verdict, table):
        return False
    swing, striker = strike.swing, strike.striker
    for_fouls, shown = amended(swing.total, *strike.foul_terms), None
    if swing.natural == 1:
        text, why = "rolls a natural 1", "a natural 1 is 2 fouls"
    elif for_fouls.total > FOUL_LINE:
        text = f"misses, which {swing.unique.name} makes a foul"
        why = f"{swing.unique.name} makes a miss a foul"
    else:
        text, shown = f"strikes sloppily ({FOUL_LINE} or less)", for_fouls if strike.foul_terms else None
        why = f"{FOUL_LINE} or less is a foul{':' if shown else ''}"
    change = striker.move_fouls(verdict.fouls)
    if change and change.after - change.before < verdict.fouls:
        why += f", and the count stops at {FOULS_TO_LOSE}"
    outcome = counted(verdict.fouls, "foul")
    told = Told(swing.exchange, f"{striker.name} fouls", f"in striking {strike.defender.name}", working=why)
    table.say(Entry(striker.name, text, Tone.MISHAP, shown, outcome=outcome, change=change, told=told))
    return True


def _saved_gracefully(strike: Strike, verdict: Verdict, table: Table) -> bool:
    striker = strike.striker
    if not verdict.savable:
        return False
    if strike.knocks_out(verdict.blow) and striker.fouls + verdict.fouls < FOULS_TO_LOSE:
        return False
    if not accepts(striker, _GRACEFUL_SAVE, "That strike is a foul. Prevent it with Graceful Save?", table):
        return False
    striker.uses[Trait.GRACEFUL_SAVE] -= 1
    saved = amended(strike.swing.total, *strike.foul_terms, striker.competitor.term(Ability.DEX))
    told = strike.swing.told("Graceful Save prevents the foul:")
    table.say(Entry(striker.name, "uses Graceful Save", Tone.BOON, saved, outcome="no foul", told=told))
    return True


def _settle_blow(strike: Strike, table: Table) -> Blow:
    swing, brace, margin = strike.swing, strike.brace, strike.margin
    # Once the striker has fouled out the bout is decided, and nobody has anything left to choose.
    undecided = not strike.striker.fouled_out
    blow = Blow.from_margin(margin)
    blow = _turn(blow, swing.unique.sharpen(blow, strike), swing, table)
    if undecided:
        blow = _turn(blow, swing.unique.press(blow, strike, table), swing, table)
    blow = _turn(blow, brace.unique.receive(blow, margin), brace, table)
    if undecided:
        blow = _turn(blow, brace.unique.shrug(blow, strike, table), brace, table)
    return blow


def _turn(blow: Blow, into: Blow, by: Check, table: Table) -> Blow:
    if into is not blow:
        turns = f"turns the {blow.label} into a {into.label}"
        told = by.told(f"{by.unique.name} {turns}")
        table.say(Entry(by.fighter.name, f"{turns} ({by.unique.name})", told=told))
    return into


def _land(blow: Blow, strike: Strike, fouled: bool, table: Table) -> None:
    defender = strike.defender
    softened = blow.hits and _toughs_it_out(blow, strike, table)
    change = defender.move_endurance(softened - blow.loss if blow.hits else strike.regain(blow))
    table.narrate(lambda: say_blow(blow, change, strike, table, fouled, softened))
    if not blow.hits:
        return
    if defender.endurance == 0 and not strike.striker.fouled_out:
        strike.brace.unique.rally(defender, table)
    if blow.dazes and not strike.brace.unique.ignores_disadvantage:
        defender.dazed = True
        if defender.endurance and not strike.striker.fouled_out:
            say_dazed(strike, table)


def _toughs_it_out(blow: Blow, strike: Strike, table: Table) -> bool:
    defender = strike.defender
    if not strike.cushioned or blow.loss > defender.endurance or strike.striker.fouled_out:
        return False
    prompt = f"The {blow.label} will cost {blow.loss} Endurance. Soften it with {_COOKIE_REDUCE.label}?"
    if not accepts(defender, _COOKIE_REDUCE, prompt, table):
        return False
    defender.uses[Trait.TOUGH_COOKIE] -= 1
    return True


def _sting(loss: int, strike: Strike, table: Table) -> None:
    if not loss:
        return
    striker = strike.striker
    text = f"hurts a hand on {strike.defender.name}'s {strike.brace.unique.name}"
    table.say(Entry(striker.name, text, Tone.MISHAP, change=striker.move_endurance(-loss)))
    if striker.endurance == 0 and not (striker.fouled_out or strike.defender.beaten):
        strike.swing.unique.rally(striker, table)
