"""An event's status and its recap."""

from collections.abc import Iterable, Iterator, Sequence

from discord import ButtonStyle

from bot.cogs.checks.messages import open_line, tally, title_of
from bot.services.checks.state import Check, Verdict
from bot.services.events import scenes
from bot.services.events.events import Status
from bot.services.events.recaps import Recap
from bot.services.events.scenes import Scene, in_a_line
from bot.store.events import Event
from bot.store.matches import MatchRow
from bot.store.passages import Passage
from bot.store.results import FORFEITED, Result
from bot.views.cards import Card, Row, button, button_rows, cards
from bot.views.match import match_line
from bot.views.text import address, bold, clip, escape, joined, moment, number, small, unescape
from rules import codec
from rules.entries import Entry, Tone
from rules.freakfest.character import Character, HealthState
from rules.freakfest.encounter import FLED
from rules.names import counted, listing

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


def recap_cards(recap: Recap, guild_id: int, rows: Sequence[Row] = ()) -> list[Card]:
    event = recap.event
    start = moment(event.start.at)
    span = f"{start} to {moment(event.end.at)}" if event.end else f"Since {start}"
    head = [f"### {escape(event.name)}", small(span)]
    if recap.opening:
        head.append(f"*{escape(clip(in_a_line(recap.opening), 300))}*")
    if recap.cast:
        head.append(f"**Took part:** {_names(recap.cast)}")
    lines = [line for group in scenes.as_read(recap.scenes) for line in _scene(group, guild_id)]
    lines = _bullets(lines, "`/event story` has all")
    lines += [f"- 🎲 {counted(len(recap.alone), 'check')} made alone."] if recap.alone else []
    nothing = [] if recap.cast else ["There is no fight or check to show."]
    happened = ["**What happened**", *lines] if lines else nothing
    return cards(head, happened, _rooms(recap), _fallen(recap), _finds(recap), rows=rows)


def won_fights_card(event: Event, won: Sequence[MatchRow], reward: str | None) -> Card:
    """Return the question that comes before the end of an event, where fights are won and not ended."""
    heading = f"**{counted(len(won), 'fight is', 'fights are')} over, and not yet ended.** End that first?"
    advice = small("Either way it belongs to this event, but the recap names no winner of an open fight.")
    both = button("End fights and event", "endevent", event.id, 1, style=ButtonStyle.success)
    blocks = ["\n".join([heading, *map(match_line, won[:8]), advice]), *reward_block(reward)]
    return Card(blocks, [[both, button("End only the event", "endevent", event.id, 0)]])


def reward_block(reward: str | None) -> list[str]:
    """Return a card's second block. Its buttons read the reward back from that, so it needs no storing."""
    return [_REWARD + escape(reward)] if reward else []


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


def _scene(group: list[Scene], guild_id: int) -> Iterator[str]:
    """Yield a line for its fight or else its beginning, and one for each check of several people.

    None quotes a post, which may be struck later.
    """
    scene = group[0]
    for part in (part for it in group for part in it.parts):
        what, link = part.what, f" [Read]({address(guild_id, *part.place)})"
        if isinstance(what, Result):
            yield _result(what) + link
        elif isinstance(what, Check) and not what.is_own:
            yield _check(what) + link
        elif part is scene.parts[0] and len(group) == 1:
            names = _writers(scene)
            if scene.title or names:
                cast = "" if scene.title or not any(names) else f" with {_few(list(filter(None, names)))}"
                yield f"{scene_line(scene.title).removeprefix('- ')}{cast}{link}"


def scene_line(title: str) -> str:
    """Return how a recap's line for a scene begins."""
    return f"- 📜 {bold(title) if title else 'A scene'}"


def _writers(scene: Scene) -> list[str]:
    """Return the names over its posts, with "" for narration."""
    names = []
    for what in (part.what for part in scene.parts[:_MOST_LINES]):
        if isinstance(what, Passage):
            posts = (it for it in codec.load_list(Entry, what.entries) if it.tone is Tone.PROSE)
            names += [(it.seat and what.teller) or it.seat or "" for it in posts if it.audience is None]
        elif isinstance(what, Check) and what.post:
            names.append(what.author)
    return list(dict.fromkeys(names))


def _result(result: Result) -> str:
    title = bold(scenes.title_of(result))
    if scenes.is_open_fight(result):
        return f"⚔️ {title}: still open, with {_few([seat.name for seat in result.placings])}."
    won = [seat.name for seat in result.placings if seat.won]
    fled = [seat.name for seat in result.placings if not seat.won and seat.fate == FLED]
    lost = [seat.name for seat in result.placings if not seat.won and seat.fate != FLED]
    rounds = f" in {counted(result.rounds, 'round')}" if result.rounds else ""
    if fled and not (won and lost):
        stayed = f" from {_few(won)}" if won else ""
        rest = f" {_few(lost)} ended it with no winner." if lost else ""
        return f"⚔️ {title}: {_few(fled)} escaped{stayed}{rounds}.{rest}"
    if not won:
        return f"⚔️ {title}: {_few(lost)} ended it with no winner{rounds}."
    if lost and all(seat.won or seat.fate == FORFEITED for seat in result.placings):
        return f"⚔️ {title}: {_few(lost)} forfeited to {_few(won)}."
    escaped = f" {_few(fled)} escaped." if fled else ""
    return f"⚔️ {title}: {_few(won)} {f'beat {_few(lost)}' if lost else 'won'}{rounds}.{escaped}"


def _check(check: Check) -> str:
    title = bold(title_of(check))
    if check.opponent and not check.is_group:
        pair = check.parts[0], check.opponent
        winner = next((f"and {it.name} won" for it in pair if it.verdict is Verdict.SUCCESS), "a tie")
        if missing := [it.name for it in pair if not it.roll]:
            winner = f"and {missing[0]} {'has yet to' if check.is_open else 'did not'} roll"
        return f"🎲 {title}: {escape(f'{pair[0].name} against {pair[1].name}, {winner}')}."
    hurt = [part.name for part in check.everyone if part.damage and part.damage.total]
    return f"🎲 {title}: {tally(check) or 'no rolls'}.{f' It hurt {_few(hurt)}.' if hurt else ''}"


def _rooms(recap: Recap) -> list[str]:
    lines = [
        f"{bold(room)}: "
        + clip(" · ".join(f"{escape(deed)} by {_names(who, 4)}" for deed, who in deeds.items()), 600)
        for room, deeds in recap.rooms.items()
    ]
    return ["**Who went where**", *_bullets(lines)] if lines else []


def _fallen(recap: Recap) -> list[str]:
    groups: dict[tuple[str, str], list[str]] = {}
    for fall in sorted(recap.fallen.values(), key=lambda fall: fall.state is not HealthState.DEAD):
        label = "💀 Died" if fall.state is HealthState.DEAD else "🔻 Knocked out"
        name = f"{fall.name} (since revived)" if fall.name in recap.revived else fall.name
        groups.setdefault((label, fall.cause), []).append(name)
    lines = [
        joined(f"{label}: {_names(names)}", escape(clip(cause, 200)))
        for (label, cause), names in groups.items()
    ]
    return ["**Who fell**", *_bullets(lines)] if lines else []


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
