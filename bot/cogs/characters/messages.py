"""Character sheets, lists of them, their histories and the approval queue."""

from collections import Counter
from collections.abc import Sequence

from discord import ButtonStyle

from bot.cogs.characters.dnd_messages import dnd_lines
from bot.referee.audience import Visibility
from bot.referee.availability import SENT_BACK
from bot.services.characters import approval
from bot.services.characters.roster import Profile, sheet_warnings
from bot.sheet_kinds import TITLES
from bot.store.characters import CharacterRow
from bot.store.facts import Fact
from bot.views.board import bar
from bot.views.cards import Accent, Card, Picture, Row, button, cards, page_of
from bot.views.text import bold, channel, clip, escape, listed, moment, number, small, user
from rules.freakfest.advancement import next_rank_at
from rules.freakfest.catalog import Catalog, Item, Weapon, wording
from rules.freakfest.catalog.vocabulary import EFFECTS
from rules.freakfest.character import WEEK, Character
from rules.freakfest.effects import effects_of
from rules.freakfest.healing import medic_pool
from rules.freakfest.limits import STATS
from rules.freakfest.loot import several
from rules.game import World
from rules.names import fold, signed

_QUEUE_SHOWN, _BRIEF = 5, 300
_ON_SHEETS = ("damage_reduction", "heals", "cures", "inflicts", "ammo", "table", *EFFECTS)


def sheet_cards(profile: Profile, news: Sequence[str] = (), rows: Sequence[Row] = ()) -> list[Card]:
    """`news` is plain text that goes above the sheet."""
    row, sheet = profile.row, profile.sheet
    body = _freak_fest(sheet, profile) if isinstance(sheet, Character) else dnd_lines(sheet)
    lines = [bold(sheet.name), small(f"{TITLES[row.kind]} · {user(row.owner_id)}"), *body]
    notes = [f"⚠️ {escape(warning)}" for warning in sheet_warnings(sheet)] + _standing(profile)
    pages = cards(map(escape, news), lines, notes, rows=rows)
    if sheet.portrait:
        pages[-1].picture = Picture(sheet.portrait, f"Portrait of {sheet.name}")
    return pages


def _freak_fest(character: Character, profile: Profile) -> list[str]:
    world, catalog = profile.world, Catalog.of(profile.world)
    gear = [several(name, count) for name, count in Counter(map(str, character.inventory)).items()]
    stats = [f"{term.label} **{signed(term.value)}**" for term in map(character.stat, STATS)]
    belongings = [*listed(Gear=gear or ["none"]), f"**Coins:** {character.coins:,}"]
    return [
        f"{_health(character)} {character.state}",
        " · ".join(filter(None, [escape(character.class_name), *stats])),
        *listed(Conditions=list(map(str, character.conditions)), Ranks=character.ranks),
        *(belongings if profile.has_belongings else []),
        *_effects(character, catalog, profile.has_belongings),
        *([] if character.dead else _abilities(character, catalog, world)),
        small(f"Story day {world.story_day}"),
    ]


def _health(character: Character) -> str:
    health, base = character.health, character.base_health
    return f"{bar(health, base)} {number(health)}/{base}"


def _effects(character: Character, catalog: Catalog, has_belongings: bool) -> list[str]:
    """Return a line for each thing that has effects or a note. Gear counts only while it is at hand."""
    lines, at_hand = [], {fold(it.name) for it in character.inventory if has_belongings and it.at_hand}
    for entry in character.excerpt(catalog):
        words = [*wording.in_words(entry, _ON_SHEETS), *filter(None, [entry.note])]
        if words and (fold(entry.name) in at_hand or not isinstance(entry, Weapon | Item)):
            lines.append(f"{entry.name}: {' · '.join(words)}")
    lines += [f"{it.name}: {it.entry.note}" for it in character.conditions if it.entry and it.entry.note]
    return [small(escape(line)) for line in lines]


def _abilities(character: Character, catalog: Catalog, world: World) -> list[str]:
    character_class, lines = character.class_in(catalog), []
    if choice := character_class.disadvantage_choice:
        is_chosen = character.disadvantage in choice
        until = "" if is_chosen else " (until `/freakfest disadvantage`)"
        lines.append(f"**Disadvantage:** {character.disadvantage if is_chosen else choice[0]}{until}")
    if (effects := effects_of(character, catalog)).rerolls(()):
        lines.append(f"**Rerolls:** {len(effects.rerolls(character.rerolled_on(world)))} left today")
    if character_class.final_push:
        lines.append(f"**Final Push:** {'ready' if character.final_push_ready(world) else 'spent today'}")
    if character.has_trick_shot(catalog):
        back = f"back {moment((character.trick_shot_at or 0) + WEEK, 'R')}"
        lines.append(f"**Trick Shot:** {'ready' if character.trick_shot_ready(world) else back}")
    if any(rank.healing_pool for rank in character.ranks_in(catalog)):
        pool, own = medic_pool(character, catalog, world)
        lines.append(f"**Medic’s pool:** {pool} left today, {own} for themselves")
    if ready := next_rank_at(character, world):
        lines.append(f"**Next rank:** {moment(ready, 'R')}")
    return lines


def _standing(profile: Profile) -> list[str]:
    row, lines = profile.row, []
    if profile.held_in:
        lines.append(f"⚔️ In an encounter in {channel(profile.held_in)}.")
    if row.approved and row.proposed:
        lines.append(f"⏳ An edit waits for approval: {escape('; '.join(approval.proposal(row)))}")
    elif not row.approved and profile.approval:
        rejected = "🚫 Rejected. `/character edit` changes it and asks again."
        lines.append(rejected if row.proposed == SENT_BACK else "⏳ Waiting for a moderator’s approval.")
    return lines


def roster_page(profiles: Sequence[Profile], owner_id: int | None, page: int) -> Card:
    """One player's characters or, with no owner, the whole server's."""
    whose = user(owner_id) if owner_id else "this server"
    heading = f"**Characters of {whose}: {len(profiles)}**\n" + small(
        "⭐ marks the one that plays by default. `/character use` changes it."
        if profiles
        else "`/character create` makes a D&D sheet, and `/freakfest sheet` a Freak Fest one."
    )
    lines = [_summary(profile, with_owner=owner_id is None) for profile in profiles]
    return page_of(heading, lines, page, "characters", owner_id or 0)


def _summary(profile: Profile, with_owner: bool) -> str:
    row, sheet = profile.row, profile.sheet
    waits = row.proposed or (profile.approval and not row.approved)
    facts = [
        f"{'⭐ ' if row.active else ''}{bold(row.name)}",
        TITLES[row.kind],
        f"{_health(sheet)} {sheet.state}" if isinstance(sheet, Character) else f"level {sheet.level}",
        user(row.owner_id) if with_owner else "",
        f"in {channel(profile.held_in)}" if profile.held_in else "",
        ("rejected" if row.proposed == SENT_BACK else "awaits approval") if waits else "",
    ]
    return " · ".join(filter(None, facts))


def history_page(row: CharacterRow, history: Sequence[Fact], sight: Visibility, page: int) -> Card:
    def line(fact: Fact) -> str:
        why = fact.why if sight.sees(fact.channel_id, fact.audience) else ""
        words = " ".join(filter(None, [fact.text, why, "(undone)" if fact.undone else ""]))
        stamp = small(moment(fact.at) + (f" · {user(fact.user_id)}" if fact.user_id else ""))
        return f"{stamp}\n{escape(words)}"

    return page_of(f"{bold(row.name)} · history, newest first", map(line, history), page, "history", row.id)


def approval_queue(waiting: Sequence[Profile], owner_id: int | None = None) -> list[Card]:
    """Each of the first few on a message of its own, with its buttons. Then one button for them all."""
    pages = []
    for profile in waiting[:_QUEUE_SHOWN]:
        about = (profile.row.id, approval.seal(profile.row))
        approve = button("Approve", "approve", *about, 1, style=ButtonStyle.success)
        pages += sheet_cards(profile, rows=[[approve, button("Reject", "approve", *about, 0)]])
    if len(waiting) > 1:
        rows, more = [profile.row for profile in waiting], waiting[_QUEUE_SHOWN:]
        whole = (owner_id or 0, max(row.id for row in rows), approval.seal_all(rows))
        approve = button(f"Approve all {len(rows)}", "approveall", *whole, style=ButtonStyle.success)
        heading = f"{len(more)} more are waiting" if more else f"Those {len(rows)} are waiting"
        pages += cards([f"**{heading}**", *map(in_brief, more)], rows=[[approve]], accent=Accent.WAITING)
    return pages or cards(["Nothing is waiting for approval."])


def in_brief(profile: Profile) -> str:
    """Enough of a waiting sheet to approve it by."""
    row, sheet = profile.row, profile.sheet
    if row.approved:
        facts = [f"edit: {'; '.join(approval.proposal(row))}"]
    elif isinstance(sheet, Character):
        stats = [f"{term.label} {signed(term.value)}" for term in map(sheet.stat, STATS)]
        facts = [sheet.class_name, *stats, f"health {sheet.base_health}", *sheet.ranks]
    else:
        scores = [f"{ability.name} {score}" for ability, score in sheet.scores().items()]
        facts = [TITLES[row.kind], f"level {sheet.level}", *scores, *sheet.all_features()]
    warning = " ⚠️" if sheet_warnings(sheet) else ""
    brief = clip(" · ".join(filter(None, facts)), _BRIEF)
    return f"{bold(row.name)} · {user(row.owner_id)}{warning}\n{small(escape(brief))}"
