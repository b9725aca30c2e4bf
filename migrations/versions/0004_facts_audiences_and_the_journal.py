"""Histories as facts with audiences, the journal of changes, long jobs, and the record of interactions."""

import base64
import json
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_EVERYONE = '{"everyone":true}'
# The sentences that releases 1.0 and 1.1 wrote.
_UNDONE, _TAKEN_BACK, _IN_ENCOUNTER = " (undone)", "Undone. ", "In an encounter: "
_RECEIVES = re.compile(r".{1,32}? receives ")
_WOUND = re.compile(r".{1,32}? takes \d+ damage.*? Health (−?\d+) → (−?\d+) \(")
_HEALTH = re.compile(r"Health (−?\d+) → (−?\d+) \(")
_CAME_OUT = re.compile(r"Came out of a [^:]+: (?:Health (-?\d+))?")
_CONDITION = re.compile(r".{1,32}? is now (.+?)(?: \(|\. )")
_COINS = re.compile(r"([\d,]+) coins?(?=\.(?: |$))")
_AFTER_A_NAME = r"(?: ×(?P<count>\d+))?(?P<joint>, | and |\.(?= |$))"
_CHECK = re.compile(r"The outcome of check (\d+) \(")


def upgrade() -> None:
    _change_tables()
    tables = sa.MetaData()
    tables.reflect(op.get_bind())
    parents = dict(_rows("SELECT thread_id, parent_id FROM threads"))
    servers = _rows(
        " UNION ".join(
            f"SELECT guild_id FROM {it}" for it in ("characters", "matches", "rolls", "tournaments")
        )
    )
    for number, (guild_id,) in enumerate(row for row in servers if row[0]):
        _Server(tables, guild_id, parents).convert()
        timer = {"kind": "audiences", "key": number, "guild_id": guild_id, "set_at": 0, "due": 0}
        _run(tables.tables["timers"].insert().values(timer))
    _run("DELETE FROM timers WHERE kind IN ('check card', 'rest')")
    if op.get_bind().dialect.name == "postgresql":
        _run(
            "SELECT setval(pg_get_serial_sequence('facts', 'id'), last_value, is_called)"
            " FROM character_history_id_seq"
        )
    op.drop_table("character_history")
    op.drop_table("threads")


def _change_tables() -> None:
    def audience() -> sa.Column[str]:
        return sa.Column("audience", sa.Text(), nullable=False, server_default="")

    def table(name: str, *parts: Any, indexes: tuple[tuple[str, ...], ...] = ()) -> None:
        key = (
            sa.Column("id", sa.Integer(), nullable=False),
            sa.PrimaryKeyConstraint("id", name=op.f(f"pk_{name}")),
        )
        op.create_table(name, *key, *parts, sqlite_autoincrement=True)
        for columns in indexes:
            op.create_index(op.f(f"ix_{name}_{'_'.join(columns)}"), name, list(columns))

    def needed(kind: Any, *names: str) -> list[sa.Column[Any]]:
        return [sa.Column(name, kind, nullable=False) for name in names]

    def owned_by(name: str, column: str, parent: str) -> sa.ForeignKeyConstraint:
        return sa.ForeignKeyConstraint(
            [column], [f"{parent}.id"], op.f(f"fk_{name}_{column}"), ondelete="CASCADE"
        )

    op.create_table(
        "interactions",
        sa.Column("interaction_id", sa.BigInteger(), autoincrement=False, nullable=False),
        *needed(sa.BigInteger(), "guild_id"),
        sa.Column("user_id", sa.BigInteger()),
        *needed(sa.Text(), "names"),
        sa.PrimaryKeyConstraint("interaction_id", name=op.f("pk_interactions")),
        sqlite_with_rowid=False,
    )
    _run(
        "INSERT INTO interactions SELECT interaction_id, max(guild_id), max(user_id), '' FROM ("
        "SELECT interaction_id, guild_id, user_id FROM steps JOIN matches ON id = match_id"
        " UNION ALL SELECT interaction_id, coalesce(guild_id, 0), user_id FROM rolls"
        " UNION ALL SELECT interaction_id, guild_id, user_id FROM checks"
        ") AS handled WHERE interaction_id IS NOT NULL GROUP BY interaction_id"
    )
    table(
        "facts",
        *needed(sa.Integer(), "character_id"),
        *needed(sa.BigInteger(), "guild_id", "channel_id"),
        audience(),
        sa.Column("user_id", sa.BigInteger()),
        *needed(sa.Double(), "at"),
        *needed(sa.Text(), "kind", "effect", "text", "why"),
        *(sa.Column(name, sa.Integer()) for name in ("reversal_id", "match_id", "step")),
        *needed(sa.Boolean(), "undone"),
        owned_by("facts", "character_id", "characters"),
        indexes=(("character_id",), ("reversal_id",), ("match_id",), ("guild_id", "at")),
    )
    table(
        "changes",
        *needed(sa.Integer(), "reversal_id"),
        *needed(sa.Text(), "kind", "key"),
        *(sa.Column(name, sa.Text()) for name in ("before", "after")),
        owned_by("changes", "reversal_id", "reversals"),
        sa.UniqueConstraint("reversal_id", "kind", "key", name=op.f("uq_changes_reversal_id_kind_key")),
    )
    parts = *needed(sa.BigInteger(), "guild_id"), sa.Column("job", sa.Text()), *needed(sa.Text(), "items")
    table("job_parts", *parts, indexes=(("guild_id",),))
    op.add_column("steps", sa.Column("voids_to", sa.Integer()))
    op.add_column("steps", sa.Column("audience", sa.Text()))
    op.add_column("notices", sa.Column("card", sa.Text(), nullable=False, server_default=""))
    op.add_column("characters", sa.Column("npc", sa.Boolean(), nullable=False, server_default=sa.false()))
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    for name in ("rolls", "checks"):
        # Rebuilding a table makes SQLite forget the ids of deleted rows, which buttons may still name.
        given = _rows("SELECT seq FROM sqlite_sequence WHERE name = :name", name=name) if is_sqlite else []
        with op.batch_alter_table(name, table_kwargs={"sqlite_autoincrement": True}) as batch:
            batch.drop_constraint(op.f(f"uq_{name}_interaction_id"), type_="unique")
            batch.drop_column("interaction_id")
        for (last,) in given:
            _run("DELETE FROM sqlite_sequence WHERE name = :name", name=name)
            _run("INSERT INTO sqlite_sequence VALUES (:name, :last)", name=name, last=last)
    for name in ("matches", "rolls", "checks", "tournaments"):
        op.add_column(name, audience())
    # A D&D sheet that has never been active or played. Making it active shows that it is no NPC.
    _run(
        "UPDATE characters SET npc = true WHERE kind = 'dnd' AND NOT active AND chosen = 0"
        " AND id NOT IN (SELECT character_id FROM placings WHERE character_id IS NOT NULL)"
    )


class _Server:
    def __init__(self, tables: sa.MetaData, guild_id: int, parents: dict[int, int | None]) -> None:
        self._tables, self._guild_id, self._parents = tables.tables, guild_id, parents
        entries = [_loaded(row.body) for row in self._all("catalog")]
        names = {entry.get("name", "") for entry in entries}
        self._secret = {entry.get("name") for entry in entries if entry.get("secret")}
        self._sheets = {row.id: _loaded(row.sheet) for row in self._all("characters")}
        names |= {gear["name"] for sheet in self._sheets.values() for gear in sheet.get("inventory", ())}
        awkward = sorted((name for name in names if re.search(r"[,.×]| and ", name)), key=len, reverse=True)
        self._thing = re.compile(f"(?P<name>{'|'.join([*map(re.escape, awkward), '.+?'])}){_AFTER_A_NAME}")
        #: Where a line was written: by its id, by the check that it names, and by its time and author.
        self._by_line: dict[int, int] = {}
        self._by_check = {row.id: row.channel_id for row in self._all("checks")}
        self._by_time = {(row.at, row.user_id): row.channel_id for row in self._all("audit")}
        #: The reversal of each line that has one, and the time of that.
        self._reversals: dict[int, tuple[int, float]] = {}

    def convert(self) -> None:
        for name in ("matches", "rolls", "checks", "tournaments"):
            table = self._tables[name]
            here = table.c.guild_id == self._guild_id
            for (channel_id,) in _run(sa.select(table.c.channel_id).where(here).distinct()).all():
                _run(
                    table.update()
                    .where(here, table.c.channel_id == channel_id)
                    .values(audience=self._of(channel_id))
                )
        self._convert_events()
        self._convert_checks()
        self._convert_reversals()
        lines = self._mine(
            "SELECT line.* FROM character_history AS line JOIN characters ON characters.id = character_id"
            " WHERE guild_id = :guild ORDER BY line.id"
        )
        self._add("facts", self._facts([dict(line._mapping) for line in lines]))

    def _convert_events(self) -> None:
        for row in self._all("events"):
            event = json.loads(row.state)
            self._by_line |= {
                id_: int(channel) for channel, ids in event.pop("rulings", {}).items() for id_ in ids
            }
            for mark in filter(None, [event["start"], event["end"]]):
                mark["ids"]["facts"] = mark["ids"].pop("character_history")
            self._set("events", row.id, state=json.dumps(event))

    def _convert_checks(self) -> None:
        for row in self._all("notices"):
            card = ":".join(_loaded(row.message).get("about", "").split(":")[:2])
            self._set("notices", row.id, card=card)
        redrawn = {
            key
            for (key,) in self._mine("SELECT key FROM timers WHERE kind = 'check card' AND guild_id = :guild")
        }
        for row in self._all("checks"):
            check = _loaded(row.state)
            parts = list(filter(None, [*check.get("parts", ()), check.get("opponent")]))
            for gift in filter(None, [check.get("reward"), *(part["left"] for part in parts)]):
                gift["secret"] = [name for name in gift["gear"] if name in self._secret]
            for part in (part for part in parts if part["withheld"]):
                part["remark"] = "that gear was held back from a fight, and is for a moderator to give"
            self._set("checks", row.id, state=json.dumps(check))
            if row.id in redrawn:
                notice = {
                    "guild_id": row.guild_id,
                    "channel_id": row.channel_id,
                    "message": "",
                    "card": f"check:{row.id}",
                }
                self._add("notices", [notice])

    def _convert_reversals(self) -> None:
        stored = {row.id: (row, _loaded(row.change)) for row in self._all("reversals")}
        whole_of = {part: id_ for id_, (_, old) in stored.items() for part in old.get("parts", ())}
        made: dict[tuple[int, str, str], dict[str, Any]] = {}
        for id_, (row, old) in stored.items():
            whole = whole_of.get(id_, id_)
            for kind, key, before, after in self._changes(old) if old else ():
                change = {"reversal_id": whole, "kind": kind, "key": key, "before": before}
                made.setdefault((whole, kind, key), change)["after"] = after
            for line in old.get("lines", ()):
                self._reversals[line], self._by_line[line] = (whole, row.at), row.channel_id
            kept = {name: old.get(name) for name in ("what", "public", "ruling", "edit", "follows")}
            self._set("reversals", id_, change=json.dumps(kept))
            if id_ in whole_of or not old:
                _run("DELETE FROM reversals WHERE id = :id", id=id_)
            elif old["unfinished"]:
                self._resume_day(json.loads(old["unfinished"]), kept | {"id": id_})
        self._add("changes", list(made.values()))

    def _changes(self, old: dict[str, Any]) -> Iterator[tuple[str, str, str | None, str | None]]:
        before, after = old["before"], old["after"]
        for match_id, number in old["steps"]:
            for (snapshot,) in _rows(
                "SELECT snapshot FROM steps WHERE match_id = :id AND number = :n", id=match_id, n=number - 1
            ):
                yield "step", f"{match_id}:{number}", str(_loaded(snapshot).get("undoable") or 0), None
        for key, row in before["characters"].items():
            yield "character", key, json.dumps(row), _dumped(after["characters"].get(key))
        for key, lines in old["histories"].items():
            history = self._facts([line | {"id": 0, "character_id": int(key)} for line in reversed(lines)])
            yield "belongings", key, json.dumps({"facts": [_without_id(fact) for fact in history]}), None
        for key in {*before["entries"], *old["made"]}:
            yield "entry", key, before["entries"].get(key), after["entries"].get(key)
        for key, value in before["settings"].items():
            yield "setting", key, json.dumps(value), json.dumps(after["settings"][key])
        for key, state in before["whiffs"].items():
            yield "whiffs", key, state, after["whiffs"].get(key)
        for key, roll in before["saved_rolls"].items():
            yield "saved roll", key, _dumped(roll), _dumped(after["saved_rolls"].get(key))
        if old["check_id"]:
            yield "check", str(old["check_id"]), None, "made"
        if old["event_id"]:
            yield "event", str(old["event_id"]), "going", "ended"

    def _resume_day(self, passing: dict[str, Any], reversal: dict[str, Any]) -> None:
        waiting = list(map(str, passing["waiting"]))
        parts = [waiting[start : start + 24] for start in range(0, len(waiting), 24)]
        caller = {
            "guild_id": self._guild_id,
            "channel_id": passing["channel_id"],
            "user_id": passing["user_id"],
        }
        job = {
            "kind": "day",
            "caller": caller,
            "state": json.dumps(passing | {"reversal": reversal}),
            "more": len(parts) - 1,
        }
        rows = [{"guild_id": self._guild_id, "job": None, "items": json.dumps(part)} for part in parts]
        self._add("job_parts", [rows[0] | {"job": json.dumps(job)}, *rows[1:]])

    def _facts(self, lines: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """Return history lines as facts, oldest first."""
        steps = self._mine(
            "SELECT at, user_id, channel_id, match_id, number FROM steps JOIN matches ON id = match_id"
            " WHERE guild_id = :guild AND game = 'freakfest' AND at IN (SELECT at FROM character_history)"
        )
        at_time, health, facts = defaultdict(list), dict[int, int](), []
        for step in steps:
            at_time[step.at].append(step)
        standing: dict[tuple[int, str], list[dict[str, Any]]] = defaultdict(list)
        for line in lines:
            whose, text = line["character_id"], line["text"].removesuffix(_UNDONE)
            words, sheet = text.removeprefix(_IN_ENCOUNTER), self._sheets.get(whose, {})
            is_undo = text.startswith((_TAKEN_BACK, "Undone: ", "An undo went back into a "))
            reversal, kept_at = self._reversals.get(line["id"], (None, 0))
            fact = line | {
                "guild_id": self._guild_id,
                "text": text,
                "why": "",
                "undone": text != line["text"],
            }
            fact |= {
                "reversal_id": reversal if line["at"] <= kept_at else None,
                "match_id": None,
                "step": None,
            }
            kind, effect = ("undo", {}) if is_undo else self._read(words)
            if text.startswith(_TAKEN_BACK) and (earlier := standing[whose, text.removeprefix(_TAKEN_BACK)]):
                earlier.pop()["undone"] = True
            standing[whose, text].append(fact)
            check, fights = _CHECK.search(words), {step.channel_id for step in at_time[line["at"]]}
            channel_id = self._by_check.get(int(check[1])) if check else self._by_line.get(line["id"])
            channel_id = channel_id or self._by_time.get((line["at"], line["user_id"]))
            if kind == "fight":
                channel_id = fights.pop() if len(fights) == 1 else None
            if (words != text or kind == "fight") and len(at_time[line["at"]]) == 1:
                fact |= {"match_id": at_time[line["at"]][0].match_id, "step": at_time[line["at"]][0].number}
            # Others were shown whatever came of a line with no channel, so there is nothing of it to hide.
            if words == text and not is_undo:
                was, came_out, moved = (
                    health.get(whose, sheet.get("base_health")),
                    _CAME_OUT.match(text),
                    _HEALTH.search(text),
                )
                now = (
                    _number(came_out[1]) if came_out and came_out[1] else _number(moved[2]) if moved else was
                )
                named = (found := _CONDITION.match(text)) and found[1]
                conditions = [it for it in sheet.get("conditions", ()) if it["name"] == named]
                changes = (
                    {"health": [_number(moved[1]) if moved else was, now]} if moved or now != was else {}
                )
                effect["changes"] = (
                    changes | ({"conditions": [[], conditions]} if conditions else {}) if channel_id else {}
                )
                health |= {} if fact["undone"] else {whose: now}
            is_blind = text.endswith("Something happens out of sight.")
            audience = (
                _EVERYONE if kind in ("created", "edited") else "" if is_blind else self._of(channel_id)
            )
            fact |= {"kind": kind, "effect": json.dumps(effect, separators=(",", ":")), "audience": audience}
            fact["channel_id"] = 0 if is_blind else channel_id or 0
            facts.append(fact)
        return facts

    def _read(self, words: str) -> tuple[str, dict[str, Any]]:
        if wound := _WOUND.match(words):
            was, now = (
                "Dead" if it <= -10 else "Unconscious" if it <= 0 else ""
                for it in map(_number, wound.groups())
            )
            return "wound", {"fell": now if now != was else ""}
        if start := _RECEIVES.match(words):
            return "gift", self._gift(words, start.end())
        starts = {
            "Created": "created",
            "Edited: ": "edited",
            "Imported: ": "edited",
            "Came out of a ": "fight",
        }
        return next((kind for start, kind in starts.items() if words.startswith(start)), "ruling"), {}

    def _gift(self, words: str, at: int) -> dict[str, Any]:
        gear: dict[str, int] = defaultdict(int)
        while not (coins := _COINS.match(words, at)) and (thing := self._thing.match(words, at)):
            # Its entry may be deleted by now. The ruling that follows then tells whether it was secret.
            name = thing["name"]
            is_secret = name in self._secret or ("[secret]" in words and words.count(name) == 1)
            gear["[secret]" if is_secret else name] += int(thing["count"] or 1)
            if thing["joint"] == ".":
                break
            at = thing.end()
        return {"gear": gear, "coins": int(coins[1].replace(",", "")) if coins else 0}

    def _of(self, channel_id: int | None) -> str:
        """Return an audience of nobody, which the bot replaces with that of this channel or thread."""
        source = self._parents.get(channel_id or 0, channel_id)
        return f'{{"partial":true,"of":{source}}}' if source else ""

    def _all(self, name: str) -> list[Any]:
        table = self._tables[name]
        return list(
            _run(table.select().where(table.c.guild_id == self._guild_id).order_by(*table.primary_key))
        )

    def _mine(self, query: str) -> list[Any]:
        return _rows(query, guild=self._guild_id)

    def _set(self, name: str, id_: int, **values: str) -> None:
        _run(self._tables[name].update().where(self._tables[name].c.id == id_).values(values))

    def _add(self, name: str, rows: list[dict[str, Any]]) -> None:
        if rows:
            op.get_bind().execute(self._tables[name].insert(), rows)


def _run(statement: Any, **values: object) -> Any:
    return op.get_bind().execute(sa.text(statement) if isinstance(statement, str) else statement, values)


def _rows(query: str, **values: object) -> list[Any]:
    return list(_run(query, **values))


def _loaded(text: str) -> Any:
    """Return stored JSON. One damaged row, which `dicewarden doctor` names, must not stop the upgrade."""
    try:
        packed = text.startswith("zlib ")
        return json.loads(zlib.decompress(base64.b64decode(text.rpartition(" ")[2])) if packed else text)
    except (ValueError, zlib.error):
        return {}


def _dumped(value: object) -> str | None:
    return None if value is None else json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def _without_id(fact: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fact.items() if name != "id"}


def _number(text: str) -> int:
    return int(text.replace("−", "-"))
