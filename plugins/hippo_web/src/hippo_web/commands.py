"""`hippo dashboard`."""

import sys

import click

from hippo_cli.commanding import command
from hippo_cli.output import say
from hippo_core.app import Hippo


@command("Keep notes true", position=4)
@click.option(
    "-p",
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="PORT",
    help="The port on 127.0.0.1.  [default: a free one]",
)
@click.option("--no-open", is_flag=True, help="Only print the link; open no browser.")
@click.pass_obj
def dashboard(app: Hippo, port: int, no_open: bool) -> None:
    """Review changes and read the memory in your browser.

    \b
    hippo dashboard --port 8080 --no-open
    """
    import threading
    import webbrowser

    from hippo_web.guard import Guard, LaunchLink
    from hippo_web.listening import listen, run
    from hippo_web.site import Site

    shown = app.workspace_root or "this machine's history"
    listener = listen("127.0.0.1", port)
    port = listener.getsockname()[1]
    origins = [f"http://{host}:{port}".removesuffix(":80") for host in ("127.0.0.1", "localhost")]
    link = LaunchLink(port)
    say(f"The dashboard for {shown} runs until you press Ctrl-C. Keep its link to yourself:")
    say(f"{origins[0]}/?token={link.token}")
    sys.stdout.flush()
    if not no_open:
        # Some browsers return only when they are closed.
        address = f"{origins[0]}/?token={link.single_use_token()}"
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    run(Guard(Site(app), origins=origins, identify=link), listener)
