"""Compare's hindsight view, and `pcfg` on the other pages."""

from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.ui.controls import choose, click_row


def test_compare_shows_both_parses_the_list_and_why_a_parse_lost(visit):
    sentence = "I saw the man with the <b>telescope</b>."
    page = visit("compare?" + urlencode({"compare": "hindsight", "first": sentence}))
    expect(page.get_by_text("With hindsight: pcfg, reranked")).to_be_visible()
    expect(page.locator(".figure svg")).to_have_count(4)
    expect(page.get_by_text("The winner leads by")).to_be_visible()
    heading = page.get_by_role("heading", name="beats parse")
    before = heading.inner_text()
    click_row(page.get_by_test_id("stDataFrame").first, 6)
    expect(heading).not_to_have_text(before)


def test_the_address_reopens_the_hindsight_view_on_its_sentence(visit):
    page = visit("compare")
    page.wait_for_url("**/compare?compare=sentences*")
    page.get_by_text("With hindsight").click()
    box = page.get_by_role("textbox", name="Sentence", exact=True)
    box.fill("Ann left.")
    box.press("Enter")
    page.wait_for_url("**/compare?compare=hindsight&first=Ann+left.*")
    page.reload()
    expect(page.get_by_text("With hindsight: pcfg, reranked")).to_be_visible()
    expect(box).to_have_value("Ann left.")


def test_a_word_by_word_view_says_why_pcfg_does_not_apply(visit):
    page = visit()
    choose(page, "Model", "pcfg")
    expect(page.get_by_role("dialog")).to_contain_text("sees the whole sentence")
    expect(page.get_by_role("dialog")).to_contain_text("uses default instead")


def test_errors_evaluates_the_reranking_parser(visit):
    page = visit("errors")
    choose(page, "Model", "pcfg+rerank")
    expect(page.get_by_test_id("stMetric").filter(has_text="F1").first).to_be_visible()
    expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)
    expect(page.get_by_role("dialog")).to_have_count(0)
