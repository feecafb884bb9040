"""An interrupted job goes on from its own work only, and its output is whole or absent."""

import json
import os
import shutil
import stat
from contextlib import contextmanager
from functools import partial
from operator import mul

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from incparse.jobs.files import whole_file
from incparse.jobs.resuming import Job
from incparse.models.paper.network import PaperNetwork
from incparse.training import self_training


@pytest.fixture
def watched(monkeypatch):
    """Lists the sentences that the model starts on. Ctrl-C comes once it has had `stop_after`."""
    start = PaperNetwork.start

    @contextmanager
    def watch(stop_after=None):
        read = set()

        def spy(network, sentences):
            texts = {" ".join(each.words) for each in sentences}
            if stop_after and len(read) >= stop_after and not texts <= read:
                raise KeyboardInterrupt
            read.update(texts)
            return start(network, sentences)

        with monkeypatch.context() as patch:
            patch.setattr(PaperNetwork, "start", spy)
            yield read

    return watch


def test_an_interrupted_job_does_only_the_rest_and_writes_the_same_file(job, watched):
    with watched() as everything:
        assert job().status == 0
    whole = job.output.read_bytes()
    job.output.write_text("an earlier result")
    with watched(stop_after=5) as before:
        stopped = job()
    assert stopped.status != 0
    assert "The same command will resume" in stopped.messages
    assert job.output.read_text() == "an earlier result"

    with watched() as after:
        assert job().status == 0
    assert after and after == everything - before
    assert job.output.read_bytes() == whole
    assert list(job.output.parent.iterdir()) == [job.output]


@pytest.mark.parametrize("change", ["beam", "model", "input"])
def test_work_done_for_another_job_is_not_used(job, watched, paper, tmp_path, change):
    model = shutil.copytree(paper.folder, tmp_path / "mine")
    with watched(stop_after=5):
        job("--model", model)
    if change == "model":  # by hand, so that the hash on its card stays
        card = json.loads((model / "model.json").read_text())
        card["settings"]["tags_proposed"] = 1
        (model / "model.json").write_text(json.dumps(card))
    if change == "input":
        job.source.write_text(job.source.read_text().replace("e", "a"))
    with watched() as read:
        assert job("--model", model, "--beam", 2 if change == "beam" else 3).status == 0
    assert len(read) == 12


def test_a_damaged_batch_is_done_again_in_the_same_run(job, watched):
    job()
    whole = job.output.read_bytes()
    job.output.unlink()
    with watched(stop_after=5):
        job()
    batch = next(job.output.parent.glob("*.resume/*"))
    batch.write_bytes(batch.read_bytes()[:-9])
    assert job().status == 0
    assert job.output.read_bytes() == whole
    assert list(job.output.parent.iterdir()) == [job.output]


@pytest.mark.parametrize("kept_lines", [0, 1])
def test_a_part_of_the_teachers_trees_that_lost_lines_is_parsed_again(
    paper, text, small_batches, tmp_path, kept_lines
):
    parts = self_training.label([text], paper, tmp_path / "parts")
    whole = [part.read_text() for part in parts]
    longest = max(parts, key=lambda part: part.read_text().count("\n"))
    longest.write_text("".join(longest.read_text().splitlines(keepends=True)[:kept_lines]))
    assert [part.read_text() for part in parts] != whole
    again = self_training.label([text], paper, tmp_path / "parts")
    assert [part.read_text() for part in again] == whole


@pytest.mark.parametrize("name", ["parse", "measure"])
def test_a_file_gets_what_standard_output_would(command, text, tmp_path, name):
    options = [name, text, "--beam", 3]
    assert command(*options, "-o", tmp_path / "out").status == 0
    assert (tmp_path / "out").read_text() == command(*options).output
    assert "would replace the input" in command(*options, "-o", text).messages
    assert "folder that exists" in command(*options, "-o", tmp_path / "no" / "out").messages


@hypothesis_settings(max_examples=25)
@given(earlier=st.lists(st.integers(0, 9)), items=st.lists(st.integers(0, 9)))
def test_results_keep_their_order_whichever_are_kept(tmp_path_factory, earlier, items):
    job = Job(1, tmp_path_factory.mktemp("resume"))
    list(job.map(partial(mul, 3), earlier, int))
    list(job.map(partial(mul, 5), items, int))
    assert list(job.map(partial(mul, 3), items, int)) == [3 * item for item in items]


def test_two_runs_that_write_one_file_do_not_mix(tmp_path):
    with whole_file(tmp_path / "out") as first, first.open("w") as slow:
        slow.write("first, ")
        slow.flush()
        with whole_file(tmp_path / "out") as second:
            second.write_text("second")
        slow.write("whole")
    assert (tmp_path / "out").read_text() == "first, whole"


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
def test_only_the_owner_can_open_the_saved_batches(job, watched):
    with watched(stop_after=5):
        job()
    (folder,) = job.output.parent.iterdir()
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700


@pytest.mark.skipif(os.name != "posix", reason="needs named pipes")
def test_a_pipe_or_a_link_is_written_through_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with whole_file(pipe) as target:
        assert target == pipe
    assert stat.S_ISFIFO(pipe.stat().st_mode)
    (link := tmp_path / "link").symlink_to("real")
    with whole_file(link) as target:
        target.write_text("trees")
    assert (tmp_path / "real").read_text() == "trees"
