import re
from urllib.parse import urlparse

from playwright.sync_api import expect

from tests.ui.controls import choose
from tests.ui.serving import settle


def test_a_typed_game_outlasts_another_page_a_link_and_another_model(visit):
    page = visit("be_the_parser")
    board = page.locator(".game")
    expect(board).to_contain_text("Build the sentence's tree")
    page.get_by_role("combobox").first.fill("Dogs chase black cats")
    page.keyboard.press("Enter")
    expect(board).to_contain_text("click a tag for “Dogs”")
    expect(page.get_by_role("combobox").first).to_have_value(re.compile("Dogs chase black …"))

    def take_a_step(position, tag):
        if position:
            board.locator('.node[aria-label^="Anchor"]').last.click()
        board.get_by_label("Another tag").select_option(tag)
        board.locator(".row.candidate").first.click()
        expect(board).to_have_attribute("data-position", str(position + 1))

    take_a_step(0, "NNS")
    take_a_step(1, "VBD")
    page.keyboard.press("u")
    expect(board).to_have_attribute("data-position", "1")
    take_a_step(1, "VBP")
    expect(board).to_contain_text("as VBP is the network's number 1 of")

    for name in ("Compare", "Be the parser"):
        page.get_by_role("link", name=name, exact=True).click()
        settle(page)
    expect(board).to_have_attribute("data-position", "2")
    choose(page, "Model", "paper")
    expect(page).to_have_url(re.compile("model=paper&moves=.*VBP"))
    expect(board).to_have_attribute("data-position", "2")

    page = visit(f"be_the_parser?{urlparse(page.url).query}")
    board = page.locator(".game")
    take_a_step(2, "JJ")
    take_a_step(3, "NNS")
    expect(page.locator(".figure")).to_have_count(2)
    expect(page.get_by_role("heading", name="Your tree")).to_be_visible()
