from argparse import ArgumentParser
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


class Command(BaseCommand):
    help = (
        "Make keys, and draft, sign and install roots. Only `export` and `install` need the registry: run the "
        "rest offline. A KEY is a public key in hex, or a key's file."
    )
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        steps = parser.add_subparsers(dest="step", required=True)

        def step(name: str, help: str, file_help: str) -> ArgumentParser:
            added = steps.add_parser(name, help=help, description=help)
            added.add_argument("file", type=Path, help=file_help)
            return added

        step("new", "make a private key, and print its public key", "the key's file, ending in .pem")
        step("public", "print the public key of a key's file", "the key's file")
        root = step("root", "draft root 1", "where to write the draft")
        rotate = step("rotate", "draft the next root: add keys, revoke keys", "where to write the draft")
        rotate.add_argument("--previous", type=Path, required=True, help="the newest root, from `export`")
        rotate.add_argument("--revoke", metavar="KEY", action="append", default=[], help="stop trusting it")
        for draft in (root, rotate):
            draft.add_argument("--threshold", type=int, help="how many root keys must sign the root after")
            for role in ROLES:
                draft.add_argument(
                    f"--{role}", metavar="KEY", action="append", default=[], help=f"a {role} key"
                )
        sign = step("sign", "add one root key's signature to a draft", "the draft; it is rewritten")
        sign.add_argument("--key", type=Path, required=True, help="the root key's file")
        for reading in (sign, step("show", "say what a root lists, and who has signed it", "the root")):
            reading.add_argument("--previous", type=Path, help="the root before it, to show what changes")
        step("export", "write the registry's newest root", "where to write it")
        step("install", "give the registry a signed root, which it then publishes", "the root")

    def handle(self, *, step: str, file: Path, **options: Any) -> None:
        try:
            self.stdout.write(_STEPS[step](file, options))
        except WireError as error:
            raise CommandError(f"That is not a sound root file: {error}.") from None


def _root(file: Path, options: dict[str, Any]) -> str:
    threshold = 1 if options["threshold"] is None else options["threshold"]
    _write_new(file, first_root(_keys_by_role(options), threshold=threshold).sign())
    return _describe(file, None)


def _rotate(file: Path, options: dict[str, Any]) -> str:
    draft = next_root(
        Root.trusted(options["previous"].read_bytes()),
        added=_keys_by_role(options),
        revoked=[_public(key) for key in options["revoke"]],
        threshold=options["threshold"],
    )
    _write_new(file, draft.sign())
    return _describe(file, options["previous"])


def _sign(file: Path, options: dict[str, Any]) -> str:
    key = open_key(options["key"])
    roots = [Root.unverified(each.read_bytes()) for each in (file, options["previous"]) if each]
    if not any(key.public_key in root.keys["root"] for root in roots):
        raise CommandError(
            f"{options['key']} is not a root key here. If it was in the root before, add --previous."
        )
    write_atomically(file, Signed.from_bytes(file.read_bytes()).signed_by(key).to_bytes())
    return _describe(file, options["previous"])


def _export(file: Path, options: dict[str, Any]) -> str:
    _write_new(file, newest_root_file())
    return _describe(file, None)


def _install(file: Path, options: dict[str, Any]) -> str:
    root = install_root(OPERATOR, file.read_bytes())
    lines = [f"Root {root.number} is installed, and the publisher sends it out. This server signs with:"]
    for role in ONLINE_ROLES:
        signing, newest = signer(role, root).public_key, root.keys[role][-1]
        lines.append(f"  {role:4}  {signing}")
        if signing != newest:
            lines.append(
                f"        NOT the newest {role} key, {newest}: put its file in {settings.PACKHOUSE_KEYS}"
            )
    return "\n".join(lines)


_STEPS = {
    "new": lambda file, options: make_key(file).public_key,
    "public": lambda file, options: open_key(file).public_key,
    "root": _root,
    "rotate": _rotate,
    "sign": _sign,
    "show": lambda file, options: _describe(file, options["previous"]),
    "export": _export,
    "install": _install,
}


def _describe(file: Path, previous_file: Path | None) -> str:
    root, signed = Root.unverified(file.read_bytes()), Signed.from_bytes(file.read_bytes())
    previous = Root.trusted(previous_file.read_bytes()) if previous_file else None
    lines = [f"Root {root.number}, threshold {root.threshold}"]
    for role in ROLES:
        before = (previous or root).keys[role]
        lines += [f"  {role:4}  {key}{'' if key in before else '  added'}" for key in root.keys[role]]
        lines += [f"  {role:4}  {key}  REVOKED" for key in before if key not in root.keys[role]]
    for each in filter(None, (previous, root)):
        have = len(signed.signers(each.keys["root"]))
        lines.append(
            f"Signatures by the root keys of root {each.number}: {have} of the {each.threshold} needed"
        )
    return "\n".join(lines)


def _keys_by_role(options: dict[str, Any]) -> dict[Role, list[str]]:
    return {role: [_public(key) for key in options[role]] for role in ROLES}


def _public(key: str) -> str:
    return key if PUBLIC_KEY.fullmatch(key) else open_key(Path(key)).public_key


def _write_new(file: Path, data: bytes) -> None:
    if file.exists():
        raise CommandError(f"{file} exists, and may hold signatures. Name another file.")
    write_atomically(file, data)
