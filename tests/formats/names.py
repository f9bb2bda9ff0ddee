"""The public Python names, a line each. They are recorded with a release's samples.

In a signature, `a=` has a default, `*a` is given by keyword alone, and `*` and `**` take the rest.
"""

import ast
import dis
import inspect
from enum import Enum
from importlib import import_module
from pkgutil import walk_packages

from pydantic import BaseModel

WHOLE_PACKAGES = ("domain", "eventstore", "tgbot.parsing")
WHOLE_MODULES = ("settings", "systems", "clock", "markup", "game.newcomers")
CHOSEN = {
    "app": "Sotka",
    "cli": "main",
    "game.call": "Call",
    "game.cards": "Ask Button Card Prompt",
    "game.commands.dice": "free_dice",
    "game.presenter": "HouseRuleText Presenter RulePage",
    "game.request_cards": "answering",
    "game.russian": "dotted",
    "game.stage": "Stage",
    "game.telling": "explain explain_with tell",
    "game.verbs": "button_verb verb",
}
MADE_BY_THE_BOT = ("Call", "Stage")  # Their members are public, and their constructors are not.


def signature(thing):
    """Empty for what is not called, or is called in a way that Python or a library lays down."""
    if inspect.isclass(thing):
        ours = inspect.isfunction(thing.__init__) or issubclass(thing, tuple)
        if not ours or issubclass(thing, Enum | BaseModel) or getattr(thing, "_is_protocol", False):
            return ""
    elif not inspect.isfunction(inspect.unwrap(thing)) and not inspect.ismethod(thing):
        return ""
    parameters = " ".join(map(_parameter, inspect.signature(thing).parameters.values()))
    return f"({parameters}){' async' * inspect.iscoroutinefunction(thing)}"


def members(kind):
    """Public attributes, fields, and what `__init__` assigns."""
    found = set(dir(kind))
    for base in kind.__mro__:
        found.update(inspect.get_annotations(base))
        if inspect.isfunction(init := vars(base).get("__init__")):
            steps = dis.get_instructions(init)
            found.update(step.argval for step in steps if step.opname == "STORE_ATTR")
    found.update(getattr(kind, "__members__", ()))
    return {name for name in found if not name.startswith("_")}


def _parameter(each):
    if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
        return "*" if each.kind is each.VAR_POSITIONAL else "**"
    return (
        "*" * (each.kind is each.KEYWORD_ONLY) + each.name + "=" * (each.default is not each.empty)
    )


def _defined_in(module):
    for node in ast.parse(inspect.getsource(module)).body:
        if hasattr(node, "name"):
            yield node.name
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            assigned = {each for target in targets for each in ast.walk(target)}
            yield from (each.id for each in names if each in assigned)


def _lines(module, names):
    yield f"[{module.__name__}]"
    for name in (name for name in names if not name.startswith("_")):
        thing = getattr(module, name)
        line = name + signature(thing) * (name not in MADE_BY_THE_BOT)
        if not inspect.isclass(thing) or thing.__module__ != module.__name__:
            yield line
            continue
        # What a base has is recorded with the base.
        own = sorted(members(thing).difference(*map(members, thing.__bases__)))
        yield " | ".join([line, *(each + signature(getattr(thing, each, None)) for each in own)])


def record():
    modules = [import_module(f"tgbot.{name}") for name in WHOLE_MODULES]
    for package in map(import_module, WHOLE_PACKAGES):
        found = walk_packages(package.__path__, f"{package.__name__}.")
        modules += (import_module(each.name) for each in found)
    for module in modules:
        yield from _lines(module, _defined_in(module))
    for name, chosen in CHOSEN.items():
        yield from _lines(import_module(f"tgbot.{name}"), chosen.split())
