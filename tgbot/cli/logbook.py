"""Commands that read and move a game's log."""

import typer

commands = typer.Typer()
