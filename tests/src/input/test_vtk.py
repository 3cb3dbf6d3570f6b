"""The reader of VTK, against the files that written/write_vtk.py had VTK write."""

import base64
import gzip
import math
import os
import shutil
import struct
import threading
import zlib
from pathlib import Path

import numpy as np
import pytest

pytest_plugins = ["reading"]
pytestmark = pytest.mark.usefixtures("in_own_folder")

VTK = Path(__file__).parent / "written/vtk"
WHOLE = sorted(path.name for path in VTK.iterdir() if "_" not in path.name)
J, I = np.mgrid[:4, :5]  # noqa: E741
EXPECTED = {
    "p": (I + 10 * J) / 7,
    "flow rate": np.stack([I, J, I / 3], -1).astype("f4"),
    "k": (I - 10 * J)[:-1, :-1],
    "time": np.array([2.5]),
    "points": np.stack([I / 2, J / 4, 0 * I], -1),
    "is high": I + 10 * J > 14,
    "x": I[0] / 2,
    "y": J[:, 0] / 4,
    "spacing": np.array([0.5, 0.25, 1]),
}


@pytest.mark.parametrize("name", WHOLE)
def test_every_kind_and_encoding_has_the_values(name, fields):
    found = fields(VTK / name)
    assert {"p", "flow rate", "k"} <= found.keys()
    assert [found[name]["type"] for name in ("p", "flow rate")] == ["f64", "f32"]
    assert found["k"]["content"] == "integer"
    assert found["p"]["shape"] == ([20] if "cells" in found else [4, 5])
    for variable in found.keys() & EXPECTED.keys():
        values, expected = found[variable]["values"].filled(np.nan), EXPECTED[variable]
        # A legacy text has 6 digits of a float and 11 of a double.
        error = (2e-6 if variable == "flow rate" else 5e-11) if name.startswith("ascii-") else 0
        assert np.allclose(values.ravel(), expected.ravel(), rtol=2 * error, atol=0), variable


def test_strings_and_cells_do_not_depend_on_the_encoding(gaps):
    for name in ("raw-lzma.vtu", "base64.vtu", "binary-42.vtk", "binary-51.vtk", "ascii-42.vtk"):
        found = gaps(VTK / "ascii.vtu", VTK / name)
        assert (found["title"], found["cells"], found["is high"]) == (0, 0, 0)


@pytest.mark.parametrize(
    "pair", ["two.pvtu three.pvtu", "three.pvtu pieces.vtu", "two.pvti three.pvti"]
)
def test_partitions_match(pair, gaps):
    assert set(gaps(*(VTK / name for name in pair.split())).values()) == {0}


def test_sample_counts_each_point_once(summed, refusal):
    for name in ("three.pvtu", "three.pvti", "pieces.vtu"):
        count, total, notes = summed(VTK / name, "--variable", "k")
        assert (count, total) == (12, EXPECTED["k"].sum())
        count, total, notes = summed(VTK / name, "--variable", "flow rate", "--column", "y")
        assert (count, total) == (20, J.sum()) and "left out" in notes
    assert "it has p, flow rate, k" in refusal(VTK / "grid.vti")
    assert "--column does not apply" in refusal(VTK / "grid.vti", "--variable", "p", "--column", 1)


@pytest.mark.parametrize("name", ["ascii.vtu", "binary-zlib.vtu", "ascii-42.vtk", "ascii-51.vtk"])
def test_text_as_other_systems_save_it(name, gaps, summed):
    text = (VTK / name).read_bytes()
    for saved in (
        b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"),
        text.rstrip(),
        gzip.compress(text),
    ):
        Path("saved").write_bytes(saved)
        assert set(gaps(VTK / name, "saved").values()) == {0}
    assert summed("-", "--variable", "k", stdin=text.decode())[1] == EXPECTED["k"].sum()


@pytest.mark.parametrize("name", ["ascii.vtu", "base64.vtu", "raw-lzma.vtu", "binary-51.vtk"])
def test_a_file_that_is_cut_short_is_refused(name, dump):
    whole = (VTK / name).read_bytes()
    for size in (len(whole) // 3, len(whole) * 3 // 5, len(whole) - 60):
        Path("cut").write_bytes(whole[:size])
        assert "cut: cannot be read as VTK" in dump("cut", status=2).stderr


def test_a_missing_or_empty_piece_is_named(refusal):
    for name in ("two.pvtu", "two_0.vtu"):
        shutil.copy(VTK / name, name)
    assert "its piece two_1.vtu is missing" in refusal("two.pvtu")
    Path("two_1.vtu").touch()
    assert "two_1.vtu: it is empty" in refusal("two.pvtu")
    assert "two_1.vtu: it is empty" in refusal("two_1.vtu", "--variable", "p")


def image(array, extent="0 2 0 0 0 0", settings=""):
    Path("a.vti").write_text(
        f'<VTKFile type="ImageData" {settings}><ImageData><Piece Extent="{extent}"><PointData>'
        f'<DataArray Name="u" {array}</DataArray></PointData></Piece></ImageData></VTKFile>'
    )
    return "a.vti"


@pytest.mark.parametrize("dtype", ["<f8", ">f8", ">f4", ">i4", ">i8"])
@pytest.mark.parametrize("is_piped", [False, True])
def test_a_large_array_in_either_byte_order(dtype, is_piped, summed):
    values = (np.random.default_rng(1).standard_normal(1_100_001) * 1e6).astype(dtype)
    order = "BigEndian" if dtype[0] == ">" else "LittleEndian"
    head = (
        f'<VTKFile type="ImageData" byte_order="{order}"><ImageData>'
        f'<Piece Extent="1 {values.size} 0 0 0 0"><PointData>'
        f'<DataArray Name="u" type="{values.dtype.name}" format="appended" offset="0"/>'
        '</PointData></Piece></ImageData><AppendedData encoding="raw">_'
    )
    whole = head.encode() + struct.pack(dtype[0] + "I", values.nbytes) + values.tobytes()
    path = Path("large.vti").absolute()
    if is_piped:
        os.mkfifo(path)
        threading.Thread(target=path.write_bytes, args=[whole], daemon=True).start()
    else:
        path.write_bytes(whole)
    assert summed(path, "--type", "f64")[:2] == (values.size, math.fsum(values.tolist()))


def test_base64_as_other_programs_write_it(summed):
    size, data = struct.pack("<I", 800), np.arange(100.0).tobytes()
    for text in (
        base64.encodebytes(size + data),
        base64.b64encode(size) + base64.encodebytes(data),
    ):
        array = f'type="Float64" format="binary">{text.decode()}'
        assert summed(image(array, " 1  100 0 0 0 0"))[:2] == (100, 4950)


def test_huge_counts_are_refused(refusal):
    def packed(*header):
        text = base64.b64encode(struct.pack("<4I", *header)) + base64.b64encode(zlib.compress(b"x"))
        return f'type="UInt8" format="binary">{text.decode()}'

    zipped = 'compressor="vtkZLibDataCompressor"'
    assert "limit is 4e+09" in refusal(image('type="Int8">1', "0 9999 0 9999 0 9999"))
    assert "3 values in place of 1000000000" in refusal(
        image('type="Int8">1 2 3', "1 1000 1 1000 1 1000")
    )
    assert "cut short" in refusal(image(packed(2**32 - 1, 1, 1, 1), settings=zipped))
    assert "damaged" in refusal(image(packed(1, 10**7, 0, 9), "1 10000000 0 0 0 0", zipped))
    for form in ("ASCII", "BINARY"):
        Path("a.vtk").write_text(f"# vtk DataFile Version 2.0\n\n{form}\nPOINTS {10**12} float\n1")
        assert "cut short" in refusal("a.vtk")


def test_integers_that_no_double_holds_still_differ(gaps):
    shutil.move(image(f'type="Int64">1 2 {2**60}'), "b.vti")
    assert gaps(image(f'type="Int64">1 2 {2**60 + 1}'), "b.vti")["u"] == np.inf


def mesh(name, *pieces):
    """Each piece is its points, its cells (which are lines), and its point arrays."""

    def array(name, values, kind="Float64", width=1):
        text = " ".join(map(repr, np.ravel(values).tolist()))
        tag = f'<DataArray Name="{name}" type="{kind}" NumberOfComponents="{width}">'
        return f"{tag}{text}</DataArray>"

    text = ""
    for points, lines, data in pieces:
        text += f'<Piece NumberOfPoints="{len(points)}" NumberOfLines="{len(lines)}">'
        text += f"<Points>{array('', points, width=3)}</Points><Lines>"
        text += array("connectivity", lines, "Int32") + array(
            "offsets", 2 + 2 * np.arange(len(lines)), "Int32"
        )
        arrays = "".join(array(*item) for item in data.items())
        text += f"</Lines><PointData>{arrays}</PointData></Piece>"
    Path(name).write_text(f'<VTKFile type="PolyData"><PolyData>{text}</PolyData></VTKFile>')
    return name


def on_a_line(*xs):
    return [(x, 0, 0) for x in xs]


RANDOM = np.random.default_rng(1)
LATTICE = np.mgrid[:8, :8, :8].reshape(3, -1).T / 7
ORDER = RANDOM.permutation(512)
U = RANDOM.random(512)


@pytest.mark.parametrize("noise", [0, 1e-16, 1e-12, 1e-6])
@pytest.mark.parametrize("points", [LATTICE, RANDOM.random((512, 3))], ids=["lattice", "cloud"])
def test_points_match_by_position(points, noise, gaps):
    moved = points + noise * np.random.default_rng(2).uniform(-1, 1, points.shape)
    a = mesh("a", (points, [], {"u": U, "id": np.arange(512)}))
    # Each rank numbers its points from where the one before stopped.
    halves = [
        (moved[own], [], {"u": U[own], "id": i * 256 + np.arange(256)})
        for i, own in enumerate(np.split(ORDER, 2))
    ]
    found = gaps(a, mesh("b", *halves))
    assert found["u"] == 0 and found["points"] <= 2 * noise


def test_points_that_moved_far_need_ids(gaps):
    moved = LATTICE + RANDOM.uniform(-0.3, 0.3, LATTICE.shape)
    for name in ("GlobalNodeId", "tag"):
        a = mesh("a", (LATTICE, [], {"u": U, name: np.arange(512)}))
        found = gaps(a, mesh("b", (moved[ORDER], [], {"u": U[ORDER], name: ORDER})))
        assert found["u"] == 0 if name == "GlobalNodeId" else "impossible to match" in found["u"]
    assert "511 points against 512" in gaps(a, mesh("b", (LATTICE[1:], [], {"u": U[1:]})))["u"]


def test_one_mesh_may_deform(gaps):
    lines = [(0, 1), (1, 2)]
    a = mesh("a", (on_a_line(0, 1, 2), lines, {"u": [1, 2, 3]}))
    found = gaps(a, mesh("b", (on_a_line(5, 1, 2), lines, {"u": [1, 2, 3]})))
    assert found == {"u": 0, "points": 5, "cells": 0}
    assert gaps(a, mesh("b", (on_a_line(0, 1, 2), [(0, 1), (0, 2)], {"u": [1, 2, 3]})))["cells"] > 0


@pytest.mark.parametrize("copies", [(2, 2), (2, 7), (7, 2), (-3, 2)])
def test_no_copy_of_a_shared_point_hides_another(copies, gaps):
    a = mesh("a", (on_a_line(0, 1, 2), [(0, 1), (1, 2)], {"u": [1, 2, 3]}))
    left = on_a_line(0, 1), [(0, 1)], {"u": [1, copies[0]]}
    b = mesh("b", left, (on_a_line(1 + 2e-16, 2), [(0, 1)], {"u": [copies[1], 3]}))
    assert gaps(a, b)["u"] == gaps(b, a)["u"] == (0 if copies == (2, 2) else 5)


def test_a_discontinuous_field_keeps_its_sides(gaps, summed):
    a = mesh(
        "a", (on_a_line(0, 1, 1, 2, 2, 3), [(0, 1), (2, 3), (4, 5)], {"u": [1, 2, 4, 8, 16, 32]})
    )
    for sides, gap in [((8, 16), 0), ((16, 8), 8)]:
        left = on_a_line(0, 1, 1, 2), [(0, 1), (2, 3)], {"u": [1, 2, 4, sides[0]]}
        b = mesh("b", (on_a_line(2, 3), [(0, 1)], {"u": [sides[1], 32]}), left)
        assert gaps(a, b)["u"] == gap
        assert summed(b)[:2] == (6, 63)


def test_a_stale_ghost_is_no_difference(gaps):
    a = mesh("a", (on_a_line(0, 1), [], {"u": [1, 2]}))
    b = mesh(
        "b",
        (on_a_line(0, 1, -1), [], {"u": [1, 9, 9], "vtkGhostType": [0, 1, 1]}),
        (on_a_line(1), [], {"u": [2]}),
    )
    assert gaps(a, b)["u"] == 0
