"""Groups that became supergroups during this run."""


class Upgrades:
    """Both ids share the first one's queues, so all that waits keeps its order."""

    def __init__(self) -> None:
        self._first: dict[int, int] = {}
        self._latest: dict[int, int] = {}

    def note(self, old: int, new: int) -> None:
        self._first[new], self._latest[old] = old, new

    def first_id(self, chat: int) -> int:
        return self._first.get(chat, chat)

    def latest_id(self, chat: int) -> int:
        return self._latest.get(chat, chat)
