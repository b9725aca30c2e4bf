"""The words for what pools of dice did and what each choice means, for someone who has not read the rules."""

from dataclasses import dataclass

from rules.characters.features import Feature
from rules.duel.bout import Bout
from rules.duel.duelist import Condition, Duelist
from rules.duel.maneuvers import Reaction
from rules.duel.pools import Scoring, scoring_of
from rules.duel.round_state import Edge
from rules.entries import Change, Entry, Pool, Told, Tone
from rules.names import counted, listing
from rules.table import Table

_DEFENDS = {None: "defends", Reaction.DODGE: "Dodges", Reaction.PARRY: "Parries"}
_STOPS = {None: "fends off", Reaction.DODGE: "dodges", Reaction.PARRY: "parries"}
_VERBS = {None: "attacks", Reaction.PARRY: "ripostes against", Reaction.ATTACK: "makes a Reaction Attack on"}
_NOUNS = {None: "attack", Reaction.PARRY: "riposte", Reaction.ATTACK: "Reaction Attack"}


#: By the key of the ask.
EXPLANATIONS = {
    "flinch": (
        "Whoever has the higher initiative chooses later each round, so can answer what the others chose, "
        "and strikes sooner.\n"
        "You may try once to swap places with someone above you: your d20 and skill against theirs. "
        "Failing costs nothing."
    ),
    "maneuver": (
        "Pick a maneuver, and how many of your dice attack. The rest defend you this round.\n"
        "Hiding is free, and keeps your choice from those who choose after you unless they beat your roll."
    ),
    "reaction": (
        "You are attacked before you have struck, so you can move offence dice to defence against it. "
        "They are then gone from your own.\n"
        "Dodge gives 2 defence dice for each, but doubles any damage that gets through.\n"
        "Parry gives 1 for each, and if you are unhurt you strike back at once with as many.\n"
        "Just defend keeps your attack whole. Odds compares the three."
    ),
    "counter": (
        "A foe is using an ability or a spell. You both roll proficiency + best modifier in dice.\n"
        "If you score more, they lose its benefit and still pay for it. Trying costs you nothing.\n"
        "You are asked because you may want it to work, as on another foe. "
        "To Counter unasked, choose a way to react when you declare."
    ),
    "countercharm": (
        "A foe is spending dice that a bard gave them. You roll your Defense dice against that bard's.\n"
        "Score more, and the dice are lost. Score less, and you lose a use of Bardic Inspiration."
    ),
    "inspiration": (
        "A bard has given you extra dice. You can add them all to this roll, or keep them for a later one.\n"
        "They can be spent only once."
    ),
    "reaction attack": (
        "A foe has left an opening, so you get a free attack: your offence dice against their defence.\n"
        "Your hits less their dodges is the Vigor that they lose. It spends none of your dice."
    ),
}


@dataclass(slots=True)
class Exchange:
    """An attack that has been rolled."""

    attacker: Duelist
    defender: Duelist
    hits: Pool
    dodges: Pool
    lost: int
    #: The reaction that the attack came of, and the one that met it.
    origin: Reaction | None = None
    reply: Reaction | None = None


def tell_exchange(bout: Bout, blow: Exchange, change: Change | None, table: Table) -> None:
    key = bout.next_exchange()
    table.narrate(lambda: _tell(blow, change, key, table))


def _tell(blow: Exchange, change: Change | None, key: str, table: Table) -> None:
    attacker, defender = blow.attacker.name, blow.defender.name
    hits, dodges = blow.hits.net, blow.dodges.net
    deed, scored = f"{_VERBS[blow.origin]} {defender}", counted(max(0, hits), "hit")
    # A score below 0 is no count of hits or dodges, and cannot be read after a minus sign.
    plain = min(hits, dodges) >= 0
    told = Told(key, working=("hit" if hits == 1 else "hits") if plain else "on offence")
    table.say(Entry(attacker, deed, Tone.ROLL, pool=blow.hits, outcome=scored, told=told))
    tone, outcome = (Tone.HIT, f"{blow.lost} damage") if blow.lost else (Tone.MISS, "unhurt")
    outcome += " (doubled)" if blow.lost and blow.reply is Reaction.DODGE else ""
    told = _wound(blow, change, key) if blow.lost else _no_wound(blow, key)
    told.working = ("dodge" if dodges == 1 else "dodges") if plain else "on defence"
    told.joint = "−" if plain else "against"
    deed = _DEFENDS[blow.reply]
    table.say(Entry(defender, deed, tone, pool=blow.dodges, outcome=outcome, change=change, told=told))
    joint, result = _result(blow)
    asides = scoring_notes(blow.attacker, Edge.OFFENSE, blow.defender)
    asides += scoring_notes(blow.defender, Edge.DEFENSE)
    told = Told(key, working=" · ".join([result, *asides]), joint=joint)
    table.say(Entry(defender, f"takes {blow.lost} damage: hits less dodges", told=told))


def _wound(blow: Exchange, change: Change | None, key: str) -> Told:
    attacker, defender = blow.attacker.name, blow.defender.name
    if not change:
        return Told(key, f"{attacker} hits {defender}", ", who has no Vigor left to lose")
    if blow.hits.net <= 0:
        lead = f"{defender} fumbles their defence"
        return Told(key, lead, f"against {attacker} and loses", blow.lost, "Vigor")
    noun = _NOUNS[blow.origin] if blow.origin else "last blow"
    how = [f"with a {noun}"] if blow.origin or not blow.attacker.vigor else []
    how += [f"through their {blow.reply}"] if blow.reply else []
    fumbled = blow.dodges.net < 0 and blow.reply is not Reaction.DODGE
    unit = f"Vigor, {-blow.dodges.net} from fumbling the defence" if fumbled else "Vigor"
    return Told(key, f"{attacker} hits {defender}", " ".join([*how, "for"]), blow.lost, unit)


def _no_wound(blow: Exchange, key: str) -> Told:
    attacker, defender, noun = blow.attacker.name, blow.defender.name, _NOUNS[blow.origin]
    if blow.hits.net <= 0 and not blow.reply:
        return Told(key, f"{attacker}’s {noun} misses {defender}")
    return Told(key, f"{defender} {_STOPS[blow.reply]} {attacker}’s {noun}")


def _result(blow: Exchange) -> tuple[str, str]:
    """How hits less dodges ends, with its joint. An arrow marks what is not plain arithmetic."""
    hits, dodges = blow.hits.net, blow.dodges.net
    if not blow.lost:
        return ("=", "0") if hits == dodges >= 0 else ("→", "no damage")
    doubled = blow.reply is Reaction.DODGE
    damage = f"{blow.lost // 2}, doubled to {blow.lost} by the Dodge" if doubled else str(blow.lost)
    if dodges >= 0:
        return "=", damage
    # Only in a Reaction Attack do fumbles count for anything once the hits are gone.
    slips = f" − {-hits} for a fumbled attack" if hits < 0 and blow.origin is Reaction.ATTACK else ""
    return "→", f"{counted(max(0, hits), 'hit')} + {-dodges} for a fumbled defence{slips} = {damage}"


def scoring_notes(roller: Duelist, edge: Edge | None, target: Duelist | None = None) -> list[str]:
    """Why the roller's faces do not score as usual. `target` is whom offence dice are against."""
    causes = [str(Feature.RAGE)] if edge and roller.hand.rage is edge else []
    causes += [Condition.POISONED.title()] if Condition.POISONED in roller.conditions else []
    if target and roller.conditions.get(Condition.FRIGHTENED) == target.name:
        causes.append(Condition.FRIGHTENED.title())
    if target and Condition.PARALYZED in target.conditions:
        causes.append(f"{target.name} is Paralyzed")
    notes = []
    if causes:
        scoring = scoring_of(1, roller, edge, target)
        usual = scoring.critical_from == Scoring(1).critical_from
        doubles = "" if usual else f", double from {scoring.critical_from}"
        notes.append(f"{roller.name}’s dice score from {scoring.success_from}{doubles} ({listing(causes)})")
    if target and roller.has(Feature.BRUTAL_CRITICAL):
        notes.append(f"{roller.name}’s criticals score 3 ({Feature.BRUTAL_CRITICAL})")
    return notes
