"""What a view gives away."""

from pydantic_core import to_json


def written_out(*views):
    """Every field as JSON, the way an export sends it. A `repr` may leave some out."""
    return to_json(views).decode()
