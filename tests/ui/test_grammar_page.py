from playwright.sync_api import expect

from incparse.grammar.steps import END_TAG, START
from incparse.locations import shipped_models
from incparse.models.folder import read_universe
from tests.ui.controls import choose, downloaded


def test_paths_are_found_by_anchor_and_foot_and_drawn_with_their_frequency(visit):
    universe = read_universe(next(iter(shipped_models().values())))
    counts = [
        count
        for path, count in zip(universe.paths, universe.counts, strict=True)
        if (path.anchor, path.foot) == ("VP", "DT")
    ]
    page = visit("grammar")
    expect(page.get_by_test_id("stVegaLiteChart")).to_have_count(2)
    choose(page, "Anchor", "VP · ")
    choose(page, "Foot", "DT · ")
    expect(page.get_by_text(f"taken {sum(counts):,} times")).to_be_visible()
    expect(page.locator("svg text", has_text=f"{max(counts):,}×")).to_be_visible()
    assert len(downloaded(page, "Download as CSV").splitlines()) == 1 + len(counts)

    linked = visit(page.url.rpartition("/")[2])
    expect(linked.get_by_text(f"taken {sum(counts):,} times")).to_be_visible()
    of_words = sum(path.anchor != START and path.foot != END_TAG for path in universe.paths)
    expect(linked.get_by_text(f"which leaves {of_words:,}")).to_be_visible()
