"""A strike up to the moment when its dice are rolled."""

from rules.asks import Answer, Ask, Option
from rules.faceoff.competitor import Trait
from rules.faceoff.contest import Check, Strike
from rules.faceoff.match import Fighter, Match
from rules.faceoff.offers import accepts
from rules.faceoff.roster import unique_trait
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
    plain = Answer(STRIKE.value)
    # Bouts are short, so a boost that is held back tends to go unused.
    suggested = Answer(options[1].value) if len(options) > 1 else plain
    if striker.strikes_again:
        options.append(DECLINE)
    # An NPC's reply comes at once, so this is the last moment at which to flinch from it.
    if striker.will_flinch:
        options.append(HOLD_STILL)
    elif defender.npc and not striker.npc:
        options.append(FLINCH)
    prompt = f"Your strike at {defender.name}" + (", still dazed." if striker.dazed else ".")
    return Ask(striker.name, "strike", prompt, options, plain, suggested, main=True, barred=barred)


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
    swing, brace = _check(striker, Ability.STR), _check(defender, Ability.CON)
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


def _check(fighter: Fighter, ability: Ability) -> Check:
    check = Check(fighter, unique_trait(fighter))
    check.add(fighter.competitor.sheet.modifier(ability), ability.name)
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
