"""Lessons, each read from one TOML file. docs/lecturers.md describes the format."""

from __future__ import annotations

import os
import re
import tomllib
from itertools import chain, count
from pathlib import Path
from typing import Any, NamedTuple

from incparse.classroom.choosing import position_of, read_pasted_tree, with_typed_words
from incparse.errors import InputError
from incparse.figures.glossary import glossary
from incparse.inputs.decoding import text_from_bytes
from incparse.locations import home
from incparse.text.tokenized import Sentence, sentence_from_text
from incparse.trees.tree import Tree

EXTRAS = ("paths", "waiting", "grammars")

# Notepad and TextEdit add ".txt" to a name, and then hide that they did.
_ENDING = re.compile(r"\.toml(\.txt)?$", re.IGNORECASE)
_WORD_PROCESSOR_ENDING = re.compile(r"\.toml\.(rtf|docx?|odt|pages)$", re.IGNORECASE)
_LESSON_FIELDS = {
    "title": str,
    "introduction": str,
    "questions": list,
    "show": list,
    "sentence": list,
}
_SENTENCE_FIELDS = dict.fromkeys(
    ["name", "text", "tree", "choice", "critical", "control", "other_tags"], str
)
_TYPE_NAMES = {str: 'text in quotes: "..."', list: "a list in square brackets"}


class Example(NamedTuple):
    name: str
    sentence: Sentence
    intended: Tree | None
    choice: int | None  # the first token that the readings treat differently
    critical: int | None  # the token at which to compare surprisal
    control: str  # the name of the example to compare it with, if any
    other_tags: tuple[str, ...] = ()  # that the word at `choice` has in other readings


class Lesson(NamedTuple):
    title: str
    introduction: str  # Markdown, like the questions
    questions: list[str]
    show: list[str]  # some of EXTRAS
    examples: dict[str, Example]  # by name


def read_lessons() -> tuple[dict[str, Lesson], list[str]]:
    """The shipped lessons and then a lecturer's own, and an error for each bad file or folder.

    A lesson is known by its file's name. If that is taken, it gets a number, as in "name-2".
    """
    folders = [home() / "assets" / "lessons"]
    if own := os.environ.get("INCPARSE_LESSONS"):
        folders.append(Path(own))
    lessons: dict[str, Lesson] = {}
    faults = []
    for folder in dict.fromkeys(folders):
        try:
            files = _lesson_files(folder)
        except InputError as error:
            faults.append(str(error))
            continue
        for file in files:
            stem = _ENDING.sub("", file.name)
            names = chain([stem], (f"{stem}-{number}" for number in count(2)))
            try:
                lessons[next(name for name in names if name not in lessons)] = read_lesson(file)
            except InputError as error:
                faults.append(str(error))
    return lessons, faults


def _lesson_files(folder: Path) -> list[Path]:
    """Errors give only the folder's own name, because visitors see them."""
    try:
        files = sorted(file for file in folder.iterdir() if not file.name.startswith((".", "~$")))
    except OSError as error:
        raise InputError(
            f"The folder {folder.name} cannot be read: {error.strerror}. If it was renamed or "
            "moved, put it back, or start the app again with its new name."
        ) from error
    endings = _ENDING, _WORD_PROCESSOR_ENDING
    files = [file for file in files if any(ending.search(file.name) for ending in endings)]
    if not files:
        raise InputError(f"The folder {folder.name} has no file whose name ends in .toml.")
    return files


def read_lesson(file: Path) -> Lesson:
    if _WORD_PROCESSOR_ENDING.search(file.name):
        raise InputError(f"{file.name}: save it as plain text, with a name that ends in .toml.")
    try:
        text = text_from_bytes(file.read_bytes(), file.name)
    except OSError as error:
        raise InputError(f"{file.name}: {error.strerror}") from error
    try:
        return _lesson(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        advice = 'Write each field as name = "text", with straight quotes and plain spaces.'
        raise InputError(f"{file.name}: {error}. {advice}") from error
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
    other_tags = tuple(fields["other_tags"].replace(",", " ").split())
    if unknown := [tag for tag in other_tags if tag not in glossary()]:
        raise InputError(f"{unknown[0]}, in `other_tags`, is not a Penn Treebank tag.")
    return Example(name, sentence, tree, choice, critical, fields["control"], other_tags)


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
