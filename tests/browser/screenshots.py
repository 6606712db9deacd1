"""Takes the README's screenshots: python -m tests.browser.screenshots [--all LANGUAGE PLAYERS]"""

import argparse
import io
import tempfile
from pathlib import Path

from PIL import Image

from tests.browser.phones import Phone, chromium
from tests.browser.screens import every_screen
from tests.serving import ROOT, Server

IN_README = ("turn-follow-up", "cthulhu-mine", "piles", "recap")
GAP = 24


def take(language, players):
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder) / "games.sqlite3") as server,
        chromium() as browser,
    ):

        def new_phone():
            return Phone(browser, server.port, language, reduced_motion="reduce", device_scale_factor=1.5)

        return {name: phone.page.screenshot() for name, phone in every_screen(server, new_phone, players)}


def side_by_side(screenshots):
    images = [Image.open(io.BytesIO(screenshot)) for screenshot in screenshots]
    width, height = images[0].size
    strip = Image.new("RGBA", (len(images) * (width + GAP) - GAP, height))
    for place, image in enumerate(images):
        strip.paste(image, (place * (width + GAP), 0))
    return strip


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--all", nargs=2, metavar=("LANGUAGE", "PLAYERS"), help="every screen, to screenshots/"
    )
    if chosen := parser.parse_args().all:
        (ROOT / "screenshots").mkdir(exist_ok=True)
        for name, screenshot in take(chosen[0], int(chosen[1])).items():
            (ROOT / "screenshots" / f"{'-'.join(chosen)}-{name}.png").write_bytes(screenshot)
    else:
        taken = take("en", 4)
        side_by_side(taken[name] for name in IN_README).save(ROOT / "docs" / "screens.webp", quality=88)


if __name__ == "__main__":
    main()
