"""A report's rows as tables with readable headings, and the sentences that go with them."""

from collections.abc import Sequence
from io import StringIO

import pandas as pd

from incparse.evaluation.report import Row
from incparse.measures.export import write_delimited

_HEADINGS = {
    "f1": "F1",
    "no_crossing": "% no crossing",
    "exact_match": "% exact",
    "tagging": "% tags right",
    "parsed": "% parsed",
    "share": "Share %",
    "first_f1": "First F1",
    "second_f1": "Second F1",
    "low": "95% from",
    "high": "95% to",
}


def table_from_rows(rows: Sequence[Row]) -> pd.DataFrame:
    return pd.DataFrame(rows).rename(
        columns=lambda key: _HEADINGS.get(key) or key.replace("_", " ").capitalize()
    )


def csv_from_table(table: pd.DataFrame) -> str:
    """Cells that a spreadsheet would take for formulas are escaped."""
    text = StringIO()
    cells = table.round(4).convert_dtypes().astype(object).where(table.notna(), None)
    write_delimited(text, list(table.columns), cells.itertuples(index=False))
    return text.getvalue()


def ranks_note(ranks: Row) -> str:
    return (
        f"{ranks['ranked_words']:,} words are ranked, each given the right tree so far and its "
        "right tag. Ties count against the right candidate. Left out are "
        f"{ranks['single_candidate_words']:,} words whose only candidate is right (first words "
        f"among them) and {ranks['no_right_candidate']:,} with no right candidate; counting the "
        f"latter as misses gives {ranks['first_position_counting_those']:.2f}% first."
    )


def failures_note(title: str, failures: Sequence[Row], sentences: int) -> str:
    """A notice to stand beside the scores of a parser that failed at least once."""
    first = "{file}, line {line}: {failure}".format(**failures[0])
    return (
        f"{title} failed on {len(failures):,} of {sentences:,} sentences, whose brackets all count "
        f"as missed. The first is at {first}."
    )


def verdict(comparison: Row) -> str:
    low, high = comparison["low"], comparison["high"]
    if low is None:
        chance = "from too few sentences for an interval"
    else:
        chance = "which could be" if low <= 0 <= high else "which is unlikely to be"
        chance += f" chance (95% paired bootstrap interval {low:+.2f} to {high:+.2f})"
    return (
        f"F1 {comparison['first_f1']:.2f} against {comparison['second_f1']:.2f}: a difference of "
        f"{comparison['difference']:+.2f}, {chance}. The first has fewer wrong brackets in "
        f"{comparison['first_wins']:,} sentences, the second in {comparison['second_wins']:,}."
    )
