"""A game read back in the chat: history, replay, recaps and statistics."""
