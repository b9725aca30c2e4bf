"""The way to a new character, or to mending one that was sent back: a panel of selects, and then a form."""

from collections.abc import Mapping

from discord import ButtonStyle, ui

from bot.chat.mentions import in_words
from bot.chat.request import Request
from bot.cogs.base import Cog, route
from bot.cogs.play.deeds import choice_of
from bot.cogs.play.home import show_home
from bot.cogs.play.sheets import kinds_played
from bot.referee.availability import SENT_BACK
from bot.referee.transaction import Transaction
from bot.services.characters import editing, writing
from bot.services.characters.sheets import load
from bot.services.play import possible
from bot.services.play.newcomer import starting_ranks
from bot.sheet_kinds import DND, FREAK_FEST, TITLES, AnySheet
from bot.store.characters import CharacterRow
from bot.views.cards import Card, Row, button, route_id, text_box
from bot.views.home import back
from bot.views.panel import Picks, choosing, selects
from bot.views.text import escape, small, unescape
from rules.asks import Choice, Field
from rules.characters.build import Build
from rules.characters.classes import CLASSES
from rules.freakfest.advancement import choose_disadvantage
from rules.freakfest.catalog import Catalog
from rules.freakfest.character import Character, new_character
from rules.freakfest.enrolment import stat_budget
from rules.freakfest.limits import STARTING_RANKS, STATS, house_rule
from rules.game import World
from rules.names import NAME_LIMIT, clean_name, counted, fold, listing, plain_minus
from rules.refusal import Refusal
from rules.sheet import PORTRAIT_LENGTH

_CLASS, _RANKS, _NEXT_RANK, _WEAKNESS, _LEVEL = "class", "ranks", "rank", "disadvantage", "level"
#: The value for no class. No name is this long.
_CLASSLESS = "no class at all, and nothing that one gives"
#: Heads the block in which a panel keeps a form that was refused.
_TYPED = small("What you wrote is kept:")
#: From here on, a stat is more likely a D&D ability score than a bonus.
_FAR_ABOVE = 9
Boxes = Mapping[str, str]


class Newcomer(Cog):
    """Its controls name the kind of sheet, and the character that is being mended or else 0."""

    @route("newcomer")
    async def choose_kind(self, request: Request) -> None:
        async with request.read() as tx:
            kinds = kinds_played(tx)
        if len(kinds) == 1:
            await _draw(request, kinds[0], 0, {})
            return
        lines = ["**What is the character for?**", small("A D&D sheet plays Face Off, duels and races.")]
        buttons = [button(TITLES[kind], "newsheet", kind, style=ButtonStyle.primary) for kind in kinds]
        await request.show(Card(["\n".join(lines)], [[*buttons, back()]]))

    @route("newsheet")
    async def begin(self, request: Request, kind: str) -> None:
        await _draw(request, kind, 0, {})

    @route("mend")
    async def mend(self, request: Request, character_id: int) -> None:
        async with request.read() as tx:
            row = await _sent_back(tx, character_id)
        sheet = load(row)
        picks = {_CLASS: [sheet.class_name or _CLASSLESS]} if isinstance(sheet, Character) else {}
        await _draw(request, row.kind, row.id, picks)

    @route("sheetpick")
    async def pick(self, request: Request, kind: str, character_id: int, part: int, field: str) -> None:
        await _draw(request, kind, character_id, request.picks(field), _kept(request))

    @route("sheetform")
    async def open_form(self, request: Request, kind: str, character_id: int) -> None:
        async with request.read() as tx:
            sheet = load(await _sent_back(tx, character_id)) if character_id else None
            hint = f"Each stat is added to rolls as it stands. {_usual(await tx.world(()))}"
        boxes = _kept(request) or _boxes_of(sheet)
        form = ui.Modal(
            title=f"{TITLES[kind]} character", custom_id=route_id("sheetsent", kind, character_id)
        )
        form.add_item(text_box("Name", "name", NAME_LIMIT, boxes.get("name", "")))
        for stat in STATS if kind == FREAK_FEST else ():
            form.add_item(
                text_box(stat.title(), stat, 3, boxes.get(stat, ""), hint=hint * (stat == STATS[0]))
            )
        portrait, hint = boxes.get("portrait", ""), "The https address of an image. It can wait"
        await request.modal(
            form.add_item(
                text_box("Portrait", "portrait", PORTRAIT_LENGTH, portrait, hint=hint, required=False)
            )
        )

    @route("sheetsent")
    async def store(self, request: Request, kind: str, character_id: int) -> None:
        boxes = request.filled_in
        boxes["name"] = await in_words(boxes["name"], request.interaction, is_post=False)
        await _store(request, kind, character_id, boxes)

    @route("sheetkeep")
    async def keep_stats(self, request: Request, kind: str, character_id: int) -> None:
        await _store(request, kind, character_id, {"portrait": "", **_kept(request)})


class _Unusual(Refusal):
    """Stats that are allowed, once their player has been asked."""


async def _store(request: Request, kind: str, character_id: int, boxes: Boxes) -> None:
    picks = request.picks()
    try:
        async with request.transaction() as tx:
            if character_id:
                outcome = await _mend(tx, await _sent_back(tx, character_id), picks, boxes)
            else:
                outcome = await _create(tx, request.user_id, kind, picks, boxes)
            if kind == FREAK_FEST and (doubt := await _doubt(tx, boxes)) and not request.has_read(doubt):
                raise _Unusual(doubt)
    except Refusal as refusal:
        await _draw(request, kind, character_id, picks, boxes, refusal)
    else:
        await show_home(request, outcome)


async def _doubt(tx: Transaction, boxes: Boxes) -> str:
    """Return words on stats that are far above the usual, where no budget says what that is."""
    high = [f"{stat.title()} {value}" for stat, value in _stats(boxes).items() if value >= _FAR_ABOVE]
    if not high or stat_budget(await tx.world(())) is not None:
        return ""
    return f"{listing(high)}: that is far above the usual 0 to 6, as a stat is added to rolls as it stands."


async def _create(tx: Transaction, user_id: int, kind: str, picks: Picks, boxes: Boxes) -> str:
    sheet: AnySheet
    remarks = []
    if kind == DND:
        sheet = Build(clean_name(boxes["name"]))
        remarks = _typed_class(picks).fill(sheet)
    else:
        catalog, (strength, dexterity, intelligence) = await editing.choosable(tx), _stats(boxes).values()
        sheet = new_character(boxes["name"], strength, dexterity, intelligence, None, _class(picks), catalog)
        sheet.ranks = tuple(catalog.rank(name).name for name in picks.get(_RANKS, ()))
        for stat in picks.get(_WEAKNESS, ()):
            choose_disadvantage(sheet, stat, catalog)
    sheet.portrait = boxes["portrait"]
    row = await editing.create(tx, user_id, kind, sheet)
    return " ".join([f"{row.name} is {'ready' if row.approved else 'sent to the moderators'}.", *remarks])


async def _mend(tx: Transaction, row: CharacterRow, picks: Picks, boxes: Boxes) -> str:
    changes: dict[str, object] = {"name": boxes["name"], "portrait": boxes["portrait"]}
    if row.kind == FREAK_FEST:
        changes |= _stats(boxes) | {"class_name": _class(picks)}
    if not (
        await editing.edit(tx, row, changes, _typed_class(picks).write if row.kind == DND else None)
    ).differences:
        raise Refusal("That is the sheet that was sent back. Change something, here or with /character edit.")
    return f"{row.name} is sent to the moderators again."


async def _sent_back(tx: Transaction, character_id: int) -> CharacterRow:
    row = await possible.own(tx, character_id)
    if row.proposed != SENT_BACK:
        raise Refusal(
            f"{row.name} has been changed since it was sent back. /character edit changes it again."
        )
    return row


async def _draw(
    request: Request,
    kind: str,
    character_id: int,
    picks: Picks,
    kept: Boxes | None = None,
    refusal: Refusal | None = None,
) -> None:
    async with request.read() as tx:
        row = await _sent_back(tx, character_id) if character_id else None
        about = ("sheetpick", kind, character_id)
        lines, rows, is_ready = (
            _dnd_choices(about, picks, row)
            if kind == DND
            else await _freak_fest_choices(tx, about, picks, row)
        )
    onward = button("Name and stats" if kind == FREAK_FEST else "Name", "sheetform", kind, character_id)
    onward.style, onward.disabled = ButtonStyle.success, not is_ready
    heading = f"**Mend {escape(row.name)}**" if row else f"**A new {TITLES[kind]} character**"
    # With a form's words on show there is no room for the small print.
    lines = [] if refusal else lines
    lines += [] if is_ready else [f"Pick a class first, and then press {onward.label}."]
    keep = [button("Keep them", "sheetkeep", kind, character_id)] if isinstance(refusal, _Unusual) else []
    blocks = ["\n".join([heading, *(small(escape(line)) for line in lines if line)])]
    blocks += [f"⚠️ Not saved. {escape(str(refusal))}"] if refusal else []
    blocks += (
        ["\n".join([_TYPED, *(small(f"{n}: {escape(it)}") for n, it in kept.items() if it)])] if kept else []
    )
    await request.show(Card(blocks, [*rows, [onward, *keep, back()]]))


async def _freak_fest_choices(
    tx: Transaction, about: tuple[str, str, int], picks: Picks, mended: CharacterRow | None
) -> tuple[list[str], list[Row], bool]:
    """Return the panel's small print and its selects, and whether enough has been picked."""
    world = await tx.world()
    catalog = Catalog.of(world).on_offer(world).public()
    classes = [*map(choice_of, catalog.classes.values()), Choice(_CLASSLESS, "none")]
    rows, name = choosing(about, Field(_CLASS, "Class", classes), picks)
    chosen = catalog.classes.get(fold(name or ""))
    lines = [choice_of(chosen).note, f"You choose the stats. {_usual(world)}."] if chosen else []
    if mended:
        return lines, rows, name is not None
    if chosen and (weaknesses := chosen.disadvantage_choice):
        rows += choosing(about, Field.among(_WEAKNESS, "Disadvantage", weaknesses, weaknesses[0]), picks)[0]
    taken, following = starting_ranks([*picks.get(_RANKS, ()), *picks.get(_NEXT_RANK, ())], catalog, world)
    if taken:
        held = Field(_RANKS, "Ranks", list(map(choice_of, taken)), (), len(taken))
        rows += selects(about, held, [rank.name for rank in taken])
    if following:
        left = counted(int(house_rule(STARTING_RANKS, world)) - len(taken), "starting rank")
        lines.append(f"You have {left} to take. With no rank for it, an attack is at −3.")
        rows += choosing(about, Field(_NEXT_RANK, "Add a rank", list(map(choice_of, following)), ()), picks)[
            0
        ]
    return lines, rows, name is not None


def _dnd_choices(
    about: tuple[str, str, int], picks: Picks, mended: CharacterRow | None
) -> tuple[list[str], list[Row], bool]:
    classes = Field(_CLASS, "Class", [Choice(name, name.title()) for name in CLASSES])
    rows, name = choosing(about, classes, picks)
    levels = Field.among(_LEVEL, "Level", map(str, range(1, 21)), None if mended else "1")
    advice = "What you do not pick stays." if mended else "The class gives the scores, armor and hit points."
    return [advice], [*rows, *choosing(about, levels, picks)[0]], bool(name or mended)


def _usual(world: World) -> str:
    budget = stat_budget(world)
    usual = "0 to 6 each is usual" if budget is None else f"The three can total {budget}"
    return f"{usual}, class bonus included"


def _class(picks: Picks) -> str:
    return "".join(name for name in picks.get(_CLASS, ()) if name != _CLASSLESS)


def _typed_class(picks: Picks) -> writing.Typed:
    return writing.Typed(classes=_class(picks) or None, level=next(map(int, picks.get(_LEVEL, ())), None))


def _stats(boxes: Boxes) -> dict[str, int]:
    stats = {}
    for stat in STATS:
        try:
            stats[stat] = int(plain_minus(boxes[stat]))
        except ValueError:
            raise Refusal(f"{stat.title()} is a whole number, such as 3, and not “{boxes[stat]}”.") from None
    return stats


def _boxes_of(sheet: AnySheet | None) -> Boxes:
    return {name: str(getattr(sheet, name)) for name in ("name", "portrait", *STATS)} if sheet else {}


def _kept(request: Request) -> Boxes:
    """Return what the panel has kept of a form that was refused."""
    heading, *lines = request.pressed_blocks[-1].splitlines()
    pairs = (line.removeprefix(small("")).partition(": ") for line in lines)
    return {name: unescape(text) for name, _, text in pairs} if heading == _TYPED else {}
