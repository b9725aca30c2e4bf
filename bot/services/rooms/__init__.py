"""Playing a chapter of rooms, and running one."""
