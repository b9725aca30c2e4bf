"""Heavy work, kept away from the event loop: odds, simulations and charts. It knows only the rules."""
