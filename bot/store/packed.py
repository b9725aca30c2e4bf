"""A column of JSON that is compressed where it is long."""

import base64
import re
import zlib

from sqlalchemy import Dialect, Text, TypeDecorator

#: Shorter text would save less than it costs to pack.
_SHORTEST = 2000
_MARK = "zlib "
_ID = re.compile(rb"\d{4,}")


class PackedText(TypeDecorator[str]):
    """Stored as it is, or as `zlib`, its long numbers, and base64.

    The numbers stay readable so that SQL can still find the rows that name a user.
    """

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        if value is None or len(value) < _SHORTEST:
            return value
        text = value.encode()
        ids = dict.fromkeys(_ID.findall(text))
        return _MARK + b" ".join([*ids, base64.b64encode(zlib.compress(text, 3))]).decode()

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        if value is None or not value.startswith(_MARK):
            return value
        try:
            return zlib.decompress(base64.b64decode(value.rpartition(" ")[2])).decode()
        except (ValueError, zlib.error):
            # Whoever reads it reports it, like any other text that is not JSON.
            return value
