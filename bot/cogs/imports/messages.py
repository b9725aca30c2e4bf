"""The preview of an import, and its outcome."""

from collections.abc import Sequence

import discord

from bot.services.imports.import_report import NO_CHANGES, Change, Report
from bot.services.imports.records import first_few
from bot.views.cards import Accent, Card, button
from bot.views.text import bold, clip, escape, fitting, length, small, user

CANCEL_ROUTE = "importcancel"
#: What one card has room for beside its heading and notices.
_ROOM = 2400
_NOTICES_ROOM = 1050
_MOST_SHOWN = 12


def preview_card(report: Report, route: str, outdated: bool = False) -> tuple[Card, bool]:
    """The card, and whether it had room for every change and notice in full."""
    lines, whole = _changes(report.changes)
    heading = ["### Import preview", _tally(report)]
    if outdated:
        why = "⚠️ The server's data changed, so nothing was imported. This is what it would do now."
        heading.insert(0, why)
    revived = [change.after.name for change in report.changes if change.revives]
    warnings = [f"This brings {first_few(revived)} back from the dead."] if revived else []
    notices = [f"⚠️ {escape(notice)}" for notice in (*warnings, *report.notices)]
    shown = fitting(notices, _ROOM + _NOTICES_ROOM - sum(length(line) + 2 for line in lines), gap=2)
    if len(shown) < len(notices):
        shown.append(f"⚠️ …and {len(notices) - len(shown):,} more. The attached list has them all.")
        whole = False
    footer = "\n".join([*shown, small("Nothing changes until you press Import.")])
    confirm = button("Import", route, report.digest, style=discord.ButtonStyle.success)
    controls = [confirm, button("Cancel", CANCEL_ROUTE)]
    return Card(["\n".join(heading), "\n\n".join(lines), footer.strip()], [controls], Accent.WAITING), whole


def unchanged_card(report: Report) -> Card:
    lines = [NO_CHANGES, *map(escape, [*report.active, *report.notices])]
    return Card([clip("\n".join(lines), _ROOM)], accent=Accent.STOPPED)


def done_card(report: Report) -> Card:
    lines = ["### Imported", _tally(report), *map(escape, report.active)]
    if waiting := [change.after.name for change in report.changes if change.awaits_approval]:
        lines.append(f"Waiting for a moderator's approval: {escape(first_few(waiting))}.")
    return Card(["\n".join(lines)], accent=Accent.DONE)


def closed_card(why: str) -> Card:
    return Card([escape(why)], accent=Accent.STOPPED)


def _tally(report: Report) -> str:
    return report.tally() + (f", {report.unchanged:,} unchanged" if report.unchanged else "")


def _changes(changes: Sequence[Change]) -> tuple[list[str], bool]:
    """Changes to what is there come before additions: they are the ones that can do harm."""
    first = sorted(changes, key=lambda change: change.before is None)[:_MOST_SHOWN]
    lines = fitting([*map(_line, first)], _ROOM, gap=2)
    if len(lines) == len(changes):
        return lines, True
    return [*lines, f"…and {len(changes) - len(lines):,} more. The attached list has them all."], False


def _line(change: Change) -> str:
    words = [bold(change.after.name), f"({'changed' if change.before else 'new'} {change.title})"]
    if change.owner_id:
        former = f"{user(change.former_owner_id)} → " if change.former_owner_id else ""
        words.append(former + user(change.owner_id))
    if change.awaits_approval:
        words.append("*needs approval*")
    details = escape(" ".join(" · ".join(change.details).split()))
    return "\n".join([" ".join(words), *map(escape, change.summary), *([small(details)] if details else [])])
