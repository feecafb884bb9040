"""`incparse apply`, as its users run it."""

import json

import pytest

import incparse
from incparse.applications.commas import commas
from incparse.applications.registry import TASKS


@pytest.fixture
def apply(command, tmp_path):
    def run(task, text, *options):
        file = tmp_path / "input.txt"
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return command("apply", task, file, *options)

    return run


@pytest.mark.parametrize("name", TASKS)
def test_each_task_prints_what_its_function_gives(apply, name):
    task = TASKS[name]
    (result,) = task.run(task.example, incparse.load())
    status, output, _ = apply(name, task.example)
    assert status == 0
    assert [line.removeprefix("1\t") for line in output.splitlines()] == result.text.splitlines()


def test_each_line_gives_one_line_and_a_refused_one_is_kept(apply):
    lines = ["Well it works.", "", "word " * 1001, "  ", "Yes it does."]
    status, output, messages = apply("commas", "\ufeff" + "\r\n".join(lines))
    first, last = (result.text for result in commas([lines[0], lines[-1]], incparse.load()))
    assert output.splitlines() == [first, *lines[1:-1], last]
    assert status == 1
    assert "input.txt, line 3" in messages


def test_each_list_gives_one_line_of_json_with_its_scores(apply):
    text = '-1 a dog\n-2 a dock\n\n{"candidates": ["a cat"]}\n\n-1 one\ntwo\n'
    status, output, messages = apply("speech", text, "--json", "--trigram")
    rows = [json.loads(line) for line in output.splitlines()]
    assert [(row["line"], row.get("text")) for row in rows] == [
        (1, "a dog"),
        (4, "a cat"),
        (6, None),
    ]
    assert [each["channel"] for each in rows[0]["candidates"]] == [-1, -2]
    assert status == 1
    assert "line 6" in messages


def test_two_jobs_give_what_one_gives(apply, monkeypatch):
    monkeypatch.setattr("incparse.cli.apply._CHARACTERS_AT_ONCE", 20)
    text = "we left it was late\nuh the the dog ran\nwho came nobody did\n"
    alone = apply("boundaries", text)
    assert len(alone.output.splitlines()) == 3
    assert apply("boundaries", text, "--jobs", 2) == alone


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("comas", "a b"), "no task comas"),
        (("commas", ""), "holds no text"),
        (("commas", b"\0" * 9), "is not text"),
        (("commas", "a b", "--length", 3), "takes no --length"),
        (("commas", "a b", "--model", "paper"), "gives no surprisal"),
        (("extract", "a b", "--trigram"), "needs trees"),
    ],
)
def test_a_bad_request_ends_with_its_cause(apply, arguments, cause):
    status, output, messages = apply(*arguments)
    assert (status, output) == (1, "")
    assert cause in messages
