"""Numbered figures are all from the latest run, and never replace a file of the user's."""

import os
import stat

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from incparse.errors import InputError
from incparse.jobs.numbered import NumberedFiles


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.glob("[!.]*")}


@pytest.fixture
def draw(command, tmp_path):
    def run(sentences):
        (text := tmp_path / "text.txt").write_text(sentences)
        options = ["--model", "paper", "--beam", 3, "--format", "dot"]
        return command("parse", text, *options, "-o", run.folder / "tree.dot")

    run.folder = tmp_path / "figures"
    run.folder.mkdir()
    return run


@settings(max_examples=30)
@given(st.lists(st.sets(st.integers(2, 6)), min_size=1, max_size=4))
def test_only_the_latest_series_and_the_users_files_remain(tmp_path_factory, runs):
    folder = tmp_path_factory.mktemp("series")
    (folder / "a-2024.x").write_bytes(b"mine")
    for run, numbers in enumerate(runs):
        with NumberedFiles(folder / "a.x", []).writing() as write:
            for number in (1, *numbers):
                write(number, b"run %d" % run)
        latest = dict.fromkeys(["a.x", *(f"a-{number}.x" for number in numbers)], b"run %d" % run)
        assert contents(folder) == {"a-2024.x": b"mine"} | latest


def test_a_shorter_run_removes_the_figures_of_a_longer_one(draw):
    assert draw("Dogs bark. Cats purr. Birds sing.").status == 0
    assert draw("Cows moo. Pigs grunt.").status == 0
    assert contents(draw.folder).keys() == {"tree.dot", "tree-2.dot"}
    assert b"Pigs" in contents(draw.folder)["tree-2.dot"]
    assert draw("Cows moo.").status == 0
    assert [file.name for file in draw.folder.iterdir()] == ["tree.dot"]


def test_a_figure_that_was_edited_is_kept_and_named(draw):
    draw("Dogs bark. Cats purr.")
    (draw.folder / "tree-2.dot").write_text("edited")
    before = contents(draw.folder)
    refused = draw("Cows moo. Pigs grunt.")
    assert refused.status == 1
    assert "tree-2.dot would be replaced" in refused.messages
    assert contents(draw.folder) == before
    assert "tree-2.dot is not from this run" in draw("Cows moo.").messages
    assert contents(draw.folder)["tree-2.dot"] == b"edited"


def test_an_interrupted_run_leaves_the_earlier_series_whole(draw):
    draw("Dogs bark. Cats purr.")
    before = contents(draw.folder)
    files = NumberedFiles(draw.folder / "tree.dot", [])
    with pytest.raises(KeyboardInterrupt), files.writing() as write:
        write(1, b"new")
        raise KeyboardInterrupt
    assert contents(draw.folder) == before


def test_an_earlier_figure_is_not_replaced_while_it_is_an_input(draw):
    draw("Dogs bark. Cats purr.")
    with pytest.raises(InputError, match="would replace the input"):
        NumberedFiles(draw.folder / "tree.dot", [draw.folder / "tree-2.dot"])


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
def test_numbered_figures_are_as_private_as_the_named_one(draw):
    (draw.folder / "tree.dot").touch(0o600)
    draw("Dogs bark. Cats purr.")
    assert [stat.S_IMODE(file.stat().st_mode) for file in draw.folder.iterdir()] == [0o600] * 3
