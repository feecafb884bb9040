import json
import subprocess
import sys

import pytest

from incparse.trees.brackets import tree_from_string
from tests.models.test_shipped_models import AWKWARD


@pytest.fixture
def parse(command, tmp_path):
    def run(text, *options):
        file = tmp_path / "input.txt"
        file.write_bytes(text.encode() if isinstance(text, str) else text)
        return command("parse", file, "--model", "paper", "--beam", 3, *options)

    return run


def words(output):
    return [tree_from_string(line).words() if line else [] for line in output.splitlines()]


def test_running_text_gives_the_trees_that_the_api_does(parse, paper):
    status, output, _ = parse("\ufeffDr. Lee left. We can't\r\nstay.\r\n\r\n")
    assert status == 0
    assert output.splitlines() == [
        str(paper.read(sentence, 3).best.root) for sentence in ("Dr. Lee left.", "We can't stay.")
    ]


def test_awkward_input_comes_out_with_every_word(parse):
    status, output, _ = parse("\n\n".join(AWKWARD))
    assert status == 0
    assert list(map("".join, words(output))) == ["".join(text.split()) for text in AWKWARD]


def test_tokenized_input_gives_one_line_for_each_line(parse):
    status, output, messages = parse(f"It can't .\n\n{'word ' * 1001}\n( Go )\n", "--tokenized")
    assert words(output) == [["It", "can't", "."], [], [], ["(", "Go", ")"]]
    assert status == 1
    assert "input.txt, line 3" in messages
    assert "1,000" in messages


def test_a_sentence_over_the_limit_does_not_stop_the_others(parse):
    status, output, messages = parse(f"Dogs bark.\n\n{'word ' * 1001}\n\nCats purr.")
    assert words(output) == [["Dogs", "bark", "."], ["Cats", "purr", "."]]
    assert status == 1
    assert "line 3" in messages


def test_kbest_lists_distinct_trees_best_first(parse):
    output = parse("We saw her duck.", "--kbest", 3, "--beam", 30).output
    scores, trees = zip(*(line.split("\t") for line in output.strip().split("\n")), strict=True)
    assert len(set(trees)) == 3
    assert list(scores) == sorted(scores, key=float, reverse=True)


def test_json_holds_the_beam_after_each_word_as_typed(parse):
    timeline = json.loads(parse("Dogs (often) bark.", "--format", "json").output)
    assert timeline["words"] == ["Dogs", "(", "often", ")", "bark", "."]
    for read, step in enumerate(timeline["steps"], 1):
        assert sum(each["probability"] for each in step["beam"]) == pytest.approx(1)
        assert words(step["beam"][0]["tree"]) == [timeline["words"][:read]]


def test_a_dash_sends_figures_to_standard_output(parse, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert parse("Dogs bark. Cats purr.", "--format", "svg", "-o", "-").output.count("<svg") == 2
    assert [file.name for file in tmp_path.iterdir()] == ["input.txt"]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (" \n", [], "holds no text. Try"),
        ("Café.".encode("utf-16"), [], "input.txt is not UTF-8"),
        ("Hello.", ["--model", "nonesuch"], "no model nonesuch"),
        ("Hello.", ["--format", "svg", "-o", "."], "name a file"),
    ],
)
def test_bad_input_ends_with_the_cause_and_a_failing_status(parse, text, options, cause):
    status, output, messages = parse(text, *options)
    assert (status, output) == (1, "")
    assert cause in messages


def run_and_list_imports(*arguments):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "incparse", *arguments],
        input="Zoë left.",
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    return done.stdout, {line.split("|")[-1].strip() for line in done.stderr.splitlines()}


def test_standard_input_is_parsed_without_loading_the_libraries_of_other_commands():
    output, imported = run_and_list_imports("parse", "--model", "paper")
    assert words(output) == [["Zoë", "left", "."]]
    assert not imported & {"nltk", "pandas", "scipy", "streamlit"}


def test_help_loads_nothing_heavy():
    output, imported = run_and_list_imports("--help")
    assert "parse" in output
    assert not imported & {"numpy", "torch", "nltk", "pandas", "streamlit"}
