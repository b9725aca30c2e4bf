"""What players write. It waits in its author's draft, until it is shown or that author discards it."""

from zlib import crc32

from bot.referee import limits
from bot.referee.match import Linked, Match, Orders, Seat
from rules.entries import Entry, Tone
from rules.refusal import Refusal

_SEALS_KEPT = 4
#: What stands in the place of a post that has been struck.
STRUCK = "*(Post struck.)*"


def seal(draft: str) -> int:
    """Return a number by which a form knows the draft that it opened on."""
    return crc32(draft.encode())


def checked_post(post: str | None) -> str:
    post = (post or "").replace("\0", "").strip()
    if len(post) > limits.POST_LENGTH:
        raise Refusal(
            f"A post can have {limits.POST_LENGTH:,} characters at most, and that has {len(post):,}."
        )
    return post


def draft_of(match: Match, seat: Seat, author: int) -> str:
    orders = match.orders[seat.name]
    return orders.draft if author == seat.user_id else orders.guest_drafts.get(author, "")


def rewrite(match: Match, seat: Seat, author: int, text: str) -> None:
    """Put the text in the place of the author's draft. With no text, that discards it."""
    orders = match.orders[seat.name]
    if author == seat.user_id:
        orders.draft = text
    elif text:
        orders.guest_drafts[author] = text
    else:
        orders.guest_drafts.pop(author, None)


def extend(match: Match, seat: Seat, author: int, post: str) -> None:
    """Add to the author's draft."""
    together = _joined(draft_of(match, seat, author), post)
    if len(together) > limits.POST_LENGTH:
        raise Refusal(
            f"With what you have already written, that post comes to {len(together):,} characters, "
            f"and a post can have {limits.POST_LENGTH:,}. /match write edits what is there."
        )
    rewrite(match, seat, author, together)


def make_way(match: Match, seat: Seat, author: int, post: str) -> list[str]:
    """Take out of the author's draft what was for a move that a new one replaces, and return that."""
    orders, draft = match.orders[seat.name], draft_of(match, seat, author)
    others = [it for it in orders.move_posts if orders.plan and it != author]
    orders.withheld = [it for it in {*orders.withheld, *others} if it != author]
    old = orders.move_posts.get(author, "")
    if not (old and _holds(draft, old)):
        old = draft if orders.plan else ""
    if not (post and old) or _holds(post, old) or _holds(old, post):
        return []
    _note_gone(orders, [draft])
    rewrite(match, seat, author, _without(draft, old))
    return [old]


def keep_for_move(match: Match, seat: Seat, author: int, post: str) -> list[str]:
    """Put a move's post into the draft, and return whatever it replaces there."""
    replaced = make_way(match, seat, author, post)
    extend(match, seat, author, post)
    if post:
        match.orders[seat.name].move_posts[author] = post
    return replaced


def link(orders: Orders, message: Linked) -> None:
    """Take a message that is already in a channel as prose for the seat's next move."""
    others = [other for other in orders.linked if other.url != message.url]
    if len(others) >= limits.LINKED_POSTS:
        raise Refusal(f"One move can link to {limits.LINKED_POSTS} messages at most.")
    orders.linked = [*others, message]


def unlink(match: Match, author: int, message_id: int) -> Linked | None:
    for orders in match.orders.values():
        for message in orders.linked:
            if message.author == author and message.url.endswith(f"/{message_id}"):
                orders.linked.remove(message)
                return message
    return None


def show(seat: Seat, orders: Orders, post: str = "") -> list[Entry]:
    """Empty the seat's drafts into entries, with the post that came with its move."""
    if orders.muted:
        return []
    drafts = [(seat.user_id, orders.draft), *orders.guest_drafts.items()]
    texts = [text for author, text in drafts if text and author not in orders.withheld]
    _note_gone(orders, texts)
    orders.draft = orders.draft if seat.user_id in orders.withheld else ""
    orders.guest_drafts = {
        author: it for author, it in orders.guest_drafts.items() if author in orders.withheld
    }
    orders.move_posts = {author: it for author, it in orders.move_posts.items() if author in orders.withheld}
    if not any(_holds(text, post) for text in texts):
        together = _joined(texts[-1], post) if texts else post
        texts = [*texts[:-1], together] if len(together) <= limits.POST_LENGTH else [*texts, post]
    linked, orders.linked = [Entry(seat.name, it.text, Tone.PROSE, link=it.url) for it in orders.linked], []
    return [*linked, *(Entry(seat.name, text, Tone.PROSE) for text in texts if text)]


def last_words(match: Match) -> list[Entry]:
    """No move is left to carry the drafts of a match that has ended, so they go out with its end."""
    seats = {name: Seat(name, 0) for name in match.orders} | {seat.name: seat for seat in match.seats}
    for orders in match.orders.values():
        orders.withheld = []
    posts = [entry for name, orders in match.orders.items() for entry in show(seats[name], orders)]
    return [Entry(None, "Written for moves that never came:"), *posts] if posts else []


def give_back(match: Match, before: Match, after: Match, shown: list[Entry]) -> None:
    """For an undo: the drafts that went out between `before` and `after` wait to go out again."""
    struck = {entry.link for entry in shown if entry.struck}
    for seat in before.seats:
        orders, left = match.orders[seat.name], after.orders[seat.name].linked
        orders.linked[:0] = [
            it
            for it in before.orders[seat.name].linked
            if it not in (*left, *orders.linked) and it.url not in struck
        ]
        for author in (seat.user_id, *before.orders[seat.name].guest_drafts):
            was_shown = any(_holds(it.text, draft_of(before, seat, author).strip()) for it in shown)
            if was_shown and not draft_of(after, seat, author):
                together = _joined(draft_of(before, seat, author), draft_of(match, seat, author))
                # With no room for both the newer is kept, as the older is in the log.
                if len(together) <= limits.POST_LENGTH:
                    rewrite(match, seat, author, together)


def give_back_posts(match: Match, before: Match, author: int | None, shown: list[Entry]) -> None:
    """For an undo, after `give_back`: a post that was typed with its move becomes its author's draft."""
    seats = {seat.name: seat for seat in before.seats}
    for entry in shown:
        if not (author and entry.tone is Tone.PROSE and entry.seat in seats) or entry.link or entry.struck:
            continue
        seat, then, post = seats[entry.seat], before.orders[entry.seat], entry.text
        for draft in (then.draft, *then.guest_drafts.values()):
            post = _without(post, draft.strip())
        together = _joined(draft_of(match, seat, author), post)
        if post and len(together) <= limits.POST_LENGTH:
            rewrite(match, seat, author, together)
            match.orders[seat.name].move_posts[author] = post


def author_of(entry: Entry, before: Match, after: Match, mover: int | None) -> int | None:
    """Return who wrote a post, given the match on each side of its step, and whose action that was."""
    seat = next((seat for seat in after.seats if seat.name == entry.seat), None)
    if seat is None:
        return None if entry.seat else mover
    orders, words = before.orders.get(seat.name, Orders()), entry.struck or entry.text
    drafts = {seat.user_id: orders.draft, **orders.guest_drafts}
    writers = [it.author for it in orders.linked if it.url == entry.link]
    writers += [author for author, draft in drafts.items() if draft and _holds(words, draft)]
    # One player's action can play another's plan, so the mover counts only for a seat that they may play.
    return next(iter(writers), mover if seat.npc or mover == after.player_of(seat) else seat.user_id)


def set_aside(match: Match, seat: Seat) -> None:
    """A seat is given up. Its draft is kept under its author's id, as another may take the name."""
    orders = match.orders[seat.name]
    if orders.draft:
        orders.guest_drafts[seat.user_id], orders.draft = orders.draft, ""


def take_up(seat: Seat, orders: Orders, earlier: Orders | None) -> None:
    """Pass on to a new seat's orders what was written for an earlier seat of its name."""
    if earlier:
        orders.guest_drafts = dict(earlier.guest_drafts)
        orders.draft = orders.guest_drafts.pop(seat.user_id, "")


def unshown(match: Match, author: int) -> list[str]:
    """All of an author's drafts in a match, whichever seat they were for."""
    own = [match.orders[seat.name].draft for seat in match.seats if seat.user_id == author]
    others = [orders.guest_drafts.get(author, "") for orders in match.orders.values()]
    return [text for text in (*own, *others) if text]


def _note_gone(orders: Orders, drafts: list[str]) -> None:
    orders.gone_out = [*orders.gone_out, *map(seal, drafts)][-_SEALS_KEPT:]


def _holds(draft: str, post: str) -> bool:
    """Someone whose move was refused often sends the same post again."""
    return f"\n{post}\n" in f"\n{draft}\n"


def _without(text: str, part: str) -> str:
    return f"\n{text}\n".replace(f"\n{part}\n", "\n", 1).strip() if part else text


def _joined(draft: str, post: str) -> str:
    if _holds(draft, post) or _holds(post, draft):
        return max(draft, post, key=len)
    return "\n".join(filter(None, [draft, post]))
