"""An event's story as files. All of this runs in the worker."""
