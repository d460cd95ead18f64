"""Everything in the Unity package's assemblies that a game may rely on, as sorted lines.

A later release must still have every line. So a change that breaks a game alters a line, and an addition does not.
"""

import subprocess
from xml.etree import ElementTree

from tests.csharp.programs import BUILD

ASSEMBLIES = ("Packhouse.Core", "Packhouse.Play", "Packhouse.Unity", "Packhouse.Editor")


def public_api():
    lines = []
    for assembly in ASSEMBLIES:
        command = ["mono-api-info", f"{assembly}.dll"]
        described = subprocess.run(command, cwd=BUILD / "csharp/bin", stdout=subprocess.PIPE, check=True)
        for namespace in ElementTree.fromstring(described.stdout).iter("namespace"):
            lines.extend(_types_in(namespace, f"{assembly}: {namespace.get('name')}"))
    return sorted(lines)


def _types_in(parent, prefix):
    for type in parent.findall("classes/class"):
        name = f"{prefix}.{type.get('name')}"
        yield f"{name} is {type.get('type')}"
        if type.get("base"):
            yield f"{name} inherits {type.get('base')}"
        for interface in type.findall("interfaces/interface"):
            # These come with Mono's own `Exception`, and differ between its versions.
            if not interface.get("name").startswith("System.Runtime."):
                yield f"{name} implements {interface.get('name')}"
        yield from _members_of(type, name)
        yield from _types_in(type, name)


def _members_of(type, name):
    methods = type.findall("constructors/constructor") + type.findall("methods/method")
    methods += type.findall("properties/property/methods/method")
    for method in methods:
        yield f"{name}.{_signature(method)}"
    for field in type.findall("fields/field"):
        value = f" = {field.get('value')}" if field.get("value") else ""
        yield f"{name}.{field.get('name')} is {_static(field)}{field.get('fieldtype')}{value}"
    for event in type.findall("events/event"):
        yield f"{name}.{event.get('name')} is event {event.get('eventtype')}"
    if not type.get("sealed"):
        # A game's own class stops compiling if this list grows.
        abstract = sorted(method.get("name") for method in methods if method.get("abstract"))
        yield f"{name} can be inherited by writing {abstract}"


def _signature(method):
    """Return a method with its parameters' names and defaults, since a caller may rely on both."""
    parameters = []
    for parameter in method.findall("parameters/parameter"):
        words = [parameter.get("direction"), parameter.get("type"), parameter.get("name")]
        if parameter.get("optional"):
            words += ["=", parameter.get("defaultValue")]
        parameters.append(" ".join(filter(None, words)))
    name = method.get("name").partition("(")[0]
    return f"{name}({', '.join(parameters)}) is {_static(method)}{method.get('returntype', 'a constructor')}"


def _static(member):
    return "static " if member.get("static") else ""
