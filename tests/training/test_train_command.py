"""`incparse train`, from treebank and text to a model that parses."""

import json
import lzma
import shutil

import pytest

import incparse
from incparse.evaluation.parseval import tally, total
from incparse.locations import RERANKER, shipped_folders
from incparse.models.calibration import CALIBRATION
from incparse.models.folder import read_card
from incparse.parser import Parser
from incparse.text.tokenized import sentence_from_tokens
from incparse.training.plan import files_trained_on, hashes_of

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


def test_a_replaced_model_takes_its_reranker_and_calibration_with_it(train, tmp_path):
    (tmp_path / "model").mkdir()
    for name in ("model.json", RERANKER, CALIBRATION, "counts.safetensors.xz"):
        (tmp_path / "model" / name).write_text("old")
    assert train("--kind=paper", "--epochs=1", "--overwrite", sized=False).status == 0
    left = {file.name for file in (tmp_path / "model").iterdir()}
    assert left == {"model.json", "universe.json", "vocabulary.json", "weights.safetensors"}


def test_a_reranker_is_refused_the_training_files_of_any_ancestor(
    command, train, textbook, tmp_path
):
    train("--epochs", 1)
    parent, files = tmp_path / "model", [tmp_path / "trees.mrg"]
    (parent / CALIBRATION).write_text("the first model's")
    for generation in (1, 2):
        files.append(tmp_path / f"trees{generation}.mrg")
        files[-1].write_text(str(textbook[generation]))
        child = tmp_path / f"model{generation}"
        adapting = ["--start-from", parent, "--epochs=1", "--jobs=1", "-o", child]
        assert command("train", files[-1], *adapting).status == 0
        assert not (child / CALIBRATION).exists()
        shutil.rmtree(parent)
        parent = child
    for file in files:
        reranking = ["--kind=reranker", "--start-from", parent, "-o", tmp_path / "reranked"]
        assert "was trained on 1 of these" in command("train", file, *reranking).messages


def test_an_old_card_inherits_the_training_files_of_its_shipped_parent():
    default = read_card(shipped_folders()["default"])
    adapted = {"training": {"files": {"mine.mrg": "abc"}, "started_from": default["hash"]}}
    prose = default["training"]["self_training"]["files"]
    expected = {"abc", *default["training"]["files"].values(), *prose.values()}
    assert files_trained_on(adapted) == expected


@pytest.mark.parametrize(
    "options",
    [
        ["--kind=pcfg", "--seed=2"],
        ["--kind=pcfg", "--epochs=2"],
        ["--kind=pcfg", "--work=elsewhere"],
        ["--kind=pcfg", "--set=lists=0", "--set=variance=1"],
        ["--kind=pcfg", "--set=folds=1", "--set=beam=5"],
        ["--kind=reranker", "--start-from=paper", "--device=cuda"],
    ],
)
def test_an_option_that_would_do_nothing_is_refused(command, tmp_path, options):
    outcome = command("train", tmp_path / "trees.mrg", "-o", tmp_path / "model", *options)
    assert outcome.status == 1 and "has no effect" in outcome.messages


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
        (["--set", "learning_rate=Infinity"], "learning_rate"),
        (["--set", "word_vectors"], "NAME=VALUE"),
        (["--set", "forms=10", "--set", "forms=20"], "two values"),
        (["--kind", "tiny"], "no kind tiny"),
        (["--start-from", "paper"], "kind paper"),
        (["--start-from", "large", "--kind", "default"], "of the kind large"),
        (["--start-from", "default", "--set", "dropout=0.5"], "built with dropout=0.15"),
        (["--start-from", "large", "--set", "language_model=other"], "built with language_model="),
        (["--start-from", "large", "--set", "language_model_layers=12"], "layers=6"),
        (["--start-from", "large", "--set", "tuning_rank=8"], "tuning_rank=32"),
        (["--kind=large", "--set=tuned_layers=0", "--set=tuning_rank=8"], "no effect"),
        (["--kind=paper", "--set", "tags_proposed=0"], "above 0"),
        (["--kind=paper", "--set", "tag_odds=2"], "from 0 to 1"),
        (["--gold-weight", 2], "--gold-weight has no effect"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(train, tmp_path, options, cause):
    outcome = train(*options, sized=cause == "diverged")
    assert outcome.status == 1
    assert cause in outcome.messages
    assert not (tmp_path / "model" / "model.json").exists()


def test_a_counted_model_is_written_only_when_its_reranker_is_ready(
    command, paper, textbook, tmp_path, monkeypatch
):
    def fill_the_disk(*arguments):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("incparse.training.reranker.cross_validate", fill_the_disk)
    (trees := tmp_path / "trees.mrg").write_text("\n".join(map(str, textbook[:5])))
    folder = shutil.copytree(paper.folder, tmp_path / "model")
    assert command("train", trees, "--kind=pcfg", "-o", folder, "--overwrite").status == 1
    assert incparse.load(folder).card == paper.card
