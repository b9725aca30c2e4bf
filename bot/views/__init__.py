"""Entries, boards and asks as Discord messages. Only this package writes Markdown."""
