"""Lists the names that a build offers: commands with their flags and choices, and the Python package's."""

import dataclasses
import inspect
import re
import typing

from lab import bonetrack


def flags_of(command):
    """Each flag that the help lists, with its choices."""
    entries = re.findall(r"^ {2,4}(-[-\w,]+) ?(\S*)", bonetrack(command, "--help"), re.MULTILINE)
    return {
        flag: dict.fromkeys(value.split("|")) if "|" in value else None
        for names, value in entries
        for flag in names.split(",")
        if flag not in ("-h", "--help")
    }


def command_names():
    commands = re.findall(r"^  ([a-z][-a-z]*)  ", bonetrack("--help"), re.MULTILINE)
    return {command: flags_of(command) for command in commands}


def words_of(annotation):
    if typing.get_origin(annotation) is typing.Literal:
        return list(typing.get_args(annotation))
    return [word for part in typing.get_args(annotation) for word in words_of(part)]


def signature_of(function):
    parameters = inspect.signature(function, eval_str=True).parameters.values()
    found = {}
    for index, one in enumerate(parameters):
        facts = {} if one.kind is one.KEYWORD_ONLY else {"position": index}
        if one.default is not one.empty:
            facts["default"] = repr(one.default)
        if words := words_of(one.annotation):
            facts["choices"] = dict.fromkeys(words)
        found[one.name] = facts
    return {"parameters": found}


def python_names():
    import bonetrack as package

    names = {}
    for name in package.__all__:
        item = getattr(package, name)
        if not inspect.isclass(item):
            names[name] = signature_of(item)
            continue
        names[name] = {"is": dict.fromkeys(base.__name__ for base in item.__mro__[1:-1])}
        if dataclasses.is_dataclass(item):
            names[name]["fields"] = {field.name: at for at, field in enumerate(dataclasses.fields(item))}
        elif inspect.isfunction(item.__init__) and "core" not in inspect.signature(item).parameters:
            names[f"{name}()"] = signature_of(item)
        for member, value in inspect.getmembers(item):
            if not member.startswith("_") and not hasattr(BaseException, member):
                names[f"{name}.{member}"] = signature_of(value) if callable(value) else {"property": True}
    return names
