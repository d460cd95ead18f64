"""The kit's folders for patches. They have a history of their own, under the kit's first root."""

import json
from dataclasses import replace

from packs.wire.fields import encode, sha256
from packs.wire.head import Head
from packs.wire.patch import Copy, read_patch, write_patch
from packs.wire.paths import envelope_path, patch_path
from tests.packs.phone.publisher import Publisher, noise

TEXT = noise(1500, "text").hex()
SOUND = noise(3000, "sound")


def add_folders(kit):
    publisher = kit.publisher = Publisher(name="conformance", root_keys=3, threshold=2, patches=True)
    publisher.killed = {sha256(bytes([number])) for number in range(30)}

    def release(number):
        sound = SOUND[:100] + bytes([number]) + SOUND[101:]
        film = publisher.pack("film/dive", text=TEXT)
        cave = publisher.pack(
            "map/cave", text=TEXT, deps=[film], assets={"drip": {"android": sound, "ios": b"caf"}}
        )
        kit.packs[f"dive-{number}"], kit.packs[f"cave-{number}"] = film, cave
        publisher.killed.add(sha256(f"killed with {number}".encode()))
        publisher.offer(cave)
        publisher.publish(["live"])
        kit.save(f"patches-{number}")
        return cave

    for number in (1, 2):
        release(number)
    cave = release(3)
    for ref in publisher.offer_of(cave).patches:
        path = patch_path(ref.hash)
        kit.files[f"cdn/changed-patches/{path}"] = publisher.files[path].replace(b"[0,", b"[1,")

    def name_instead(folder, change):
        """Save a list that names, by their true hashes, patches whose deltas have these pieces."""
        refs = []
        for ref in sound_refs:
            deltas = read_patch(publisher.files[patch_path(ref.hash)])
            data = write_patch(replace(delta, pieces=change(delta)) for delta in deltas)
            refs.append(replace(ref, hash=publisher.put(patch_path, data), size=len(data)))
        publisher.amend(cave, patches=tuple(refs))
        kit.save(folder)

    sound_refs = publisher.offer_of(cave).patches
    publisher.patcher = None
    name_instead("patch-with-wrong-result", lambda delta: (b"x" * delta.size,))
    name_instead("patch-past-its-base", lambda delta: (Copy(100_000, delta.size),))
    name_instead("patch-too-large", lambda delta: (Copy(0, 2**24),) * 3)
    publisher.amend(cave, patches=tuple(replace(ref, hash="../h/live") for ref in sound_refs))
    kit.save("malformed-patch-names")
    add_envelope_folders(kit)


def add_envelope_folders(kit):
    """A release of two items, whose list's patch carries their envelopes: as they are, changed or malformed."""
    publisher = Publisher(name="conformance", root_keys=3, threshold=2, patches=True)
    publisher.publish(["live"])
    kit.save("before-envelopes", publisher)
    envelopes = []
    for name in ("dune", "reef"):
        kit.packs[name] = publisher.offer(publisher.pack(f"map/{name}", text=name))
        envelopes.append(
            publisher.files[envelope_path(publisher.offer_of(kit.packs[name]).envelope)].decode()
        )
    publisher.publish(["live"])
    head = Head.verify(publisher.files["h/live.json"], publisher.root.keys["head"])
    (ref,) = head.content.patches
    patch = json.loads(publisher.files[patch_path(ref.hash)])
    for folder, carried in {
        "envelopes-in-patch": envelopes,
        "changed-envelope-in-patch": [envelopes[0], envelopes[1] + " "],
        "malformed-envelopes-in-patch": [*envelopes, 7],
    }.items():
        data = encode(patch | {"envelopes": carried})
        named = replace(ref, hash=publisher.put(patch_path, data), size=len(data))
        content = replace(head.content, patches=(named,))
        publisher.files["h/live.json"] = replace(head, content=content).sign(publisher.keys["head"][0])
        kit.save(folder, publisher)
