"""How the store fails. No text here holds a password or a statement's values."""


class StorageError(Exception):
    """The database cannot be reached or written just now. The same work may succeed later."""


class Rejected(Exception):
    """The database will never take this write: it repeats a key, or breaks a guard."""


class BadDatabaseUrl(Exception): ...


class BadParameter(BadDatabaseUrl):
    """Its text is the name of a parameter of the address that cannot be honoured."""


class SharedSessions(Exception):
    """A pooler lends one Postgres session to several clients, so no lock can be held."""


class NewerDatabase(Exception):
    """A later release has migrated this database."""


class AlreadyRunning(Exception):
    """Another bot is using this SQLite file."""


class UnknownEvent(Exception):
    """A game's log holds an event that this release cannot read."""
