"""The rules. Nothing here does I/O: time and dice are arguments."""
