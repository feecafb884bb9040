"""Inputs of the usual size, or a multiple of it, cut from CRAFT's test split and PLOS articles."""

import csv
import io
import json
import lzma
import re
import subprocess
import sys
from functools import cached_property
from itertools import cycle, islice

from incparse.evaluation.cases import evenly_spaced
from incparse.text.sentences import split
from incparse.trees.treebank import read_treebank

INCPARSE = [sys.executable, "-m", "incparse"]
TIMES = 10
USUAL = {
    "sentence": (25, "words"),
    "text": (2_000, "words"),
    "page": (300, "words"),
    "stimuli": (400, "words"),
    "suite": (10, "items"),
    "treebank": (15, "trees"),
    "training": (50, "trees"),
    "run": (1_000, "parses"),
    "lines": (4, "inputs"),
}


def usual_size(kind):
    return "{:,} {}".format(*USUAL[kind]) if kind else ""


class Sources:
    def __init__(self, data):
        self.data = data

    @cached_property
    def sentences(self):
        with lzma.open(self.data / "prose" / "oanc_plos.txt.xz", "rt", encoding="utf-8") as lines:
            return [sentence for line in lines for sentence in split(line)]

    @cached_property
    def short_sentences(self):
        """Sentences about as long as the items of an experiment."""
        return [each for each in self.sentences if re.fullmatch(r"([^\s|]+ ){9,17}\w+\.", each)]

    @cached_property
    def trees(self):
        files = sorted((self.data / "treebanks" / "craft" / "test").iterdir())[:4]
        return [str(tree) for tree in read_treebank(files).trees]


class Inputs:
    """Each size starts at its own place in the text, so that nothing is found in a cache."""

    def __init__(self, sources, folder, times, scale=1):
        self.sources, self.times, self.scale = sources, times, scale
        self.folder = folder / f"times-{times}"
        self.folder.mkdir(exist_ok=True)

    def resized(self, times):
        return Inputs(self.sources, self.folder.parent, times, self.scale)

    def count(self, kind):
        return max(1, round(USUAL[kind][0] * self.times * self.scale))

    def _from(self, items):
        return islice(cycle(items), 100 * self.times, None)

    def _up_to(self, words, sentences):
        taken = []
        for sentence in self._from(sentences):
            taken.append(sentence)
            if (words := words - len(sentence.split())) <= 0:
                return taken
        return taken

    def _write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")
        return self.folder / name

    @cached_property
    def words(self):
        """One sentence, of clauses joined by semicolons."""
        length = USUAL["sentence"][0] * self.times
        clauses = (each[:-1] for each in self._up_to(length, self.sources.short_sentences))
        return " ".join("; ".join(clauses).split()[:length]).rstrip(",;") + "."

    @cached_property
    def sentence(self):
        return self._write("sentence.txt", self.words)

    @cached_property
    def text(self):
        return self._prose("text")

    @cached_property
    def page(self):
        """A shorter input, for the slower parsers."""
        return self._prose("page")

    def _prose(self, kind):
        sentences = self._up_to(self.count(kind), self.sources.sentences)
        return self._write(f"{kind}.txt", "\n\n".join(sentences))

    @cached_property
    def stimuli(self):
        sentences = self._up_to(self.count("stimuli"), self.sources.short_sentences)
        rows = [(at // 2, "ab"[at % 2], 5, each) for at, each in enumerate(sentences)]
        csv.writer(table := io.StringIO()).writerows(
            [("item", "condition", "critical", "sentence"), *rows]
        )
        return self._write("stimuli.csv", table.getvalue())

    @cached_property
    def reading_times(self):
        """Twenty readers of the stimuli. Only the size of the table matters."""
        with self.stimuli.open(encoding="utf-8", newline="") as file:
            sentences = [row["sentence"].split() for row in csv.DictReader(file)]
        rows = [
            f"{reader},{number},{place},{250 + 9 * len(word) + 7 * reader * place % 90}"
            for reader in range(20)
            for number, words in enumerate(sentences, 1)
            for place, word in enumerate(words, 1)
        ]
        return self._write("times.csv", "\n".join(["reader,sentence_id,word_index,rt", *rows]))

    @cached_property
    def suite(self):
        def condition(name, text):
            return {"condition_name": name, "regions": [{"region_number": 1, "content": text}]}

        sentences = islice(self._from(self.sources.short_sentences), self.count("suite"))
        items = [
            {"conditions": [condition("kept", each), condition("swapped", _swapped(each, 3))]}
            for each in sentences
        ]
        suite = {"predictions": ["(1;%kept%) < (1;%swapped%)"], "items": items}
        return self._write("suite.json", json.dumps(suite))

    @cached_property
    def treebank(self):
        return self._trees("treebank")

    @cached_property
    def training(self):
        return self._trees("training")

    def _trees(self, kind):
        trees = evenly_spaced(self.sources.trees, self.count(kind))
        return self._write(f"{kind}.mrg", "\n".join(islice(cycle(trees), self.count(kind))))

    @cached_property
    def run(self):
        """A saved run, made long by repeating a short one."""
        seed = self.folder.parent / "run.json"
        if not seed.exists():
            gold = self._write("seed.mrg", "\n".join(evenly_spaced(self.sources.trees, 50)))
            command = [*INCPARSE, "evaluate", gold, "--beam", "5", "--save", seed]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        saved = json.loads(seed.read_bytes())
        saved["cases"] = list(islice(cycle(saved["cases"]), self.count("run")))
        return self._write("run.json", json.dumps(saved))

    def for_task(self, task):
        """The inputs of an application. A transcript is one input, however long."""
        sentences = list(islice(self._from(self.sources.short_sentences), self.count("lines")))
        return [
            _observed(task, each)
            for each in ([" ".join(sentences)] if task == "boundaries" else sentences)
        ]

    def long_input(self, task):
        return _observed(task, self.words)

    def task_file(self, task):
        inputs = self.for_task(task)
        return self._write(f"{task}.txt", ("\n\n" if "\n" in inputs[0] else "\n").join(inputs))


def _observed(task, text):
    """What the task's channel might make of the text. Candidates differ by a swap of two words."""
    if task in ("speech", "translation"):
        return "\n".join(_swapped(text, place) for place in range(5))
    if task == "boundaries":
        return " ".join(re.findall(r"[\w'-]+", text.lower()))
    if task == "disfluency":
        return re.sub(r"(^|; )((?:\S+ ){3})((?:\S+ ){2})", r"\1\2\3uh \3", text)
    return text.replace(",", "") if task == "commas" else text


def _swapped(sentence, place):
    words = sentence.split()
    words[place], words[place + 1] = words[place + 1], words[place]
    return " ".join(words)
