"""Retake the manual's pictures of the pages: python -m docs.images.take_screenshot"""

from pathlib import Path

from tests.ui.legibility import PROJECTOR
from tests.ui.serving import chromium, served, settle

FOLDER = Path(__file__).parent
GARDEN_PATH = "?sentence=While+the+man+hunted+the+deer+ran+into+the+woods.&word=7"


def opened(browser, url, viewport, scale=1):
    page = browser.new_page(viewport=viewport, device_scale_factor=scale, reduced_motion="reduce")
    page.set_default_timeout(120_000)
    page.goto(url)
    settle(page)
    return page


with served() as (address, _), chromium() as browser:
    for name, query in {"read.png": "", "garden-path.png": GARDEN_PATH}.items():
        opened(browser, f"{address}/{query}", PROJECTOR, 1.5).screenshot(path=FOLDER / name)

    page = opened(browser, f"{address}/measures", {"width": 1280, "height": 1300})
    tab = page.get_by_role("tab", name="Conditions")
    tab.click()
    settle(page)
    clip = {"x": 0, "y": tab.bounding_box()["y"] - 10, "width": 1280, "height": 490}
    page.screenshot(path=FOLDER / "measures.png", clip=clip)

    page = opened(browser, f"{address}/errors", {"width": 1280, "height": 1560})
    page.get_by_text("Boxes mark what is wrong").wait_for()
    settle(page)
    page.screenshot(path=FOLDER / "errors.png")
