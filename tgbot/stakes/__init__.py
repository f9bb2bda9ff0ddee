"""«Ставки» in the chat: its commands, cards and wording."""
