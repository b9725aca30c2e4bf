"""Players' characters: their sheets, and making, finding, editing and approving them."""
