"""Take a picture of a report.html with Chromium, as a PNG under 300 kB.

python eval/screenshot.py DIR/report.html docs/report.png [--view '#items?wrong=rules'] [--only SECTION ...]
"""

import argparse
import io
import sys
import tempfile
from pathlib import Path

import browsers
from PIL import Image

MOST_BYTES = 300_000
_SHOW_ONLY = """for (const section of document.querySelectorAll("section"))
    if (!arguments[0].includes(section.id)) section.hidden = true;
    scrollTo(0, 0);"""


def small_png(image: Image.Image) -> bytes:
    while True:
        for palette in (image, image.quantize(256, dither=Image.Dither.NONE)):
            stream = io.BytesIO()
            palette.save(stream, "PNG", optimize=True)
            if stream.tell() < MOST_BYTES:
                return stream.getvalue()
        image = image.resize((image.width * 4 // 5, image.height * 4 // 5), Image.Resampling.LANCZOS)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("report", type=Path)
    parser.add_argument("picture", type=Path)
    parser.add_argument("--width", type=int, default=1200)
    parser.add_argument("--height", type=int, default=1100)
    parser.add_argument("--view", default="", help="the end of the page's address, from #")
    parser.add_argument("--only", nargs="+", metavar="SECTION", help="the ids of the sections to show")
    arguments = parser.parse_args()
    if not browsers.find("chromium"):
        sys.exit("chromium and chromedriver must be on PATH")
    with tempfile.TemporaryDirectory() as scratch, browsers.start("chromium", Path(scratch)) as browser:
        browsers.resize(browser, arguments.width, arguments.height)
        browsers.open_report(browser, arguments.report, arguments.view)
        if arguments.only:
            browser.execute_script(_SHOW_ONLY, arguments.only)
        image = Image.open(io.BytesIO(browser.get_screenshot_as_png())).convert("RGB")
    arguments.picture.write_bytes(small_png(image))
    print(f"{arguments.picture}: {arguments.picture.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
