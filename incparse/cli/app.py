"""`incparse app`: serve the pages."""

import os
from pathlib import Path
from typing import Annotated

import typer

from incparse.jobs.workers import limit_threads
from incparse.locations import home


def app(
    host: Annotated[
        str | None,
        typer.Option(
            help="Serve other people at this address, such as 0.0.0.0. "
            "The pages then open no file of this machine and start no download."
        ),
    ] = None,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="By default, the first free from 8501.")
    ] = None,
    lessons: Annotated[
        Path | None, typer.Option(exists=True, file_okay=False, help="A folder of your lessons.")
    ] = None,
    memory: Annotated[
        int | None,
        typer.Option(
            min=1200,
            metavar="MB",
            help="Refuse new work once the app uses this much memory. With --host, the default "
            "is 4,000, or three quarters of the machine's memory if that is less.",
        ),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the pages in a browser.")] = True,
) -> None:
    """Serve the pages, by default to this machine only."""
    limit_threads()
    os.environ["INCPARSE_LOCAL"] = "" if host else "1"
    if memory or not host:
        os.environ["INCPARSE_MEMORY_MB"] = str(memory or "inf")
    if lessons:
        os.environ["INCPARSE_LESSONS"] = str(lessons.resolve())
    flags = [f"--server.address={host or '127.0.0.1'}"]
    if not host:  # otherwise another site could reach the app, by pointing its name at 127.0.0.1
        flags += ["--server.allowedHosts=127.0.0.1", "--server.allowedHosts=localhost"]
    if port:
        flags.append(f"--server.port={port}")
    if not browser:
        flags.append("--server.headless=true")
    from streamlit.web.cli import main

    main(["run", str(home() / "app.py"), *flags], prog_name="streamlit")
