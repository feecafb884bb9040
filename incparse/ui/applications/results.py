"""A task's stored test scores, with a warning where the model does not beat a baseline."""

import streamlit as st

from incparse.applications.calibration.scores import (
    Comparison,
    baseline_files,
    read_scores,
    scores_of,
    unbeaten_baselines,
)
from incparse.locations import shipped_folders
from incparse.models.calibration import APPLICATION_SCORES
from incparse.ui.applications.tables import show_table
from incparse.ui.page import plain


def show_scores(task: str, model: str) -> None:
    st.subheader("On a benchmark")
    files = [shipped_folders()[model] / APPLICATION_SCORES, *baseline_files()]
    scores = scores_of(model, task, read_scores(files))
    if not scores:
        st.caption(f"The model {plain(model)} has not been measured on this task.")
        return
    systems = list(dict.fromkeys(name for by_system in scores.values() for name in by_system))
    show_table(
        "Benchmark results",
        ["Data", "Measure", "Items", *systems],
        (
            [
                benchmark.data + ", a sample" * benchmark.sample,
                f"{benchmark.metric} ({benchmark.better} is better)",
                benchmark.items,
                *(by_system[name].value if name in by_system else None for name in systems),
            ]
            for benchmark, by_system in scores.items()
        ),
    )

    def described(comparison: Comparison) -> str:
        benchmark, baseline = comparison.benchmark, comparison.baseline
        own, other = scores[benchmark][model].value, scores[benchmark][baseline].value
        return plain(
            f"{own:.2f} against {other:.2f} for “{baseline}” in {benchmark.metric} "
            f"on {benchmark.data}"
        )

    comparisons = list(unbeaten_baselines(model, scores))
    if behind := [described(each) for each in comparisons if each.behind]:
        st.warning(f"Here {model} does not beat the baseline: {'; '.join(behind)}.")
    if close := [described(each) for each in comparisons if not each.behind]:
        st.caption(
            f"The model is ahead, but the baseline is within its 95% interval: {'; '.join(close)}."
        )
