"""The manual's Python examples run, and its links lead somewhere."""

import re

import pytest

from incparse.locations import home

PAGES = [home() / "README.md", *sorted((home() / "docs").glob("*.md"))]


@pytest.mark.parametrize("name", ["README.md", "docs/commands.md"])
def test_the_python_examples_print_trees(name, capsys):
    for example in re.findall(r"```python\n(.*?)```", (home() / name).read_text("utf-8"), re.S):
        exec(example, {})
    assert "(NP (DT The)" in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_files_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
