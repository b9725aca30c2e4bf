"""The games. Nothing here knows of Discord, SQL, the clock or a global source of randomness."""
