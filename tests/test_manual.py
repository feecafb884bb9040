"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import sys
import tempfile

import pytest

import incparse
from incparse.locations import home

PAGES = [home() / "README.md", *sorted((home() / "docs").glob("*.md"))]
TEXTS = {page.name: page.read_text("utf-8") for page in PAGES}
PYTHON = re.compile(r"```python\n(.*?)```", re.S)
PIPED = re.compile(r'^echo "(.*)" \| incparse ([^>#\n]*)', re.M)


@pytest.mark.parametrize("name", [name for name, text in TEXTS.items() if PYTHON.search(text)])
def test_the_python_examples_run(name, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "items.csv").write_text("item,sentence\n1,The dog barked.\n")
    examples = PYTHON.findall(TEXTS[name])
    for example in examples:
        exec(example, {"incparse": incparse})
    assert len(capsys.readouterr().out.splitlines()) >= "".join(examples).count("print(")


@pytest.mark.parametrize(("text", "arguments"), PIPED.findall("\n".join(TEXTS.values())))
def test_the_commands_that_need_no_file_give_a_result(
    text, arguments, command, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    with tempfile.TemporaryFile("w+") as piped:
        print(text, file=piped)
        piped.seek(0)
        monkeypatch.setattr(sys, "stdin", piped)
        outcome = command(*shlex.split(arguments))
    assert outcome.status == 0, outcome.messages
    assert outcome.output or any(file.stat().st_size for file in tmp_path.iterdir())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for file, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", TEXTS[page.name]):
        target = page.parent / file if file else page
        assert target.exists()
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert heading in [
                re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles
            ]
