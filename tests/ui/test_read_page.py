import re
from urllib.parse import parse_qs, urlencode, urlparse

from playwright.sync_api import expect

from incparse.ui.widgets.links import read_link
from tests.ui.controls import choose, downloaded
from tests.ui.legibility import SENTENCES, shown
from tests.ui.serving import settle

HORSE = "The horse raced past the barn fell."
REDUCED = (
    "(S (NP (NP (DT The) (NN horse)) (VP (VBN raced) (PP (IN past) (NP (DT the) (NN barn))))) "
    "(VP (VBD fell)) (. .))"
)


def words(page):
    return page.locator(".token .text").all_text_contents()[:-1]


def current(page):
    return page.locator('.token[aria-current="true"] .text')


def enter(page, text):
    box = page.get_by_role("textbox", name="Sentence")
    box.fill(text)
    box.press("Enter")
    settle(page)


def press(page, button):
    page.get_by_role("button", name=button).last.click()
    settle(page)


def set_beam(page, key):
    """As someone who uses only the keyboard does."""
    page.get_by_role("slider").focus()
    for each in ("Shift+Tab", "Tab", key):
        page.keyboard.press(each)
    settle(page)


def tree(page):
    return page.locator(".stage .node > text").all_text_contents()


def open_page(page, name):
    page.get_by_role("link", name=name, exact=True).click()
    settle(page)


def test_the_keys_step_after_a_click_on_any_control(visit):
    page = visit(read_link(HORSE, word=1))
    page.get_by_role("slider").click(force=True)
    page.keyboard.press("ArrowRight")
    expect(current(page)).to_have_text("horse")
    choose(page, "Model", "paper")
    page.keyboard.press("ArrowRight")
    expect(current(page)).to_have_text("raced")
    expect(page).to_have_url(re.compile("model=paper&beam=50&.*word=3"))
    page.get_by_role("textbox").click()
    page.keyboard.press("ArrowLeft")  # moves the caret
    page.keyboard.press("Enter")
    expect(page.locator(".player")).to_be_focused()
    page.keyboard.press("ArrowRight")
    expect(current(page)).to_have_text("past")


def test_a_whole_tree_of_35_words_has_labels_of_16_pixels_on_a_projector(visit):
    page = visit(read_link(SENTENCES[35], beam=10) + "&whole=1&present=1")
    expect(page.locator(".stage .word")).to_have_count(len(words(page)))
    assert page.locator(".stage .word").last.evaluate("(word) => word.getScreenCTM().a") * 18 >= 16
    expect(page.locator(".stage > svg")).to_be_in_viewport(ratio=1)


def test_boxes_and_curves_do_not_show_hidden_words(visit):
    page = visit(read_link(HORSE, word=3) + "&hide=1")
    box = page.locator(".st-key-sentence")
    expect(box).to_have_css("opacity", "0")
    page.get_by_role("textbox").click()
    expect(box).to_have_css("opacity", "1")
    screens = []
    for ending in ("away.", "into the woods, Xqzv said."):
        pair = {"first": f"The deer ran {ending}", "second": f"A deer ran {ending}"}
        page = visit("compare?" + urlencode(pair | {"word": 3, "hide": 1, "beam": 3}))
        expect(current(page)).to_have_text(["ran", "ran"])
        expect(page.locator(".st-key-second")).to_have_css("opacity", "0")
        screens.append(shown(page))
    assert screens[0] == screens[1]


def test_the_chosen_reading_outlasts_a_link_another_beam_and_another_page(visit):
    page = visit("?beam=10")
    page.emulate_media(reduced_motion="reduce")
    best = tree(page)
    page.locator(".row.reading").nth(1).click()
    chosen = tree(page)
    assert chosen != best
    expect(page).to_have_url(re.compile("reading=[A-Z]"))
    assert tree(visit(f"?{urlparse(page.url).query}")) == chosen
    set_beam(page, "Home")
    expect(page.locator(".message")).to_contain_text("lacks the tree that you chose")
    set_beam(page, "End")
    assert tree(page) == chosen
    open_page(page, "Be the parser")
    open_page(page, "Read")
    assert tree(page) == chosen


def test_a_typed_sentence_is_stepped_through_without_the_server_and_can_be_linked_to(visit):
    page = visit()
    expect(current(page)).to_have_text("with")
    enter(page, "Dogs chase cats & *mice*.")
    assert words(page) == ["Dogs", "chase", "cats", "&", "*", "mice", "*", "."]
    page.context.set_offline(True)
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    expect(current(page)).to_have_text("cats")
    expect(page).to_have_url(re.compile("word=3"))
    assert set(parse_qs(urlparse(page.url).query)) == {"sentence", "model", "beam", "word"}
    expect(current(visit(f"?{urlparse(page.url).query}"))).to_have_text("cats")


def test_empty_long_and_several_sentences(visit):
    page = visit("?beam=3")
    enter(page, " ")
    expect(page.get_by_role("alert")).to_contain_text("Type a sentence")
    enter(page, "word " * 1001)
    expect(page.get_by_role("alert")).to_contain_text("1,000")
    enter(page, "Dogs bark. Cats sleep.")
    assert words(page) == ["Dogs", "bark", "."]
    choose(page, "The text has 2 sentences", "Cats sleep")
    assert words(page) == ["Cats", "sleep", "."]
    enter(page, "the dog saw a cat that " * 66 + "ran off to bed")
    assert len(words(page)) == 400


def test_a_link_cannot_ask_for_a_folder_or_an_endless_beam(visit):
    fields = {"sentence": "Dogs bark", "model": "assets/models", "beam": 10**9, "word": "x"}
    page = visit("?" + urlencode(fields | {"follow": "(((", "part": 7}))
    expect(page).to_have_url(re.compile("model=(default|paper)&beam=500&"))
    expect(page.get_by_role("alert")).to_contain_text("The tree cannot be read")
    assert words(page) == ["Dogs", "bark"]


def test_words_in_a_message_are_not_markdown(visit):
    word = "$a$*b*`c`:smile:->"
    page = visit(read_link(word, beam=1, tokenized=True, follow="(NN other)"))
    assert f"“{word}”" in page.get_by_role("alert").text_content().replace("\u2060", "")


def test_a_reading_is_followed_and_a_narrow_beam_loses_one(visit):
    page = visit(read_link(HORSE, beam=7, word=3))
    press(page, "Follow a reading")
    page.get_by_text("category", exact=True).click()
    settle(page)
    choose(page, "The word", "horse")
    press(page, "Follow")
    expect(page.locator(".row.following")).to_contain_text("rank")
    page.locator(".row.following").click()
    assert any(tag.startswith(("VB", "MD")) for tag in page.locator(".node").all_text_contents())
    set_beam(page, "Home")
    page.get_by_label("Full parse").click()
    expect(page.locator(".message")).to_contain_text("A beam of 1 loses the followed reading at")
    expect(page.locator(".row.following")).to_contain_text("pruned; would be rank")


def test_a_pasted_tree_brings_its_sentence(visit):
    page = visit("?beam=5")
    press(page, "Follow a reading")
    page.get_by_text("tree", exact=True).click()
    page.get_by_role("textbox", name="A bracketed tree").fill(REDUCED)
    press(page, "Follow")
    expect(page.locator(".row.following")).to_be_visible()
    assert " ".join(words(page)) == "The horse raced past the barn fell ."


def test_the_whole_forest_the_network_and_figures_come_on_request(visit):
    page = visit("?model=paper&beam=5")
    link = page.get_by_role("button", name="Show the whole forest")
    size = int(re.search(r"\d+", page.locator(".forest p").text_content().split(" of ")[1])[0])
    link.click()
    expect(page.locator(".row.candidate")).to_have_count(size)
    expect(current(page)).to_have_text("with")

    press(page, "Inside the network")
    expect(page.get_by_role("dialog")).to_contain_text(f"over all {size} candidates")
    expect(page.locator(".figure")).to_contain_text("score")
    press(page, "Close")

    page.locator(".row.candidate").last.click()
    drawn = page.locator(".stage .node > text").all_text_contents()
    press(page, "Save…")
    dot = downloaded(page, "DOT")
    assert re.findall(r'label="([^"]*)"', dot) == [*drawn, "Jane", "saw", "the", "man", "with"]
