"""The import and export commands of /character and /mod."""
