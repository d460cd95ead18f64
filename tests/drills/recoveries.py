"""Drills of the runbook's recoveries."""

from functools import partial

from packs.phone import Config, Status, WireError
from packs.wire.head import Head
from packs.wire.root import ROLES, Root
from registry.demo.demo_registry import expect
from tests.drills import bucket
from tests.drills.phones import splash
from tests.drills.processes import until
from tests.drills.scene import Scene
from tests.drills.stack import REGISTRY_PROCESSES


def backup_restored(scene: Scene) -> None:
    """A backup restored"""
    stack, dump = scene.stack, str(scene.stack.folder / "yesterday.dump")
    packs = scene.go_live(scene.write("backup-kept"), scene.write("backup-killed"))
    stack.postgres.client("pg_dump", "-Fc", "-f", dump, "packhouse")
    scene.kill("map/backup-killed", packs.pop("map/backup-killed"))
    scene.phones.until_none_has("map/backup-killed")

    stack.end(*REGISTRY_PROCESSES)
    stack.postgres.client("dropdb", "--force", "packhouse")
    stack.postgres.client("createdb", "packhouse")
    stack.postgres.client("pg_restore", "-d", "packhouse", dump)
    # The runbook has `packhouse freeze` here. The registry must notice without it.
    stack.start()
    scene.until_ready()
    until("the registry freezes", lambda: scene.metric("packhouse_frozen"))
    scene.press("/admin/restore/", "reconcile/")
    packs |= scene.go_live(scene.write("backup-after"))
    items = splash(scene.phones.config, stack.folder / "installed-after-restore").items
    expect(
        packs.items() <= items.items() and "map/backup-killed" not in items,
        f"A new phone has {sorted(items)}",
    )


def bucket_rebuilt(scene: Scene) -> None:
    """A lost bucket rebuilt"""
    stack, packs = scene.stack, scene.go_live(scene.write("bucket"))
    for path in stack.bucket.paths():
        stack.bucket.client.delete_object(Bucket=bucket.NAME, Key=path)
    stack.packhouse("verify-cdn", "--rebuild")
    outcome = splash(scene.phones.config, stack.folder / "installed-after-rebuild")
    expect(
        outcome.status is Status.CURRENT and packs.items() <= outcome.items.items(),
        f"A new phone got {outcome}",
    )
    scene.phones.until_all_have(dict(outcome.items))


def keys_rotated(scene: Scene) -> None:
    """Each key rotated and revoked, with phones asleep"""
    stack, packs = scene.stack, scene.go_live(scene.write("before-rotation"))
    scene.agent.studio("phone", "config", "--channel", "test", "--out", "test.json")
    configs = {
        "live": scene.phones.config,
        "test": Config.from_bytes((scene.agent.folder / "test.json").read_bytes()),
    }
    asleep = {}
    for channel, config in configs.items():
        for client, csharp in (("python", None), ("csharp", scene.phones.csharp)):
            name = f"asleep-{client}-{channel}"
            asleep[name] = partial(splash, config, stack.folder / name, csharp=csharp)
    expect(all(launch().status is Status.CURRENT for launch in asleep.values()), "No first sync")

    for number, role in enumerate(reversed(ROLES), 2):
        folder = stack.offline if role == "root" else stack.keys
        old, new = folder / f"{role}.pem", folder / f"{role}-2.pem"
        draft, previous = (
            stack.offline / f"{number}.json",
            ("--previous", stack.offline / f"{number - 1}.json"),
        )
        stack.packhouse("keys", "new", new)
        stack.packhouse("keys", "rotate", draft, *previous, f"--{role}", new, "--revoke", old)
        for key in sorted(stack.offline.glob("root*.pem")):
            stack.packhouse("keys", "sign", draft, *previous, "--key", key)
        stack.packhouse("keys", "install", draft)
        until(
            f"the head names root {number}", partial(_head_verifies, scene, Root.trusted(draft.read_bytes()))
        )
        old.unlink()

    packs |= scene.go_live(scene.write("after-rotation"))
    for name, launch in asleep.items():
        outcome = launch()
        expect(
            outcome.status is Status.CURRENT and packs.items() <= outcome.items.items(),
            f"{name}: {outcome}",
        )


def _head_verifies(scene: Scene, root: Root) -> bool:
    data = scene.stack.bucket.client.get_object(Bucket=bucket.NAME, Key="h/live.json")["Body"].read()
    try:
        return Head.verify(data, root.keys["head"]).root == root.number
    except WireError:
        return False
