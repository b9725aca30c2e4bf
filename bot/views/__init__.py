"""Entries, boards and asks as Discord messages, and the parts that every feature's messages are made of."""
