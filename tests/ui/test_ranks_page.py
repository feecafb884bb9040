import codecs
import csv

from playwright.sync_api import expect

from incparse.evaluation.records import read_records, records_folder
from tests.ui.controls import choose, downloaded, go_to
from tests.ui.serving import settle


def test_table_1_opens_from_the_records_and_follows_the_choices(visit):
    records = {(each.model, each.corpus): each for each in read_records(records_folder())}
    counts = records["paper", "masc"].rank_counts().drop(index=[0, 1], errors="ignore").sum()
    page = visit("ranks")
    first = page.get_by_test_id("stMetricValue").first
    expect(first).to_have_text(f"{100 * counts['model_first'] / counts['count']:.1f}% first")
    expect(page.get_by_text(f"{counts['count']:,} words are ranked")).to_contain_text("Ties count")
    expect(page.get_by_test_id("stVegaLiteChart")).to_have_count(3)
    assert len(downloaded(page, "Download as CSV").splitlines()) == 1 + 18

    choose(page, "Genre", "blog")
    page.get_by_label("Bins").fill("4")
    page.keyboard.press("Enter")
    settle(page)
    rows = list(csv.DictReader(downloaded(page, "Download as CSV").splitlines()))
    blog = records["paper", "masc"].rank_counts("blog").drop(index=1)["count"].sum()
    assert (len(rows), sum(int(row["Words"]) for row in rows)) == (4, blog)
    assert [rows[0][name] for name in ("Model", "Corpus", "Genre")] == ["paper", "MASC", "blog"]
    assert "MASC: blog" in downloaded(page, "Download genres as CSV")

    go_to(page, "Applications")
    go_to(page, "Ranks")
    linked = visit(page.url.rpartition("/")[2])
    expect(linked.get_by_text("paper on MASC, genre blog")).to_be_visible()
    expect(linked.get_by_label("Bins")).to_have_value("4")
    with linked.expect_download() as download:
        linked.get_by_text("Download as CSV", exact=True).click()
    assert download.value.path().read_bytes().startswith(codecs.BOM_UTF8)


def test_a_link_with_unknown_choices_opens_the_default_view(visit):
    page = visit("ranks?model=none&corpus=none&genre=none&bins=many")
    expect(page.get_by_text("paper on MASC, all genres")).to_be_visible()
