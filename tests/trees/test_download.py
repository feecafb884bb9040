"""Every address here is that of a server which the test itself starts."""

import threading
import zipfile
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from nltk.downloader import Downloader
from streamlit.testing.v1 import AppTest

from incparse.errors import InputError
from incparse.trees import download as downloading
from incparse.trees.download import download, listings
from incparse.trees.manifest import CORPORA, Listing, manifest

TREE = b"(S (NP (NN rain)) (VP (VBD fell)))\n"
HASH = sha256(TREE).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if "absent" in self.path:
            return self.send_error(404)
        if "dropped" in self.path:
            return None
        self.send_response(200)
        self.send_header("Content-Length", str(len(TREE)))
        self.end_headers()
        return self.wfile.write(TREE[:10] if "short" in self.path else TREE)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def listed(server, *names, digest=HASH):
    return [
        Listing(f"gum/test/{name}", "gum", "test", "news", f"{server.url}/{name}", digest)
        for name in names
    ]


def files_in(folder):
    return {file.name: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_only_whole_files_with_the_right_hash_are_kept(server, tmp_path):
    wanted = listed(server, "absent.mrg", "short.mrg", "a b.mrg")
    failures = download(wanted + listed(server, "changed.mrg", digest="0" * 64), tmp_path)
    assert files_in(tmp_path) == {"a b.mrg": TREE}
    assert ["404" in failures[0], "hash" in failures[1], "hash" in failures[2]] == [True] * 3


def test_a_lost_connection_stops_the_download_and_the_next_one_resumes(server, tmp_path):
    with pytest.raises(InputError, match=r"dropped\.mrg.*try again"):
        download(listed(server, "1.mrg", "2.mrg", "dropped.mrg", "3.mrg"), tmp_path)
    assert files_in(tmp_path) == {"1.mrg": TREE, "2.mrg": TREE}
    (tmp_path / "gum/test/2.mrg").write_text("damaged")
    server.asked.clear()
    assert download(listed(server, "1.mrg", "2.mrg", "3.mrg"), tmp_path) == []
    assert server.asked == ["/2.mrg", "/3.mrg"]
    assert set(files_in(tmp_path).values()) == {TREE}


def test_the_wsj_sample_is_taken_from_nltks_package(tmp_path, monkeypatch):
    def fetch_package(downloader, name, **_):
        corpora = Path(downloader.download_dir, "corpora")
        corpora.mkdir()
        with zipfile.ZipFile(corpora / f"{name}.zip", "w") as archive:
            archive.writestr("treebank/combined/wsj_0100.mrg", TREE)

    monkeypatch.setattr(Downloader, "download", fetch_package)
    wanted = [Listing("wsj_sample/test/wsj_0100.mrg", "wsj_sample", "test", "newswire", "", HASH)]
    assert download(wanted, tmp_path) == []
    assert files_in(tmp_path) == {"wsj_0100.mrg": TREE}


def test_nltks_refusal_of_a_proxy_is_explained_with_its_cure(tmp_path, monkeypatch, capsys):
    def refuse(downloader, name):
        raise PermissionError("refusing a proxied fetch; opt in via NLTK_ALLOW_PROXIED_URLOPEN=1")

    monkeypatch.setattr(Downloader, "info", refuse)
    wanted = [Listing("wsj_sample/test/wsj_0100.mrg", "wsj_sample", "test", "newswire", "", HASH)]
    with pytest.raises(InputError, match=r"a proxy.*NLTK_ALLOW_PROXIED_URLOPEN=1") as error:
        download(wanted, tmp_path)
    assert "Check the connection" not in str(error.value)
    assert capsys.readouterr().err == ""


def test_the_command_downloads_from_a_mirror_and_lists_what_is_there(
    command, server, tmp_path, monkeypatch
):
    monkeypatch.setattr(downloading, "manifest", lambda: listed(server, "1.mrg", "2.mrg"))
    assert "0 of 2 files" in command("data", "--data", tmp_path).output
    assert server.asked == []
    status, output, _ = command("data", "GUM/test", "--data", tmp_path, "--mirror", server.url)
    assert (status, "2 of 2 files" in output) == (0, True)
    assert server.asked == ["/gum/test/1.mrg", "/gum/test/2.mrg"]


def test_the_manifest_covers_every_corpus_and_names_no_other():
    assert set(listings(CORPORA)) == set(manifest())
    with pytest.raises(InputError, match="no treebank ptb"):
        listings(["ptb"])


def test_the_errors_pages_button_downloads_a_split(server, tmp_path, monkeypatch):
    files = [each._replace(file="gum/dev/1.mrg", split="dev") for each in listed(server, "1.mrg")]
    monkeypatch.setattr(downloading, "manifest", lambda: files)
    monkeypatch.setenv("INCPARSE_LOCAL", "1")
    monkeypatch.setenv("INCPARSE_DATA", str(tmp_path))

    def script():
        import streamlit as st

        from incparse.ui.errors.sources import OPEN, choose_source
        from incparse.ui.page import open_page

        open_page("Errors")
        if source := choose_source(OPEN):
            st.text(source.read().cases[0].gold)

    page = AppTest.from_function(script, default_timeout=60).run()
    assert (server.asked, len(page.text)) == ([], 0)
    assert page.button[0].click().run().text[0].value == TREE.decode().strip()
