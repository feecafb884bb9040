"""An output belongs to one run at a time, never replaces an input, and stays private."""

import errno
import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from incparse.errors import InputError
from incparse.jobs.files import whole_file
from incparse.jobs.outputs import reserved_file, reserved_folders

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs links and file modes")
INCPARSE = [sys.executable, "-m", "incparse"]


def names_in(folder):
    return sorted(file.name for file in folder.iterdir())


def mode(file):
    return stat.S_IMODE(file.stat().st_mode)


def test_a_second_run_is_refused_under_any_spelling_of_the_output(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("real").mkdir()
    Path("linked").symlink_to("real")
    Path("link").symlink_to("real/out")
    with reserved_file(Path("real/out")):
        for spelling in ("real/out", tmp_path / "real/../real/out", "linked/out", "link"):
            with pytest.raises(InputError, match="Another run"), reserved_file(Path(spelling)):
                pass
        with reserved_file(Path("real/other")):
            pass
    assert names_in(tmp_path / "real") == []


def test_a_link_that_leads_to_itself_is_refused(command, text, tmp_path):
    (loop := tmp_path / "loop").symlink_to("loop")
    assert "Cannot write" in command("parse", text, "-o", loop).messages


def test_a_folder_is_reserved_and_is_not_left_behind_empty(tmp_path):
    model = tmp_path / "new" / "model"
    with (
        reserved_folders(model, model / "work", model / "work" / ".."),
        pytest.raises(InputError, match="Another run"),
        reserved_folders(tmp_path / "other", model / "work"),
    ):
        pass
    assert names_in(tmp_path) == []


def test_a_run_survives_a_second_one_and_a_killed_run_blocks_nothing(command, text, tmp_path):
    (folder := tmp_path / "output").mkdir()
    options = ["--model", "paper", "--beam", "3", "-o", folder / "out"]

    def waiting_for_input():
        os.mkfifo(pipe := tmp_path / "pipe")
        process = subprocess.Popen([*INCPARSE, "parse", pipe, *options])
        writer = pipe.open("w")  # it returns once the run has opened its input
        pipe.unlink()
        return process, writer

    first, writer = waiting_for_input()
    with writer:
        second = command("parse", "mistyped.txt", *options)
        writer.write(text.read_text())
    assert (second.status, first.wait()) == (1, 0)
    assert "Another run of incparse is writing" in second.messages
    whole = (folder / "out").read_text()
    assert whole == command("parse", text, *options[:4]).output

    killed, writer = waiting_for_input()
    with writer:
        killed.kill()
        killed.wait()
    assert len(names_in(folder)) > 1
    assert command("parse", text, *options).status == 0
    assert names_in(folder) == ["out"]


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_no_output_replaces_the_input_through_a_link(job, link):
    before = job.source.read_bytes()
    link(job.source, job.output)
    assert "would replace the input" in job().messages
    assert job.output.read_bytes() == job.source.read_bytes() == before


def test_no_output_replaces_a_file_of_the_model(job, paper, tmp_path):
    model = shutil.copytree(paper.folder, tmp_path / "mine")
    job.output.symlink_to(model / "vocabulary.json")
    assert "would replace the input" in job("--model", model).messages
    assert job.output.read_bytes() == (paper.folder / "vocabulary.json").read_bytes()


@pytest.mark.parametrize("option", ["--against", "--parses"])
def test_a_saved_run_does_not_replace_what_it_is_compared_with(command, treebank, tmp_path, option):
    base = shutil.copy(treebank, tmp_path / "base.json")
    refused = command("evaluate", treebank, option, base, "--save", base)
    assert "would replace the input" in refused.messages


def test_every_command_that_writes_respects_the_lock(command, text, treebank, tmp_path):
    file, folder = tmp_path / "out.json", tmp_path / "masc"
    with reserved_file(file), reserved_folders(folder):
        for arguments in (
            ["parse", text, "--format", "svg", "-o", file],
            ["measure", text, "-o", file],
            ["evaluate", treebank, "--save", file],
            ["trigram", treebank, "-o", file],
            ["train", treebank, "--kind", "pcfg", "-o", folder],
            ["train", treebank, "--kind", "paper", "-o", tmp_path / "other", "--work", folder],
            ["records", "--coverage", "--data", tmp_path, "-o", folder],
            ["data", "masc", "--data", tmp_path, "--mirror", "no address"],
        ):
            assert "Another run of incparse is writing" in command(*arguments).messages


def test_a_trigram_does_not_replace_a_file_in_a_named_folder(command, treebank):
    refused = command("trigram", treebank.parent, "-o", treebank, "--overwrite")
    assert "would replace the input" in refused.messages


@pytest.mark.parametrize("name", ["parse", "measure"])
def test_redirection_cannot_make_a_file_both_input_and_output(text, name):
    before = text.read_bytes()
    with text.open() as reading, text.open("a") as appending:
        for arguments, streams in (
            (["-o", text], {"stdin": reading}),
            ([text], {"stdout": appending}),
        ):
            run = subprocess.run(
                [*INCPARSE, name, *arguments], stderr=subprocess.PIPE, text=True, **streams
            )
            assert "would replace the input" in run.stderr
    assert text.read_bytes() == before


@pytest.mark.parametrize("permissions", [0o600, 0o640, 0o664])
def test_a_replaced_file_keeps_its_permissions_and_is_private_until_then(tmp_path, permissions):
    (file := tmp_path / "out").touch()
    file.chmod(permissions)
    with whole_file(file) as partial:
        assert mode(partial) == 0o600
        partial.write_text("trees")
    assert mode(file) == permissions


def test_a_new_file_has_the_usual_permissions(tmp_path):
    (tmp_path / "usual").touch()
    with whole_file(tmp_path / "out") as partial:
        partial.write_text("trees")
    assert mode(tmp_path / "out") == mode(tmp_path / "usual")


def test_a_full_disk_is_reported_with_the_outputs_name(job, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    job.output.write_text("an earlier result")
    monkeypatch.setattr(os, "fsync", full)
    status, _, messages = job()
    assert status == 1
    assert str(job.output) in messages
    assert "No space left on device" in messages
    assert job.output.read_text() == "an earlier result"
    assert names_in(job.output.parent) == [job.output.name]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_standard_output_that_is_full_or_closed_gives_no_traceback(tmp_path):
    reading, closed = os.pipe()
    os.close(reading)
    with open("/dev/full", "w") as full, open(closed, "w") as pipe:  # noqa: PTH123
        runs = [
            subprocess.run(
                [*INCPARSE, "data", "--data", tmp_path], stdout=each, stderr=subprocess.PIPE
            )
            for each in (full, pipe)
        ]
    assert [run.returncode for run in runs] == [1, 1]
    assert runs[0].stderr.endswith(b"incparse: No space left on device\n")
    assert not any(b"Error" in run.stderr for run in runs)


def in_shell(redirections, *arguments):
    script = f'"$@" {redirections}'
    words = ["sh", "-c", script, "sh", *INCPARSE, *arguments]
    return subprocess.run(words, capture_output=True, text=True)


def test_a_closed_stream_is_an_error_only_for_a_command_that_needs_it(tmp_path):
    no_output = in_shell(">&-", "data", "--data", tmp_path)
    no_input = in_shell("<&-", "measure")
    assert (no_output.returncode, no_input.returncode) == (1, 1)
    assert no_output.stderr.endswith("cannot run with standard output closed.\n")
    assert no_input.stderr == "incparse: the command cannot run with standard input closed.\n"

    usual = in_shell("", "data", "--data", tmp_path)
    no_messages = in_shell("<&- 2>&-", "data", "--data", tmp_path)
    assert usual.stderr
    assert (no_messages.returncode, no_messages.stdout) == (0, usual.stdout)


@pytest.mark.parametrize("options", [["parse"], ["parse", "--format", "dot"], ["measure"]])
def test_an_open_stream_is_added_to_and_not_replaced(command, tmp_path, options):
    (text := tmp_path / "text").write_text("The dog barked.\n")
    expected = command(*options, text).output
    (log := tmp_path / "log").write_text("before\n")
    with log.open("a") as stream:
        (link := tmp_path / "link").symlink_to(f"/dev/fd/{stream.fileno()}")
        assert command(*options, text, "-o", link).status == 0
        assert "would replace the input" in command(*options, log, "-o", link).messages
        stream.write("after\n")
    assert log.read_text() == f"before\n{expected}after\n"
    assert names_in(tmp_path) == ["link", "log", "text"]
