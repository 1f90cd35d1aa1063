"""How large a report.html is, and how soon it opens and filters in each browser that is installed.

reinflect eval sigmorphon2021 --published --out DIR
python eval/page_speed.py DIR/report.html
"""

import argparse
import tempfile
from pathlib import Path
from statistics import median

import browsers

from reinflect.report.tables import Table, print_table

_REPEATS = 3
# Milliseconds from a change of one control until the page is laid out again. `null` is a menu's last option.
_CHOOSE = """const [name, value] = arguments, control = document.querySelector(`#items [name=${name}]`);
    const start = performance.now();
    control.value = value ?? control.options[control.length - 1].value;
    control.dispatchEvent(new Event(control.options ? "change" : "input"));
    document.body.offsetHeight;
    return performance.now() - start;"""
_STEPS = {
    "first letter of a search": ("search", "a"),
    "further letter": ("search", "an"),
    "search for features": ("search", "V;PST"),
    "choose a system": ("wrong", None),
    "choose a language": ("language", None),
}


def milliseconds(name: str, report: Path) -> list[int]:
    with tempfile.TemporaryDirectory() as scratch, browsers.start(name, Path(scratch)) as browser:
        runs = [
            [
                1000 * browsers.open_report(browser, report),
                *(browser.execute_script(_CHOOSE, *step) for step in _STEPS.values()),
            ]
            for _ in range(_REPEATS)
        ]
    return [round(median(times)) for times in zip(*runs, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("report", type=Path)
    report = parser.parse_args().report
    times = {name: milliseconds(name, report) for name in ("chromium", "firefox") if browsers.find(name)}
    rows = list(zip(["open, until the filters work", *_STEPS], *times.values(), strict=True))
    title = f"Milliseconds on a page of {report.stat().st_size / 1e6:.1f} MB"
    print_table(Table(title, ["Step", *times], rows, f"The median of {_REPEATS} loads."))


if __name__ == "__main__":
    main()
