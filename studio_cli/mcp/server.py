"""The MCP server. A tool answers with the object that the CLI prints, and any pictures that it wrote."""

import base64
import json
import time
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

import anyio
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from packs.base.findings import Finding, Refusal
from packs.base.hints import choose
from studio_cli.framework import command_table
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.mcp.narrowing import narrowed
from studio_cli.mcp.tools import tools

_INSTRUCTIONS = (
    "Write, check and publish game content. Start with `new`, look blocks up with `blocks`, edit with `observe` and "
    "`apply`, look with `preview`, then `gate`, `publish` and `request_live`. Each error has a `hint` that says "
    "what to do next. Paths are relative to the content folder."
)
_PICTURES = {".png": "image/png", ".gif": "image/gif", ".webp": "image/webp"}
# What models' APIs take in one message. The rest stay as files, named in `outputs`.
_MAX_PICTURES = 8
_MAX_PICTURE_BYTES = 3_500_000


def serve(ctx: Context) -> None:
    async def list_tools(_request: Any, _params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(
            tools=[
                types.Tool(name=name, description=tool.command.help, input_schema=tool.schema)
                for name, tool in tools().items()
            ]
        )

    async def call_tool(_request: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        return await anyio.to_thread.run_sync(_answer, ctx, params.name, params.arguments or {})

    async def over_stdio() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    server = Server(
        "packhouse-studio",
        version=version("packhouse"),
        instructions=_INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    anyio.run(over_stdio)


def _answer(ctx: Context, name: str, given: Mapping[str, Any]) -> types.CallToolResult:
    started = time.perf_counter()
    try:
        result = _call(ctx, name, given)
    except Refusal as refusal:
        result = Result(errors=refusal.findings)
    command = tools()[name].command.name if name in tools() else name
    printed = result.to_json(cmd=command, ms=round((time.perf_counter() - started) * 1000))
    # A lone surrogate from a user's file would stop the transport, which writes strict UTF-8.
    text = json.dumps(printed, ensure_ascii=False).encode(errors="replace").decode()
    return types.CallToolResult(
        content=[types.TextContent(type="text", text=text), *_pictures(result)],
        structured_content=json.loads(text),
        is_error=not printed["ok"],
    )


def _call(ctx: Context, name: str, given: Mapping[str, Any]) -> Result:
    if name not in tools():
        raise Refusal(
            Finding(rule="usage", found=f"There is no tool {name!r}", hint=choose(name, list(tools())))
        )
    tool = tools()[name]
    result = command_table.execute(tool.command, ctx, tool.arguments(ctx, given))
    narrowing = {key: given[key] for key in ("select", "offset", "limit") if given.get(key)}
    return narrowed(result, **narrowing) if result.data else result


def _pictures(result: Result) -> list[types.ImageContent]:
    files = [file for file in map(Path, result.outputs) if file.suffix.lower() in _PICTURES]
    return [
        types.ImageContent(
            type="image",
            data=base64.b64encode(file.read_bytes()).decode(),
            mime_type=_PICTURES[file.suffix.lower()],
        )
        for file in files[:_MAX_PICTURES]
        if file.stat().st_size <= _MAX_PICTURE_BYTES
    ]
