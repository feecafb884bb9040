"""Lessons, each read from one TOML file. docs/lecturers.md describes the format."""

from __future__ import annotations

import os
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

from incparse.classroom.choosing import position_of, read_pasted_tree, with_typed_words
from incparse.errors import InputError
from incparse.inputs.decoding import text_from_bytes
from incparse.locations import home
from incparse.text.tokenized import Sentence, sentence_from_text
from incparse.trees.tree import Tree

EXTRAS = ("paths", "waiting", "grammars")

_LESSON_FIELDS = {
    "title": str,
    "introduction": str,
    "questions": list,
    "show": list,
    "sentence": list,
}
_SENTENCE_FIELDS = dict.fromkeys(["name", "text", "tree", "choice", "critical", "control"], str)
_TYPE_NAMES = {str: 'text in quotes: "..."', list: "a list in square brackets"}


class Example(NamedTuple):
    name: str
    sentence: Sentence
    intended: Tree | None
    choice: int | None  # the first token that the readings treat differently
    critical: int | None  # the token at which to compare surprisal
    control: str  # the name of the example to compare it with, if any


class Lesson(NamedTuple):
    title: str
    introduction: str  # Markdown, like the questions
    questions: list[str]
    show: list[str]  # some of EXTRAS
    examples: dict[str, Example]  # by name


def read_lessons() -> tuple[dict[str, Lesson], list[str]]:
    """The shipped lessons and a lecturer's own, by file name, and an error for each bad file."""
    folders = [home() / "assets" / "lessons"]
    if own := os.environ.get("INCPARSE_LESSONS"):
        folders.append(Path(own))
    lessons, faults = {}, []
    for folder in folders:
        for file in sorted(folder.iterdir()):
            if file.suffix.lower() == ".toml" and not file.name.startswith("."):
                try:
                    lessons[file.stem] = read_lesson(file)
                except InputError as error:
                    faults.append(str(error))
    return lessons, faults


def read_lesson(file: Path) -> Lesson:
    try:
        text = text_from_bytes(file.read_bytes(), file.name)
    except OSError as error:
        raise InputError(f"{file.name}: {error.strerror}") from error
    try:
        return _lesson(tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file.name}: {error}") from error


def _lesson(table: dict[str, Any]) -> Lesson:
    fields = _checked(table, _LESSON_FIELDS, required=("title", "sentence"))
    if unknown := [extra for extra in fields["show"] if extra not in EXTRAS]:
        raise InputError(f"`show` may list {', '.join(EXTRAS)}, but not {unknown[0]}.")
    examples: dict[str, Example] = {}
    for number, each in enumerate(fields["sentence"], 1):
        try:
            example = _example(each, f"Sentence {number}")
            if examples.setdefault(example.name, example) is not example:
                raise InputError(f"the name {example.name} is taken.")
        except InputError as error:
            raise InputError(f"sentence {number}: {error}") from error
    for example in examples.values():
        if example.control and example.control not in examples:
            raise InputError(f"no sentence has the name {example.control}, given as a control.")
    questions = [str(question) for question in fields["questions"]]
    return Lesson(fields["title"], fields["introduction"], questions, fields["show"], examples)


def _example(table: object, default_name: str) -> Example:
    if not isinstance(table, dict):
        raise InputError("start it with the line [[sentence]].")
    fields = _checked(table, _SENTENCE_FIELDS, required=("text",))
    sentence = sentence_from_text(fields["text"])
    tree = (
        with_typed_words(read_pasted_tree(fields["tree"]), sentence.words)
        if fields["tree"]
        else None
    )
    choice, critical = (
        position_of(sentence_from_text(words).words, sentence.words) if words else None
        for words in (fields["choice"], fields["critical"])
    )
    name = fields["name"] or default_name
    return Example(name, sentence, tree, choice, critical, fields["control"])


def _checked(
    table: dict[str, Any], types: dict[str, Any], required: tuple[str, ...]
) -> dict[str, Any]:
    """The table's fields in lower case, with an empty value for each that is left out."""
    fields = {name.lower(): value for name, value in table.items()}
    for name, value in fields.items():
        if name not in types:
            raise InputError(f"`{name}` is not a field here. The fields are {', '.join(types)}.")
        if not isinstance(value, types[name]):
            wanted = "written [[sentence]]" if name == "sentence" else _TYPE_NAMES[types[name]]
            raise InputError(f"`{name}` must be {wanted}.")
    for name in required:
        if not fields.get(name):
            raise InputError(f"`{name}` is missing.")
    return {name: kind() for name, kind in types.items()} | fields
