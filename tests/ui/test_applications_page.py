import pytest
from playwright.sync_api import expect

import incparse
from incparse.applications.calibration import scores
from incparse.applications.calibration.weights import weights_for
from incparse.applications.registry import TASKS
from incparse.language.trigram_files import shipped_trigram
from incparse.models.calibration import APPLICATION_SCORES
from tests.ui.controls import choose
from tests.ui.serving import settle


def rows(page, table):
    lines = page.get_by_role("table", name=table).locator("tr:has(td)").all()
    return [line.locator("td").all_inner_texts() for line in lines]


def kept_text(cell):
    """Without what is struck out."""
    return cell.evaluate(
        """cell => { const copy = cell.cloneNode(true);
            copy.querySelectorAll('del').forEach(each => each.remove());
            return copy.textContent }"""
    )


def type_in(page, text):
    box = page.get_by_role("tabpanel").get_by_role("textbox").first
    box.fill(text)
    box.blur()
    settle(page)


@pytest.mark.parametrize("name", [name for name in TASKS if name != "extract"])
def test_each_tab_shows_what_the_function_gives(visit, name):
    task, parser = TASKS[name], incparse.load()
    (result,) = task.run(task.example, parser)
    options = {"parser": parser} if "parser" in task.options else {}
    (rival,) = task.run(task.example, shipped_trigram(), **options)
    page = visit(f"applications?task={name.capitalize()}")
    expect(page.get_by_role("table", name="Candidates")).to_be_visible()
    picks = page.get_by_role("table", name="Answers").locator("td:last-child").all()
    expected = [result.text, "the same" if rival.text == result.text else rival.text]
    assert [kept_text(it).replace(" ", "") for it in picks] == [
        text.replace(" ", "") for text in expected
    ]
    _, channel, language, _, total, _ = rows(page, "Candidates")[0]
    shown = [float(each.replace("−", "-")) for each in (channel, language, total)]
    winner = result.winner
    assert shown == pytest.approx([winner.channel, winner.language, winner.score], abs=0.01)
    expect(page.locator("svg text", has_text=winner.sentences[0][1]).first).to_be_visible()
    stored = scores.read_scores([parser.folder / APPLICATION_SCORES, *scores.baseline_files()])
    own = scores.scores_of("default", name, stored)
    behind = any(each.behind for each in scores.unbeaten_baselines("default", own))
    expect(page.get_by_text("does not beat the baseline")).to_have_count(int(behind))


def test_tuples_are_filtered_by_predicate(visit):
    page = visit("applications")
    page.get_by_role("tab", name="Extract").click()
    settle(page)
    type_in(page, "The dog chased the cat. The cat was fed by Ann.")
    assert [row[:4] for row in rows(page, "Tuples")] == [
        ["1", "The dog", "chased", "the cat"],
        ["2", "The cat", "was fed by", "Ann"],
    ]
    page.get_by_label("Only these predicates").fill("FED")
    page.keyboard.press("Enter")
    settle(page)
    assert [row[2] for row in rows(page, "Tuples")] == ["was fed by"]


def test_typed_markup_stays_text_and_bad_input_gets_a_message(visit):
    page = visit("applications?task=Translation")
    type_in(page, "We <b>won</b> *all* $5 & $6.\nWe <i>won</i>.")
    assert "We <b>won</b> *all* $5 & $6." in [row[0] for row in rows(page, "Candidates")]
    type_in(page, " ")
    expect(page.get_by_text("Type something in the box")).to_be_visible()
    type_in(page, "word " * 7000)
    expect(page.get_by_text("This box takes 30,000 characters")).to_be_visible()
    type_in(page, "We won.")
    choose(page, "Model", "paper")
    expect(page.get_by_text("gives no surprisal")).to_be_visible()


def test_the_page_says_what_outweighs_the_parser_and_its_link_opens_the_same_view(visit):
    page = visit("applications")
    type_in(page, "-1 the dogs is here\n-90 the dogs are here")
    linked = visit(page.url.rpartition("/")[2])
    assert rows(linked, "Answers")[0] == ["Channel + parser", "the dogs is here"]
    note = linked.get_by_text("The parser alone finds “the dogs are here” more probable")
    expect(note).to_contain_text("outweighed by the channel")
    per_word = weights_for("speech", incparse.load()).bonus
    expect(
        linked.get_by_text(f"favours {'more' if per_word > 0 else 'fewer'} words")
    ).to_be_visible()
