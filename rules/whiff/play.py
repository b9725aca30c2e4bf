"""Rolling a whiff, answering its questions and counting its effects down. Each changes the Fight in place."""

from rules.asks import Choice
from rules.entries import Entry, Told, Tone
from rules.names import fold, listing
from rules.refusal import Refusal
from rules.table import Table
from rules.whiff.melee import Fighter, Melee, Role
from rules.whiff.questions import roll_die, settle
from rules.whiff.results import OIL, RESULTS, SPARKS
from rules.whiff.state import Effect, Fight, Question, Topic, Whiff

DICE = (6, 12, 20)
_MOST_REMEMBERED = 20
#: The chances that pass: the rounds after which each is too late, and what is said then.
_FLEETING = {
    Topic.OPENING: (1, "The opening has passed, and {you} keeps the weapon."),
    Topic.TOOTH: (2, "It is too late for {you} to spit the tooth at {foe}."),
}


def roll_whiff(fight: Fight, melee: Melee, table: Table, sides: int = 20) -> Whiff:
    """Roll on the table, with every roll inside the result that the known facts allow."""
    if sides not in DICE:
        raise Refusal(f"The whiff table takes a d6, a d12 or a d20, not a d{sides}.")
    melee = melee.checked()
    for earlier in fight.whiffs:
        if _pair(earlier.melee) == _pair(melee):
            earlier.repeats += 1
            _move_on(earlier, table)
    return _roll(fight, melee, table, sides)


def _roll(fight: Fight, melee: Melee, table: Table, sides: int) -> Whiff:
    roll = roll_die(sides, melee.you, table)
    result = RESULTS[roll.total]
    fight.rolled += 1
    whiff = Whiff(fight.rolled, melee, sides, roll.total)
    told = Told(lead=result.title, working=melee.tell("{you} and {foe} both miss:"))
    text = melee.tell("and {foe} both miss")
    table.say(Entry(melee.you.name, text, Tone.ROLL, roll, outcome=result.title, told=told))
    table.say(Entry(None, melee.tell(result.text)))
    if result.play:
        result.play(whiff, table)
    if result.leaves:
        whiff.leave(result.leaves)
    if result.offers:
        settle(whiff, result.offers, Role.YOU, None, table)
    if whiff.face == SPARKS:
        _remember_oil(fight, table)
    if result.assumes_weapons and any(melee.fighter(role).natural_weapons is not False for role in Role):
        prompt = "This result assumes held weapons. Reroll it if it does not fit."
        whiff.questions.append(Question(Topic.REROLL, Role.YOU, prompt, (Choice("reroll", "Reroll"),)))
    fight.whiffs.append(whiff)
    _forget_the_settled(fight)
    return whiff


def resolve(fight: Fight, number: int, key: str, choice: str, table: Table) -> Whiff:
    """Answer a question. Returns its whiff with what is still open or, after a reroll, the new whiff."""
    whiff, question = _open_question(fight, number, key)
    if choice not in (offered.value for offered in question.choices):
        labels = listing((offered.label for offered in question.choices), "or")
        raise Refusal(f"“{choice[:60]}” does not answer that question. Choose {labels}.")
    if question.topic is Topic.REROLL:
        fight.whiffs.remove(whiff)
        table.say(Entry(None, f"“{RESULTS[whiff.face].title}” is set aside and rerolled.", Tone.RULING))
        return _roll(fight, whiff.melee, table, whiff.sides)
    whiff.questions.remove(question)
    _accept(whiff)
    settle(whiff, question.topic, question.about, choice, table)
    _forget_the_settled(fight)
    return whiff


def next_round(fight: Fight, table: Table) -> list[Effect]:
    """Begin a round: count every timed effect down. Say which end with it, and return them."""
    if not fight.timed:
        raise Refusal("No whiff effect is counting down in this channel.")
    table.say(Entry(None, "Next round", Tone.HEADING))
    fight.round += 1
    ended = []
    for whiff in fight.whiffs:
        whiff.age += 1
        _move_on(whiff, table)
        effect = whiff.effect
        if effect is None or effect.rounds is None:
            continue
        effect.rounds -= 1
        if effect.rounds < 0:
            whiff.effect = None
        elif effect.rounds == 0:
            table.say(Entry(None, effect.ending, Tone.CLOCK))
            whiff.questions = []
            ended.append(effect)
    _forget_the_settled(fight)
    return ended


def end_fight(fight: Fight, table: Table) -> None:
    """Drop every effect and open question, so that none carries over to the channel's next fight."""
    fight.require_open()
    fight.round += 1
    fight.whiffs.clear()
    table.say(Entry(None, "The fight is over, and its whiff effects and questions are cleared."))


def narrate_whiff(you: str, foe: str, table: Table) -> None:
    """Roll a whiff in another game's match, where it is only colour: nothing is asked or kept."""
    roll_whiff(Fight(), Melee(Fighter(you), Fighter(foe)), table)
    table.say(Entry(None, "This whiff is for the moderator to narrate. It changes no figures.", alert=True))


def _open_question(fight: Fight, number: int, key: str) -> tuple[Whiff, Question]:
    for whiff in fight.whiffs:
        for question in whiff.questions:
            if (whiff.number, question.key) == (number, key):
                return whiff, question
    raise Refusal("That question is closed: it has been answered, or the fight has moved on.")


def _accept(whiff: Whiff) -> None:
    """Playing on accepts a result, so nobody can see how it turns out and then reroll."""
    whiff.questions = [question for question in whiff.questions if question.topic is not Topic.REROLL]


def _pair(melee: Melee) -> set[str]:
    return {fold(melee.you.name), fold(melee.foe.name)}


def _move_on(whiff: Whiff, table: Table) -> None:
    """Close what a later round is too late for."""
    _accept(whiff)
    for question in [question for question in whiff.questions if question.topic in _FLEETING]:
        too_late, text = _FLEETING[question.topic]
        if whiff.rounds_past >= too_late:
            whiff.questions.remove(question)
            table.say(Entry(None, whiff.melee.tell(text), Tone.CLOCK))


def _remember_oil(fight: Fight, table: Table) -> None:
    spills = dict.fromkeys(str(whiff.effect) for whiff in fight.whiffs if whiff.face == OIL)
    if spills:
        text = f"{'. '.join(spills)}. The moderator rules on what the sparks set alight."
        table.say(Entry(None, text, Tone.MISHAP, alert=True))


def _forget_the_settled(fight: Fight) -> None:
    """Keep the channel's state small. When too much is left open, a running countdown is the last to go."""
    fight.whiffs = [whiff for whiff in fight.whiffs if whiff.questions or whiff.effect]
    if len(fight.whiffs) > _MOST_REMEMBERED:
        fight.whiffs.remove(min(fight.whiffs[:-1], key=lambda whiff: whiff.timed))
