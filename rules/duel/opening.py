"""Before the first round: statistics, initiative and the flinch contest."""

from functools import partial

from rules.asks import Answer, Ask, Choice, Field, Option
from rules.duel.autoplay import tactics
from rules.duel.bout import Bout, Stage
from rules.duel.contests import best_skill
from rules.duel.duelist import Duelist
from rules.duel.round_state import spelled_out, total
from rules.duel.statistics import FLINCHING, defense, statistics
from rules.entries import Entry, Sum, Term, Told, Tone
from rules.initiative import place_latecomer, roll_initiative, turn_order
from rules.refusal import Refusal
from rules.sheet import Ability
from rules.table import Table


def begin(bout: Bout, table: Table) -> None:
    duelists = list(bout.duelists.values())
    if all(duelist.sides_with(duelists[0]) for duelist in duelists):
        raise Refusal("A duel needs at least two sides. Bring in an opponent, or join without a side.")
    for duelist in duelists:
        table.narrate(partial(_present, bout, duelist, bout.next_exchange(), table))
    for duelist in duelists:
        _roll_initiative(duelist, table)
    bout.order = turn_order({duelist.name: _standing(duelist) for duelist in duelists}, table)
    # From the lowest up. The highest has nobody to swap with.
    bout.stage, bout.queue = Stage.FLINCH, list(reversed(bout.order[1:]))


def arrive_late(bout: Bout, duelist: Duelist, table: Table) -> None:
    table.narrate(partial(_present, bout, duelist, bout.next_exchange(), table))
    _roll_initiative(duelist, table)
    place_latecomer(duelist.name, bout.order, lambda name: _standing(bout[name]))
    duelist.hand.defense = defense(bout, duelist)


def _present(bout: Bout, duelist: Duelist, key: str, table: Table) -> None:
    built = statistics(bout, duelist)
    told = Told(key, f"{duelist.name} squares up", working="Vigor:")
    table.say(Entry(duelist.name, "has Vigor", roll=Sum.of(0, (), *built.pop("Vigor")), told=told))
    dice = [Term(total(its), f"{name} ({spelled_out(its)})") for name, its in built.items() if total(its)]
    told = Told(key, working="dice each round:")
    table.say(Entry(duelist.name, "has dice each round", roll=Sum.of(0, (), *dice), told=told))


def _roll_initiative(duelist: Duelist, table: Table) -> None:
    sheet = duelist.sheet
    written = sheet.trained("initiative")
    bonus = Term(sheet.modifier(Ability.DEX), "DEX") if written is None else Term(written, "Initiative")
    duelist.initiative = roll_initiative(duelist.name, [bonus], table, knack=sheet.knack("initiative"))


def _standing(duelist: Duelist) -> tuple[int, int]:
    return duelist.initiative, duelist.sheet.dexterity


def flinch(bout: Bout, duelist: Duelist, table: Table) -> None:
    """One attempt to swap initiative with someone higher, who resists with their best skill."""
    standing = bout.standing
    higher = standing[: standing.index(duelist)] if duelist.standing else []
    if not higher:
        return
    answer = table.ask(_flinch_ask(bout, duelist, higher))
    if answer.choice == "none":
        table.say(Entry(duelist.name, "keeps their place in the order"))
        return
    rival = bout[answer.one("target")]
    stare = duelist.roll(duelist.skills[answer.one("skill")], table)
    nerve = rival.roll(best_skill(rival, FLINCHING), table)
    key, tried = bout.next_exchange(), f"tries to make {rival.name} flinch"
    table.say(Entry(duelist.name, tried, Tone.ROLL, stare, told=Told(key, working=duelist.name)))
    if stare.total <= nerve.total:
        told = Told(key, f"{duelist.name} fails to make {rival.name} flinch", working=rival.name)
        table.say(Entry(rival.name, "resists", Tone.MISS, nerve, outcome="holds firm", told=told))
        return
    lead, outcome = f"{duelist.name} makes {rival.name} flinch", "flinches, and they swap initiative"
    told = Told(key, lead, ", and takes their initiative", working=rival.name)
    table.say(Entry(rival.name, "resists", Tone.HIT, nerve, outcome=outcome, told=told))
    low, high = bout.order.index(duelist.name), bout.order.index(rival.name)
    bout.order[low], bout.order[high] = rival.name, duelist.name
    duelist.initiative, rival.initiative = rival.initiative, duelist.initiative


def _flinch_ask(bout: Bout, duelist: Duelist, higher: list[Duelist]) -> Ask:
    foes = [other for other in higher if not duelist.sides_with(other)]
    skills = [Choice(name, "Intimidate" if name == "intimidation" else name.title()) for name in FLINCHING]
    fields = [
        Field("target", "Target", [Choice(other.name) for other in higher], (foes[0].name,) if foes else ()),
        Field("skill", "Skill", skills, (max(FLINCHING, key=lambda name: duelist.skills[name].value),)),
    ]
    options = [
        Option("flinch", "Make them flinch", "Win a skill contest to swap initiative", fields),
        Option("none", "Keep my place"),
    ]
    prompt = "Higher initiative declares later and strikes sooner. Try to take someone's place?"
    suggested = Answer("flinch" if foes and tactics.would_strike_first(bout, duelist) else "none")
    return Ask(duelist.name, "flinch", prompt, options, Answer("none"), suggested, check=_check_rival)


def _check_rival(answer: Answer) -> str:
    if answer.choice == "flinch" and not answer.one("target"):
        raise Refusal("Name the target: an ally is made to flinch only if you choose them.")
    return ""
