"""Fortran's unformatted files as gfortran writes them (records.f90), and raw binary."""

import gzip
import math
from pathlib import Path

import numpy as np
import pytest

pytest_plugins = ["reading"]
pytestmark = pytest.mark.usefixtures("in_own_folder")

U = np.sqrt(np.arange(1.0, 301))


@pytest.fixture
def write(program):
    def run(layout="plain"):
        writer = program(f"records_{layout}")
        if not writer.path.exists():
            pytest.skip("built without gfortran")
        writer()

    return run


@pytest.mark.parametrize("order", ["little", "big"])
@pytest.mark.parametrize("layout", ["plain", "split", "wide"])
def test_records(layout, order, write, fields, summed):
    write(layout)
    found = fields(f"mixed.{order}", "f64")
    assert [found[f"record{i}"]["content"] for i in (1, 2, 3)] == ["integer", "real", "integer"]
    assert found["record1"]["values"][:2].tolist() == [20, 15]
    assert found["record2"]["values"].tolist() == U.tolist()
    found = fields(f"many.{order}", "f64")
    assert found["records_of_16_bytes"]["values"].tolist() == U.reshape(-1, 2).tolist()
    assert found["records_of_4_bytes"]["values"].ravel().tolist() == list(range(1, 300, 2))
    count, total, notes = summed(f"reals.{order}", "--raw", "f32")
    assert (count, total) == (300, np.float32(math.fsum(U.astype("f4")))) and "2 records" in notes


def test_what_records_do_not_say_is_asked_for(write, summed, refusal):
    write()
    assert "3 unformatted records" in refusal("mixed.big")
    assert "it has record1, record2, record3" in refusal("mixed.big", "--raw", "f64")
    assert "big-endian Fortran records" in refusal(
        "mixed.big", "--raw", "f64", "--byte-order", "little"
    )
    whole = Path("mixed.big").read_bytes()
    Path("a.gz").write_bytes(gzip.compress(whole))
    assert summed("a.gz", "--raw", "f64", "--variable", "record2")[1] == math.fsum(U)
    Path("cut").write_bytes(whole[:1000])
    assert "record 2 is cut short" in refusal("cut", "--raw", "f64")
    Path("cut").write_bytes(Path("mixed.little").read_bytes()[24:1000])
    assert "4 more bytes skipped" in refusal("cut", "--raw", "f64")


def test_the_likely_cause_of_nonsense_is_named(write, summed, refusal):
    write()
    assert summed("stream.little", "--raw", "f64")[1] == math.fsum(U)
    assert summed("stream.big", "--raw", "f64", "--byte-order", "big")[1] == math.fsum(U)
    assert "with --byte-order big they are" in refusal("stream.big", "--raw", "f64")
    assert "with --raw f64 they are" in refusal("stream.little", "--raw", "f32")
    assert "--byte-order big" in summed("stream.big", "--raw", "f64", "--byte-order", "little")[2]
    for kind, values in [("f32", U), ("f32", [1, 2, 3]), ("f64", [1, 2, 3])]:
        np.array(values, f">f{int(kind[1:]) // 8}").tofile("a")
        assert "--byte-order big" in refusal("a", "--raw", kind)


@pytest.mark.parametrize(
    "values", [[0] * 50, [1e-200 / 3, 1e200 / 7] * 9 + list(U), [1 + 2**-48 * 0.75] * 50]
)
def test_unusual_raw_values_are_still_read(values, summed):
    np.array(values, "<f8").tofile("a")
    assert summed("a", "--raw", "f64")[:2] == (len(values), math.fsum(values))
