"""What the stored files of this folder give, through the public API only.

The same functions wrote expected.json with release 0.1.0, and test later releases against it.
Call them from this folder, because two of the models name their pretrained network by a
relative path.
"""

import json
from pathlib import Path

import incparse
from incparse.language.model import log_probabilities
from incparse.language.trigram_files import load_trigram

FOLDER = Path(__file__).parent
# They have words that the models know, words that they must spell out, and unusual capitals.
SENTENCES = (FOLDER / "sentences.txt").read_text("utf-8").splitlines()
BEAM = 10
MODELS_WITH_STEPS = ["default", "large", "paper"]
LANGUAGE_MODELS = ["default", "large"]
MODELS = [*MODELS_WITH_STEPS, "pcfg", "teacher", "default+rerank", "pcfg+rerank"]


def folder(model):
    """A path, so that the name is not taken for that of a shipped model."""
    return f"./{model}"


def best_parses(command, model):
    """The lines of `parse --kbest 3`, each as its log probability and its tree."""
    options = ["--tokenized", "--kbest", 3, "--beam", BEAM, "--jobs", 1]
    output = command("parse", "sentences.txt", "--model", folder(model), *options)
    lines = (line.split("\t") for line in output.splitlines() if line)
    return [[float(log_probability), tree] for log_probability, tree in lines]


def beams(model):
    """The probabilities of the three best trees after each word."""
    timeline = incparse.load(folder(model)).read(SENTENCES[0], BEAM, tokenized=True)
    return [[float(tree.probability) for tree in step.beam[:3]] for step in timeline.steps]


def surprisals(model):
    return incparse.load(folder(model)).measure(SENTENCES[0], BEAM)["surprisal"].tolist()


def sentence_probabilities(model):
    return incparse.load(folder(model)).log_probability(SENTENCES, BEAM, tokenized=True)


def trigram_probabilities():
    trigram = load_trigram(Path("trigram.safetensors.xz"))
    return log_probabilities(trigram, [sentence.split() for sentence in SENTENCES]).tolist()


def report(command):
    return json.loads(command("evaluate", "run.json", "--json"))
