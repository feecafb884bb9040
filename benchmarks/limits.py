"""Try each stated limit, at it and past it, with 4 GB of memory and a minute of processor time.

    python benchmarks/limits.py [WORD...]

Each trial whose name has one of the words runs in a process of its own. Pages are opened as a
visitor to a served app would open them. Linux only.
"""

import io
import json
import logging
import multiprocessing
import resource
import shutil
import sys
import tempfile
import time
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from streamlit.testing.v1 import AppTest

import incparse
from incparse.evaluation.browsing import IndexedRun
from incparse.evaluation.cases import unparsed_run
from incparse.evaluation.pairing import with_parses
from incparse.jobs.workers import limit_threads
from incparse.locations import home, shipped_models
from incparse.tables.layout import Layout
from incparse.tables.stimuli import read_stimuli
from incparse.trees.treebank import treebank_from_contents
from tests.fuzzing.targets import workbook_parts, zipped

MEMORY, SECONDS = 4_000_000_000, 60
CLAUSE = "the dog saw a cat that "
DEEP_WORD = "(A " * 8 + "(NN a)" + ")" * 8
SHEET = "xl/worksheets/sheet1.xml"
PARTS = workbook_parts([["sentence"], ["Dogs bark."]])


def parse(text):
    next(incparse.load().parse(text))


def link(**fields):
    page = AppTest.from_file(home() / "pages" / "read.py")
    page.query_params.update({name: str(value) for name, value in fields.items()})
    assert not page.run(timeout=3600).exception
    if page.error:
        raise incparse.InputError(page.error[0].value.replace("\\", ""))


def trees(content, name="a.mrg"):
    return unparsed_run(treebank_from_contents([(name, content)]))


def compared(gold, parse):
    IndexedRun(with_parses(trees(gold), "parses.mrg", parse))


def leaning(words, right):
    """A tree that branches all to one side."""
    if right:
        return b"(S (NN a) " * (words - 1) + b"(NN a)" + b")" * (words - 1)
    return b"(S " * (words - 1) + b"(NN a)" + b" (NN a))" * (words - 1)


def table(content, name):
    for _ in read_stimuli(io.BytesIO(content), name, Layout()).stimuli:
        pass


def workbook(old, new):
    table(zipped(PARTS | {SHEET: PARTS[SHEET].replace(old, new)}), "a.xlsx")


def padded_zip(name, megabytes):
    packed = io.BytesIO()
    archive = ZipFile(packed, "w", ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open(name, "w") as member:
        for _ in range(megabytes):
            member.write(b" " * 1_000_000)
    return packed.getvalue()


def entities():
    """Each stands for ten of the one before."""
    chain = "".join(f'<!ENTITY e{at + 1} "{f"&e{at};" * 10}">' for at in range(10))
    start = f'<!DOCTYPE worksheet [<!ENTITY e0 "ha">{chain}]><worksheet'.encode()
    sheet = PARTS[SHEET].replace(b"<worksheet", start).replace(b"Dogs", b"&e10;")
    table(zipped(PARTS | {SHEET: sheet}), "a.xlsx")


def model(**settings):
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(shipped_models()["default"], folder, dirs_exist_ok=True)
        card = json.loads(Path(folder, "model.json").read_bytes())
        card["settings"] |= settings
        Path(folder, "model.json").write_text(json.dumps(card))
        incparse.load(folder)


READ, REFUSED = "read", "refused"
TRIALS = {
    "sentence of 1,000 words": (READ, lambda: parse(CLAUSE * 166 + "ran off to bed")),
    "sentence of 3,000 tokens": (READ, lambda: parse("(a) " * 1_000)),
    "sentence of one word of 30,000 characters": (READ, lambda: parse("語" * 30_000)),
    "sentence of a million words": (REFUSED, lambda: parse("word " * 1_000_000)),
    "sentence of 10 million characters": (REFUSED, lambda: parse("a" * 10_000_000)),
    "link with a beam of a million": (READ, lambda: link(sentence=CLAUSE * 3, beam=10**6)),
    "link with 500 tokens too": (READ, lambda: link(sentence=CLAUSE * 83 + "I ran", beam=10**6)),
    "link with 501 tokens": (REFUSED, lambda: link(sentence="word " * 501)),
    "link with 10,000 sentences": (READ, lambda: link(sentence="A! " * 10_000)),
    "link to follow a deep tree": (
        READ,
        lambda: link(
            sentence="a " * 500, follow=leaning(500, True).decode().replace("(NN a)", DEEP_WORD)
        ),
    ),
    "tree 5,000 deep": (READ, lambda: IndexedRun(trees(b"(S " * 4_999 + b"(NN a" + b")" * 5_000))),
    "tree a million deep": (REFUSED, lambda: trees(b"(S " * 10**6 + b"a" + b")" * 10**6)),
    "tree of 10 MB": (REFUSED, lambda: trees(b"(S" + b" (NN a)" * 1_400_000 + b")")),
    "trees with 3,000 brackets, all wrong": (
        READ,
        lambda: compared(leaning(3_000, True), leaning(3_000, False)),
    ),
    "trees with 5,000 brackets over two words": (
        READ,
        lambda: compared(
            b"(S " * 4_999 + b"(NN a) (NN a)" + b")" * 4_999,
            b"(X " + b"(S " * 4_998 + b"(NN a)" + b")" * 4_998 + b" (NN a))",
        ),
    ),
    "upload of 10 MB of blank lines": (REFUSED, lambda: trees(b"\n" * 10_000_000)),
    "upload of 2 MB of regions": (READ, lambda: table(b"a|" * 1_000_000, "a.txt")),
    "upload of 2 MB of columns": (REFUSED, lambda: table(b"sentence" + b",a" * 10**6, "a.csv")),
    "zip that unpacks to 300 MB": (REFUSED, lambda: trees(padded_zip("a.mrg", 300), "a.zip")),
    "xlsx that unpacks to 300 MB": (REFUSED, lambda: table(padded_zip(SHEET, 300), "a.xlsx")),
    "xlsx with row 10^12": (REFUSED, lambda: workbook(b'<row r="2"', b'<row r="1000000000000"')),
    "xlsx with nested entities": (REFUSED, entities),
    "model.json with a width of 30,000": (REFUSED, lambda: model(lstm_width=30_000)),
    "model.json with a width of 2,000": (REFUSED, lambda: model(lstm_width=2_000)),
    "model.json with a width of 10^30": (REFUSED, lambda: model(node_width=10**30)),
}


def attempt(name):
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
    expected, trial = TRIALS[name]
    outcome, message = READ, ""
    try:
        trial()
    except incparse.InputError as error:
        outcome, message = REFUSED, str(error)[-70:]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{name:44}{time.process_time():5.1f} s{peak:6.0f} MB  {outcome} {message}", flush=True)
    sys.exit(outcome != expected)


def main():
    limit_threads()
    logging.disable(logging.WARNING)  # a page's tracebacks are still shown
    incparse.load()  # so that no trial is charged for importing torch
    failed = []
    for name in TRIALS:
        if any(word in name for word in sys.argv[1:] or [""]):
            process = multiprocessing.get_context("fork").Process(target=attempt, args=[name])
            process.start()
            process.join()
            failed += [f"{name} (status {process.exitcode})"] * bool(process.exitcode)
    sys.exit(f"Failed: {'; '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
