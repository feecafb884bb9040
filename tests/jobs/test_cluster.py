"""`--scheduler`, on a Dask cluster of two processes on this machine."""

import os
import shutil
import socket
import sys
from pathlib import Path

import psutil
import pytest
from distributed import LocalCluster

from incparse.jobs import cluster as clusters
from incparse.training import self_training


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with LocalCluster(
        host="127.0.0.1",
        n_workers=2,
        threads_per_worker=1,
        dashboard_address="127.0.0.1:0",
        memory_limit=None,
        local_directory=str(tmp_path_factory.mktemp("workers")),
    ) as started:
        yield started


def before_each_batch(monkeypatch, act):
    """act(client, futures) is called as a batch is sent, with the futures of the earlier ones."""
    submit, futures = clusters.distributed.Client.submit, []

    def spy(client, *arguments, **options):
        act(client, futures)
        futures.append(submit(client, *arguments, **options))
        return futures[-1]

    monkeypatch.setattr(clusters.distributed.Client, "submit", spy)


def test_a_cluster_writes_the_file_that_one_core_does(job, cluster):
    job()
    alone = job.output.read_bytes()
    job.output.unlink()
    assert job("--scheduler", cluster.scheduler_address).status == 0
    assert job.output.read_bytes() == alone


def test_workers_need_none_of_the_clients_files_and_keep_none(
    command, cluster, text, paper, tmp_path, monkeypatch
):
    model = shutil.copytree(paper.folder, tmp_path / "mine")
    alone = command("parse", text, "--model", model)
    before_each_batch(monkeypatch, lambda *_: shutil.rmtree(model))
    assert (
        command("parse", text, "--model", model, "--scheduler", cluster.scheduler_address) == alone
    )
    with cluster.get_client() as client:
        folders = client.run(lambda dask_worker: dask_worker.local_directory).values()
    assert [file for folder in folders for file in Path(folder).rglob("*.safetensors")] == []


def test_labelled_parts_are_the_same_and_are_written_by_the_client(
    cluster, small_batches, text, paper, tmp_path, monkeypatch
):
    alone = self_training.label([text], paper, tmp_path / "alone")
    monkeypatch.chdir(tmp_path)  # the workers are elsewhere
    workers = clusters.DaskCluster(cluster.scheduler_address)
    shared = self_training.label([text], paper, Path("shared"), workers)
    workers.close()
    assert len(shared) > 2
    assert [part.read_text() for part in shared] == [part.read_text() for part in alone]


def test_a_worker_of_another_version_is_refused(command, cluster, text, monkeypatch):
    monkeypatch.setattr(clusters, "__version__", "99")
    outcome = command("parse", text, "--model", "paper", "--scheduler", cluster.scheduler_address)
    assert (outcome.status, outcome.output) == (1, "")
    assert "install 99 there" in outcome.messages


def test_killing_a_worker_on_the_way_loses_nothing(
    command, cluster, small_batches, text, monkeypatch
):
    killed = []

    def kill_a_holder_of_unread_results(client, futures):
        if len(futures) == 4:
            futures[0].exception()  # waits for it
            (holder,) = client.who_has(futures[:1])[futures[0].key]
            killed.append(client.run(os.getpid)[holder])
            psutil.Process(killed[0]).kill()

    options = ["measure", text, "--model", "paper", "--beam", 3]
    alone = command(*options)
    before_each_batch(monkeypatch, kill_a_holder_of_unread_results)
    shared = command(*options, "--scheduler", cluster.scheduler_address)
    assert killed
    assert (shared.status, shared.output) == (0, alone.output)


def test_an_address_where_nothing_answers_is_named(command, text, monkeypatch):
    monkeypatch.setattr(clusters, "CONNECT_SECONDS", 0.5)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        outcome = command("parse", text, "--scheduler", address)
    assert outcome.status == 1
    assert f"No Dask scheduler answers at {address}" in outcome.messages


def test_without_dask_the_extra_is_named(command, text, monkeypatch):
    monkeypatch.delitem(sys.modules, clusters.__name__)
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert 'extra "cluster"' in command("parse", text, "--scheduler", "unused").messages
