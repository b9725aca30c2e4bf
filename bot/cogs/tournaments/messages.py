"""What a tournament tells its channel."""

from collections.abc import Sequence

from discord import ButtonStyle

from bot.referee.durations import write_limit
from bot.referee.loaded_match import LoadedMatch
from bot.referee.match import Pace
from bot.services.tournaments.leaving import has_more_to_play
from bot.services.tournaments.matches import stage
from bot.services.tournaments.pictures import Sketch, score
from bot.services.tournaments.progress import News, Progress
from bot.services.tournaments.queries import FixtureRow
from bot.services.tournaments.state import Departure, Entrant, Retraction, Seeding, Undone
from bot.views.cards import Accent, Card, Row, button, button_rows, cards, chart
from bot.views.text import bold, channel, escape, small, user
from rules.names import counted, listing
from rules.tournaments import MEDALS, MOST_ENTRANTS, REPLAYS, Decided, Format, Pairing, Standing

MEDAL_SIGNS = dict(zip(MEDALS, "🥇🥈🥉", strict=True))
_DRAWS = f"A draw is replayed, {counted(REPLAYS, 'time')} at most; then the better seed goes on."
_SIDES = "W rounds are for the unbeaten, and L rounds for those who have lost once. DF is a deciding final."
#: The most matches of one kind that the news of an undo names.
_NAMED = 4
#: The most departures that a moderator's status offers to take back.
_BROUGHT_BACK = 9
_UNDONE = {
    Undone.REOPENED: "↩️ A result is undone, and play goes on",
    Undone.CALLED_OFF: "Called off for now",
    Undone.VOID: "↩️ Void, and to be played afresh",
}
_RULES = {
    Format.KNOCKOUT: f"Lose once and you are out. {_DRAWS}",
    Format.DOUBLE_KNOCKOUT: f"Lose twice and you are out. {_DRAWS}",
    Format.ROUND_ROBIN: "Everyone meets everyone: 1 point for a win, ½ for a draw. Ties go by the matches "
    "between those level, then by the points of those they beat, then by seed.",
    Format.GAMES: "Most golds wins, then silvers, then bronzes. Above 12 athletes, each event has heats.",
}


def signup(progress: Progress) -> list[Card]:
    heading = f"🏆 {bold(progress.tournament.name)} is open: press Join to enter."
    return cards([heading, *_terms(progress)], rows=_signup_buttons(progress), accent=Accent.WAITING)


def entered(progress: Progress, entrants: Sequence[Entrant]) -> list[Card]:
    first = entrants[0]
    how = " on a stock sheet" if not (first.npc or first.character_id) else ""
    verb = "enters" if len(entrants) == 1 else "enter"
    line = f"{listing(bold(it.name) for it in entrants)} {verb} {escape(progress.tournament.name)}{how}."
    return cards([line, _count(progress)], rows=_signup_buttons(progress), accent=Accent.WAITING)


def left(progress: Progress, entrants: Sequence[Entrant], ruling: str) -> list[Card]:
    """`ruling` is the announcement of a moderator's act, if it was one."""
    line = escape(ruling) or f"{bold(entrants[0].name)} withdraws from {escape(progress.tournament.name)}."
    if not progress.tournament.begun:
        return cards([line, _count(progress)], rows=_signup_buttons(progress), accent=Accent.WAITING)
    if progress.status == "finished":
        return [*cards([line], accent=Accent.STOPPED), *podium(progress)]
    if progress.tournament.format is not Format.GAMES:
        between = ", and one between them to nobody" if len(entrants) > 1 else ""
        after = f"Any match that they had left goes to the opponent{between}."
    else:
        medals = " Their medals are taken away, and go to nobody." if entrants[0].disqualified else ""
        after = f"They start no more races.{medals}"
    return cards([line, small(after)], accent=Accent.STOPPED)


def returned(progress: Progress, undone: Departure, champions: Sequence[int]) -> list[str]:
    """Return the news that entrants are back. `champions` are those who held the title before it."""
    tournament, seeds = progress.tournament, undone.seeds
    is_back = undone.left == seeds and has_more_to_play(progress.draw, *seeds)
    who = f"{listing(map(bold, tournament.names(seeds)))} {'is' if len(seeds) == 1 else 'are'}"
    line = f"{who} {'back in' if is_back else 'no longer disqualified from'} {escape(tournament.name)}."
    if not (is_back or undone.disqualified):
        line = f"{who} no longer listed as having left {escape(tournament.name)}."
    lost = "The match that they left in mid-play stays lost, unless a moderator uses `/mod undo` there."
    lines = [line]
    if uncrowned := [seed for seed in champions if seed not in tournament.champions]:
        goes_on = ", and play goes on" if progress.status == "open" else ""
        lines.append(
            f"↩️ The title is taken back from {listing(map(bold, tournament.names(uncrowned)))}{goes_on}."
        )
    return [*lines, *([small(lost)] if undone.steps else [])]


def retractions(progress: Progress, news: News) -> list[Card]:
    tournament, lines = progress.tournament, []

    def named(it: Retraction) -> str:
        who = "" if tournament.events else f" ({' v '.join(tournament.names(it.seats))})"
        is_open = it.thread_id and it.how is Undone.REOPENED
        return escape(it.stage + who) + (f" in {channel(it.thread_id or 0)}" if is_open else "")

    for how, heading in _UNDONE.items():
        if found := [named(it) for it in news.retractions if it.how is how]:
            more = [f"{len(found) - _NAMED} more"] if len(found) > _NAMED else []
            lines.append(f"{heading}: {listing([*found[:_NAMED], *more])}.")
    open_again = [] if news.is_last else [small(f"{escape(tournament.name)} has no winner yet.")]
    return cards([*lines, *open_again], accent=Accent.WAITING) if lines else []


def waiting(progress: Progress, intruder: LoadedMatch) -> str:
    return (
        f"⏳ {bold(progress.tournament.name)} waits for the {escape(intruder.title)} in "
        f"{channel(progress.row.channel_id)}, as it cannot use threads. Finish it, or use `/mod end`."
    )


def begun(progress: Progress, why_no_threads: str) -> list[Card]:
    tournament = progress.tournament
    where = f"here, one after another, as {why_no_threads}" if why_no_threads else "in a thread of its own"
    lines = [f"🏆 {bold(tournament.name)} begins, with {len(tournament.entrants)} entrants."]
    if not all(entrant.npc for entrant in tournament.entrants):
        lines.append(f"You are called when your match opens. Each is played {where}.")
    return cards([*lines, _seeds(progress)])


def call(progress: Progress, pairing: Pairing, users: Sequence[int]) -> Card:
    what = f"{escape(progress.tournament.name)}, {escape(stage(pairing, pairing.next_key))}"
    lines = [f"🏆 {' '.join(map(user, users))}, your {progress.game.noun} is on: {what}."]
    if progress.tournament.format is not Format.GAMES:
        lines.append(" v ".join(map(bold, progress.tournament.names(pairing.known))))
    return Card(lines, plain=True)


def thread_name(progress: Progress, pairing: Pairing) -> str:
    tournament, label = progress.tournament, stage(pairing, pairing.next_key)
    if tournament.format is Format.GAMES:
        return f"{label} · {tournament.name}"
    return f"{' v '.join(tournament.names(pairing.known))} · {label}"


def results(progress: Progress, news: News) -> list[Card]:
    """A line for each match, under the name of its stage."""
    stages: dict[str, list[str]] = {}
    for pairing, row in news.results:
        stages.setdefault(stage(pairing, row.key), []).append(_result(progress, pairing, row))
    if not stages:
        return []
    lines = [line for label, told in stages.items() for line in (bold(label), *told)]
    unseen = any(progress.is_among_npcs(row) for _, row in news.results)
    note = " · `/match log` with its number shows a whole match" if unseen else ""
    return cards([*lines, small(escape(progress.tournament.name) + note)])


def picture(progress: Progress, sketch: Sketch, round_: int | None = None) -> Card:
    tournament, when = progress.tournament, ""
    if round_ and not progress.draw.is_over:
        unit = "matchday" if tournament.format is Format.ROUND_ROBIN else "round"
        when = f" after {escape(tournament.events[round_ - 1]) if tournament.events else f'{unit} {round_}'}"
        if any(pairing.played for pairing in progress.draw.pairings if pairing.round > round_):
            when += " and some later matches"
    key = f"\n{small(_SIDES)}" if tournament.format is Format.DOUBLE_KNOCKOUT else ""
    return Card([f"{bold(tournament.name)}{when} · {sketch.caption}{key}"], picture=chart(sketch.description))


def podium(progress: Progress) -> list[Card]:
    top = [it for it in progress.standings if it.place <= 3 and (it.medals or not progress.tournament.events)]
    lines = [_standing(progress, standing) for standing in top]
    more = button("All places", "tournament_status", progress.row.id)
    return cards([_verdict(progress), *lines], rows=[[more]], accent=Accent.DONE)


def status(progress: Progress, intruder: LoadedMatch | None, *, for_moderator: bool) -> list[Card]:
    tournament = progress.tournament
    if progress.status == "signup":
        names = escape(", ".join(it.name for it in tournament.entrants)) or "Nobody has entered yet."
        heading = f"🏆 {bold(tournament.name)} is open for entries."
        return cards([heading, *_terms(progress)], [names, _count(progress)], rows=_signup_buttons(progress))
    is_over = progress.status == "finished"
    heading = _verdict(progress) if is_over else f"🏆 {bold(tournament.name)} is under way."
    pairings = {it.next_key: it for it in progress.draw.pairings} if progress.running else {}
    playing = [_running(progress, pairings[row.key], row) for row in progress.running]
    if intruder and intruder.row.id == tournament.waits_for and progress.status == "open":
        playing.append(waiting(progress, intruder))
    places = [_standing(progress, it) for it in progress.standings]
    rows = _bring_back_buttons(progress) if for_moderator and not tournament.called_off else []
    return cards([heading, *_terms(progress)], playing, places, [_seeds(progress)], rows=rows)


def _running(progress: Progress, pairing: Pairing, row: FixtureRow) -> str:
    line = f"{escape(thread_name(progress, pairing))} · {channel(row.open_in or 0)}"
    return f"⏸️ {line}\n{small(escape(row.fault))}" if row.fault else f"▶️ {line}"


def _bring_back_buttons(progress: Progress) -> list[Row]:
    """Return a button for each of the latest departures. The Undo that came with one is its maker's alone."""
    tournament = progress.tournament
    buttons = [
        button(
            f"Bring back {listing(tournament.names(it.seeds))}", "tournament_back", progress.row.id, number
        )
        for number, it in enumerate(tournament.departures)
        # In a knockout, whoever has left in mid-match has nothing to come back to.
        if it.seeds and (it.disqualified or not it.steps or tournament.format is not Format.KNOCKOUT)
    ]
    return button_rows(buttons[-_BROUGHT_BACK:])


def open_line(progress: Progress) -> str:
    state = "under way" if progress.tournament.begun else "open for entries"
    return f"🏆 {bold(progress.tournament.name)} · {channel(progress.row.channel_id)} · {state}"


def _terms(progress: Progress) -> list[str]:
    it = progress.tournament
    what = f"Olympic Games: {listing(it.events)}" if it.events else f"{progress.game.title}, {it.format}"
    terms = [
        "Seeded by rating, then by lot" if it.seeding is Seeding.RATING else "Seeded by lot",
        f"{write_limit(it.turn_limit)} a turn, and a no-show loses" if it.turn_limit else "no turn limit",
        *(["played in rounds"] if it.pace is Pace.ROUNDS else []),
        *(f"{name.replace('_', ' ')}: {value}" for name, value in it.options.items()),
    ]
    return [escape(what), small(_RULES[it.format]), small(escape(" · ".join(terms)))]


def _seeds(progress: Progress) -> str:
    entrants = enumerate(progress.tournament.entrants, 1)
    return small(f"Seeds: {' · '.join(f'{seed} {escape(it.name)}' for seed, it in entrants)}")


def _count(progress: Progress) -> str:
    return small(f"{counted(len(progress.tournament.entrants), 'entrant')}, of {MOST_ENTRANTS} at most")


def _signup_buttons(progress: Progress) -> list[Row]:
    id_ = progress.row.id
    join = button("Join", "tournament_join", id_, style=ButtonStyle.success)
    return [[join, button("Leave", "tournament_leave", id_), button("Begin", "tournament_begin", id_)]]


def _verdict(progress: Progress) -> str:
    tournament = progress.tournament
    if not tournament.champions:
        how = "was ended early" if tournament.called_off else "is over"
        return f"{bold(tournament.name)} {how}, with no winner."
    champions = [tournament.entrants[seed] for seed in tournament.champions]
    names = listing(bold(it.name) + (f" ({user(it.user_id)})" if it.user_id else "") for it in champions)
    return f"🏆 {names} {'wins' if len(champions) == 1 else 'share'} {bold(tournament.name)}!"


def _standing(progress: Progress, standing: Standing) -> str:
    tournament, entrant = progress.tournament, progress.tournament.entrants[standing.entrant]
    gone = "disqualified" if entrant.disqualified else "withdrew" * (standing.entrant in tournament.withdrawn)
    place = f"{standing.place}\\."
    if tournament.format.is_bracket and standing.place == 1 and not tournament.champions:
        place = "Still in:" if progress.status == "open" and not gone else "No place:"
    tie_break = standing.tie_break and f"ahead on {standing.tie_break}"
    parts = [f"{place} {bold(entrant.name)}", score(progress, standing), tie_break, gone]
    return " · ".join(filter(None, parts))


def _result(progress: Progress, pairing: Pairing, row: FixtureRow) -> str:
    tournament, outcome = progress.tournament, pairing.played[row.key]
    where = channel(row.thread_id) if row.thread_id else f"match {row.match_id}" if row.match_id else ""
    names = {seed: tournament.entrants[seed].name for seed in row.fixture.seats}
    if pairing.qualifiers:
        line = f"🏁 Into the final: {escape(listing(tournament.names(pairing.winners)))}"
    elif tournament.format is Format.GAMES:
        won = sorted(outcome.medals, key=lambda seed: outcome.places[seed])
        medals = (f"{MEDAL_SIGNS[outcome.medals[it]]} {bold(names[it])}" for it in won)
        line = " ".join(medals) or "Nobody finishes"
    elif len(outcome.winners) == 1:
        winner = names.pop(outcome.winners[0])
        loser = escape(listing(names.values()))
        line = f"{loser} forfeits to {bold(winner)}" if outcome.forfeited else f"{bold(winner)} beats {loser}"
    else:
        line = f"{escape(listing(names.values()))} draw"
        if pairing.decided is Decided.BY_SEED and row.key == list(pairing.played)[-1]:
            line += f" again: {bold(names[pairing.winners[0]])} goes on as the better seed"
        elif tournament.format.is_bracket:
            line += ", and play again"
    return " · ".join(filter(None, [line, where]))
