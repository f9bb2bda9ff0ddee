"""Telegram measures a text, and places its styles, in UTF-16 units."""


def length(text: str) -> int:
    return len(_encoded(text)) // 2


def cut(text: str, start: int, end: int) -> str:
    """Half of a character is left out."""
    return _encoded(text)[start * 2 : end * 2].decode("utf-16-le", "ignore")


def _encoded(text: str) -> bytes:
    # JSON can bring a lone surrogate.
    return text.encode("utf-16-le", "surrogatepass")
