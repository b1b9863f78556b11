"""One pass through each page in Firefox and WebKit. The pages' own tests use Chromium."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException, TimeoutException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

import texture_scale as ts
from tests.needs import need
from tests.service.samples import photo
from tests.study.running import make_study, write_images
from texture_scale.units import format_pixels

pytestmark = [
    pytest.mark.slow,
    # Selenium's own WebKit driver calls a form that Selenium has deprecated.
    pytest.mark.filterwarnings("ignore:setting remote_server_addr:DeprecationWarning"),
]


def program(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    need(path, f"needs {names[0]} on PATH")
    return path


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit():
    """It has no headless mode, so it gets a virtual screen."""
    path, command = program("WebKitWebDriver"), [program("Xvfb"), "-displayfd", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            env = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            with webdriver.WebKitGTK(service=webdriver.WebKitGTKService(path, env=env)) as driver:
                yield driver
        finally:
            screen.terminate()


class Visitor:
    def __init__(self, driver, folder):
        self.driver, self.folder = driver, folder
        self.until = WebDriverWait(driver, 60, 0.05, [StaleElementReferenceException]).until

    def opens(self, url):
        self.driver.get(url)
        # WebKit's driver can return while the scripts are still loading.
        self.until(lambda driver: driver.execute_script("return document.readyState") == "complete")

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def sees(self, selector, text=""):
        def shown(_):
            return [e for e in self.all(selector) if e.is_displayed() and text in e.text]

        try:
            return self.until(shown)[0]
        except TimeoutException:
            pytest.fail(f"{selector} never showed {text!r} in:\n{self.all('main')[0].text}")

    def picks(self, zone, files):
        for name, content in files.items():
            (self.folder / name).write_bytes(content)
        [picker, *_] = self.all(f"{zone} input[type=file]")
        picker.send_keys("\n".join(str(self.folder / name) for name in files))


@pytest.fixture(scope="module", params=[firefox, webkit])
def driver(request):
    with request.param() as running:
        running.set_window_size(1280, 1000)
        yield running


@pytest.fixture
def visitor(driver, tmp_path):
    return Visitor(driver, tmp_path)


def size_text(structure):
    return f"{structure.element_size_px:.1f} px"


def test_calculator(visitor, server):
    image = photo()
    found = ts.analyse(image)
    visitor.opens(server.url)
    visitor.picks("#dropzone", {"cells.png": image})
    visitor.sees("#window-panel .headline", format_pixels(found.window_px))
    visitor.sees("#structure-tab").click()
    visitor.sees("#structure-panel .headline", size_text(found))
    visitor.sees("#map-tab").click()
    picture = visitor.sees("#map-panel img")
    assert visitor.until(lambda _: picture.get_property("naturalWidth")) == 640


def test_batch(visitor, server):
    images = {f"{px}.png": photo(element_px=px) for px in (14, 28)}
    visitor.opens(f"{server.url}/batch")
    visitor.picks("#drop", images)
    visitor.sees("#status", "2 of 2 files done.")
    visitor.sees("#rows", size_text(ts.analyse(images["28.png"])))
    visitor.sees("#means", "Save figure")


def test_compare(visitor, server):
    query, alike = photo(), photo(element_px=21)
    visitor.opens(f"{server.url}/compare")
    visitor.picks("#query-zone", {"query.png": query})
    visitor.picks("#candidate-zone", {"weave.png": photo(family="weave"), "cells.png": alike})
    visitor.sees("#status", "Ranked 2 of 2.")
    first = visitor.sees("#candidates .sample", "1. cells.png")
    assert f"{ts.similarity(query, alike):.3f}" in first.text


def test_window_study(visitor, server, tmp_path):
    study = make_study(server, write_images(tmp_path / "images"), "window", "--trials", 4)
    visitor.opens(study.url)
    visitor.sees("#start").click()
    for trial in range(1, 5):
        visitor.sees("#count", f"{trial} of")
        canvas = visitor.sees("form:not(.waiting) #canvas")
        quarter = round(canvas.size["width"] / 4)
        drag = webdriver.ActionChains(visitor.driver, duration=20)
        drag.drag_and_drop_by_offset(canvas, quarter, quarter).perform()
        visitor.sees("#next:enabled").click()
    visitor.sees("#done", "Thank you")
    sizes = [float(row["size_px_640"]) for row in study.table("answers")]
    assert sizes == pytest.approx([160] * 4, abs=3)
