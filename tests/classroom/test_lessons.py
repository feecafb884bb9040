import re
from types import SimpleNamespace

import pytest

from incparse.classroom import choosing, findings
from incparse.classroom.lessons import read_lesson, read_lessons
from incparse.errors import InputError
from incparse.grammar.steps import Grammar

LESSON = """title = "Mine"
[[sentence]]
text = "Dogs don't bark."
tree = "( (S (NP-SBJ (NNS dogs)) (VP (VBP do) (RB n't) (VP (VB bark))) (. .)) )"
critical = "bark"
"""
LESSONS, FAULTS = read_lessons()


def test_eight_lessons_ship_each_with_trees_a_control_and_questions():
    assert (len(LESSONS), FAULTS) == (8, [])
    for lesson in LESSONS.values():
        assert lesson.questions
        assert all(example.intended for example in lesson.examples.values())
        assert any(example.control for example in lesson.examples.values())


def test_a_lecturer_adds_a_lesson_with_one_file(tmp_path, monkeypatch):
    (tmp_path / "mine.TOML").write_text(LESSON, encoding="utf-8-sig", newline="\r\n")
    (tmp_path / "broken.toml").write_text("title = ")
    monkeypatch.setenv("INCPARSE_LESSONS", str(tmp_path))
    lessons, faults = read_lessons()
    example = lessons["mine"].examples["Sentence 1"]
    assert str(example.intended).startswith("(S (NP (NNS Dogs))")
    assert example.critical == 3
    assert len(faults) == 1
    assert faults[0].startswith("broken.toml: ")


def test_no_lesson_replaces_another_and_notepads_ending_is_read(tmp_path, monkeypatch):
    for name in ("2-pp-attachment.toml", "mine.toml", "mine.toml.txt", "word.toml.docx"):
        (tmp_path / name).write_text(LESSON)
    monkeypatch.setenv("INCPARSE_LESSONS", str(tmp_path))
    lessons, faults = read_lessons()
    assert list(lessons) == [*LESSONS, "2-pp-attachment-2", "mine", "mine-2"]
    assert lessons["2-pp-attachment"].title == "PP attachment"
    assert faults == ["word.toml.docx: save it as plain text, with a name that ends in .toml."]


@pytest.mark.parametrize(("name", "fault"), [("renamed", "cannot be read"), ("", "has no file")])
def test_a_missing_or_empty_folder_leaves_the_shipped_lessons(tmp_path, monkeypatch, name, fault):
    monkeypatch.setenv("INCPARSE_LESSONS", str(tmp_path / name))
    lessons, faults = read_lessons()
    assert list(lessons) == list(LESSONS)
    assert fault in faults[0]
    assert str(tmp_path) not in faults[0]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('title = "Mine"', "", "`title` is missing"),
        ("[[sentence]]", "[sentence]", r"written \[\[sentence\]\]"),
        ("critical", "crucial", "sentence 1: `crucial` is not a field"),
        ('= "bark"', '= "bite"', "does not contain “bite”"),
        ('= "bark"', "= bark", "line 5"),
        ("(VB bark)", "(VB bite)", "Word 4 is “bite” in the tree"),
        ("(. .)) )", "(. .))", "closing bracket is missing"),
        ('critical = "bark"', 'other_tags = "VDB"', "VDB, in `other_tags`, is not"),
        ('critical = "bark"', 'control = "Other"', "no sentence has the name Other"),
    ],
)
def test_a_faulty_lesson_names_its_file_and_fault(tmp_path, old, new, message):
    (tmp_path / "mine.toml").write_text(LESSON.replace(old, new))
    with pytest.raises(InputError, match=f"mine.toml: .*{message}"):
        read_lesson(tmp_path / "mine.toml")


def test_every_word_with_the_longest_path_is_named():
    tree = LESSONS["1-connectedness"].examples["A long path"].intended
    assert "at “thinks” and at “steeper”: 4 new nodes" in findings.longest_path(tree, Grammar.EAGER)


def test_surprisals_and_their_difference_are_each_rounded_once():
    def said(ours, theirs):
        first, second = (
            SimpleNamespace(words=["ran"], steps=[SimpleNamespace(surprisal=bits)])
            for bits in (ours, theirs)
        )
        return re.findall(
            r"\d+\.\d|more|less|before", findings.compare_surprisal(first, 0, second, 0)
        )

    assert said(9.749, 3.01) == ["9.7", "3.0", "6.7", "more"]
    assert said(1.04, 2.96) == ["1.0", "3.0", "1.9", "less", "before"]


def test_waiting_subjects_are_counted():
    counts = [
        findings.waiting_subjects(example.intended)[-2]
        for example in LESSONS["7-centre-embedding"].examples.values()
    ]
    assert counts == ["3", "2", "1"]


def test_a_category_or_a_phrase_names_a_reading(shipped):
    def parse(constraint):
        return choosing.constrained_parse(
            shipped.read("The old man the boats.", constraint=constraint)
        )

    assert parse(choosing.category_constraint(2, "a verb")).tags()[2].startswith(("VB", "MD"))
    assert (0, 2) in [span[1:] for span in parse(choosing.phrase_constraint(0, 1)).spans()]


def test_sentences_are_aligned_where_they_start_to_agree():
    assert choosing.shared_ending(["A", "b", "c", "."], ["A", "x", "y", "b", "c", "."]) == (1, 3)
    assert choosing.shared_ending(["A", "b", "."], ["A", "x", "y", "."]) == (0, 0)
