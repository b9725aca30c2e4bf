"""Setting up simulations, and charting them."""
