"""Time `incparse measure` on Natural Stories, and fit its measures to reading times.

    python benchmarks/natural_stories.py STORIES_FOLDER [MODEL] [BEAM]

The folder holds all_stories.tok and word_rts.tsv. GPT-2 needs the extra `large`. Each story's log
reading times are predicted by least squares from the other nine, with every predictor given for
the word and for the word before.
"""

import io
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from scipy import stats

from incparse.jobs.workers import limit_threads
from incparse.models.encoders.pretrained import pretrained
from incparse.search.widths import WIDE

BASELINES = {
    "length and frequency": ["length", "log_frequency"],
    "those and GPT-2": ["length", "log_frequency", "gpt2"],
}
ADDITIONS = {
    "surprisal": ["surprisal"],
    "its two parts": ["syntactic_surprisal", "lexical_surprisal"],
    "surprisal and reanalysis": ["surprisal", "reanalysis_kl", "reanalysis"],
    "GPT-2's surprisal": ["gpt2"],
}
WINDOW = 1024


def measured(file: Path, model: str, beam: str) -> pd.DataFrame:
    command = [sys.executable, "-m", "incparse", "measure", str(file), "--model", model]
    started = time.monotonic()
    output = subprocess.run([*command, "--beam", beam], stdout=subprocess.PIPE, check=True).stdout
    seconds = time.monotonic() - started
    rows = pd.read_csv(io.BytesIO(output), keep_default_na=False, na_values="NA")
    print(f"{model} {rows['model_hash'][0]}, beam {beam}: {len(rows):,} rows in {seconds:.1f} s")
    return rows


@torch.inference_mode()
def gpt2_surprisals(words: pd.Series) -> np.ndarray:
    """The surprisals of a story's words, given the story so far or at least half a window."""
    tokenizer, network = pretrained("openai-community/gpt2", predicts_words=True)
    encoding = tokenizer(" ".join(words), return_offsets_mapping=True)
    pieces = torch.tensor([tokenizer.bos_token_id, *encoding["input_ids"]])
    costs: list[float] = []
    while len(costs) < len(pieces) - 1:
        first = max(0, len(costs) - WINDOW // 2)
        window = pieces[first : first + WINDOW]
        logits = network(window[None, :-1]).logits[0]
        losses = torch.nn.functional.cross_entropy(logits, window[1:], reduction="none")
        costs += losses[len(costs) - first :].tolist()
    piece_ends = [end for _, end in encoding["offset_mapping"]]
    owners = np.searchsorted((words.str.len() + 1).cumsum() - 1, piece_ends)
    return np.bincount(owners, costs) / np.log(2)


def held_out(rows: pd.DataFrame, predictors: list[str]) -> tuple[np.ndarray, float]:
    """Each word's log likelihood, and the share of variance explained."""
    names = [*predictors, *(f"previous_{name}" for name in predictors)]
    inputs, times = rows[names].assign(one=1).to_numpy(float), np.log(rows["gmean_rt"].to_numpy())
    errors, likelihoods = np.zeros(len(rows)), np.zeros(len(rows))
    for story in rows["item"].unique():
        is_test = (rows["item"] == story).to_numpy()
        residuals = times - inputs @ np.linalg.lstsq(inputs[~is_test], times[~is_test])[0]
        errors[is_test] = residuals[is_test]
        likelihoods[is_test] = stats.norm.logpdf(errors[is_test], scale=residuals[~is_test].std())
    return likelihoods, 1 - np.mean(errors**2) / times.var()


def main(folder: str, model: str = "default", beam: str = str(WIDE)) -> None:
    limit_threads()
    rows = measured(Path(folder, "all_stories.tok"), model, beam)
    rows["gpt2"] = rows.groupby("item")["word"].transform(gpt2_surprisals)
    names = sorted({name for group in (BASELINES | ADDITIONS).values() for name in group})
    rows = rows.join(rows.groupby("item")[names].shift().add_prefix("previous_"))
    times = pd.read_csv(Path(folder, "word_rts.tsv"), sep="\t", quoting=3)
    rows = rows.merge(times[["item", "zone", "gmean_rt"]])
    rows = rows.dropna(subset=[*names, *(f"previous_{name}" for name in names)])
    print(f"{len(rows):,} of the {len(times):,} words with a time have every predictor.\n")
    print("| Baseline | Added | Gain in log likelihood | Stories that gain | R² before | after |")
    print("|---|---|---|---|---|---|")
    for baseline, predictors in BASELINES.items():
        before, explained_before = held_out(rows, predictors)
        for addition, added in ADDITIONS.items():
            if added[0] not in predictors:
                after, explained = held_out(rows, predictors + added)
                gains = pd.Series(after - before, rows.index).groupby(rows["item"]).sum()
                gain = f"{gains.sum():.0f} | {sum(gains > 0)}/{len(gains)}"
                fits = f"{explained_before:.3f} | {explained:.3f}"
                print(f"| {baseline} | {addition} | {gain} | {fits} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
