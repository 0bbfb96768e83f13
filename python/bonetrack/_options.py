"""Keywords from the workflows' tables of options, which hold their names, defaults, ranges and help."""

import difflib
import inspect
import keyword
import math
import os
import re
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from numbers import Integral, Real
from pathlib import Path
from typing import Any, Literal, TypeGuard, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._errors import InputError

Function = TypeVar("Function", bound=Callable[..., Any])
File = str | os.PathLike[str]
Values = dict[str, list[str]]

TYPES: dict[str, Any] = {"flag": bool, "integer": int, "number": float, "path": File, "text": str}
Seed = tuple[str, tuple[float, float, float]]
Pixels = Sequence[tuple[float, float] | None]
# What Python can give in place of the command line's text.
RICHER_TYPES: dict[str, Any] = {
    "--frames": tuple[int | None, int | None] | int,
    "--bones": Sequence[int | str],
    "--names": Sequence[str],
    "--cameras": Sequence[str],
    "--proximal": int,
    "--distal": int,
    "--reference": int,
    "--wrap": Sequence[int | str],
    "--c3d-offset": float,
    "--voxel-size": tuple[float, float, float],
    "--tolerance": tuple[float, float],
    "--flip": tuple[int, int, int],
    "--point": tuple[int | str, int, Pixels],
    "--landmark": tuple[int | str, int, tuple[float, float, float], Pixels],
}


def keyword_of(flag: str) -> str:
    name = flag.lstrip("-").replace("-", "_")
    return name + "_" if keyword.iskeyword(name) else name


@cache
def table(call: str) -> dict[str, _core.Option]:
    return {keyword_of(option.key): option for option in _core.options(call)}


def keywords(call: str) -> Callable[[Function], Function]:
    """Shows the options that a function takes through `**options` in its signature and its help."""

    def describe(function: Function) -> Function:
        signature = inspect.signature(function)
        own = [one for one in signature.parameters.values() if one.kind is not one.VAR_KEYWORD]
        added = [_parameter(*entry) for entry in table(call).items() if entry[0] not in signature.parameters]
        vars(function)["__signature__"] = signature.replace(parameters=own + added)
        lines = (_help(*entry) for entry in table(call).items())
        function.__doc__ = "\n".join([inspect.cleandoc(function.__doc__ or ""), "", "Options:", *lines])
        return function

    return describe


def _parameter(name: str, option: _core.Option) -> inspect.Parameter:
    literal: Any = Literal
    sequence: Any = Sequence
    kind = literal[tuple(option.choices)] if option.choices else TYPES[option.kind]
    if _takes_pairs(option):
        kind = kind | (
            Mapping[str, ArrayLike | File] if option.repeated else tuple[int | str, ArrayLike | File]
        )
    else:
        kind = kind | (Seed if _takes_seeds(option) else RICHER_TYPES.get(option.key, kind))
        kind = kind | sequence[kind] if option.repeated else kind
    default: object = False if option.kind == "flag" else None
    if option.fallback:
        default = TYPES[option.kind](option.fallback) if option.kind != "path" else option.fallback
    annotation = kind | None if default is None else kind
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def _help(name: str, option: _core.Option) -> str:
    notes = [re.sub(r"--[a-z][-a-z]*", lambda flag: f"`{keyword_of(flag[0])}`", option.help)]
    if option.choices:
        notes.append("One of " + ", ".join(option.choices))
    if math.isfinite(option.least):
        notes.append(f"At least {option.least:.10g}")
    if math.isfinite(option.greatest):
        notes.append(f"At most {option.greatest:.10g}")
    if option.repeated:
        notes.append("Several go in a list")
    if option.fallback:
        notes.append(f"Default: {option.fallback}")
    return textwrap.fill(f"{name}: {'. '.join(notes)}.", 100, initial_indent="  ", subsequent_indent="      ")


def values_of(call: str, given: Mapping[str, Any], bones: Sequence[str] = ()) -> Values:
    """The keywords as the command line would give them, checked. None is as if it were not given."""
    options = table(call)
    values = {}
    for name, value in given.items():
        if name not in options:
            likely = "".join(f"; is it {one!r}?" for one in difflib.get_close_matches(name, options, 1))
            raise TypeError(f"got an unexpected keyword argument {name!r}{likely}")
        option = options[name]
        items = [] if value is None else _items(option, value)
        try:
            texts = [_text(option, item, bones) for item in items]
        except TypeError:
            raise InputError(f"{name} cannot be {value!r}; help() says what it takes") from None
        for text in texts:
            option.check(text)
        if texts:
            values[option.key] = texts
    # Tracking chooses its track by whether one was named.
    if "save_as" in options and call != "track":
        values.setdefault("--save-as", [options["save_as"].fallback])
    return values


def path_text(file: File) -> str:
    """Absolute, so that a project keeps its files when a notebook changes its working folder."""
    if not os.fspath(file):
        raise InputError("a file's name cannot be empty")
    return str(Path(file).absolute())


def bone_index(bone: int | str, names: Sequence[str]) -> int:
    if not isinstance(bone, str):
        return bone
    if names.count(bone) != 1:
        raise InputError(f"{bone!r} is not the name of exactly one of the trial's bones, {list(names)}")
    return names.index(bone)


def _takes_seeds(option: _core.Option) -> bool:
    """Points in bones, and not the seed of random numbers."""
    return option.key == "--seed" and option.repeated


def _takes_pairs(option: _core.Option) -> bool:
    """A name or a bone, and its numbers or its file."""
    return option.value_name in ("NAME=POINTS", "BONE=POINTS", "NAME=F1,F2")


def _is_list(value: object) -> TypeGuard[Iterable[Any]]:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def _items(option: _core.Option, value: object) -> list[Any]:
    if _takes_pairs(option) and option.repeated and isinstance(value, Mapping):
        return list(value.items())
    if not option.repeated or not _is_list(value):
        return [value]
    items = list(value)
    # One hint, or one triple, holds bare numbers, which a list of them does not.
    is_one = option.kind == "text" and any(isinstance(item, Real | np.bool_) for item in items)
    if _takes_seeds(option):
        is_one = len(items) == 2 and isinstance(items[0], str) and ":" not in items[0] and _is_list(items[1])
    return [items] if is_one else items


def _text(option: _core.Option, value: object, bones: Sequence[str]) -> str:
    if option.kind == "flag":
        is_truth = isinstance(value, int | np.bool_) and value in (0, 1)
        return str(bool(value)).lower() if is_truth else repr(value)
    if option.kind == "path":
        if not isinstance(value, str | os.PathLike):
            raise TypeError
        return "none" if (option.key, value) == ("--lookup-table", "none") else path_text(value)
    if _takes_pairs(option) and _is_list(value):
        pair = list(value)
        if len(pair) != 2:
            raise TypeError
        if option.value_name != "NAME=F1,F2" and np.ndim(pair[1]) > 1 and np.shape(pair[1])[-1] != 3:
            raise InputError(
                f"the points of {pair[0]!r} are {np.shape(pair[1])}; give a row of x, y and z for each"
            )
        return f"{pair[0] if option.repeated else _bone(pair[0], bones)}={_words(pair[1])}"
    if option.key in ("--bones", "--proximal", "--distal", "--wrap", "--reference"):
        return ",".join(_bone(bone, bones) for bone in (value if _is_list(value) else [value]))
    if option.key in ("--point", "--landmark") and _is_list(value):
        fields = list(value)
        if len(fields) < 3:
            raise TypeError
        bone, *middle, pixels = fields
        return ":".join([_bone(bone, bones), *map(_words, middle), *map(_words, pixels)])
    if _takes_seeds(option) and _is_list(value):
        return ":".join(map(_words, value))
    if option.key == "--frames" and _is_list(value):
        # A list of two frames would pass for the range between them.
        if not isinstance(value, tuple):
            raise InputError(f"frames takes one frame, or a tuple of the first and the last, not {value!r}")
        return ":".join(map(_words, value))
    return _words(value)


def _words(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, os.PathLike):
        return path_text(value)
    if _is_list(value):
        return ",".join(map(_words, value))
    if isinstance(value, Integral | np.bool_):
        return str(int(value))
    return repr(float(value)) if isinstance(value, Real) else str(value)


def _bone(bone: object, names: Sequence[str]) -> str:
    """A word that can only mean this bone, though names may be numbers or hold commas."""
    if isinstance(bone, str) and names.count(bone) == 1:
        bone = names.index(bone)
    word = _words(bone)
    if isinstance(bone, Integral) and word in names and 0 <= int(bone) < len(names):
        return names[int(bone)]
    return word
