import pytest

import incparse.evaluation.running
import incparse.measures.table
import incparse.parser
import incparse.training.self_training
from incparse.batching import batches_by_length


@pytest.fixture
def small_batches(monkeypatch):
    """A dozen short sentences make a long job. Batches are cut by the client, not by workers."""
    monkeypatch.setattr(incparse.parser, "CHUNK_TOKENS", 40)
    monkeypatch.setattr(incparse.measures.table, "TREES_AT_ONCE", 130)
    monkeypatch.setattr(incparse.training.self_training, "_PART_CHARACTERS", 50)
    monkeypatch.setattr(
        incparse.evaluation.running,
        "search_batches",
        lambda lengths, beam: batches_by_length(lengths, 1000, most=2),
    )


@pytest.fixture
def text(textbook, tmp_path):
    file = tmp_path / "text.txt"
    file.write_text("\n\n".join(" ".join(tree.words()) for tree in textbook[:12]))
    return file


@pytest.fixture
def treebank(textbook, tmp_path):
    file = tmp_path / "trees.mrg"
    file.write_text("\n".join(map(str, textbook[:12])))
    return file


@pytest.fixture(params=["parse", "measure", "evaluate"])
def job(request, command, small_batches, text, treebank, tmp_path):
    """Runs each long command in turn, with the given options. It reads .source, writes .output."""

    def run(*options):
        quick = ["--model", "paper", "--beam", 3]
        return command(request.param, run.source, *quick, writing, run.output, *options)

    run.source, writing = (treebank, "--save") if request.param == "evaluate" else (text, "-o")
    run.output = tmp_path / "output" / "result.json"
    run.output.parent.mkdir()
    return run
