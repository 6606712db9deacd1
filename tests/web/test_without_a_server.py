"""The app needs none of a server's packages. Run as a program, this file is the app without them."""

import sys
import tempfile
from contextlib import closing
from pathlib import Path

ABSENT = ("gevent", "greenlet", "ifaddr", "filelock", "platformdirs", "babel")


def test_every_page_is_served_in_every_language_with_a_servers_packages_absent():
    from companion.languages import LANGUAGES
    from tests.serving import run

    done = run(command=(sys.executable, "-m", "tests.web.test_without_a_server"))
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.split() == list(LANGUAGES)


def _open_every_page(folder):
    sys.modules.update(dict.fromkeys(ABSENT))  # Importing any of them now fails.
    sys.modules["companion.server.serving"] = type(sys)("serving")
    from companion.languages import LANGUAGES
    from companion.web.app import create_app

    sys.modules["companion.server.serving"].served_app = create_app  # For the tests' own host.
    from tests.web.routes import paths
    from tests.web.support import Host

    with closing(Host(folder / "games.sqlite3")) as host:
        lobby, playing, over = host.lobby("North"), host.table(), host.table()
        playing.creator.log("play 0 dagon", "end_turn 0")
        over.creator.log("end_turn 0 cthulhu", "lose 0")
        tables = (lobby, playing, over)
        for language in LANGUAGES:
            served, routes = set(), host.app.url_map.bind("localhost")
            for table in tables:
                phone = table.phones[0]
                phone.environ["HTTP_ACCEPT_LANGUAGE"] = language
                for path in paths(host.app, table.code, "GET"):
                    page = phone.request("GET", path)
                    assert page.status < 500, path
                    assert {each.attrs["lang"] for each in page.find("html")} <= {language}, path
                    if page.status == 200:
                        served.add(routes.match(path.partition("?")[0])[0])
            wanted = {rule.endpoint for rule in host.app.url_map.iter_rules() if "GET" in rule.methods}
            assert wanted - served <= {"live.stream", "assets.static_file"}, wanted - served
            assert phone.open("/live").status == 204
            print(language)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        _open_every_page(Path(folder))
