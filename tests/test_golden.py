"""The report, the data and the picture of every fixture, byte for byte.

After a change that is meant, run this with REDSCOPE_UPDATE_GOLDEN=1, and read the difference.
"""

import json
import os
from pathlib import Path

import pytest

HERE = Path(__file__).parent
FIXTURES = sorted((HERE / "fixtures").glob("*.json"))
each_fixture = pytest.mark.parametrize("path", FIXTURES, ids=lambda path: path.stem)


def rendered(redscope, path, extension):
    if extension == "txt":
        return redscope("plot", path).stdout
    done = redscope("plot", path, "-o", f"out.{extension}", status=None)
    return done.stderr or (redscope.folder / f"out.{extension}").read_text()


@each_fixture
@pytest.mark.parametrize("extension", ["txt", "csv", "gp"])
def test_it_reads_as_before(redscope, path, extension):
    golden = HERE / "golden" / f"{path.stem}.{extension}"
    if os.environ.get("REDSCOPE_UPDATE_GOLDEN"):
        golden.write_text(rendered(redscope, path, extension))
    assert rendered(redscope, path, extension) == golden.read_text()


def lost(saved, again, path=""):
    """The places where `again` lacks what `saved` holds. It may have more keys."""
    if isinstance(saved, dict) and isinstance(again, dict):
        return [
            place for key in saved for place in lost(saved[key], again.get(key), f"{path}.{key}")
        ]
    if isinstance(saved, list) and isinstance(again, list) and len(saved) == len(again):
        return [place for pair in zip(saved, again, strict=True) for place in lost(*pair, path)]
    return [] if saved == again else [path]


@each_fixture
def test_it_opens_whole(redscope, path):
    assert lost(json.loads(path.read_text()), redscope.json("report", path)) == []
