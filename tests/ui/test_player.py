"""The player by itself, as the offline file: no server is involved."""

import pytest
from playwright.sync_api import expect

import incparse
from incparse.figures.captions import percentage
from incparse.figures.figure import step_figure
from incparse.figures.layout import Role, lay_out
from incparse.figures.player import player_html, player_javascript
from incparse.figures.script import Detail, script_of
from incparse.grammar.steps import extend
from incparse.measures.readings import readings_over_time
from tests.ui.legibility import PHONE, PROJECTOR, SENTENCES, faults, shown

JANE = "Jane saw the man with the binoculars."


@pytest.fixture(scope="module")
def parser():
    return incparse.load()


@pytest.fixture
def play(browser, parser, tmp_path):
    """play(sentence) gives its Timeline, and its saved player in a browser that is offline."""
    context, errors = browser.new_context(offline=True, reduced_motion="reduce"), []

    def open_player(sentence, beam=30, viewport=PROJECTOR):
        timeline, file = parser.read(sentence, beam), tmp_path / "player.html"
        file.write_text(player_html(timeline, timeline.thresholds), encoding="utf-8")
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.set_viewport_size(viewport)
        page.goto(file.as_uri())
        expect(page.locator(".stage .foot").first).to_be_visible()
        return timeline, page

    yield open_player
    context.close()
    assert not errors


def labels(page, role=""):
    return page.locator(f".stage .node{role} > text").all_text_contents()


def labels_of(tree):
    return [node.label for node in tree.nodes()]


def test_the_browser_builds_and_places_every_tree_as_python_does(browser, shipped):
    timeline = shipped.read(SENTENCES[25], beam=4)
    script = script_of(timeline, timeline.thresholds, None, Detail())
    page = browser.new_page()
    found = page.evaluate(
        f"""(script) => {{ {player_javascript()}
        return script.moments.map((moment, position) => moment.trees.map((entry, place) => {{
          const root = treeAt(script, position, place);
          const roles = rolesAfter(root, entry[1], entry[2]);
          return layOut(root, 0, (text) => 10 * text.length).items
            .map((item) => [item.node.label, item.x, roles.get(item.key) ?? "plain"]);
        }})); }}""",
        script,
    )
    page.close()
    for moment, trees in zip(timeline.moments, found, strict=True):
        for hypothesis, nodes in zip(moment.beam, trees, strict=True):
            placed = lay_out(hypothesis.root, lambda text: 10 * len(text)).nodes
            assert [node[:2] for node in nodes] == [[at.text, at.x] for at in placed if at.span]
            marked = step_figure(hypothesis.root, hypothesis.step).drawing.nodes
            roles = [node.role if moment.word else Role.PLAIN for node in marked if node.span]
            assert [node[2] for node in nodes] == roles


def test_keys_buttons_and_words_move_through_the_sentence(play):
    _, page = play(JANE)
    current = page.locator('.token[aria-current="true"] .text')
    for act, word in [
        (lambda: page.keyboard.press("ArrowRight"), "saw"),
        (page.get_by_label("Next word").click, "the"),
        (page.locator(".token", has_text="with").click, "with"),
        (lambda: page.keyboard.press("ArrowLeft"), "man"),
        (lambda: page.keyboard.press("End"), "end"),
        (page.get_by_label("First word").click, "Jane"),
    ]:
        act()
        assert current.text_content() == word
    page.get_by_role("button", name="Play").click()
    expect(current).to_have_text("man")


def test_readings_trees_candidates_and_bands_are_drawn_when_chosen(play):
    timeline, page = play(JANE)
    beam, readings = timeline.steps[4].beam, readings_over_time(timeline)[4]
    page.locator('.block[data-position="4"]').nth(1).click()
    assert labels(page) == labels_of(beam[readings[1].places[0]].root)
    page.keyboard.press("ArrowUp")
    best = beam[readings[0].places[0]]
    assert labels(page) == labels_of(best.root)

    candidates = page.locator(".row.candidate")
    drawn = set()
    for index in range(candidates.count()):
        candidates.nth(index).click()
        drawn.add(tuple(labels(page)))
    before = timeline.steps[3].beam[best.parent].root
    likeliest = [extend(before, step, "with") for step, _ in best.forest.candidates(2)]
    assert {tuple(labels_of(tree)) for tree in likeliest} <= drawn

    page.locator(".opener").first.click()
    assert page.locator(".row.inner").count() == len(readings[0].places)
    page.locator(".row.inner").last.click()
    assert labels(page) == labels_of(beam[readings[0].places[-1]].root)


def test_each_word_shows_its_surprisal(play):
    timeline, page = play(JANE)
    expected = [moment.surprisal for moment in timeline.moments if moment.surprisal is not None]
    shown = [float(text) for text in page.locator(".bits").all_text_contents()]
    assert shown == pytest.approx(expected, abs=0.06)


def test_hidden_words_leave_no_trace_on_the_screen(play):
    """Two sentences that start alike look the same until they differ."""
    screens = []
    for ending in (".", " fell into the deep, cold river that ran through the valley!"):
        _, page = play(f"The horse raced past the barn{ending}", beam=10)
        for key in ["h", *["ArrowRight"] * 5]:
            page.keyboard.press(key)
        assert page.locator(".token:visible .text").all_text_contents()[-2:] == ["barn", "···"]
        page.keyboard.press("?")
        screens.append((shown(page), page.title()))
    assert screens[0] == screens[1]


def test_space_plays_after_a_click_and_presses_a_button_after_tab(play):
    _, page = play(JANE)
    hide = page.get_by_role("button", name="Hide unread")
    hide.click()
    page.keyboard.press(" ")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    expect(hide).to_have_attribute("aria-pressed", "true")
    hide.focus()
    for key in ("Tab", "Shift+Tab", " "):
        page.keyboard.press(key)
    expect(hide).to_have_attribute("aria-pressed", "false")


def test_the_browser_writes_percentages_as_python_does(browser):
    values = [0, 0.0009, 0.001, 0.09749, 0.0996, 0.4449, 0.9949, 0.995, 0.99999, 1]
    page = browser.new_page()
    found = page.evaluate(f"(all) => {{ {player_javascript()}; return all.map(percent); }}", values)
    page.close()
    assert found == [percentage(value) for value in values]


def test_a_finished_tree_of_35_words_is_seen_whole(play):
    """The size of its labels depends on the system's font; test_read_page.py checks that."""
    timeline, page = play(SENTENCES[35], beam=10)
    for key in ("w", "End"):
        page.keyboard.press(key)
    assert page.locator(".stage .word").all_text_contents() == timeline.words
    assert [fault for fault in faults(page) if not fault.endswith(" px")] == []
    expect(page.locator(".stage")).to_be_in_viewport(ratio=1)


def test_on_a_phone_the_buttons_the_new_path_and_its_candidate_share_the_screen(play):
    timeline, page = play("He thinks steeper prices are to come.", 5, {"width": 375, "height": 667})
    for _ in timeline.words[1:]:
        page.get_by_label("Next word").click()
        buttons = page.locator(".transport").bounding_box()
        assert buttons["y"] + buttons["height"] <= 667
        parts = ".node:is(.anchor, .path, .foot), .word.foot, .candidate[aria-pressed=true]"
        for part in page.locator(parts).all():
            expect(part).to_be_in_viewport(ratio=0.95)
            assert part.bounding_box()["y"] + part.bounding_box()["height"] <= buttons["y"]


def test_labels_and_terms_are_explained(play):
    _, page = play(JANE)
    page.locator(".legend .anchor").hover()
    expect(page.get_by_role("tooltip")).to_contain_text("joined to")
    page.locator(".stage .node text").hover()
    expect(page.get_by_role("tooltip")).to_contain_text(f"{labels(page)[0]}: ")
    expect(page.get_by_role("tooltip")).to_contain_text("Example: ")


def test_a_folded_phrase_unfolds_from_the_keyboard_and_the_whole_tree_can_be_shown(play):
    timeline, page = play(SENTENCES[60], beam=3)
    page.keyboard.press("End")
    folded = page.locator('.node[aria-label^="Unfold "]').first
    key = folded.get_attribute("data-id")
    folded.press("Enter")
    assert page.locator(f'.node[data-id="{key}"]').get_attribute("aria-label").startswith("Fold")
    page.keyboard.press("w")
    assert page.locator(".stage .word").all_text_contents() == timeline.words


@pytest.mark.parametrize(("length", "viewport"), [(40, PROJECTOR), (25, PHONE)])
def test_nothing_is_small_overlapping_or_cut_off(play, length, viewport):
    _, page = play(SENTENCES[length], beam=5, viewport=viewport)
    page.keyboard.press("p")
    assert faults(page) == []


@pytest.mark.parametrize(
    "sentence", ["Kelo(r) rose (a lot) [sic].", ")", "...", "I\t❤️\u00a0<b>$x$</b> </script> &amp;"]
)
def test_odd_words_are_shown_as_typed(play, sentence):
    timeline, page = play(sentence, beam=5)
    page.keyboard.press("End")
    page.keyboard.press("w")
    assert page.locator(".token .text").all_text_contents() == [*timeline.words, "end"]
    assert page.locator(".stage .word").all_text_contents() == timeline.words
