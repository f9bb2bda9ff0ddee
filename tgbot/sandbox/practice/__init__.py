"""The practice table: a local chat page in front of the emulator."""
