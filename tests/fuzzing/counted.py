"""Targets for the models that are made of counts, and for the applications' input."""

import json
import lzma
import tempfile
from functools import cache
from pathlib import Path

import incparse
from incparse.applications.channels.lists import lists_from_text
from incparse.applications.registry import TASKS
from incparse.inputs.decoding import text_from_bytes
from incparse.language.model import log_probabilities
from incparse.language.trigram import train_trigram
from incparse.language.trigram_files import load_trigram, save_trigram
from incparse.locations import RERANKER, home
from incparse.models.pcfg.counting import counts_of, pooled, symbols_of
from incparse.models.pcfg.store import save_pcfg
from incparse.reranking.reranker import save_weights
from incparse.trees.treebank import read_treebank

RELEASED = home() / "tests" / "released"
WORDS = ["Maria", "admires", "it", "."]


@cache
def tiny_parser():
    return incparse.load(RELEASED / "default")


@cache
def _pcfg_files():
    trees = read_treebank([home() / "assets" / "sentences" / "textbook_dev.mrg"]).trees[:12]
    symbols = symbols_of(trees, head_words=3)
    with tempfile.TemporaryDirectory() as folder:
        save_pcfg(Path(folder), symbols, *pooled([counts_of(trees, symbols)]), {}, {})
        save_weights(Path(folder), {"first stage": 1.0, "second opinion": 0.5}, {})
        return {file.name: file.read_bytes() for file in sorted(Path(folder).iterdir())}


def pcfg(data):
    """The input names one file of the folder, and replaces it. JSON is compressed if it must be."""
    name, _, content = data.partition(b"\n")
    if (name := name.decode("latin-1")) not in _pcfg_files():
        return
    if name.endswith(".xz") and content.startswith(b"{"):
        content = lzma.compress(content, preset=0)
    with tempfile.TemporaryDirectory() as folder:
        for each, given in (_pcfg_files() | {name: content}).items():
            Path(folder, each).write_bytes(given)
        assert next(incparse.load(folder, rerank=True).parse(" ".join(WORDS))).leaves() == WORDS


def pcfg_seeds():
    files = [*_pcfg_files().items(), (RERANKER, lzma.decompress(_pcfg_files()[RERANKER]))]
    return [name.encode() + b"\n" + content for name, content in files]


@cache
def _trigram_file():
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "trigram")
        save_trigram(file, train_trigram([WORDS, WORDS[1:]], tiny_parser().network.words), {})
        return file.read_bytes()


def trigram(data):
    """The input overwrites the start of the file, or of what it unpacks to."""
    packed = not data.startswith(b"\0")
    whole = _trigram_file() if packed else lzma.decompress(_trigram_file())
    content = data[not packed :] + whole[len(data) - (not packed) :]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "trigram")
        file.write_bytes(content if packed else lzma.compress(content, preset=0))
        log_probabilities(load_trigram(file), [WORDS])


def trigram_seeds():
    return [_trigram_file()[:200], b"\0" + lzma.decompress(_trigram_file())[:6_000]]


def applications(data):
    """The task's name on one line, and then its file."""
    name, _, text = text_from_bytes(data[:600], "input").partition("\n")
    task, lines = TASKS.get(name, TASKS["speech"]), text.split("\n")
    lists = lists_from_text("".join(line + "\n" for line in lines))
    inputs = [each for _, each in lists] if task.takes_lists else list(filter(str.strip, lines))
    for result in task.run(inputs, tiny_parser(), beam=1):
        result.text.encode()
        json.dumps(result.as_json(), allow_nan=False)


def application_seeds():
    listed = json.dumps({"hypotheses": [{"text": "dogs bark", "score": -1.5}, "dog sparks"]})
    examples = [("speech", listed), *((task.name, task.example) for task in TASKS.values())]
    return [f"{name}\n{text}".encode() for name, text in examples]
