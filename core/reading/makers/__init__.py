"""Microscope makers' formats, each through its field's reader, imported when a file needs it."""
