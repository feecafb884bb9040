from incparse.applications.calibration.verdicts import doubts, rows_with


def row(better, sample=False, **scores):
    intervals = {name: [score - 1, score + 1] for name, score in scores.items()}
    common = {"data": "test", "metric": "score", "better": better, "sample": sample}
    return common | {"scores": scores, "intervals": intervals}


def told(*rows):
    return [(doubt.baseline, doubt.behind) for doubt in doubts("default", rows)]


def test_a_baseline_that_is_level_or_better_is_named_in_either_direction():
    scores = {"default": 10, "large": 20, "oracle": 0, "trigram": 5, "chance": 15, "twin": 10}
    assert told(row("higher", **scores)) == [("chance", True), ("twin", True)]
    assert told(row("lower", **scores)) == [("trigram", True), ("twin", True)]


def test_a_lead_inside_the_interval_is_told_apart():
    assert told(row("higher", default=10, trigram=9.5, chance=8)) == [("trigram", False)]


def test_a_sample_is_shown_only_for_a_model_that_read_no_more():
    whole, sample = row("higher", default=1), row("higher", True, default=2, large=3)
    assert rows_with("default", [whole, sample]) == [whole]
    assert rows_with("large", [whole, sample]) == [sample]
