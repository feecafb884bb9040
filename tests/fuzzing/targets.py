"""Each of our readers as a function of bytes, with what a user would do next.

A target may raise InputError. Anything else that it raises is a bug.
"""

import io
import json
import shutil
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode
from xml.etree import ElementTree
from zipfile import ZIP_DEFLATED, ZipFile

import incparse
from incparse.classroom import findings
from incparse.classroom.lessons import read_lesson
from incparse.evaluation.browsing import Filters, IndexedRun
from incparse.evaluation.cases import sampled, unparsed_run
from incparse.evaluation.comparison import compare
from incparse.evaluation.explaining import explain
from incparse.evaluation.pairing import with_parses
from incparse.evaluation.running import run_parser
from incparse.evaluation.saving import json_from_run, run_from_json
from incparse.evaluation.suites import score_suite
from incparse.evaluation.tables import csv_from_table
from incparse.figures.figure import derivation_figure, tree_figure
from incparse.grammar.steps import Grammar, steps_from_tree, tree_from_steps
from incparse.locations import home
from incparse.measures.export import write_delimited, write_workbook
from incparse.measures.request import Request, Unit
from incparse.measures.table import MeasureTable
from incparse.measures.trail import trail_of
from incparse.models.calibration import Thresholds
from incparse.tables.layout import Layout, TableFormat
from incparse.tables.reading_times import numbers, read_times
from incparse.tables.stimuli import read_stimuli
from incparse.tables.syntaxgym import read_suite
from incparse.trees.treebank import treebank_from_contents
from tests.fuzzing import counted
from tests.fuzzing.counted import RELEASED, tiny_parser

NEXT_FILE = b"\n=====\n"  # several files travel as one input: a name, a line break, the content

_PARSED_ONE_IN = 8  # parsing is slower than reading, so only some inputs go on to it
_TREES = b"""*x* A title *x*
( (S (NP-SBJ-1 (NP (DT The) (NN dog)) (PP (IN in) (NP (-LRB- -LRB-) (NN town))))
    (VP (VBD barked) (S (NP (-NONE- *-1)))) ('' ") (. .)) )
(ROOT (S (CODE <bracket>) (NP (PRP It)) (VP (VBD fell))))
"""
_TABLES = [
    b'Title\n\nitem,condition,sentence\n1,a,"Dogs|bark, loudly."\n2,b,"Cats\nsleep."\n',
    b"story\tzone\tword\tregion\trt\n1\t1\tDogs\t1\t312,5\n1\t2\tbark.\t2\t300\n1\t3\tNo\t1\t\n",
    b'Mr. Smith can\'t go.\n"Why not?" she asked\n',
]
_LINKS = {
    "read": {"sentence": "It fell. Why?", "word": 2, "part": 1, "tokenized": 0}
    | {"follow": "(S (NP (PRP It)) (VP (VBD fell)) (. .))"},
    "compare": {"compare": "sentences", "first": "It fell.", "second": "We fell.", "rival": "paper"}
    | {"first_at": 1, "second_at": 2, "word": 1},
    "applications": {"task": "Extract"},
    "lessons": {"lesson": "2-pp-attachment", "example": "Control", "word": 3},
}


class Target(NamedTuple):
    run: Callable[[bytes], object]
    seeds: Callable[[], list[bytes]]


def joined(files):
    return NEXT_FILE.join(name.encode() + b"\n" + content for name, content in files.items())


def parted(data):
    parts = (part.partition(b"\n") for part in data.split(NEXT_FILE))
    return {name.decode("latin-1"): content for name, _, content in parts}


def zipped(files, compression=ZIP_DEFLATED):
    with ZipFile(content := io.BytesIO(), "w", compression) as archive:
        for name, member in files.items():
            with archive.open(name.replace("\0", "") or "blank", "w") as file:
                file.write(member)
    return content.getvalue()


def workbook_parts(rows):
    write_workbook(content := io.BytesIO(), rows[0], rows[1:])
    with ZipFile(content) as book:
        wanted = [name for name in book.namelist() if "theme" not in name and "Props" not in name]
        return {name: book.read(name) for name in wanted}


def _is_parsed(data):
    return len(data) % _PARSED_ONE_IN == 0


def _draw(figure):
    ElementTree.fromstring(figure.render("svg"))
    figure.render("tikz")


def _inspect(run):
    indexed = IndexedRun(run)
    json.dumps(indexed.totals, ensure_ascii=False, allow_nan=False).encode()
    csv_from_table(indexed.select(None, Filters())).encode()
    indexed.confusions("phrases")
    compare(run, run)
    for case in run.cases:
        explain(case)
        _draw(tree_figure(case.parse_tree or case.gold_tree))


def treebanks(data):
    treebank = treebank_from_contents([("a.zip" if data.startswith(b"PK") else "a.mrg", data)])
    gold = unparsed_run(treebank)
    for tree, case in zip(treebank.trees, gold.cases, strict=True):
        assert str(case.gold_tree) == case.gold
        for grammar in Grammar:
            assert str(tree_from_steps(steps_from_tree(tree, grammar), tree.words())) == case.gold
    if _is_parsed(data):
        run = run_parser(tiny_parser(), "tiny", sampled(gold, 2), 2, gold_tags=len(data) % 3 == 0)
        _inspect(run_from_json("run.json", json_from_run(run).encode()))
        with_parses(gold, "parses.mrg", data)


def _measure(data, name):
    stimuli = read_stimuli(io.BytesIO(data), name, Layout(running_text=len(data) % 5 == 0))
    if not _is_parsed(data):
        for stimulus in stimuli.stimuli:
            assert {len(word.cells) for word in stimulus.words} == {len(stimuli.columns)}
        return
    table = MeasureTable(tiny_parser(), stimuli, Request(1, list(Unit)[len(data) % 3], 1))
    rows = [row for sentence in table for row in sentence.rows]
    assert all(len(row) == len(table.header) for row in rows)
    write_delimited(text := io.StringIO(), table.header, rows)
    text.getvalue().encode()
    write_workbook(content := io.BytesIO(), table.header, rows)
    with ZipFile(content) as book:
        ElementTree.fromstring(book.read("xl/worksheets/sheet1.xml"))


def tables(data):
    name = ["a.csv", "a.txt", "a.tsv"][len(data) % 7 % 3]
    if data.startswith(b"PK") or NEXT_FILE in data:
        name, data = "a.xlsx", data if data.startswith(b"PK") else zipped(parted(data))
    if len(data) % 11 == 0:
        numbers(read_times(data, name, ["item", "word"], TableFormat()).iloc[:, -1])
    _measure(data, name)


def _table_seeds():
    parts = workbook_parts([["item", "sentence"], [1, "Dogs bark."], [2.5, "Cats sleep."]])
    return [*_TABLES, joined(parts), zipped(parts)]


def suites(data):
    suite = read_suite(data, "a.json")
    _measure(data, "a.json")
    if _is_parsed(data):
        json.dumps(score_suite(tiny_parser(), 1, suite), allow_nan=False)


def _suite_seeds():
    regions = [{"region_number": 1, "content": "Dogs"}, {"region_number": 2, "content": "bark ."}]
    suite = {
        "meta": {"name": "agreement", "metric": "mean"},
        "region_meta": {"1": "subject"},
        "predictions": [{"formula": "[(2;%a%) - 1.5 < (*;%b%)] & [(1;%a%) = (1;%b%)]"}, "1 > 0"],
        "items": [
            {
                "item_number": 1,
                "conditions": [{"condition_name": name, "regions": regions} for name in "ab"],
            }
        ],
    }
    return [json.dumps(suite).encode()]


def lessons(data):
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "mine.toml")).write_bytes(data)
        lesson = read_lesson(file)
    for example in lesson.examples.values():
        if example.intended and _is_parsed(data):
            scorer, [timeline] = (
                tiny_parser().scorer,
                tiny_parser().timelines([example.sentence], 2),
            )
            trail = trail_of(example.intended, timeline, scorer)
            findings.outcome(timeline, trail)
            list(findings.describe_history(timeline, trail, Thresholds()))
            list(findings.compare_principles(scorer, example, trail))
            findings.longest_path(example.intended, Grammar.EAGER)
            findings.waiting_subjects(example.intended)
            _draw(derivation_figure(example.intended, Grammar.ADJUNCTION))


def _lesson_seeds():
    files = sorted((home() / "assets" / "lessons").glob("*.toml"))[:2]
    return [file.read_bytes() for file in files]


def runs(data):
    _inspect(run_from_json("run.json", data))


def models(data):
    """The input replaces one file of a model folder."""
    kind, _, name = data.partition(b"\n")[0].decode("latin-1").partition("/")
    if (kind, name) not in _model_files():
        return
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(RELEASED / kind, folder, dirs_exist_ok=True)
        Path(folder, name).write_bytes(data.partition(b"\n")[2])
        parser = incparse.load(folder)
    assert next(parser.parse("Maria admires it.", 2)).leaves() == ["Maria", "admires", "it", "."]


@cache
def _model_files():
    files = [*RELEASED.glob("default/*"), *RELEASED.glob("paper/*")]
    return [(file.parent.name, file.name) for file in sorted(files) if file.suffix != ".xz"]


def _model_seeds():
    files = {
        f"{kind}/{name}": (RELEASED / kind / name).read_bytes() for kind, name in _model_files()
    }
    return [joined({name: content}) for name, content in files.items() if len(content) < 20_000]


def links(data):
    """The page's name, and the query of its address."""
    from streamlit.testing.v1 import AppTest

    name, _, query = data.decode(errors="replace").partition("?")
    page = AppTest.from_file(home() / "pages" / f"{name if name in _LINKS else 'read'}.py")
    page.query_params.update({"beam": "2"} | dict(parse_qsl(query, keep_blank_values=True)))
    for failure in page.run(timeout=600).exception:
        raise AssertionError(f"{failure.message} at {failure.stack_trace[-1]}")


def _link_seeds():
    common = {"model": "default", "beam": 2}
    return [
        f"{name}?{urlencode(common | fields, safe='()')}".encode()
        for name, fields in _LINKS.items()
    ]


TARGETS = {
    "treebanks": Target(treebanks, lambda: [_TREES, zipped({"news/a.mrg": _TREES})]),
    "tables": Target(tables, _table_seeds),
    "suites": Target(suites, _suite_seeds),
    "lessons": Target(lessons, _lesson_seeds),
    "runs": Target(runs, lambda: [(RELEASED / "run.json").read_bytes()]),
    "models": Target(models, _model_seeds),
    "pcfg": Target(counted.pcfg, counted.pcfg_seeds),
    "trigram": Target(counted.trigram, counted.trigram_seeds),
    "applications": Target(counted.applications, counted.application_seeds),
    "links": Target(links, _link_seeds),
}
