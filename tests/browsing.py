"""A real browser, driven from the keyboard."""

import shutil
from contextlib import contextmanager

import pytest
from selenium import webdriver

from support import wait_until


@contextmanager
def chromium():
    if not (driver := shutil.which("chromedriver")):
        pytest.skip("needs Chromium's driver")
    options = webdriver.ChromeOptions()
    for flag in ("--headless", "--no-sandbox", "--disable-dev-shm-usage", "--no-proxy-server"):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser


def page_text(browser):
    return browser.find_element("tag name", "body").text


def press_keys(browser, *keys):
    """On the review page. It returns once any decision has been saved or refused."""
    webdriver.ActionChains(browser).send_keys(*keys).perform()
    wait_until(lambda: "saving" not in page_text(browser))
