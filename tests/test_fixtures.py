"""Results that earlier releases saved. Add new ones, and never change these."""

import json
from pathlib import Path

import pytest

FIXTURES = sorted(Path(__file__).with_name("fixtures").glob("*.json"))
NAME = 'x<b>&"`touch hit`;$(touch hit)'


def test_every_kind_has_one(redscope, tmp_path):
    (tmp_path / "new.json").write_text('{"format": "redscope/1", "kind": "new"}')
    kinds = (
        redscope("plot", "new.json", status=2).stderr.split("choose from ")[1].strip().split(", ")
    )
    assert set(kinds) == {json.loads(path.read_text())["kind"] for path in FIXTURES}


@pytest.mark.parametrize("path", FIXTURES, ids=lambda path: path.stem)
def test_it_opens_and_its_text_stays_text(redscope, tmp_path, path):
    assert len(redscope("plot", path).stdout.splitlines()) > 1

    def rename(item):
        if "preconditioner" not in item:  # the name of a CG problem is no free text
            free = ("name", "source", "label", "subject", "kernel", "platform", "function", "cause")
            own = [k for k in free if isinstance(item.get(k), str) and "matching_calls" not in item]
            item.update({key: item[key] + NAME for key in own})
        return item

    (tmp_path / "r.json").write_text(json.dumps(json.loads(path.read_text(), object_hook=rename)))
    redscope("plot", "r.json", "-o", "r.html", "-o", "r.csv")
    assert "x<b>" not in (tmp_path / "r.html").read_text() and not (tmp_path / "hit").exists()
    assert (tmp_path / "r.csv").read_text()


def test_an_unknown_cg_problem_is_refused_and_not_echoed(redscope, tmp_path):
    document = json.loads(FIXTURES[0].with_name("cg.json").read_text())
    document["problem"]["name"] += NAME
    (tmp_path / "r.json").write_text(json.dumps(document))
    message = redscope("plot", "r.json", status=2).stderr
    assert "problem.name" in message and NAME not in message
