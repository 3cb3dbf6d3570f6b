"""The reader of OpenFOAM, against the files that written/write_foam.sh had OpenFOAM write."""

import gzip
import struct
from pathlib import Path

import numpy as np
import pytest

pytest_plugins = ["reading"]
pytestmark = pytest.mark.usefixtures("in_own_folder")

FOAM = Path(__file__).parent / "written/foam"


def field(body, kind="volScalarField", header="format ascii;", name="f"):
    body = body if isinstance(body, bytes) else body.encode()
    Path(name).write_bytes(f"FoamFile {{ {header} class {kind}; }}\n".encode() + body)
    return name


@pytest.mark.parametrize("form", ["ascii", "binary"])
def test_fields_and_lists(form, fields):
    found = fields(FOAM / f"T.{form}")
    # The steady temperature of a bar is linear.
    assert np.allclose(found["internalField"]["values"], 0.5 + np.arange(12), rtol=1e-12, atol=0)
    assert found["boundaryField/cold/value"]["values"].tolist() == 12
    assert found["dimensions"]["values"].tolist() == [0, 0, 0, 1, 0, 0, 0]
    assert found["boundaryField/hot/type"]["digest"] != found["boundaryField/sides/type"]["digest"]
    assert fields(FOAM / f"gradTx.{form}")["boundaryField/sides/value"]["shape"] == [48]
    corners = [[x, y, z] for z in (0, 1) for y in (0, 1) for x in range(13)]
    assert np.allclose(fields(FOAM / f"points.{form}")["list"]["values"], corners)
    assert fields(FOAM / f"owner.{form}")["list"]["values"][:11].tolist() == list(range(11))


def test_sample_takes_the_internal_field(summed):
    text = (FOAM / "T.ascii").read_bytes()
    Path("T.gz").write_bytes(gzip.compress(text))
    Path("T").write_bytes(b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"))
    assert summed("T.gz")[:2] == summed("T")[:2] == (12, 72)
    assert "uniform" in summed("T", "--variable", "boundaryField/cold/value")[2]
    vectors = field(
        "internalField nonuniform List<vector> 2((1 2 3) (4 5 6)); boundaryField {}",
        "volVectorField",
    )
    assert summed(vectors, "--column", "z")[:2] == (2, 9)


def test_entries_as_people_write_them(fields):
    found = fields(
        field("""#include "settings"
        internalField nonuniform List<scalar> 3{1.5}; // all alike
        boundaryField {
          "(in|out)let" { value $internalField; /* ; } */ code #{ f(); } #}; }
          wall { $inlet }
          far { value nonuniform 0(); p0 nonuniform List<scalar> (1 2); table ((0 1) (2 3)); }
        }""")
    )
    assert found["internalField"]["values"].tolist() == [1.5] * 3
    assert found['boundaryField/"(in|out)let"/value']["content"] == "other"
    far = {
        name: found[f"boundaryField/far/{name}"]["values"].tolist()
        for name in ("value", "p0", "table")
    }
    assert far == {"value": [], "p0": [1, 2], "table": [0, 1, 2, 3]}


def test_other_machines(fields):
    header = 'format binary; arch "MSB;label=64;scalar=32";'
    found = fields(field(b"2(" + struct.pack(">2f", 1.5, -2) + b")", "scalarField", header))["list"]
    assert (found["type"], found["values"].tolist()) == ("f32", [1.5, -2])
    found = fields(field(b"1(" + struct.pack(">q", 41) + b")", "labelList", header))["list"]
    assert found["values"].tolist() == [41]


def test_a_uniform_field_is_held_against_every_element(gaps):
    a = field("internalField uniform (1 0 0); boundaryField {}", name="a")
    b = field("internalField nonuniform List<vector> 2((1 0 0) (1 0 0.25)); boundaryField {}")
    assert gaps(a, b) == gaps(b, a) == {"internalField": 0.25}


@pytest.mark.parametrize(
    "body, message",
    [
        ("", "cut short"),
        ("internalField uniform 1;", "cut short"),
        ("internalField nonuniform List<scalar> 3(1 2);", "shorter than it should be"),
        ("internalField nonuniform List<scalar> 1(1 2);", 'there is "2" in place of ")"'),
        (
            "internalField nonuniform List<scalar> 2(1\n1,5);",
            'f:3: cannot be read as OpenFOAM: "1,5"',
        ),
        (f"internalField nonuniform List<scalar> {10**13}(1", "cut short"),
        (f"internalField nonuniform List<scalar> {10**13}{{1}};", "memory"),
        ("a {" * 100_000, "nested too deeply"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_fields_are_refused(body, message, refusal):
    assert message in refusal(field(body))


def test_binary_that_is_cut_short(refusal):
    whole = (FOAM / "T.binary").read_bytes()
    Path("T").write_bytes(whole[: whole.index(b"boundaryField") - 30])
    assert "cut short" in refusal("T")
