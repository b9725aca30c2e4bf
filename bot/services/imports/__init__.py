"""Importing and exporting a server's characters and catalog."""
