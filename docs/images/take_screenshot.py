"""Retake the README's picture of the first screen: python docs/images/take_screenshot.py"""

from pathlib import Path

from tests.ui.legibility import PROJECTOR
from tests.ui.serving import chromium, served, settle

with served() as (address, _), chromium() as browser:
    page = browser.new_page(viewport=PROJECTOR, device_scale_factor=1.5, reduced_motion="reduce")
    page.goto(address)
    settle(page)
    page.screenshot(path=Path(__file__).with_name("read.png"))
