"""Results: loading, saving and showing them, and the manual's page."""

import doctest
import json
import pickle
import re

import numpy as np
import pytest
from built_package import redscope as rs
from conftest import ROOT

FIXTURES = sorted((ROOT / "tests/fixtures").glob("*.json"))
X = np.random.default_rng(1).standard_normal(300)


@pytest.mark.parametrize("path", FIXTURES, ids=lambda path: path.stem)
def test_every_fixture_opens_as_in_the_command(redscope, tmp_path, path):
    result = rs.load(path)
    assert result.kind == json.loads(path.read_text())["kind"]
    assert isinstance(result, rs.SampleResult) == (result.kind == "sample")
    assert repr(result) + "\n" == redscope("plot", path).stdout
    assert result.document == redscope.json("report", path)
    result.save(tmp_path / "again.json")
    assert rs.load(tmp_path / "again.json").document == result.document
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)
    html = result._repr_html_()
    assert "<h1>" in html and "gnuplot (" not in html and "<body" not in html


def test_a_notebook_gets_the_commands_page(redscope, tmp_path):
    result = rs.sample(X, trials=100, name="<b>&")
    result.save(tmp_path / "x.json")
    redscope("plot", "x.json", "-o", "x.html")
    body = re.search("<body>(.*)</body>", (tmp_path / "x.html").read_text(), re.S)[1]
    html = result._repr_html_()
    assert body in html and "<svg" in body and "<table" in body and "<b>" not in html
    assert html.startswith("<style>div.redscope-result {") and "body {" not in html
    result.plot(tmp_path / "x.png")
    assert (tmp_path / "x.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("name", ["sample", "observe"])
def test_without_gnuplot_there_is_the_table_and_a_hint(monkeypatch, tmp_path, name):
    monkeypatch.setenv("PATH", str(tmp_path))
    html = rs.load(ROOT / f"tests/fixtures/{name}.json")._repr_html_()
    assert "<table" in html and "install gnuplot" in html and "<svg" not in html


def test_the_verdict_comes_with_its_status():
    results = [rs.load(ROOT / f"tests/fixtures/{name}.json") for name in ("sample", "diff")]
    assert [result.status for result in results] == [0, 1]
    assert results[0].verdict == results[0].document["verdict"]


@pytest.mark.parametrize(
    "text, cause",
    [
        (b"\xff\xfe", "not"),
        (b'{"format": "redscope/1", "kind": "sample"}', "run"),
        (b'{"format": "redscope/1", "kind": "future"}', "future"),
    ],
)
def test_a_damaged_document(tmp_path, text, cause):
    (tmp_path / "bad.json").write_bytes(text)
    with pytest.raises(ValueError, match=cause):
        rs.load(tmp_path / "bad.json")


def test_a_missing_file_or_folder(tmp_path):
    with pytest.raises(FileNotFoundError):
        rs.load(tmp_path / "absent.json")
    with pytest.raises(OSError, match="absent"):
        rs.sample(X, trials=1).save(tmp_path / "absent/x.json")


def test_the_manuals_sessions(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    text = (ROOT / "docs/library.md").read_text().replace("```", "")
    session = doctest.DocTestParser().get_doctest(text, {}, "library.md", None, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(session)
    assert failed == 0 and tried > 5
