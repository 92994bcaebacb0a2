"""`yarnsim serve`."""

import secrets

import click

from yarnsim.cli.options import run_options
from yarnsim.formats.run_options import RunOptions
lazy from yarnsim_web.access import is_loopback
lazy from yarnsim_web.app import create_app
lazy from yarnsim_web.server import listen, serve_forever
lazy from yarnsim_web.startup import open_workspace

_SHORTEST_TOKEN = 16


@click.command()
@click.argument("workload", required=False)
@run_options
@click.option("--host", default="127.0.0.1", show_default=True, help="Any address but loopback requires a token.")
@click.option("--port", type=click.IntRange(0, 65535), default=8050, show_default=True, help="0 picks a free one.")
@click.option("--db", metavar="URL", help="An SQLite file or a PostgreSQL URL.  [default: $YARNSIM_DB or yarnsim.db]")
@click.option("--token", envvar="YARNSIM_TOKEN", help="What users must give to get in.  [default: $YARNSIM_TOKEN]")
def serve(workload: str | None, options: RunOptions, host: str, port: int, db: str | None, token: str | None) -> None:
    """Open the dashboard, on WORKLOAD or on a demo.

    It edits the queue file given with --queues, or else ./queues.yaml.
    """
    if token is not None and len(token) < _SHORTEST_TOKEN:
        raise click.BadParameter(f"it needs at least {_SHORTEST_TOKEN} characters", param_hint="--token")
    with listen(host, port) as listener:
        workspace = open_workspace(workload, options, db)
        address, port = listener.getsockname()[:2]
        login = ""
        if token is None and not is_loopback(address):
            token = secrets.token_urlsafe(24)
            login = f"?token={token}"
        shown = "localhost" if address in ("0.0.0.0", "::") else f"[{address}]" if ":" in address else address
        app = create_app(workspace, token)
        click.echo(f"The dashboard is at http://{shown}:{port}/{login} (Ctrl-C stops it)")
        serve_forever(app, workspace.store, listener)
