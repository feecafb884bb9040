"""Train the channel that guesses deleted marks and capitals: assets/applications/marks.npz.

python benchmarks/train_marks.py DATA [--steps N]

It reads DATA/prose/*.txt.xz and the training trees of MASC and GUM in DATA/treebanks.
"""

import lzma
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import torch
import typer
from safetensors.torch import load_file
from torch.nn.functional import cross_entropy, dropout

import incparse
from incparse.applications.calibration.tuning import assets
from incparse.applications.channels.marks import EDGE, FORM_WIDTH, MARKS, MarkTagger, is_spoken
from incparse.jobs.batching import chunks
from incparse.jobs.workers import limit_threads
from incparse.models.folder import WEIGHTS
from incparse.models.generative.forms import describe
from incparse.text.tokens import plain_form, tokenize
from incparse.trees.treebank import read_treebank

FORMS, WINDOW, WINDOWS = 16_000, 48, 48
BARE_SHARE, TREEBANK_SHARE = 0.4, 0.17  # of the windows in a batch
DROPOUT = 0.15
UNMARKED = -100  # a label that the loss passes over
PAUSES = (",", ";", ":", "--")

Passage = list[list[str]]
Row = tuple[str, int, int]  # a token, the mark before it, and its casing


def without_commas(passage: Passage) -> Iterator[Row]:
    for sentence in passage:
        mark = 0
        for token in [*sentence, EDGE]:
            if token != ",":
                yield token, mark, UNMARKED
            mark = int(token == ",")


def bare(passage: Passage) -> Iterator[Row]:
    mark = 0
    for sentence in passage:
        if not any(map(is_spoken, sentence)):
            continue
        opens = True
        for token in sentence:
            if is_spoken(token):
                yield token, mark, UNMARKED if opens else describe(token).casing
                mark, opens = 0, False
            elif token in PAUSES and not opens:
                mark = MARKS.index(",")
        mark = MARKS.index("?" if "?" in sentence[-2:] else ".")
    yield EDGE, mark, UNMARKED


def prose(folder: Path) -> Iterator[Passage]:
    for file in sorted(folder.glob("*.txt.xz")):
        with lzma.open(file, "rt", encoding="utf-8") as lines:
            for paragraphs in chunks(lines, lambda _: 1, 3):
                sentences = [each for line in paragraphs for each in incparse.split(line)]
                yield [[plain_form(token.text) for token in tokenize(each)] for each in sentences]


def new_tagger(passages: list[Passage]) -> MarkTagger:
    """Its word vectors start as the main components of those of `default`."""
    parser = incparse.load()
    known = {form: number for number, form in enumerate(parser.network.vocabulary["forms"])}
    counts = Counter(token.lower() for each in passages for words in each for token in words)
    forms = ["", EDGE, *(form for form, _ in counts.most_common() if form in known)][:FORMS]
    vectors = load_file(parser.folder / WEIGHTS)["words.embedding"].float()
    vectors = vectors[[known[form] for form in forms]]
    components = torch.linalg.svd(vectors - vectors.mean(0), full_matrices=False)[0][:, :FORM_WIDTH]
    tagger = MarkTagger(forms)
    tagger.forms.weight.data = (0.5 * components / components.std()).contiguous()
    tagger.clues.weight.data *= 0.15
    return tagger


def stream(tagger: MarkTagger, passages: list[Passage], is_bare: bool) -> torch.Tensor:
    """One row a token: its codes, then its two labels."""
    encode = cache(lambda token: tagger.encode(token, is_bare))
    rows = (row for each in passages for row in (bare if is_bare else without_commas)(each))
    codes = ((*encode(token), mark, casing) for token, mark, casing in rows)
    return torch.from_numpy(np.fromiter(codes, (np.int16, 6)))


def fit(tagger: MarkTagger, streams: list[tuple[torch.Tensor, float]], steps: int) -> None:
    optimiser = torch.optim.AdamW(tagger.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 5e-3, steps, pct_start=0.03, anneal_strategy="linear", cycle_momentum=False
    )
    for step in range(steps):
        windows = [
            rows[
                torch.arange(WINDOW)[:, None]
                + torch.randint(len(rows) - WINDOW, [round(share * WINDOWS)])
            ]
            for rows, share in streams
        ]
        batch = torch.cat(windows, dim=1).long()
        with torch.autocast("cpu"):
            given = dropout(tagger.embed(batch[..., :4]), DROPOUT)
            scores = tagger.output(tagger.lstm(given)[0])
        marks, casings = scores.float().flatten(0, 1).split(len(MARKS), dim=1)
        loss = cross_entropy(marks, batch[..., 4].flatten())
        optimiser.zero_grad()
        (loss + 0.1 * cross_entropy(casings, batch[..., 5].flatten())).backward()
        torch.nn.utils.clip_grad_norm_(tagger.parameters(), 0.5)
        optimiser.step()
        schedule.step()
        if step % 1000 == 0:
            print(f"step {step}: loss {loss.item():.3f}", flush=True)


def main(data: Path, steps: int = 30_000) -> None:
    limit_threads()
    torch.manual_seed(0)
    trees = read_treebank([data / "treebanks" / name / "train" for name in ("masc", "gum")]).trees
    edited = list(prose(data / "prose"))
    sentences = ([*map(plain_form, tree.words())] for tree in trees)
    varied = list(chunks(sentences, lambda _: 1, 10))
    tagger = new_tagger(edited + 4 * varied)
    streams = [
        (stream(tagger, passages, is_bare), share * (BARE_SHARE if is_bare else 1 - BARE_SHARE))
        for passages, share in ((edited, 1 - TREEBANK_SHARE), (varied, TREEBANK_SHARE))
        for is_bare in (False, True)
    ]
    fit(tagger, streams, steps)
    tagger.save(assets() / "marks.npz")


if __name__ == "__main__":
    typer.run(main)
