"""Fetch the open treebanks. A file is written whole, and only if it has the manifest's hash."""

import os
import tempfile
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from hashlib import sha256
from http.client import HTTPException
from io import StringIO
from pathlib import Path
from typing import NamedTuple
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import urlopen

from incparse.errors import InputError
from incparse.inputs.archives import files_in_zip
from incparse.jobs.files import whole_file
from incparse.trees.manifest import CORPORA, SPLITS, Listing, manifest

_TIMEOUT = 30  # seconds
_LARGEST_FILE = 20_000_000  # bytes
_NLTK_PROXY_SWITCH = "NLTK_ALLOW_PROXIED_URLOPEN"  # nltk names it when it refuses a proxy
_NLTK_PROXY_ADVICE = (
    "The WSJ sample comes through nltk, which refuses to download through a proxy unless you allow "
    f"it. If you trust your proxy, set the environment variable {_NLTK_PROXY_SWITCH}=1 and try "
    "again. The files fetched so far are kept."
)


class SplitStatus(NamedTuple):
    """How much of one split is on this machine."""

    corpus: str
    split: str
    present: int
    files: int


def data_folder() -> Path:
    return Path(os.environ.get("INCPARSE_DATA") or "~/incparse_data").expanduser()


def listings(names: Iterable[str]) -> list[Listing]:
    """Each name is a corpus ("gum") or one of its splits ("gum/test")."""
    chosen: dict[Listing, None] = {}
    for name in names:
        prefix = name.lower().strip("/") + "/"
        found = [listing for listing in manifest() if listing.file.startswith(prefix)]
        if not found:
            raise InputError(
                f"There is no treebank {name}. Name one of {', '.join(CORPORA)}, or one of "
                "their splits, such as gum/test."
            )
        chosen |= dict.fromkeys(found)
    return list(chosen)


def split_statuses(folder: Path) -> list[SplitStatus]:
    found = []
    for corpus in CORPORA:
        for split in SPLITS:
            files = [
                each.file for each in manifest() if (each.corpus, each.split) == (corpus, split)
            ]
            if files:
                present = sum((folder / file).is_file() for file in files)
                found.append(SplitStatus(corpus, split, present, len(files)))
    return found


def download(
    wanted: Sequence[Listing],
    folder: Path,
    mirror: str = "",
    show: Callable[[int], object] = lambda done: None,
) -> list[str]:
    """Fetch the files that are missing or damaged. Return a message for each one that failed.

    A mirror is a server with the same layout as `folder`. A server that cannot be reached at all
    stops the download.
    """
    if mirror and not mirror.lower().startswith(("http://", "https://")):
        raise InputError(f"The mirror must be an http:// or https:// address, not {mirror}")
    failures, wsj_sample = [], cache(_wsj_sample)
    for done, listing in enumerate(wanted):
        show(done)
        file = folder / listing.file
        if file.is_file() and _is_intact(file.read_bytes(), listing):
            continue
        url = f"{mirror.rstrip('/')}/{listing.file}" if mirror else listing.url
        try:
            content = _fetch(url) if url else wsj_sample().get(file.name, b"")
        except HTTPError as error:
            failures.append(f"{listing.file}: the server answered {error.code} {error.reason}")
            continue
        except (OSError, HTTPException, ValueError) as error:
            if _NLTK_PROXY_SWITCH in str(error):
                raise InputError(_NLTK_PROXY_ADVICE) from error
            raise InputError(
                f"Could not download {listing.file}: {error}. Check the connection and try "
                "again; the files fetched so far are kept."
            ) from error
        if not _is_intact(content, listing):
            failures.append(
                f"{listing.file}: the downloaded file does not have the manifest's hash"
            )
            continue
        file.parent.mkdir(parents=True, exist_ok=True)
        with whole_file(file) as partial:
            partial.write_bytes(content)
    return failures


def _is_intact(content: bytes, listing: Listing) -> bool:
    return sha256(content).hexdigest() == listing.sha256


def _fetch(url: str) -> bytes:
    with urlopen(quote(url, safe=":/%[]"), timeout=_TIMEOUT) as response:
        content: bytes = response.read(_LARGEST_FILE)
    return content


def _wsj_sample() -> dict[str, bytes]:
    from nltk.downloader import Downloader

    with tempfile.TemporaryDirectory() as staging:
        Downloader(download_dir=staging).download(
            "treebank", quiet=True, raise_on_error=True, print_error_to=StringIO()
        )
        content = Path(staging, "corpora", "treebank.zip").read_bytes()
    members = files_in_zip("nltk's treebank.zip", content, (".mrg",))
    return {Path(name).name: member for name, member in members}
