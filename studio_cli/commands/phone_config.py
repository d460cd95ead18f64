"""Write what a build of the app embeds: the CDN, the channel, the root and the floor."""

import json
from pathlib import Path
from typing import Annotated

from packs.wire.channels import Channel
from studio_cli.folder.files import write_user_file
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.remote.client import RegistryFlag, TokenFlag, connect


def run(
    ctx: Context,
    *,
    channel: Annotated[Channel, "The channel that this build reads."],
    out: Annotated[Path, "The file to write."],
    registry: RegistryFlag = None,
    token: TokenFlag = None,
) -> Result:
    """Fetch a channel's phone config from the registry, and write it to a file."""
    client = connect(ctx, registry=registry, token=token)
    config = client.get(f"channels/{channel}/config/")
    write_user_file(out, json.dumps(config, indent=2).encode() + b"\n")
    return Result(
        data={"channel": config["channel"], "cdn": config["cdn"], "floor": config["floor"]},
        outputs=[str(out)],
        text=f"Wrote {out}: {channel}, from {config['cdn']}.",
    )
