"""Imports aiogram in a sixth of the time, if nothing has imported it yet.

It builds each of its hundreds of types as it is imported. If their modules know the names that
they refer to, pydantic builds the few that are used by itself, at their first use.
"""

from importlib import import_module
from unittest.mock import patch

from pydantic import BaseModel

_unbuilt = {}


def _put_off(model, _types_namespace):
    _unbuilt[model] = _types_namespace


with patch.object(BaseModel, "model_rebuild", classmethod(_put_off)):
    import_module("aiogram")
# Only now, or each method would have built the types of its arguments.
for model, names in _unbuilt.items():
    known = vars(import_module(model.__module__))
    known.update(names | known)
