"""The address of a picture, as Discord takes it."""

import re

from rules.refusal import Refusal

PORTRAIT_LENGTH = 1000
# Discord rejects a whole message for one malformed address, so this takes only plain ones.
_PORTRAIT = re.compile(
    r"https://([a-z0-9]([a-z0-9-]*[a-z0-9])?\.)+[a-z][a-z0-9-]+([/?#][\w\-.~:/?#@!$&'()*+,;=%]*)?",
    re.ASCII | re.IGNORECASE,
)


def check_portrait(address: str) -> None:
    if address and (len(address) > PORTRAIT_LENGTH or not _PORTRAIT.fullmatch(address)):
        raise Refusal(
            "A portrait must be the address of an image, starting with https://, "
            f"with no spaces and {PORTRAIT_LENGTH:,} characters at most."
        )
