import pytest

from incparse.progress import progress_handler

SENTENCE = "The dog barked at me."


def test_a_search_reports_every_word_and_gives_the_same_result(paper):
    expected, reports = paper.read(SENTENCE, 3).as_json(), []
    with progress_handler(lambda: reports.append(None)):
        assert paper.read(SENTENCE, 3).as_json() == expected
    assert len(reports) >= len(expected["words"])


def test_a_handler_cancels_a_search_and_the_parser_still_works(paper):
    def cancel():
        raise TimeoutError

    expected = paper.read(SENTENCE, 3).as_json()
    with pytest.raises(TimeoutError), progress_handler(cancel):
        paper.read(SENTENCE, 3)
    assert paper.read(SENTENCE, 3).as_json() == expected
