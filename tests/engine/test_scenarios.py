"""The worked cases of scenarios.json, through `companion replay`."""

import json
from pathlib import Path

import pytest

from tests.serving import run

SCENARIOS = json.loads(Path(__file__).with_name("scenarios.json").read_text(encoding="utf-8"))
CASES = {case["name"]: case for case in SCENARIOS["cases"]}


@pytest.fixture(scope="module")
def replayed(tmp_path_factory):
    files = [tmp_path_factory.mktemp("case") / "record.json" for _ in CASES]
    for file, case in zip(files, CASES.values(), strict=True):
        game = {name: (SCENARIOS | case)[name] for name in ("format", "deck", "players", "rules", "moves")}
        file.write_text(json.dumps(game), encoding="utf-8")
    lines = run("replay", "--json", *files).stdout.splitlines()
    return dict(zip(CASES, map(json.loads, lines), strict=True))


def assert_holds(found, part):
    if isinstance(part, dict):
        for name, value in part.items():
            assert_holds(found[name], value)
    elif isinstance(part, list):
        for pair in zip(found, part, strict=True):
            assert_holds(*pair)
    else:
        assert found == pytest.approx(part)


@pytest.mark.parametrize("name", CASES)
def test_a_case_replays_to_its_view_or_its_refusal(replayed, name):
    found, case = replayed[name], CASES[name]
    assert_holds(found["view"], case["view"])
    if case["error"]:
        assert found["error"]["move"] == case["error"]["move"]
        assert found["error"]["code"] in case["error"]["codes"]
    else:
        assert found["error"] is None
