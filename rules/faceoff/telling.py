"""How a strike's result is told, and what each choice means to someone who has not read the rules."""

from rules.entries import Change, Entry, Told, Tone
from rules.faceoff.blows import Blow
from rules.faceoff.competitor import Trait
from rules.faceoff.contest import Strike
from rules.table import Table

_MANNER = {
    Blow.BAD_MISS: "badly",
    Blow.GOOD_HIT: "hard",
    Blow.CRITICAL_HIT: "critically",
    Blow.CRUSHING_HIT: "critically",
}
_COOKIE = Trait.TOUGH_COOKIE.label

#: By the key of the ask.
EXPLANATIONS = {
    "coin": "Call heads or tails. Whoever wins the toss chooses who strikes first.",
    "order": "You take turns from here on. A knockout gets no reply, so striking first is usually better.",
    "strike": (
        "You roll d20 + STR, and they brace with d20 + CON. The further ahead you are, the more Endurance "
        "they lose. A total of 7 or less is a foul.\n"
        "A trait has to be chosen before the roll, and works once a bout. Odds gives your exact chances."
    ),
    "mind game": (
        "You are about to be struck. Mind Game adds your Charisma or Intelligence modifier to this brace.\n"
        "It works once a bout, so using it here means not using it on a strike of your own."
    ),
    "reroll": (
        "Both rolls are in, and you may roll your own again. The new roll counts even if it is lower, and "
        "a new strike can be a foul.\nIf you keep this roll, you keep the reroll for later."
    ),
    "graceful save": (
        "A strike of 7 or less is a foul, and 3 fouls lose. Graceful Save adds your Dexterity modifier, "
        "which is enough to escape this one.\nIt works once a bout, and does not make the strike any harder."
    ),
    "tough cookie": (
        f"You have been hit, and you lose at 0 Endurance. {_COOKIE} takes 1 off this loss.\n"
        "It does not stop a Critical Hit from dazing you. If you pass, you keep it for a later hit."
    ),
    "giant slapper": (
        "Once a bout, Giant Slapper makes a Hit a Good Hit, which costs 2 Endurance and not 1, or a Good Hit "
        "a Critical Hit, which also gives their next strike disadvantage."
    ),
    "confound": (
        "Once a bout, Confound forces a DC 15 Intelligence save on the striker. If they fail, their strike "
        "has disadvantage and a penalty. It is spent either way."
    ),
    "shrug off": "Once a bout, any hit can be shrugged off as a Miss, which costs no Endurance.",
    "luck": "Each point of luck adds 1 to the roll on show. Spent points do not come back in this bout.",
}


def say_blow(
    blow: Blow, change: Change | None, strike: Strike, table: Table, fouled: bool, softened: bool
) -> None:
    """Tell the result of a strike. `change` is to the defender's Endurance."""
    defender, told = strike.defender.name, _blow_told(blow, strike, fouled, softened)
    if not blow.hits:
        text = "barely feels it" if blow is Blow.BAD_MISS else "stands firm"
    else:
        text = f"takes the slap, and uses {_COOKIE} to lose 1 less" if softened else "takes the slap"
    entry = Entry(defender, text, Tone.HIT if blow.hits else Tone.MISS, outcome=blow.label, told=told)
    if fouled and change:
        # A line does not name its lead's own change, which could then be taken for more of the fouls.
        table.say(entry)
        moves = "loses Endurance" if blow.hits else "regains Endurance"
        table.say(Entry(defender, moves, change=change, told=Told(told.exchange)))
        return
    if blow.hits and blow.loss == softened:
        told.rest = ", who toughs it out and loses no Endurance"
    elif blow.hits:
        told.rest, told.amount, told.unit = f"{told.rest} for".strip(), blow.loss - softened, "Endurance"
    elif change:
        told.rest += f", and {defender} regains Endurance"
    entry.change = change
    table.say(entry)


def say_dazed(strike: Strike, table: Table) -> None:
    name, effect = strike.defender.name, "dazed: disadvantage on their next strike"
    told = Told(strike.swing.exchange, working=effect, state=f"{name} is dazed")
    table.say(Entry(name, f"is {effect}", Tone.MISHAP, told=told))


def _blow_told(blow: Blow, strike: Strike, fouled: bool, softened: bool) -> Told:
    margin = strike.margin
    lead = f"{'fouls, and ' if fouled else ''}{'hits' if blow.hits else 'misses'} {strike.defender.name}"
    gap = f"{'ahead' if margin > 0 else 'behind'} by {abs(margin)}" if margin else "level"
    working = f"{gap}: {blow.label}" + (f", less 1 for {_COOKIE}" if softened else "")
    manner = _MANNER.get(blow, "")
    return Told(strike.swing.exchange, f"{strike.striker.name} {lead}", manner, working=working)
