from incparse.applications.calibration.scores import Benchmark, Score, scores_of, unbeaten_baselines


def benchmark(better="higher", sample=False):
    return Benchmark("commas", "test", "F1", better, 10 if sample else 100, sample)


def scored(**values):
    return {name: Score(value, (value - 1, value + 1)) for name, value in values.items()}


def unbeaten(better, **values):
    found = unbeaten_baselines("default", {benchmark(better): scored(**values)})
    return [(each.baseline, each.behind) for each in found]


def test_a_baseline_that_is_level_or_better_is_named_in_either_direction():
    values = {"default": 10, "oracle": 0, "trigram": 5, "chance": 15, "twin": 10}
    assert unbeaten("higher", **values) == [("chance", True), ("twin", True)]
    assert unbeaten("lower", **values) == [("trigram", True), ("twin", True)]


def test_a_lead_inside_the_interval_is_told_apart():
    assert unbeaten("higher", default=10, trigram=9.5, chance=8) == [("trigram", False)]


def test_a_sample_is_shown_only_for_a_model_that_read_no_more():
    whole, sample = benchmark(), benchmark(sample=True)
    scores = {whole: scored(default=1), sample: scored(default=2, large=3)}
    assert list(scores_of("default", "commas", scores)) == [whole]
    assert list(scores_of("large", "commas", scores)) == [sample]
    assert not scores_of("default", "speech", scores)
