"""An evaluation report as text."""

from textwrap import fill

import pandas as pd

from incparse.evaluation.ranks import table_from_bins
from incparse.evaluation.report import Row
from incparse.evaluation.tables import failures_note, ranks_note, table_from_rows, verdict

_WIDTH = 100


def print_report(title: str, totals: Row) -> None:
    sample = f", evenly spaced among {totals['sampled_from']:,}" if totals["sampled_from"] else ""
    print(f"{title}: {totals['sentences']:,} sentences{sample}; {totals['words']:,} tokens")
    print(
        "F1 {f1:.2f}, precision {precision:.2f}, recall {recall:.2f}, crossing {crossing:.2f}, "
        "exact {exact_match:.2f}%, tags {tagging:.2f}%, parsed {parsed:.2f}%".format(**totals)
    )
    if totals["failures"]:
        print(fill(failures_note(title, totals["failures"], totals["sentences"]), _WIDTH))
    if totals["bins"]:
        print(
            "First position {first_position:.2f}%, mean rank {mean_rank:.2f} (most frequent path "
            "{frequent_path_first_position:.2f}%, lowest attachment "
            "{lowest_attachment_first_position:.2f}%)".format(**totals)
        )
        _section("Ranks by forest size", table_from_bins(totals["bins"]))
        print(fill(ranks_note(totals), _WIDTH))
    _section("By length", table_from_rows(totals["by_length"]))
    if len(totals["by_genre"]) > 1:
        _section("By genre", table_from_rows(totals["by_genre"]))
    wrong = f"First errors of the {totals['wrong_sentences']:,} wrong sentences"
    _section(wrong, table_from_rows(totals["causes"]))
    _section("Kinds of mistake", table_from_rows(totals["mistakes"]))
    _print_failures("Sentences that failed", totals["failures"])
    if totals["malformed"]:
        print(f"\nMalformed gold trees, left out: {len(totals['malformed']):,}")


def print_comparison(comparison: Row) -> None:
    print(f"\nFirst: {comparison['first']}. Second: {comparison['second']}.")
    print(fill(verdict(comparison), _WIDTH))
    failures = comparison["second_failures"]
    if failures:
        print(fill(failures_note(comparison["second"], failures, comparison["sentences"]), _WIDTH))
    for by in ("length", "genre", "kind"):
        if len(comparison[f"by_{by}"]) > 1:
            _section(f"Compared by {by}", table_from_rows(comparison[f"by_{by}"]))
    _print_failures("Sentences on which the second parser failed", failures)


def _print_failures(title: str, failures: list[Row]) -> None:
    if failures:
        print(f"\n{title}, with all brackets missed: {len(failures):,}")
        for failure in failures:
            print("{file}, line {line}: {failure}".format(**failure))


def _section(title: str, table: pd.DataFrame) -> None:
    if not table.empty:
        print(f"\n{title}\n{table.to_string(index=False, na_rep='', float_format='{:.2f}'.format)}")
