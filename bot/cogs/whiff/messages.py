"""A whiff: what happened, what is still in effect, and the next question."""

from discord import ButtonStyle

from bot.services.whiff.whiffs import Report
from bot.views.cards import Accent, Card, Row, button, cards
from bot.views.entries import story
from bot.views.text import bold, escape, role, small
from rules.whiff import Fight, Whiff
from rules.whiff.results import RESULTS
from rules.whiff.state import Question, Topic


def report_cards(report: Report) -> list[Card]:
    news = story(report.entries) + ([role(report.called)] if report.called else [])
    return _cards(news, report.fight, report.whiff)


def ended_cards(report: Report, fight: Fight) -> list[Card]:
    """`fight` is as it stood before."""
    asked = [question.prompt for whiff in fight.whiffs for question in whiff.questions]
    return cards(
        [*story(report.entries), *(small(f"Over: {escape(str(what))}") for what in (*fight.effects, *asked))]
    )


def status_cards(fight: Fight) -> list[Card]:
    """Every open question on a card of its own, and then the effects."""
    shown = []
    for whiff in fight.whiffs:
        prompts, rows = _questions(whiff)
        if rows:
            heading = f"{escape(whiff.melee.tell('{you} and {foe}'))}: {bold(RESULTS[whiff.face].title)}"
            shown += cards([heading, *prompts], rows=rows, accent=Accent.WAITING)
    return shown + (_cards([], fight, None) if fight.effects or fight.timed else [])


def _cards(news: list[str], fight: Fight, whiff: Whiff | None) -> list[Card]:
    prompts, rows = _questions(whiff) if whiff else ([], [])
    accent = Accent.WAITING if rows else Accent.PLAIN
    effects = [f"{'⏳' if e.rounds else '📌'} {escape(str(e))}" for e in fight.effects]
    if effects:
        effects.insert(0, bold("In effect"))
    if effects or fight.timed:
        next_round = button("Next round", "whiff-round", fight.round, whiff.number if whiff else 0)
        end = button("End fight", "whiff-end", fight.round)
        rows.append([next_round, end] if fight.timed else [end])
    return cards(news, effects, prompts, rows=rows, accent=accent)


def _questions(whiff: Whiff) -> tuple[list[str], list[Row]]:
    """One question at a time, as two could have the same buttons. The reroll stands beside it."""
    asked = [question for question in whiff.questions if question.topic is not Topic.REROLL][:1]
    reroll = [question for question in whiff.questions if question.topic is Topic.REROLL]
    prompts = [bold(question.prompt) for question in asked] + [small(escape(q.prompt)) for q in reroll]
    rows = [_choices(whiff, question, ButtonStyle.primary) for question in asked]
    rows += [_choices(whiff, question, ButtonStyle.secondary) for question in reroll]
    return prompts, rows


def _choices(whiff: Whiff, question: Question, style: ButtonStyle) -> Row:
    about = (whiff.number, question.key)
    return [button(choice.label, "whiff", *about, choice.value, style=style) for choice in question.choices]
