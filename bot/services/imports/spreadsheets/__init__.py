"""Rosters and catalogs as CSV, TSV and xlsx.

In: bytes become grids of text (`delimited`, `workbook`), grids become typed records (`headers`, `reading`),
and records become sheets and catalog entries (`building`). Out: `writing`. Both ways go by `columns`.

Its libraries are imported where they are used: most running bots never need them, and they take 7 MB.
"""
