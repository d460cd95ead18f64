"""Drills of what people do in an emergency."""

import re

from packs.phone import Status
from packs.wire.dsse import Signed
from packs.wire.keys import PrivateKey
from packs.wire.paths import envelope_path
from packs.wire.submission import Submission
from registry.demo.demo_registry import expect
from tests.drills import bucket
from tests.drills.phones import splash
from tests.drills.processes import until
from tests.drills.scene import Scene


def list_rollback(scene: Scene) -> None:
    """List rollback"""
    first = scene.go_live(scene.write("rollback"))
    page = scene.person.open(f"{scene.stack.url}/channels/live/")
    version = max(map(int, re.findall(r"/channels/live/(\d+)/", page.text)))
    scene.go_live(scene.write("rollback", title="Second"), scene.write("rollback-newer"))
    scene.press(f"/channels/live/{version}/", "roll-back/")
    scene.phones.until_none_has("map/rollback-newer")
    scene.phones.until_all_have(first)


def kill_cascade(scene: Scene) -> None:
    """A kill cascade"""
    base = scene.write("base")
    pin = scene.publish(base)
    packs = scene.go_live(base, scene.write("pins-base", deps=pin), scene.write("bystander"))
    scene.kill("map/base", packs["map/base"])
    scene.phones.until_none_has("map/base", "map/pins-base")
    scene.phones.until_all_have({"map/bystander": packs["map/bystander"]})
    gone = {f"p/{packs[item]}.sbp" for item in ("map/base", "map/pins-base")}
    until("the killed packs leave the bucket", lambda: gone.isdisjoint(scene.stack.bucket.paths()))


def formulas_off(scene: Scene) -> None:
    """Formulas off, and on again"""
    scene.press("/channels/", "formulas/", to="off")
    scene.phones.until_all("has formulas off", lambda outcome: not outcome.formulas)
    scene.press("/channels/", "formulas/", to="on")
    scene.phones.until_all("has formulas on", lambda outcome: outcome.formulas)


def bad_signature(scene: Scene) -> None:
    """A pack with a bad signature"""
    file = scene.write("forged")
    [(item, pack)] = scene.publish(file).items()
    claim = Submission(item=item, pack=pack, source=pack, compiler=1, profile=pack, report=pack)
    answer = scene.call("POST", "/api/v1/submissions/", claim.sign(PrivateKey.generate()))
    expect(answer.json()["errors"][0]["rule"] == "bad-signature", f"The registry answered {answer.data!r}")

    # The same at the CDN: a new phone is sent an envelope that a stranger signed.
    scene.go_live(file)
    envelope = scene.call("GET", f"/api/v1/channels/live/items/{item}/").json()["offers"][0]["envelope"]
    client, key = scene.stack.bucket.client, envelope_path(envelope)
    honest = Signed.from_bytes(client.get_object(Bucket=bucket.NAME, Key=key)["Body"].read())
    forged = Signed(honest.payload_type, honest.payload).signed_by(PrivateKey.generate())
    client.put_object(Bucket=bucket.NAME, Key=key, Body=forged.to_bytes())
    store = scene.stack.folder / "new-phone"
    outcome = splash(scene.phones.config, store)
    expect(
        outcome.status is Status.UNTRUSTED and item not in outcome.items, f"The phone ended with {outcome}"
    )
    scene.stack.packhouse("verify-cdn", "--rebuild")
    expect(
        splash(scene.phones.config, store).items.get(item) == pack,
        "The phone did not take the mended envelope",
    )
