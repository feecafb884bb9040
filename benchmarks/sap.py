"""Garden-path effects on the SAP benchmark, beside those of human readers.

    python benchmarks/sap.py SAP_FOLDER [MODEL] [BEAM]

The folder holds items_ClassicGP.csv and effects_by_construction.csv.
"""

import sys
from pathlib import Path

import pandas as pd

import incparse
from incparse.jobs.workers import limit_threads
from incparse.measures import effects
from incparse.search.widths import WIDE

CONSTRUCTIONS = {"NPS": "NP/S", "NPZ": "NP/Z", "MVRR": "MV/RR"}
MEASURES = ["surprisal", "syntactic_surprisal", "lexical_surprisal", "reanalysis_kl", "reanalysis"]
PLACES = [0, 1, 2]


def garden_paths(folder: Path, model: str, beam: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The measured words, and the condition, item and place of each."""
    columns = ["ambiguous", "unambiguous"]
    rows = incparse.load(model).measure(folder / "items_ClassicGP.csv", beam, columns=columns)
    is_ambiguous = rows["sentence_column"] == "ambiguous"
    critical = rows["disambPositionAmb"].where(is_ambiguous, rows["disambPositionUnamb"])
    condition = rows["condition"].str.split("_").str[0] + " " + rows["sentence_column"]
    place = effects.offsets(rows, critical)
    return rows, pd.DataFrame({"condition": condition, "item": rows["item"], "place": place})


def main(folder: str, model: str = "default", beam: str = str(WIDE)) -> None:
    limit_threads()
    rows, design = garden_paths(Path(folder), model, int(beam))
    human = pd.read_csv(Path(folder, "effects_by_construction.csv")).query("source == 'human'")
    print(
        f"{model} {rows['model_hash'][0]}, beam {beam}; {sum(rows['status'] != 'ok')} words not ok"
    )
    print("Ambiguous less control, and in brackets the items where it is higher.\n")
    print("| Construction | Measure | Critical word | Next | Next but one |\n|---|---|---|---|---|")
    for code, name in CONSTRUCTIONS.items():
        items = design["item"][design["condition"] == f"{code} ambiguous"].nunique()
        for measure in MEASURES:
            values = effects.item_values(rows, measure, design)
            found = effects.item_effects(values, f"{code} ambiguous", f"{code} unambiguous")
            at_places = [found["value"][found["place"] == place] for place in PLACES]
            cells = [f"{each.mean():.2f} ({sum(each > 0)}/{items})" for each in at_places]
            print(f"| {name} | `{measure}` | {' | '.join(cells)} |")
        times = human[human["coef"] == f"GPE_{code}"].set_index("ROI")["mean"]
        print(f"| {name} | readers, ms | {' | '.join(f'{times[at]:.0f}' for at in PLACES)} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
