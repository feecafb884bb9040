"""Compare our PARSEVAL counts with EVALB's, sentence by sentence.

    python benchmarks/evalb_agreement.py EVALB COLLINS.prm GOLD PARSES

EVALB is the program. GOLD and PARSES have one tree a line, and no empty elements. EVALB gets the
files as they are, but with the gold tags in both and `"` among its deleted labels.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from incparse.evaluation.cases import unparsed_run
from incparse.evaluation.pairing import with_parses
from incparse.evaluation.report import scores
from incparse.trees.treebank import read_treebank

TAG = re.compile(r"(?<=\()[^\s()]+(?= [^\s()]+\))")


def with_tags_of(gold: str, parse: str) -> str:
    tags = iter(TAG.findall(gold))
    return TAG.sub(lambda tag: next(tags, tag[0]), parse)


def evalb_rows(program: Path, settings: Path, gold: Path, parses: Path) -> list[list[str]]:
    lines = [file.read_text(encoding="utf-8").splitlines() for file in (gold, parses)]
    with tempfile.TemporaryDirectory() as folder:
        prm, retagged = Path(folder, "settings.prm"), Path(folder, "parses.mrg")
        prm.write_text(settings.read_text() + '\nDELETE_LABEL "\nMAX_ERROR 100000\n')
        retagged.write_text("\n".join(map(with_tags_of, *lines)) + "\n", encoding="utf-8")
        output = subprocess.check_output([program, "-p", prm, gold, retagged], text=True)
    print(*(line for line in output.splitlines() if "FMeasure" in line), sep="\n")
    return [
        row for row in map(str.split, output.splitlines()) if len(row) == 12 and row[0].isdigit()
    ]


def main(program: Path, settings: Path, gold: Path, parses: Path) -> None:
    cases = with_parses(unparsed_run(read_treebank([gold])), str(parses), parses.read_bytes()).cases
    accepted = differing = 0
    for case, row in zip(cases, evalb_rows(program, settings, gold, parses), strict=True):
        if row[2] == "0":
            ours = case.tally
            counts = [ours.matched, ours.gold, ours.proposed, ours.crossing, ours.words]
            accepted += 1
            if [len(case.words), *counts] != [int(row[1]), *map(int, row[5:10])]:
                differing += 1
                print(f"line {case.line}: {ours}, but EVALB gives {' '.join(row)}")
    print(f"EVALB accepts {accepted} of {len(cases)} sentences; {differing} differ.")
    print(f"Our F1 is {scores(cases)['f1']:.2f}.")
    sys.exit(bool(differing))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
