"""`incparse data`: list and download the open treebanks."""

from pathlib import Path
from typing import Annotated

import typer

from incparse.cli.console import progress, say
from incparse.errors import InputError
from incparse.jobs.outputs import reserved_folders

DataFolder = Annotated[
    Path | None,
    typer.Option(
        "--data", help="The treebanks' folder. [default: $INCPARSE_DATA or ~/incparse_data]"
    ),
]


def data(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            help="What to download: masc, gum, craft, wsj_sample, or a split: gum/test."
        ),
    ] = None,
    folder: DataFolder = None,
    mirror: Annotated[
        str, typer.Option(help="Fetch from this server, which has the same layout as the folder.")
    ] = "",
) -> None:
    """List the open treebanks, or download some, checking every file's hash."""
    from incparse.trees.download import data_folder, download, listings, split_statuses
    from incparse.trees.manifest import CORPORA

    folder = folder or data_folder()
    wanted = listings(names or [])
    if mirror and not wanted:
        raise InputError("--mirror is for downloading. Name a treebank too, such as gum/test.")
    corpora = {folder / listing.corpus for listing in wanted}
    with reserved_folders(*corpora), progress("Downloading", len(wanted)) as show:
        failures = download(wanted, folder, mirror, show)
    print(f"Treebanks in {folder}")
    statuses = split_statuses(folder)
    for name, corpus in CORPORA.items():
        if not wanted or any(listing.corpus == name for listing in wanted):
            print(f"\n{corpus.title}, by {corpus.credit}; {corpus.licence}")
            for each in (each for each in statuses if each.corpus == name):
                print(f"  {name + '/' + each.split:<16} {each.present:>3} of {each.files} files")
    if not wanted:
        say("\nTo download one: incparse data gum/test")
    if failures:
        say("\n".join(failures))
        raise InputError(f"{len(failures)} of {len(wanted)} files could not be downloaded.")
