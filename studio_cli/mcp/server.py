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
from studio_cli.mcp.narrowing import narrow
from studio_cli.mcp.tools import NARROWING_SCHEMAS, tools_by_name

_INSTRUCTIONS = (
    "Write, check and publish game content. Start with `new`, look blocks up with `blocks`, edit with `observe` and "
    "`apply`, look with `preview`, then `gate`, `publish` and `request_live`. Each error has a `hint` that says "
    "what to do next. Paths are relative to the content folder."
)
_PICTURE_TYPES = {".png": "image/png", ".gif": "image/gif", ".webp": "image/webp"}
# What models' APIs take in one message. Other pictures stay as files, named in `outputs`.
_MAX_PICTURES = 8
_MAX_PICTURE_BYTES = 3_500_000


def serve(ctx: Context) -> None:
    """Answer MCP requests on stdin and stdout until the client leaves."""

    async def list_tools(_request: Any, _params: Any) -> types.ListToolsResult:
        tools = []
        for name, tool in tools_by_name().items():
            tools.append(types.Tool(name=name, description=tool.command.help, input_schema=tool.schema))
        return types.ListToolsResult(tools=tools)

    async def call_tool(_request: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        return await anyio.to_thread.run_sync(_answer_call, ctx, params.name, params.arguments or {})

    async def serve_over_stdio() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    server = Server(
        "packhouse-studio",
        version=version("packhouse"),
        instructions=_INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    anyio.run(serve_over_stdio)


def _answer_call(ctx: Context, name: str, arguments: Mapping[str, Any]) -> types.CallToolResult:
    """Run a tool, and return its result as text, as structured content, and with its pictures."""
    started = time.perf_counter()
    try:
        result = _run_tool(ctx, name, arguments)
    except Refusal as refusal:
        result = Result(errors=refusal.findings)
    tool = tools_by_name().get(name)
    command_name = tool.command.name if tool else name
    milliseconds = round((time.perf_counter() - started) * 1000)
    answer = result.to_json(cmd=command_name, ms=milliseconds)
    # A lone surrogate from a user's file would stop the transport, which writes strict UTF-8.
    text = json.dumps(answer, ensure_ascii=False).encode(errors="replace").decode()
    return types.CallToolResult(
        content=[types.TextContent(type="text", text=text), *_read_pictures(result)],
        structured_content=json.loads(text),
        is_error=not answer["ok"],
    )


def _run_tool(ctx: Context, name: str, arguments: Mapping[str, Any]) -> Result:
    """Run a tool's command and narrow its data. Raise a Refusal for an unknown tool or a wrong argument."""
    tools = tools_by_name()
    if name not in tools:
        hint = choose(name, list(tools))
        raise Refusal(Finding(rule="usage", found=f"There is no tool {name!r}", hint=hint))
    tool = tools[name]
    result = command_table.execute(tool.command, ctx, tool.parse_arguments(ctx, arguments))
    if not result.data:
        return result
    narrowing = {key: arguments[key] for key in NARROWING_SCHEMAS if arguments.get(key)}
    return narrow(result, **narrowing)


def _read_pictures(result: Result) -> list[types.ImageContent]:
    """Return the first pictures that a command wrote, without any that is too large to send."""
    files = [file for file in map(Path, result.outputs) if file.suffix.lower() in _PICTURE_TYPES]
    pictures = []
    for file in files[:_MAX_PICTURES]:
        if file.stat().st_size > _MAX_PICTURE_BYTES:
            continue
        data = base64.b64encode(file.read_bytes()).decode()
        mime_type = _PICTURE_TYPES[file.suffix.lower()]
        pictures.append(types.ImageContent(type="image", data=data, mime_type=mime_type))
    return pictures
