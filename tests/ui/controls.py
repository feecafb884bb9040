"""Using Streamlit's widgets as a visitor does."""

from tests.ui.serving import RUNS, settle

_ROW = 35  # pixels


def choose(page, label, option):
    box = page.get_by_test_id("stSelectbox").filter(has=page.get_by_text(label, exact=True))
    wanted = page.get_by_role("option", name=option).first
    for _ in range(5):  # the list closes if the page is still scrolling to it
        box.scroll_into_view_if_needed()
        settle(page)
        box.get_by_role("combobox").click()
        page.wait_for_timeout(500)
        if wanted.is_visible():
            break
        page.keyboard.press("Escape")
    wanted.click()
    settle(page)


def click_row(table, row, across=40):
    """A table is drawn on a canvas, so a cell is clicked by its position. Rows count from 0."""
    place = {"x": across, "y": _ROW * (row + 1.5)}
    table.hover(position=place)
    table.click(position=place, delay=30)


def downloaded(page, button):
    """The text of a download. A run would replace the button's function, so there must be none."""
    settle(page)
    runs_before = RUNS[page].requested
    with page.expect_download() as download:
        page.get_by_test_id("stDownloadButton").get_by_text(button, exact=True).click()
    assert RUNS[page].requested == runs_before, 'the button needs on_click="ignore"'
    return download.value.path().read_text(encoding="utf-8-sig")


def go_to(page, title):
    """Open another page from the bar, in the same session."""
    page.get_by_role("link", name=title, exact=True).first.click()
    settle(page)
