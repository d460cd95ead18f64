"""`packhouse keys`: make keys, and draft, sign and install roots."""

from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from packs.base.atomic_write import write_atomically
from packs.wire.dsse import Signed
from packs.wire.errors import WireError
from packs.wire.keys import PUBLIC_KEY
from packs.wire.root import ROLES, Role, Root
from registry.policy import OPERATOR
from registry.publishing.roots import install_root, newest_root_file
from registry.signing.drafts import first_root, next_root
from registry.signing.keyring import ONLINE_ROLES, make_key, open_key, signer

Options = dict[str, Any]


class Command(BaseCommand):
    help = (
        "Make keys, and draft, sign and install roots. Only `export` and `install` need the registry: run the "
        "rest offline. A KEY is a public key in hex, or a key's file."
    )
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        steps = parser.add_subparsers(dest="step", required=True)

        def add_step(name: str, step_help: str, file_help: str) -> ArgumentParser:
            step = steps.add_parser(name, help=step_help, description=step_help)
            step.add_argument("file", type=Path, help=file_help)
            return step

        add_step("new", "make a private key, and print its public key", "the key's file, ending in .pem")
        add_step("public", "print the public key of a key's file", "the key's file")

        root = add_step("root", "draft root 1", "where to write the draft")
        _add_draft_arguments(root)

        rotate = add_step("rotate", "draft the next root: add keys, revoke keys", "where to write the draft")
        rotate.add_argument("--previous", type=Path, required=True, help="the newest root, from `export`")
        rotate.add_argument("--revoke", metavar="KEY", action="append", default=[], help="stop trusting it")
        _add_draft_arguments(rotate)

        sign = add_step("sign", "add one root key's signature to a draft", "the draft; it is rewritten")
        sign.add_argument("--key", type=Path, required=True, help="the root key's file")
        show = add_step("show", "say what a root lists, and who has signed it", "the root")
        for step in (sign, show):
            step.add_argument("--previous", type=Path, help="the root before it, to show what changes")

        add_step("export", "write the registry's newest root", "where to write it")
        add_step("install", "give the registry a signed root, which it then publishes", "the root")

    def handle(self, *, step: str, file: Path, **options: Any) -> None:
        run_step = _STEPS[step]
        try:
            output = run_step(file, options)
        except WireError as error:
            raise CommandError(f"That is not a sound root file: {error}.") from None
        self.stdout.write(output)


def _add_draft_arguments(step: ArgumentParser) -> None:
    """Add the flags that `root` and `rotate` share: the threshold, and the keys of each role."""
    step.add_argument("--threshold", type=int, help="how many root keys must sign the root after")
    for role in ROLES:
        step.add_argument(f"--{role}", metavar="KEY", action="append", default=[], help=f"a {role} key")


def _make_new_key(file: Path, options: Options) -> str:
    """`keys new`: write a new private key, and return its public key."""
    return make_key(file).public_key


def _show_public_key(file: Path, options: Options) -> str:
    """`keys public`: return the public key of a key's file."""
    return open_key(file).public_key


def _draft_first_root(file: Path, options: Options) -> str:
    """`keys root`: write an unsigned draft of root 1, and describe it."""
    threshold = options["threshold"]
    if threshold is None:
        threshold = 1
    draft = first_root(_read_keys_by_role(options), threshold=threshold)
    _write_new_file(file, draft.sign())
    return _describe_root(file)


def _draft_next_root(file: Path, options: Options) -> str:
    """`keys rotate`: write an unsigned draft of the root after `--previous`, and describe what changes."""
    draft = next_root(
        Root.trusted(options["previous"].read_bytes()),
        added=_read_keys_by_role(options),
        revoked=[_read_public_key(key) for key in options["revoke"]],
        threshold=options["threshold"],
    )
    _write_new_file(file, draft.sign())
    return _describe_root(file, options["previous"])


def _sign_draft(file: Path, options: Options) -> str:
    """`keys sign`: add a signature to the draft. The key must be a root key of the draft or of `--previous`."""
    key = open_key(options["key"])
    draft_bytes = file.read_bytes()
    root_keys = Root.unverified(draft_bytes).keys["root"]
    if options["previous"]:
        root_keys += Root.unverified(options["previous"].read_bytes()).keys["root"]
    if key.public_key not in root_keys:
        raise CommandError(
            f"{options['key']} is not a root key here. If it was in the root before, add --previous."
        )
    signed = Signed.from_bytes(draft_bytes).signed_by(key)
    write_atomically(file, signed.to_bytes())
    return _describe_root(file, options["previous"])


def _show_root(file: Path, options: Options) -> str:
    """`keys show`: describe a root's keys and signatures."""
    return _describe_root(file, options["previous"])


def _export_root(file: Path, options: Options) -> str:
    """`keys export`: write the registry's newest root to a file, and describe it."""
    _write_new_file(file, newest_root_file())
    return _describe_root(file)


def _install_root(file: Path, options: Options) -> str:
    """`keys install`: give the registry a signed root, and say which keys this server will sign with."""
    root = install_root(OPERATOR, file.read_bytes())
    lines = [f"Root {root.number} is installed, and the publisher sends it out. This server signs with:"]
    for role in ONLINE_ROLES:
        signing_key = signer(role, root).public_key
        newest_key = root.keys[role][-1]
        lines.append(f"  {role:4}  {signing_key}")
        if signing_key != newest_key:
            lines.append(
                f"        NOT the newest {role} key, {newest_key}: put its file in {settings.PACKHOUSE_KEYS}"
            )
    return "\n".join(lines)


# Each step takes the `file` argument and the other options, and returns the text to print.
_STEPS: dict[str, Callable[[Path, Options], str]] = {
    "new": _make_new_key,
    "public": _show_public_key,
    "root": _draft_first_root,
    "rotate": _draft_next_root,
    "sign": _sign_draft,
    "show": _show_root,
    "export": _export_root,
    "install": _install_root,
}


def _describe_root(file: Path, previous_file: Path | None = None) -> str:
    """List a root's keys and count its signatures. With the previous root, also mark what changes."""
    data = file.read_bytes()
    root = Root.unverified(data)
    signed = Signed.from_bytes(data)
    lines = [f"Root {root.number}, threshold {root.threshold}"]
    if previous_file:
        previous = Root.trusted(previous_file.read_bytes())
        lines += _describe_keys(root, compared_with=previous)
        lines.append(_describe_signatures(signed, previous))
    else:
        lines += _describe_keys(root, compared_with=root)
    lines.append(_describe_signatures(signed, root))
    return "\n".join(lines)


def _describe_keys(root: Root, *, compared_with: Root) -> list[str]:
    """Return a line for each key of either root, and mark the keys that `root` adds or revokes."""
    lines = []
    for role in ROLES:
        old_keys = compared_with.keys[role]
        for key in root.keys[role]:
            line = f"  {role:4}  {key}"
            if key not in old_keys:
                line += "  added"
            lines.append(line)
        for key in old_keys:
            if key not in root.keys[role]:
                lines.append(f"  {role:4}  {key}  REVOKED")
    return lines


def _describe_signatures(signed: Signed, root: Root) -> str:
    """Say how many of this root's root keys have signed the file, and how many must."""
    count = len(signed.signers(root.keys["root"]))
    return f"Signatures by the root keys of root {root.number}: {count} of the {root.threshold} needed"


def _read_keys_by_role(options: Options) -> dict[Role, list[str]]:
    """Return the public keys that were given with each role's flag."""
    keys = {}
    for role in ROLES:
        keys[role] = [_read_public_key(key) for key in options[role]]
    return keys


def _read_public_key(argument: str) -> str:
    """Return the public key for a KEY argument, which is either that key in hex or the path of a key's file."""
    if PUBLIC_KEY.fullmatch(argument):
        return argument
    return open_key(Path(argument)).public_key


def _write_new_file(file: Path, data: bytes) -> None:
    """Write a file, but refuse to replace one, because it may hold signatures."""
    if file.exists():
        raise CommandError(f"{file} exists, and may hold signatures. Name another file.")
    write_atomically(file, data)
