"""A tournament's record, as JSON."""

import json

from bot.services.tournaments.progress import Progress
from rules.tournaments import MEDALS, Format

FORMAT = 1


def as_json(progress: Progress) -> str:
    tournament = progress.tournament
    medals = MEDALS if tournament.format is Format.GAMES else ()
    record = {
        "format": FORMAT,
        "name": tournament.name,
        "game": tournament.game,
        "status": progress.status,
        "ended_early": tournament.called_off,
        "champions": tournament.names(tournament.champions),
        "standings": [
            {"name": tournament.entrants[it.entrant].name, "place": it.place, "wins": it.wins}
            | {"losses": it.losses, **{medal: it.medals[medal] for medal in medals}}
            for it in progress.standings
        ],
        "matches": [
            {
                "round": pairing.round,
                "seats": tournament.names(progress.fixtures[key].fixture.seats),
                "winners": tournament.names(outcome.winners),
            }
            for pairing in (progress.draw.pairings if tournament.begun else ())
            for key, outcome in pairing.played.items()
        ],
    }
    return json.dumps(record, ensure_ascii=False, indent=1)
