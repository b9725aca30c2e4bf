"""A D&D character: what it is made of, and the figures that follow from that."""
