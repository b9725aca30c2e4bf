"""A column of JSON that is compressed where it is long."""

import base64
import zlib

from sqlalchemy import Dialect, Text, TypeDecorator

#: Shorter text would save less than it costs to pack.
_SHORTEST = 4000
_MARK = "zlib "
_ID_DIGITS = 4
#: Turns all else into spaces, which finds the numbers several times as fast as a pattern does.
_DIGITS = bytes(byte if byte in b"0123456789" else ord(" ") for byte in range(256))


class PackedText(TypeDecorator[str]):
    """Stored as it is, or as `zlib`, its long numbers, and base64.

    The numbers stay readable so that SQL can still find the rows that name a user.
    """

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and pack(value)

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        return value and unpack(value)


def pack(value: str) -> str:
    if len(value) < _SHORTEST:
        return value
    text = value.encode()
    numbers = dict.fromkeys(text.translate(_DIGITS).split())
    ids = [number for number in numbers if len(number) >= _ID_DIGITS]
    return _MARK + b" ".join([*ids, base64.b64encode(zlib.compress(text))]).decode()


def unpack(value: str) -> str:
    if not value.startswith(_MARK):
        return value
    try:
        return zlib.decompress(base64.b64decode(value.rpartition(" ")[2])).decode()
    except (ValueError, zlib.error):
        # Whoever reads it reports it, like any other text that is not JSON.
        return value
