"""Train the mark tagger, which predicts deleted punctuation and capitals."""

import lzma
import sys
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from torch.nn.functional import cross_entropy, dropout

import incparse
from incparse.applications.channels.marks import (
    EDGE,
    FORM_WIDTH,
    MARK_TAGGER,
    MARKS,
    MarkTagger,
    is_spoken,
)
from incparse.batching import chunks
from incparse.models.folder import read_json
from incparse.models.generative.forms import describe
from incparse.models.kind import VOCABULARY, WEIGHTS
from incparse.models.network import low_precision
from incparse.text.tokens import plain_form, tokenize
from recipes.build import Build
from recipes.data import TRAINING_SPLITS
from recipes.prose.sources import SOURCES

STEPS = 30_000
FORMS = 16_000
WINDOW, WINDOWS = 48, 48  # a batch is WINDOWS runs of WINDOW tokens
BARE_SHARE, TREEBANK_SHARE = 0.4, 0.17  # of the windows in a batch
DROPOUT = 0.15
IGNORED = -100  # a label that the loss ignores
PAUSES = (",", ";", ":", "--")  # in a transcript, these all count as commas

Passage = list[list[str]]  # the tokens of consecutive sentences
Row = tuple[str, int, int]  # a token, the mark before it, and its casing


def without_commas(passage: Passage) -> Iterator[Row]:
    for sentence in passage:
        mark = 0
        for token in [*sentence, EDGE]:
            if token != ",":
                yield token, mark, IGNORED
            mark = int(token == ",")


def bare(passage: Passage) -> Iterator[Row]:
    mark = 0
    for sentence in passage:
        if not any(map(is_spoken, sentence)):
            continue
        opens = True
        for token in sentence:
            if is_spoken(token):
                yield token, mark, IGNORED if opens else describe(token).casing
                mark, opens = 0, False
            elif token in PAUSES and not opens:
                mark = MARKS.index(",")
        mark = MARKS.index("?" if "?" in sentence[-2:] else ".")
    yield EDGE, mark, IGNORED


def prose_passages(files: list[Path]) -> Iterator[Passage]:
    """Each is three paragraphs."""
    for file in files:
        with lzma.open(file, "rt", encoding="utf-8") as lines:
            for paragraphs in chunks(lines, lambda _: 1, 3):
                sentences = [each for line in paragraphs for each in incparse.split(line)]
                yield [[plain_form(token.text) for token in tokenize(each)] for each in sentences]


def new_tagger(passages: list[Passage]) -> MarkTagger:
    """Its word vectors start as the principal components of those of `default`."""
    parser = incparse.load()
    known = {
        form: number for number, form in enumerate(read_json(parser.folder / VOCABULARY)["forms"])
    }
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
    """[tokens, 6]: the four inputs of each token, then its mark and its casing."""
    encode = cache(lambda token: tagger.encode(token, is_bare))
    rows = (row for each in passages for row in (bare if is_bare else without_commas)(each))
    codes = ((*encode(token), mark, casing) for token, mark, casing in rows)
    return torch.from_numpy(np.fromiter(codes, np.dtype((np.int16, 6))))


def fit(tagger: MarkTagger, streams: list[tuple[torch.Tensor, float]], steps: int) -> None:
    """Each stream comes with its share of every batch."""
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
        with low_precision(torch.device("cpu")):
            given = dropout(tagger.embed(batch[..., :4]), DROPOUT)
            scores = tagger.output(tagger.lstm(given)[0])
        mark_scores, casing_scores = scores.float().flatten(0, 1).split(len(MARKS), dim=1)
        loss = cross_entropy(mark_scores, batch[..., 4].flatten())
        optimiser.zero_grad()
        (loss + 0.1 * cross_entropy(casing_scores, batch[..., 5].flatten())).backward()
        torch.nn.utils.clip_grad_norm_(tagger.parameters(), 0.5)
        optimiser.step()
        schedule.step()
        if step % 1000 == 0:
            print(f"step {step}: loss {loss.item():.3f}", file=sys.stderr)


def marks(build: Build) -> None:
    """The mark tagger: the channel of `commas` and `boundaries`, also used by `speech`."""
    file = build.target(f"assets/applications/{MARK_TAGGER}")
    torch.manual_seed(0)
    trees = [entry.tree for entry in build.data.treebank(*TRAINING_SPLITS)]
    prose = list(prose_passages(build.prose(*sorted(SOURCES))))
    sentences = ([*map(plain_form, tree.words())] for tree in trees)
    treebank = list(chunks(sentences, lambda _: 1, 10))
    tagger = new_tagger(prose + 4 * treebank)
    streams = [
        (stream(tagger, passages, is_bare), share * (BARE_SHARE if is_bare else 1 - BARE_SHARE))
        for passages, share in ((prose, 1 - TREEBANK_SHARE), (treebank, TREEBANK_SHARE))
        for is_bare in (False, True)
    ]
    fit(tagger, streams, 10 if build.quick else STEPS)
    tagger.save(file)
