"""The Telegram bot: transport, Russian wording and the command line."""
