"""Headless browsers that reach no network, for the tests of report.html and for its picture."""

import os
import shutil
from pathlib import Path

from selenium import webdriver

_PROGRAMS = {
    "chromium": (("chromium", "chromium-browser", "google-chrome"), "chromedriver"),
    "firefox": (("firefox-esr", "firefox"), "geckodriver"),
}
_CHROMIUM_FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--hide-scrollbars",
    "--disable-lcd-text",
)
_FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "browser.download.folderList": 2,
}


def find(name: str) -> tuple[str, str] | None:
    """The browser and its driver, if both are on PATH. Given both, Selenium downloads nothing."""
    programs, driver = _PROGRAMS[name]
    paths = next(filter(None, map(shutil.which, programs)), None), shutil.which(driver)
    return paths if all(paths) else None


def start(name: str, downloads: Path) -> webdriver.Remote:
    program, driver = find(name)
    if name == "firefox":
        options = webdriver.FirefoxOptions()
        options.binary_location = program
        options.add_argument("-headless")
        for key, value in (_FIREFOX_PREFERENCES | {"browser.download.dir": str(downloads)}).items():
            options.set_preference(key, value)
        return webdriver.Firefox(options, webdriver.FirefoxService(driver))
    options = webdriver.ChromeOptions()
    options.binary_location = program
    for flag in _CHROMIUM_FLAGS:
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # it will not start as root with its sandbox
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    return webdriver.Chrome(options, webdriver.ChromeService(driver))


def resize(chromium: webdriver.Remote, width: int, height: int) -> None:
    """Of the page itself: a window cannot be as narrow as a phone."""
    size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    chromium.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)


def open_report(browser: webdriver.Remote, page: Path, view: str = "") -> float:
    """Load the page afresh, and return the seconds until its filters work."""
    browser.get("about:blank")
    browser.get(page.resolve().as_uri() + view)
    return wait_until_ready(browser)


def wait_until_ready(browser: webdriver.Remote) -> float:
    script = """const done = arguments[0];
        const look = () => (document.querySelector(".ready") ? done(performance.now()) : setTimeout(look, 5));
        look();"""
    return browser.execute_async_script(script) / 1000
