"""An event's status and its recap."""

from collections.abc import Iterable, Iterator, Sequence

from discord import ButtonStyle

from bot.cogs.checks.messages import open_line, tally, title_of
from bot.services.checks.state import Check, Verdict
from bot.services.events.events import Status
from bot.services.events.recaps import Recap
from bot.store.events import Event
from bot.store.matches import MatchRow
from bot.store.results import FORFEITED, Result
from bot.views.cards import Card, Row, button, button_rows, cards
from bot.views.match import match_line
from bot.views.text import bold, clip, escape, moment, number, small, unescape
from rules.freakfest.character import Character, HealthState
from rules.names import counted, listing
from rules.registry import GAMES

_MOST_BUTTONS = 9
#: Of each kind of line, which keeps a status or a recap to a few messages on any server.
_MOST_LINES = 40
_MOST_NAMES = 100
_REWARD = "Reward: "


def status_cards(status: Status, guild_id: int) -> list[Card]:
    heading = "No event is going. A moderator begins one with `/event start`."
    if event := status.event:
        heading = f"### {escape(event.name)}\n{small('Started ' + moment(event.start.at, 'R'))}"
    lines = [*map(match_line, status.matches), *(open_line(check, guild_id) for check in status.checks)]
    going = ["No fight or check is open."]
    if lines:
        going = ["**Going on**", *_bullets(lines, "`/match list` shows all")]
    copies = [button(f"{check.id}: {check.noun}", "checkcopy", check.id) for check in status.checks]
    return cards([heading], going, _health(status.characters), rows=button_rows(copies[-_MOST_BUTTONS:]))


def recap_cards(recap: Recap, rows: Sequence[Row] = ()) -> list[Card]:
    event = recap.event
    start = moment(event.start.at)
    span = f"{start} to {moment(event.end.at)}" if event.end else f"Since {start}"
    head = [f"### {escape(event.name)}", small(span)]
    if recap.cast:
        head.append(f"**Took part:** {_names(recap.cast)}")
    own = [it for it in recap.happenings if isinstance(it, Check) and it.is_own]
    shared = [it for it in recap.happenings if not (isinstance(it, Check) and it.is_own)]
    lines = [_result(it) if isinstance(it, Result) else _check(it) for it in shared]
    lines = _bullets(lines) + ([f"- 🎲 {counted(len(own), 'check')} made alone."] if own else [])
    nothing = [] if recap.cast else ["There is no fight or check to show."]
    happened = ["**What happened**", *lines] if lines else nothing
    return cards(head, happened, _fallen(recap), _finds(recap), rows=rows)


def won_fights_card(event: Event, won: Sequence[MatchRow], reward: str | None) -> Card:
    """Return the question that comes before the end of an event, where fights are won and not ended."""
    heading = f"**{counted(len(won), 'fight is', 'fights are')} over, and not yet ended.** End that first?"
    advice = small("Either way it belongs to this event, but only a fight that has ended is in the recap.")
    both = button("End fights and event", "endevent", event.id, 1, style=ButtonStyle.success)
    # The buttons read the reward back from the last block, so it needs no storing.
    blocks = [
        "\n".join([heading, *map(match_line, won[:8]), advice]),
        *([_REWARD + escape(reward)] if reward else []),
    ]
    return Card(blocks, [[both, button("End only the event", "endevent", event.id, 0)]])


def reward_on(blocks: Sequence[str]) -> str | None:
    return unescape(blocks[-1].removeprefix(_REWARD)) if len(blocks) > 1 else None


def _health(everyone: Sequence[Character]) -> Iterator[str]:
    def figures(character: Character) -> str:
        conditions = ", ".join(condition.name for condition in character.conditions)
        health = f"{character.name} {number(character.health)}/{character.base_health}"
        return f"{health} ({conditions})" if conditions else health

    up = [it for it in everyone if it.health > 0]
    groups = {
        "💚 **Unhurt": [it.name for it in up if it.health >= it.base_health and not it.conditions],
        "🩹 **Hurt": [figures(it) for it in up if it.health < it.base_health or it.conditions],
        "🔻 **Unconscious": [figures(it) for it in everyone if it.state is HealthState.UNCONSCIOUS],
        "💀 **Dead": [it.name for it in everyone if it.dead],
    }
    yield from (f"{label} ({len(names)}):** {_names(names)}" for label, names in groups.items() if names)


def _result(result: Result) -> str:
    game = GAMES[result.game]
    title = bold(result.title or game.full_noun[:1].upper() + game.full_noun[1:] or game.title)
    won = [seat.name for seat in result.placings if seat.won]
    lost = [seat.name for seat in result.placings if not seat.won]
    rounds = f" in {counted(result.rounds, 'round')}" if result.rounds else ""
    if not won:
        return f"⚔️ {title}: {_few(lost)} ended it with no winner{rounds}."
    if lost and all(seat.won or seat.fate == FORFEITED for seat in result.placings):
        return f"⚔️ {title}: {_few(lost)} forfeited to {_few(won)}."
    return f"⚔️ {title}: {_few(won)} {f'beat {_few(lost)}' if lost else 'won'}{rounds}."


def _check(check: Check) -> str:
    title = bold(title_of(check))
    scene = f" *{escape(clip(' '.join(check.post.replace('*', '').split()), 140))}*" if check.post else ""
    if check.opponent and not check.is_group:
        pair = check.parts[0], check.opponent
        winner = next((f"{part.name} won" for part in pair if part.verdict is Verdict.SUCCESS), "nobody won")
        return f"🎲 {title}: {escape(f'{pair[0].name} against {pair[1].name}, and {winner}')}.{scene}"
    hurt = [part.name for part in check.everyone if part.damage and part.damage.total]
    return f"🎲 {title}: {tally(check) or 'no rolls'}.{f' It hurt {_few(hurt)}.' if hurt else ''}{scene}"


def _fallen(recap: Recap) -> list[str]:
    died = [name for name, state in recap.fallen.items() if state is HealthState.DEAD]
    dead = [f"{name} (since revived)" if name in recap.revived else name for name in died]
    out = [name for name, state in recap.fallen.items() if state is not HealthState.DEAD]
    groups = {"💀 Died": dead, "🔻 Knocked out": out}
    lines = [f"- {label}: {_names(names)}" for label, names in groups.items() if names]
    return ["**Who fell**", *lines] if lines else []


def _finds(recap: Recap) -> list[str]:
    finders: dict[str, list[str]] = {}
    for name, things in recap.finds.items():
        finders.setdefault(things, []).append(name)
    lines = [f"{_names(names)}: {bold(clip(things, 400))}" for things, names in finders.items()]
    return ["**Who found what**", *_bullets(lines)] if lines else []


def _bullets(lines: Sequence[str], advice: str = "") -> list[str]:
    more = len(lines) - _MOST_LINES
    rest = [small(f"…and {more} more{advice and ': '}{advice}.")] if more > 0 else []
    return [*(f"- {line}" for line in lines[:_MOST_LINES]), *rest]


def _names(names: Iterable[str], most: int = _MOST_NAMES) -> str:
    names = list(names)
    more = [f"{len(names) - most + 1} others"] if len(names) > most else []
    return escape(listing([*names[: most - len(more)], *more]))


def _few(names: Iterable[str]) -> str:
    return _names(names, 6)
