"""`gridsight serve`, and `gridsight` alone."""

from typing import Annotated

import typer

LOOPBACK = "127.0.0.1"


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on; 0.0.0.0 lets other machines in.")] = LOOPBACK,
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, envvar="PORT", help="The port; by default 8000, or else a free one."),
    ] = None,
) -> None:
    """Serve the simulator without opening a browser."""
    _start(host, port, open_browser=False)


def open_in_browser() -> None:
    _start(LOOPBACK, None, open_browser=True)


def _start(host: str, port: int | None, open_browser: bool) -> None:
    from gridsight.server.serve import serve

    serve(host, port, open_browser)
