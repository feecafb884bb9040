"""Accuracy on the SyntaxGym suites that Hu et al. (2020) score, beside their models.

    python benchmarks/syntaxgym.py SYNTAXGYM_FOLDER [MODEL] [BEAM]

The folder holds suites/*.json and reference_accuracy.csv.
"""

import json
import subprocess
import sys
from pathlib import Path

import pandas as pd

from incparse.search.widths import WIDE

PEERS = {"rnng_bllip-lg": "RNNG", "gpt-2-pretrained": "GPT-2"}


def main(folder: str, model: str = "default", beam: str = str(WIDE)) -> None:
    reference = pd.read_csv(Path(folder, "reference_accuracy.csv"))
    table = reference.pivot_table("accuracy", "suite", "model")[list(PEERS)].rename(columns=PEERS)
    files = [str(Path(folder, "suites", f"{name}.json")) for name in table.index]
    command = [sys.executable, "-m", "incparse", "suite", *files, "--model", model, "--beam", beam]
    report = json.loads(subprocess.check_output([*command, "--json"]))
    table.insert(0, model, list(report["suites"].values()))
    families = table.groupby(table.index.str.split("_").str[0])
    print(f"{model} {report['model_hash']}, beam {beam}, {sum(report['items'].values())} items\n")
    print(f"| Suites | {' | '.join(table.columns)} |\n|---|---|---|---|")
    for name, rows in [*families, ("all", table)]:
        print(f"| {name} ({len(rows)}) | {' | '.join(f'{mean:.3f}' for mean in rows.mean())} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
