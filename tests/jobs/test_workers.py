"""`--jobs`: several processes on this machine."""

import os
import subprocess
import sys

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from incparse.batching import map_sorted_by_size
from incparse.jobs import workers
from incparse.jobs.workers import ordered_map


def test_two_jobs_write_the_file_that_one_does(job):
    job()
    alone = job.output.read_bytes()
    assert job("--jobs", 2).status == 0
    assert job.output.read_bytes() == alone


def test_workers_that_cannot_be_forked_load_the_model(command, text, monkeypatch):
    monkeypatch.setattr(workers, "_can_fork", lambda: False)
    options = ["parse", text, "--model", "paper"]
    assert command(*options, "--jobs", 2).output == command(*options).output


def test_only_a_few_items_are_read_ahead():
    items = iter(range(0, -1000, -1))
    assert next(ordered_map(abs, items, 2)) == 0
    assert len(list(items)) > 990


@given(st.lists(st.text("ab", max_size=6)), st.integers(1, 8))
def test_items_sorted_by_size_come_back_in_their_order(words, limit):
    def shouted(batches):
        return ([word.upper() for word in batch] for batch in batches)

    windows = map_sorted_by_size(shouted, words, len, limit)
    assert [word for each in windows for word in each] == [word.upper() for word in words]


def test_a_worker_that_dies_stops_the_job_with_a_message():
    with pytest.raises(ChildProcessError, match="A worker died"):
        list(ordered_map(os._exit, [1], 2))


def test_workers_do_not_outlive_a_job_that_is_killed():
    script = """import time; from incparse.jobs.workers import ordered_map
for _ in ordered_map(time.sleep, [0, 60, 60], 2): print(flush=True)"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        assert len(psutil.Process(process.pid).children()) >= 2
        process.kill()
        assert process.communicate(timeout=30)[0] == b""  # it ends when nobody holds the pipe
