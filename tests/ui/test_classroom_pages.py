from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from incparse.classroom.lessons import read_lessons
from incparse.errors import InputError
from incparse.text.tokenized import sentence_from_text
from incparse.ui.widgets import models
from tests.ui.controls import choose
from tests.ui.serving import settle


def test_two_sentences_step_together_from_the_aligned_word(visit):
    page = visit("compare?" + urlencode({"first": "Dogs bark.", "second": "The old dogs bark."}))
    current = page.locator('.token[aria-current="true"] .text')
    expect(current).to_have_text(["Dogs", "dogs"])
    page.keyboard.press("ArrowRight")
    expect(current).to_have_text(["bark", "bark"])
    assert page.locator(".curve").count() == 2
    choose(page, "Align its word", "bark")
    expect(current).to_have_text(["bark", "dogs"])
    page.get_by_text("Two models", exact=True).click()
    settle(page)
    expect(page.locator(".half > h3").last).to_contain_text("paper")
    expect(page.locator(".curves")).to_contain_text("gives no surprisal")
    link = page.get_by_role("link", name="paper").get_attribute("href")
    assert "sentence=Dogs+bark.&model=paper" in link


def test_every_lesson_opens_with_its_findings_and_the_two_principles(visit):
    page = visit("lessons?beam=10")
    for lesson in read_lessons()[0].values():
        choose(page, "Lesson", lesson.title)
        expect(page.get_by_role("heading", name="Questions")).to_be_visible()
        expect(page.get_by_text("The parser ends with")).to_be_visible()
        expect(page.get_by_text("Minimal Attachment", exact=False).first).to_be_visible()
        if lesson.title == "PP attachment":
            expect(page.locator(".principle")).to_have_count(2)
        expect(page.locator(".row.following")).to_contain_text("Intended")
    expect(page.get_by_role("tab", name="adjunction")).to_be_visible()


def test_a_visitor_gets_no_folder_and_a_bounded_search(monkeypatch, tmp_path):
    monkeypatch.delenv("INCPARSE_LOCAL", raising=False)
    with pytest.raises(InputError, match="This server has the models"):
        models.load_parser(str(tmp_path))
    assert models.affordable_beam(sentence_from_text("word " * 400), 500) == 20
    with pytest.raises(InputError, match="takes 500 words"):
        models.affordable_beam(sentence_from_text("word " * 501), 1)
