"""How a duelist plays when nobody chooses for them. `tactics` is the way in."""
