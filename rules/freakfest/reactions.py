"""The first step of a turn: dodge, pursue or break a grapple. Then the hits that were waiting land."""

from dataclasses import replace
from itertools import count

from rules.asks import ASK_ME, Answer, Ask, Choice, Field, Option
from rules.entries import Entry, Sum, Told, Tone
from rules.freakfest.attack import threat
from rules.freakfest.catalog import WeaponKind
from rules.freakfest.catalog.vocabulary import DODGE, GRAPPLE
from rules.freakfest.dodging import badness, best_dodge
from rules.freakfest.encounter import Encounter, Fighter, Grapple, Hit
from rules.freakfest.flight import catch_on, offer_chase, pursue, runners_before
from rules.freakfest.orders import CAUGHT, CHASE, PURSUE, REROLL
from rules.freakfest.rerolls import reroll_fields, roll_for
from rules.freakfest.tables import Dodge, dodge_needs, dodge_result
from rules.freakfest.targeting import NamedField
from rules.freakfest.telling import working
from rules.freakfest.wounds import land, land_pending, would_kill
from rules.names import counted, listing
from rules.table import Table

_NONE = Answer("none")
#: A prompt spells out this many hits, the worst first.
_HITS_TOLD = 3


def react(encounter: Encounter, fighter: Fighter, table: Table) -> None:
    runners = runners_before(encounter, fighter)
    quarries = sorted(runners, key=fighter.is_ally) if runners and not fighter.flight else []
    answer, asked = _NONE, fighter.can_act and (fighter.pending or quarries or fighter.grapple)
    if asked:
        answer = table.ask_lazily(
            lambda: _reaction_ask(encounter, fighter, quarries),
            lambda: _best_reaction(fighter, quarries),
        )
    for runner in runners:
        assert runner.flight is not None
        runner.flight.awaited.remove(fighter.name)

    outrun_by = None
    match answer.choice:
        case "dodge":
            against = answer.one("against")
            hit = dodgeable(fighter)[against] if against else best_dodge(fighter)
            _dodge(encounter, fighter, hit, table)
        case "break grapple":
            _break_grapple(fighter, table)
        case "pursue":
            runner = encounter.fighters[answer.one("against") or quarries[0].name]
            outrun_by = None if pursue(fighter, runner, table, is_chosen=True) else runner
        case _ if asked:
            table.say(Entry(fighter.name, "takes no reaction"))
    if answer.choice == _NONE.choice:
        land_pending(encounter, fighter, table)
    while fighter.pending:
        _land_unanswered(encounter, fighter, fighter.pending.pop(0), table)
    if outrun_by and fighter.free:
        offer_chase(fighter, outrun_by, table)


def dodgeable(fighter: Fighter) -> dict[str, Hit]:
    """Pending hits, worst first, under their attackers' names: Ana, then Ana #2."""
    hits: dict[str, Hit] = {}
    for hit in sorted(fighter.pending, key=badness, reverse=True):
        names = (hit.attacker if number == 1 else f"{hit.attacker} #{number}" for number in count(1))
        hits[next(name for name in names if name not in hits)] = hit
    return hits


def _best_reaction(fighter: Fighter, runners: list[Fighter]) -> Answer:
    """It names nobody, so it is the best dodge, or goes against the first runner."""
    if fighter.grapple:
        return Answer("break grapple")
    if fighter.pending:
        return Answer("dodge")
    return _NONE if all(map(fighter.is_ally, runners)) else Answer("pursue")


def _reaction_ask(encounter: Encounter, fighter: Fighter, runners: list[Fighter]) -> Ask:
    """`runners` are those whom the fighter can pursue, foes first."""
    options, news, reroll = [], [], reroll_fields(fighter)
    only_allies = all(map(fighter.is_ally, runners))
    barred = {
        "dodge": "No hit is coming your way.",
        "pursue": "There is nobody for you to pursue.",
        "break grapple": "Nobody is holding you.",
    }
    coming = dodgeable(fighter)
    news += _hits_coming(list(coming.values()), can_dodge=not fighter.grapple)
    if fighter.grapple:
        news.append(f"{fighter.grapple.by} has hold of you: break free on {_break_on(fighter.grapple)}.")
        options.append(Option("break grapple", "Break grapple", "d20 + STR", reroll))
        barred["dodge"] = barred["pursue"] = "While you are grappled, your only reaction is to break free."
    else:
        if fighter.pending:
            # The default would tell of the health of an NPC, which may be hidden, so the rules find it later.
            against = Field("against", "Hit", _hit_choices(coming), default=() if len(coming) > 1 else None)
            against.opening = () if fighter.npc else (_name_of(best_dodge(fighter), coming),)
            options.append(Option("dodge", "Dodge", "d20 + DEX, against one hit", [against, *reroll]))
        if runners:
            news.append(_on_the_run(runners))
            names = [Choice(runner.name) for runner in runners]
            against = NamedField("against", "Runner", names) if only_allies else _against("Runner", names)
            options.append(
                Option(
                    "pursue", "Pursue", "d20 + DEX, for an extra action", [against, CAUGHT, CHASE, *reroll]
                )
            )
    best = _best_reaction(fighter, runners)
    # A dodge or a break costs nothing, so the absent get one. Whether to run after someone is a choice.
    safe = _NONE if best.choice == "pursue" else best
    can_pursue = bool(runners) and not fighter.grapple
    has_choice = can_pursue or REROLL in reroll or (len(coming) > 1 and not fighter.grapple)
    by_order = {(PURSUE.name, "yes"): best, (PURSUE.name, "no"): safe} if len(coming) < 2 else {}
    return Ask(
        fighter.name,
        "reaction",
        " ".join([*news, "React?"]),
        [*options, Option("none", "No reaction")],
        safe=safe,
        suggested=best,
        unasked=best if fighter.npc else safe,
        by_order={**by_order, (PURSUE.name, ASK_ME): None} if can_pursue else {},
        round=encounter.round if has_choice and not (fighter.flight or encounter.at_rest) else 0,
        reaction=True,
        opens_turn=not encounter.at_rest,
        lethal=would_kill(fighter, fighter.pending),
        barred=barred,
    )


def with_reactions(move: Ask, encounter: Encounter, fighter: Fighter) -> Ask:
    """Return the ask of a move that is yet to come, with the reactions that can be queued ahead of it."""
    coming, runners = dodgeable(fighter), runners_before(encounter, fighter)
    others = [Choice(it.name) for it in encounter.others(fighter) if it.standing]
    hits = [*_hit_choices(coming), *(it for it in others if it.value not in coming)]
    whose, whom = Field("against", "Hit", hits, default=()), Field("against", "Runner", others, default=())
    reroll = reroll_fields(fighter)
    reactions = [
        ("dodge", "Dodge", "Choose the hit, or leave that to the bot", [whose, *reroll]),
        (
            "pursue",
            "Pursue",
            "If someone is running by then, in the place of a dodge",
            [whom, CAUGHT, CHASE, *reroll],
        ),
        *([("break grapple", "Break grapple", "d20 + STR", reroll)] if fighter.grapple else []),
        ("none", "No reaction", "Hits land, and runners get away", []),
    ]
    options = [
        Option(it, label, f"Reaction · {note}", fields, True, True) for it, label, note, fields in reactions
    ]
    news = _hits_coming(list(coming.values()), can_dodge=not fighter.grapple)
    if len(coming) > 1 and not fighter.grapple:
        news.append(
            f"Unless you pick Dodge and another hit, you dodge {_name_of(best_dodge(fighter), coming)}."
        )
    if runners and fighter.free:
        news.append(f"{_on_the_run(runners)} Pick Pursue to go after them.")
    barred = {**move.barred, "break grapple": "Nobody is holding you."}
    foes = [it for it in encounter.others(fighter) if it.standing and not fighter.is_ally(it)]
    is_a_chase = runners and fighter.free and not coming and all(foe.flight for foe in foes)
    move.opens_on = "pursue" if is_a_chase else move.opens_on
    return replace(move, options=[*move.options, *options], notice=" ".join(news), barred=barred)


def answer_last_hits(encounter: Encounter, fighter: Fighter, table: Table) -> None:
    """For someone whose turn will never come: the dodge that is due, and a moderator's word on a death."""
    dodged, result = best_dodge(fighter) if fighter.pending and fighter.free else None, Dodge.FAILED
    if dodged:
        roll = fighter.d20(DODGE).roll(fighter.name, table)
        result = dodge_result(roll, dodged.kind, dodged.total)
        table.say(_dodge_told(fighter, dodged, roll, result))
    while fighter.pending:
        hit = fighter.pending.pop(0)
        if hit is dodged and result == Dodge.CLEAN:
            continue
        halved = hit is dodged and result == Dodge.HALF
        landing = replace(hit, damage=hit.damage - hit.damage // 2) if halved else hit
        if fighter.npc or not would_kill(fighter, [landing]) or _is_let_land(fighter, landing, table):
            land(encounter, fighter, hit, table, halved)
        else:
            told = Told(hit.exchange, f"{hit.attacker}’s hit on {fighter.name} is cancelled")
            table.say(Entry(fighter.name, f"is spared {hit.attacker}’s hit", Tone.RULING, told=told))


def _is_let_land(fighter: Fighter, hit: Hit, table: Table) -> bool:
    prompt = f"{hit.attacker}’s last hit, for {hit.damage}, would kill {fighter.name}. Does it land?"
    options = [Option("cancel", "Cancel the hit"), Option("land", "Let it land")]
    return (
        table.ask(Ask(None, "last hit", prompt, options, Answer("cancel"), None, lethal=True)).choice
        == "land"
    )


def _hit_choices(coming: dict[str, Hit]) -> list[Choice]:
    return [Choice(who, note=f"{threat(it)}: dodge on {_dodge_on(it)}") for who, it in coming.items()]


def _name_of(hit: Hit, coming: dict[str, Hit]) -> str:
    return next(name for name, it in coming.items() if it is hit)


def _on_the_run(runners: list[Fighter]) -> str:
    return f"On the run: {listing(f'{runner.name} (caught on {catch_on(runner)})' for runner in runners)}."


def _hits_coming(hits: list[Hit], can_dodge: bool) -> list[str]:
    """`Ana’s thrown hit, 9 damage: dodge on 22+.`"""
    news = []
    for hit in hits[:_HITS_TOLD]:
        way_out = f"dodge on {_dodge_on(hit)}" if can_dodge else "no dodge while held"
        news.append(f"{hit.attacker}’s {hit.kind} hit, {threat(hit)}: {way_out}.")
    if rest := hits[_HITS_TOLD:]:
        news.append(f"And {counted(len(rest), 'more hit')}.")
    return news


def _dodge_on(hit: Hit) -> str:
    natural = " or a natural 20" if hit.kind == WeaponKind.RANGED else ""
    return f"{dodge_needs(hit.kind, hit.total)}+{natural}"


def _break_on(grapple: Grapple) -> str:
    return "a natural 20" if grapple.natural_20 else f"{grapple.total + 1}+"


def _against(label: str, choices: list[Choice]) -> Field:
    return Field("against", label, choices, default=(choices[0].value,) if len(choices) > 1 else None)


def _dodge(encounter: Encounter, fighter: Fighter, hit: Hit, table: Table) -> None:
    roll = roll_for(fighter, DODGE, hit.beats, table, DODGE)
    result = dodge_result(roll, hit.kind, hit.total)
    table.narrate(lambda: table.say(_dodge_told(fighter, hit, roll, result)))
    # Hits land in the order in which they are told, so that the health on each line follows from the last.
    place = next(place for place, it in enumerate(fighter.pending) if it is hit)
    earlier, fighter.pending = fighter.pending[:place], fighter.pending[place + 1 :]
    for other in earlier:
        _land_unanswered(encounter, fighter, other, table)
    if result != Dodge.CLEAN:
        land(encounter, fighter, hit, table, halved=result == Dodge.HALF)


def _dodge_told(fighter: Fighter, hit: Hit, roll: Sum, result: Dodge) -> Entry:
    tone = Tone.MISS if result == Dodge.FAILED else Tone.BOON
    text = f"tries to dodge {hit.attacker}, needing {_dodge_on(hit)}"
    needed = f"{dodge_needs(hit.kind, hit.total)}+"
    told = Told(hit.exchange, working=working(DODGE, fighter.d20(DODGE), fighter, needed))
    if result == Dodge.CLEAN:
        what = "shot" if hit.kind == WeaponKind.RANGED else hit.weapon or "blow"
        told.lead = f"{fighter.name} dodges {hit.attacker}’s {what}"
    return Entry(fighter.name, text, tone, roll, outcome=result.value, told=told)


def _land_unanswered(encounter: Encounter, fighter: Fighter, hit: Hit, table: Table) -> None:
    """For a hit on someone whose reaction went on something else."""
    if not fighter.character.dead:
        told = Told(hit.exchange, working="no dodge: one reaction a turn")
        table.say(Entry(fighter.name, f"has no reaction left for {hit.attacker}’s hit", told=told))
        land(encounter, fighter, hit, table)


def _break_grapple(fighter: Fighter, table: Table) -> None:
    grapple = fighter.grapple
    assert grapple is not None
    roll = roll_for(fighter, GRAPPLE, grapple.withstands, table, "struggle")
    broken = not grapple.withstands(roll)
    tone, outcome = (Tone.BOON, "free") if broken else (Tone.MISS, "still held")
    text = f"struggles against {grapple.by}, needing {_break_on(grapple)}"
    lead = f"{fighter.name} {'breaks free of' if broken else 'is still held by'} {grapple.by}"
    told = Told(lead=lead, working=working("struggle", fighter.d20(GRAPPLE), fighter, _break_on(grapple)))
    table.say(Entry(fighter.name, text, tone, roll, outcome=outcome, told=told))
    if broken:
        fighter.grapple = None
