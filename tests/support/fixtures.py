"""Fixtures that play the bot."""
