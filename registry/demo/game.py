"""`make game`: puts the examples live on a throw-away registry, and starts the sample game against it."""

import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import click

from registry.demo.demo_registry import DemoRegistry, UnexpectedResult, running_registry, submit_form

_REPOSITORY = Path(__file__).parents[2]
_GAME = _REPOSITORY / "build" / "packhouse-game"
_FONTS = _REPOSITORY / "packs" / "assets" / "stand_in_fonts"


def put_live(registry: DemoRegistry, *documents: str, limits: Sequence[str] = ()) -> None:
    """Publish documents or folders as the agent, approve them at once, and wait until the CDN has them.

    `limits` are flags of `request-live`, such as `--until`.
    """
    registry.studio("publish", *documents, "--channel", "test")
    review_url = registry.studio("request-live", *documents, *limits)["review_url"]
    submit_form(registry.sign_in(), review_url, "approve/", plan="100%")
    registry.wait_for_cdn()


def write_app_folder(registry: DemoRegistry) -> Path:
    """Write what the game ships with: the phone's config, the engine profile and fonts. Return their folder."""
    folder = registry.folder / "app"
    folder.mkdir()
    registry.studio("phone", "config", "--channel", "live", "--out", str(folder / "phone.json"))
    registry.studio("profile", "export", "--out", str(folder / "profile.json"))
    shutil.copytree(_FONTS, folder / "fonts")
    return folder


def _describe(registry: DemoRegistry, app_folder: Path) -> str:
    """Return the lines that say how to sign in, to publish, and to start another copy."""
    exports = " ".join(f"{name}={shlex.quote(value)}" for name, value in registry.environment.items())
    another = shlex.join([str(_GAME), "--app", str(app_folder), "--store", str(registry.folder / "another")])
    return (
        f"Dashboard: {registry.registry}/\n"
        f"Username:  {registry.username}\n"
        f"Password:  {registry.password}\n"
        f"To publish as the agent: export {exports}\n"
        f"To start another copy: {another}\n"
        "Closing the game stops the registry and deletes it."
    )


def _play(registry: DemoRegistry, app_folder: Path, copies: int, flags: Sequence[str]) -> int:
    """Run copies of the game, each with an empty store, until all have ended. Return the worst exit code."""
    with ExitStack() as stack:
        games = []
        for number in range(copies):
            store = registry.folder / f"store-{number}"
            game = stack.enter_context(
                subprocess.Popen([_GAME, "--app", app_folder, "--store", store, *flags])
            )
            stack.callback(game.terminate)
            games.append(game)
        return max(abs(game.wait()) for game in games)


@click.command(context_settings={"ignore_unknown_options": True})
@click.option("--copies", type=click.IntRange(1, 2), default=1, help="With 2, one can host and one can join.")
@click.argument("flags", nargs=-1, type=click.UNPROCESSED)
def main(copies: int, flags: tuple[str, ...]) -> None:
    """Play the examples in the sample game. FLAGS go to the game."""
    # `sys.exit` raises an exception, so the `with` block below stops the registry and removes its folder.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    # The registry inherits this, so Ctrl-C does not break into its jobs. The `with` block stops it instead.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        with (
            tempfile.TemporaryDirectory(prefix="packhouse-game-") as folder,
            running_registry(Path(folder)) as registry,
        ):
            signal.signal(signal.SIGINT, signal.default_int_handler)
            click.echo("Gating, publishing and approving the examples. This can take a minute.")
            shutil.copytree(_REPOSITORY / "examples", registry.folder / "examples")
            put_live(registry, "examples")
            app_folder = write_app_folder(registry)
            click.echo(_describe(registry, app_folder))
            sys.exit(_play(registry, app_folder, copies, flags))
    except UnexpectedResult as error:
        raise click.ClickException(str(error)) from None


if __name__ == "__main__":
    main()
