"""`incparse train`, from treebank and text to a model that parses."""

import json
import lzma

import pytest

import incparse
from incparse.evaluation.parseval import tally, total
from incparse.locations import RERANKER
from incparse.parser import Parser
from incparse.text.tokenized import sentence_from_tokens
from incparse.training.run import hashes_of

TEXT = "The heron swallowed a minnow. A heron stood in the reeds.\n\nThe minnow hid from a heron."


@pytest.fixture
def train(command, textbook, small_settings, tmp_path):
    treebank = tmp_path / "trees.mrg"
    treebank.write_text("\n".join(map(str, textbook[:12])))
    sizes = [f"--set={name}={4 * size}" for name, size in small_settings.items()]

    def run(*options, sized=True):
        common = ["-o", tmp_path / "model", "--dev", treebank, "--jobs", 1]
        return command("train", treebank, *common, *sizes * sized, *options)

    return run


def test_a_trained_model_parses_its_treebank_and_says_what_it_read(train, textbook, tmp_path):
    assert train("--epochs", 15, "--set", "learning_rate=0.01").status == 0
    parser = incparse.load(tmp_path / "model")
    parses = parser.k_best([sentence_from_tokens(tree.words()) for tree in textbook[:12]], 20)
    assert total(map(tally, textbook, (best.tree for (best,) in parses))).f1 > 85
    assert parser.card["training"]["trees"] == 12
    assert str(tmp_path) not in json.dumps(parser.card)
    assert not (tmp_path / "model" / "work").exists()
    assert "--overwrite" in train().messages


def test_self_training_learns_the_texts_words_and_labels_them_once(train, tmp_path, monkeypatch):
    plain, packed = tmp_path / "plain.txt", tmp_path / "packed.txt.xz"
    plain.write_text(TEXT)
    packed.write_bytes(lzma.compress(b"The otter dived. The otter surfaced."))
    options = ["--self-train", plain, packed, "--teacher", "paper", "--epochs", 1, "--overwrite"]
    assert "labelled 5 sentences" in train(*options).messages
    first = incparse.load(tmp_path / "model")
    assert first.scorer.knows("heron") and first.scorer.knows("otter")

    monkeypatch.delattr(Parser, "k_best")
    assert train(*options).status == 0
    assert incparse.load(tmp_path / "model").card["hash"] == first.card["hash"]


def test_adapting_a_model_keeps_its_vocabulary(train, tmp_path):
    train("--epochs", 1)
    start = (tmp_path / "model").rename(tmp_path / "start")
    assert train("--epochs", 1, "--start-from", start, sized=False).status == 0
    before, after = incparse.load(start), incparse.load(tmp_path / "model")
    assert after.network.vocabulary == before.network.vocabulary
    assert after.card["scores"]["dev"]["bits"] < before.card["scores"]["dev"]["bits"]


def test_a_replaced_model_takes_its_reranker_with_it(train, tmp_path):
    (tmp_path / "model").mkdir()
    for name in ("model.json", RERANKER):
        (tmp_path / "model" / name).write_text("old")
    assert train("--kind=paper", "--epochs=1", "--overwrite", sized=False).status == 0
    assert not (tmp_path / "model" / RERANKER).exists()


def test_files_whose_paths_end_alike_are_all_recorded(tmp_path):
    files = [tmp_path / version / "data" / "train" / "trees.mrg" for version in ("v1", "v2")]
    for file in files:
        file.parent.mkdir(parents=True)
        file.write_text(str(file))
    assert len(set(hashes_of(files).values())) == 2


def test_a_model_cannot_be_adapted_to_trees_with_other_labels(command, tmp_path):
    (treebank := tmp_path / "it.mrg").write_text("(FRASE (SN (NOME Ada)) (SV (VERBO ama)))")
    outcome = command("train", treebank, "--start-from=default", "-o", tmp_path / "it", "--jobs=1")
    assert (outcome.status, "leave out --start-from" in outcome.messages) == (1, True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--teacher", "paper"], "--self-train"),
        (["--self-train", "missing.txt", "--teacher", "paper"], "missing.txt"),
        (["--set", "width=3"], "no setting width"),
        (["--set", "dropout=lots"], "dropout"),
        (["--set", "dropout=15"], "dropout"),
        (["--set", "form_width=0"], "form_width"),
        (["--set", "learning_rate=1e30"], "diverged"),
        (["--start-from", "paper"], "kind paper"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(train, tmp_path, options, cause):
    outcome = train(*options)
    assert outcome.status == 1
    assert cause in outcome.messages
    assert not (tmp_path / "model" / "model.json").exists()
