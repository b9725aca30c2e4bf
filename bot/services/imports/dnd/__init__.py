"""D&D characters and monsters, as other programs save them.

`reading` tells which reader a file is for. Each makes a `Creature`: a sheet, and notes on what was unclear.
It is imported only when a file is read, which keeps the readers out of most running bots.
"""
