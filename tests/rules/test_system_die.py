import struct

from rules import table


def test_words_become_faces_and_those_that_would_bias_the_die_are_thrown_away(monkeypatch):
    # 2³² leaves 4 over when divided by 6, so the top four words must not be used.
    words = [0] * 251 + [5, 6, 2**32 - 5, 2**32 - 4, 2**32 - 1]
    monkeypatch.setattr(table, "_unused_words", [])
    monkeypatch.setattr(table.secrets, "token_bytes", lambda size: struct.pack("=256I", *words))

    assert [table.system_die(6) for _ in range(3)] == [6, 1, 6]
