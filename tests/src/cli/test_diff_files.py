"""diff on output files, against numpy and the files' own libraries."""

import csv
import gzip
import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest


def words(run):
    return " ".join((run.stdout + run.stderr).split())


@pytest.fixture
def diff(redscope):
    """The items of a comparison, by their names."""

    def run(*arguments, status=1):
        items = json.loads(redscope("diff", *arguments, "--json", "-", status=status).stdout)[
            "items"
        ]
        return {":".join(i[key] for key in ("file", "name") if key in i): i for i in items}

    return run


@pytest.fixture
def arrays(diff, tmp_path):
    def run(a, b, *options, status=1):
        np.save(tmp_path / "a.npy", a)
        np.save(tmp_path / "b.npy", b)
        return diff("a.npy", "b.npy", *options, status=status)["array"]

    return run


@pytest.fixture
def texts(diff, tmp_path):
    def run(a, b, *options, status=1):
        (tmp_path / "a.txt").write_text(a)
        (tmp_path / "b.txt").write_text(b)
        return diff("a.txt", "b.txt", *options, status=status)

    return run


@pytest.fixture
def h5py(libraries):
    if not (libraries / "redscope/hdf5-reader.so").exists():
        pytest.skip("built without HDF5")
    return pytest.importorskip("h5py")


@pytest.fixture
def netcdf(libraries):
    if not (libraries / "redscope/netcdf-reader.so").exists():
        pytest.skip("built without NetCDF")
    return pytest.importorskip("netCDF4")


def indices_in(ranges):
    return [i for first, last in ranges for i in range(first, last + 1)]


def assert_as_numpy_has_it(item, a, b, abs_tol=0.0, rel_tol=0.0):
    kind = a.dtype.type
    a, b = a.astype(float), b.astype(float)
    gap, size = abs(a - b), np.maximum(abs(a), abs(b))
    beyond = gap > np.maximum(abs_tol, rel_tol * size)
    relative = np.divide(gap, size, out=np.zeros_like(gap), where=beyond)
    gaps = item["gaps"]
    assert (item["elements"], item["differing"]) == (a.size, np.count_nonzero(gap))
    assert gaps["count"] == beyond.sum() and item["largest"] == abs(a).max()
    assert item["rms"] == pytest.approx(np.sqrt((gap**2).mean()), rel=1e-9, abs=0)
    assert item["digits"] == max(0, np.floor(-np.log10(relative.max())))
    worst, widest = (tuple(gaps[key]["index"]) for key in ("worst", "widest"))
    assert gaps["worst"]["relative"] == relative[worst] == relative.max()
    assert gaps["widest"]["absolute"] == gap[widest] == gap[beyond].max()
    assert [kind(gaps["worst"][side]) for side in "ab"] == [a[worst], b[worst]]
    assert gaps["worst"]["ulps"] == gap[worst] / np.spacing(kind(size[worst]))
    assert max(gaps["tile_relative"]) == relative.max()
    for ranges, places in zip(gaps["ranges"], np.argwhere(beyond).T, strict=True):
        listed, found = indices_in(ranges), sorted(set(places))
        assert set(found) <= set(listed) and (listed[0], listed[-1]) == (found[0], found[-1])
        assert listed == found or not gaps["exact_ranges"]


@pytest.mark.parametrize("shape", [(), (7,), (200_003,), (301, 3), (5, 70, 2500), (40, 50, 3, 2)])
@pytest.mark.parametrize("share", [0.002, 1])
@pytest.mark.parametrize("kind", [np.float64, np.float32])
def test_every_figure_is_as_numpy_has_it(arrays, shape, share, kind):
    random = np.random.default_rng(1)
    a = np.array(random.normal(size=shape), kind)
    change = np.array(10 ** random.uniform(-6, -3, shape) * (random.random(shape) < share))
    change.flat[-1] = 2e-3
    b = (a * (1 + change)).astype(kind)
    assert_as_numpy_has_it(arrays(a, b), a, b)
    tolerant = arrays(a, b, "--abs-tol", 1e-7, "--rel-tol", 1e-4)
    assert_as_numpy_has_it(tolerant, a, b, 1e-7, 1e-4)
    assert arrays(a, b, "--rel-tol", 3e-3, status=0)["outcome"] == "within-tolerance"


def test_the_tiles_are_where_the_gaps_are(arrays):
    a = np.ones((64, 3200))
    b = a + np.random.default_rng(2).random(a.shape) ** 400
    expected = ((b - a) / b).reshape(32, 2, 32, 100).max(axis=(1, 3))
    assert arrays(a, b)["gaps"]["tile_relative"] == list(expected.flat)


@pytest.mark.parametrize("odd", [np.nan, np.inf, -np.inf])
def test_no_tolerance_covers_what_is_not_finite(arrays, odd):
    a = np.arange(100.0)
    b = a.copy()
    b[37] = odd
    for pair in ((a, b), (b, a)):
        item = arrays(*pair, "--abs-tol", 1e300, "--rel-tol", 10)
        assert (item["gaps"]["not_finite"], item["gaps"]["worst"]["index"]) == (1, [37])
        assert "nans" not in item
    assert arrays(b, b.copy(), status=0).get("nans", 0) == np.isnan(odd)
    assert arrays(b, b.copy(), "--nan-differs", status=int(np.isnan(odd)))["elements"] == 100


def test_zeros_extremes_and_types(arrays):
    zeros = np.zeros(20)
    assert arrays(zeros, -zeros, status=0)["zero_signs"] == 20
    assert arrays(zeros, -zeros, "--signed-zeros", "--abs-tol", 1)["differing"] == 20
    assert arrays([np.nan], [-np.nan], status=0)["nans"] == 1
    assert arrays([1.7e308], [-1.7e308], "--rel-tol", 1)["digits"] == 0
    assert arrays([5e-324], [0.0], "--rel-tol", 0.5)["differing"] == 1
    assert arrays(np.float32([0.5]), [0.5], status=0)["remarks"] == ["f32 against f64"]
    assert arrays(np.float32([0.1]), [0.1])["gaps"]["worst"]["ulps"] < 0.5
    assert arrays(["a"], [1.0])["remarks"] == ["no number against f64"]
    assert arrays(["a", "b"], ["a", "c"])["outcome"] == "differs"
    assert arrays(np.ones((2, 3)), np.ones((3, 2)))["elements"] == 0
    shorter = arrays(np.ones((5, 3)), np.ones((4, 3)), "--abs-tol", 1)
    assert (shorter["elements"], shorter["differing"]) == (12, 0)
    assert arrays(np.ones((4, 3)), np.ones((5, 3)))["elements"] == 12
    arrays(np.ones(0), np.ones(0), status=3)
    table = np.arange(12.0).reshape(3, 4)
    arrays(table, np.asfortranarray(table).astype(">f8"), status=0)


@pytest.mark.parametrize("kind, large", [(np.int64, -(2**62)), (np.uint64, 2**64 - 9)])
def test_integers_past_a_double(arrays, kind, large):
    a = np.array([1, large, large + 4], kind)
    b = np.array([1, large + 1, large + 4], kind)
    item = arrays(a, b)
    worst = item["gaps"]["worst"]
    assert (item["differing"], worst["index"], worst["absolute"]) == (1, [1], 1)
    assert (worst["a"], worst["b"]) == (str(large), str(large + 1))
    arrays(a, b, "--abs-tol", 1, status=0)
    arrays(a, a.copy(), status=0)


def test_long_doubles(arrays):
    a = np.ones(3, np.longdouble)
    assert arrays(a, np.nextafter(a, 2))["differing"] == 3


@pytest.fixture
def climate(netcdf, tmp_path):
    def write(name, form="NETCDF4", fill=-1.0, units="K", land=2, more="", **storage):
        with netcdf.Dataset(tmp_path / name, "w", format=form) as file:
            file.history = "written to " + name
            axes = file.createDimension("y", 6), file.createDimension("x", 10)
            field = file.createVariable("T", "f4", axes, fill_value=fill, **storage)
            field.units, field.step = units, 0.5
            field[land:] = np.arange(60).reshape(6, 10)[land:]
            file.createVariable("Time", "i4")[...] = 7
            if more:
                file.createVariable(more, "f8")[...] = 1
        return name

    return write


def test_fill_values_attributes_and_names(redscope, diff, climate):
    a = climate("a.nc")
    b = climate("b.nc", "NETCDF3_CLASSIC", fill=np.nan)
    assert [n for n, i in diff(a, b).items() if i["outcome"] != "same"] == ["@history"]
    quiet = ["--exclude", "@history"]
    assert diff(a, b, *quiet, status=0)["T"]["elements"] == 40
    diff(a, climate("c.nc", fill=1e30, zlib=True, chunksizes=(2, 4)), *quiet, status=0)
    item = diff(a, climate("c.nc", land=3), "--abs-tol", 1e30)["T"]
    assert item["gaps"]["ranges"] == [[[2, 2]], [[0, 9]]] and item["gaps"]["worst"]["b"] == "fill"
    assert diff("c.nc", a)["T"]["elements"] == 40
    climate("c.nc", units="degC", more="extra")
    items = diff(a, "c.nc", *quiet)
    assert items["T@units"]["remarks"] == ['"K" against "degC"']
    assert items["extra"]["outcome"] == "only-in-b"
    assert diff("c.nc", a)["extra"]["outcome"] == "only-in-a"
    assert set(diff(a, "c.nc", "--exclude", "*@*,extra", status=0)) == {"T", "Time"}
    assert set(diff(a, "c.nc", "--exclude", "T", "--ignore", "his|ext", status=0)) == {"Time"}
    assert set(diff(a, "c.nc", "--variable", "/T")) == {"T", "T@units", "T@step"}
    assert '"t"' in redscope("diff", a, b, "--variable", "T,t", status=2).stderr
    diff(a, b, "--exclude", "T*,@history", status=3)
    empty = climate("d.nc", land=6), climate("e.nc", land=6)
    diff(*empty, "--exclude", "Time,@history", status=3)
    diff(*empty, "--variable", "T", status=3)
    assert "one and the same" in words(redscope("diff", a, "./" + a))


@pytest.mark.parametrize("kind", ["<f8", "<f4", ">f8", "<i2"])
@pytest.mark.parametrize("shuffle", [False, True])
def test_deflated_chunks_read_as_the_library_wrote_them(diff, h5py, tmp_path, kind, shuffle):
    a = (np.random.default_rng(3).normal(size=(9, 130, 210)) * 1000).astype(kind)
    a[:4, :64, :100] = 0
    with h5py.File(tmp_path / "plain.h5", "w") as file:
        file["group/p"] = a
    with h5py.File(tmp_path / "packed.h5", "w") as file:
        options = {"chunks": (4, 64, 100), "compression": "gzip", "shuffle": shuffle}
        p = file.create_dataset("group/p", a.shape, kind, **options)
        p[4:], p[:4, 64:], p[:4, :64, 100:] = a[4:], a[:4, 64:], a[:4, :64, 100:]  # all but one
    for pair in (("plain.h5", "packed.h5"), ("packed.h5", "plain.h5")):
        assert diff(*pair, "--variable", "group", status=0)["group/p"]["elements"] == a.size


def test_large_chunks_and_netcdf(diff, netcdf, tmp_path):
    a = np.arange(1300 * 1100.0).reshape(1300, 1100)
    b = a.copy()
    b[1299, 5::100] += 0.25
    for name, values, chunks in (("a.nc", a, (1200, 1000)), ("b.nc", b, (700, 1100))):
        with netcdf.Dataset(tmp_path / name, "w") as file:
            axes = file.createDimension("y"), file.createDimension("x", 1100)
            options = {"zlib": True, "complevel": 1, "chunksizes": chunks}
            file.createVariable("p", "f8", axes, **options)[:] = values
    assert_as_numpy_has_it(diff("a.nc", "b.nc")["p"], a, b)


def test_large_contiguous_datasets(diff, h5py, netcdf, tmp_path):
    a = np.arange(3 * 401 * 503.0).reshape(3, 401, 503)
    b = a + (a % 100_000 == 7)
    with netcdf.Dataset(tmp_path / "a.nc", "w") as file:
        axes = [file.createDimension(*axis) for axis in zip("zyx", a.shape, strict=True)]
        file.createVariable("p", "f8", axes, contiguous=True)[:] = a
    with h5py.File(tmp_path / "b.h5", "w", userblock_size=1024) as file:
        file["p"] = b
    with h5py.File(tmp_path / "linked.h5", "w") as file:
        file["p"] = h5py.ExternalLink("b.h5", "p")
        file["other"] = -a
    with h5py.File(tmp_path / "chunked.h5", "w") as file:
        file.create_dataset("p", data=b, chunks=(3, 50, 50))
    for other in ("b.h5", "linked.h5", "chunked.h5"):
        assert_as_numpy_has_it(diff("a.nc", other)["p"], a, b)


def test_damage_is_never_an_all_clear(redscope, diff, h5py, tmp_path):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file["sound"] = [1.0]
        place = file.create_dataset("p", data=np.arange(999.0), chunks=(999,), compression="gzip")
        offset = place.id.get_chunk_info(0).byte_offset
    whole = bytearray((tmp_path / "a.h5").read_bytes())
    whole[offset + 500] ^= 1
    for name in ("a.h5", "b.h5"):
        (tmp_path / name).write_bytes(whole)
    items = diff("a.h5", "b.h5", status=2)
    assert (items["p"]["outcome"], items["sound"]["outcome"]) == ("unreadable", "same")
    diff("a.h5", "b.h5", "--exclude", "p", status=0)
    (tmp_path / "b.h5").write_bytes(whole[:1000])
    assert "b.h5" in redscope("diff", "a.h5", "b.h5", status=2).stderr
    assert "No such file" in redscope("diff", "a.h5", "c.h5", status=2).stderr


@pytest.mark.skipif(not shutil.which("h5diff"), reason="there is no h5diff")
@pytest.mark.parametrize("tolerance", [1e-9, 1e-6, 1e-2])
def test_it_counts_as_h5diff_does(diff, h5py, tmp_path, tolerance):
    random = np.random.default_rng(4)
    for name in ("a.h5", "b.h5"):
        with h5py.File(tmp_path / name, "w") as file:
            file["p"] = 1 + 10 ** random.uniform(-12, -3, (30, 40))
    theirs = subprocess.run(
        ["h5diff", "-d", str(tolerance), "a.h5", "b.h5"], cwd=tmp_path, capture_output=True
    )
    item = diff("a.h5", "b.h5", "--abs-tol", tolerance, status=theirs.returncode)["p"]
    assert not theirs.returncode or b"\n%d differences" % item["gaps"]["count"] in theirs.stdout


TABLE = "name,step,energy,heat\nAr,1,-1.50,3\nKr,2,-2.50,4\nXe,3,-3.50,5\n"


def test_a_table_goes_by_its_columns(texts):
    items = texts(TABLE, TABLE.replace("-2.50", "-2.51").replace(",5\n", ",5.0\n\n"))
    assert [n for n, i in items.items() if i["outcome"] != "same"] == ["energy"]
    worst = items["energy"]["gaps"]["worst"]
    assert (worst["index"], worst["a"], worst["b"]) == ([2], "-2.50", "-2.51")
    assert (items["energy"]["digits"], items["heat"]["elements"]) == (2, 3)
    texts(TABLE, TABLE.replace("-2.50", "-2.51"), "--variable", "heat", status=0)
    texts(TABLE, TABLE.replace("-2.50", "-2.51"), "--abs-tol", 0.02, status=0)
    texts(TABLE, "\ufeff" + TABLE.replace("\n", "\r\n"), status=0)
    assert "2 lines" in str(texts(TABLE, TABLE[:35], "--variable", "heat")["(lines)"]["remarks"])
    for old, new in [("Kr", "Ne"), ("heat", "work"), (",4\n", ",\n"), (",4\n", ",nan\n")]:
        texts(TABLE, TABLE.replace(old, new), "--abs-tol", 100)
    head, *rows = TABLE.splitlines(keepends=True)
    assert "another order" in str(texts(TABLE, "".join([head, *rows[::-1]]))["(lines)"])
    texts(TABLE, TABLE + "Rn,4,-4.50,6\n")
    texts("", "\n", status=3)
    commas = "x;y\n1,5;2,25\n2,5;3,25\n"
    assert texts(commas, commas.replace("3,25", "3,75"))["y"]["gaps"]["widest"]["absolute"] == 0.5
    counts = "i,n\n1,10000\n2,20000\n3,30000\n4,40000000000\n"
    assert texts(counts, counts.replace("20000", "20009"), "--abs-tol", 1)["n"]["differing"] == 1


def test_columns_are_paired_by_their_names(texts):
    other = "# heat energy more name step\n3 -1.5 0 Ar 1\n4 -2.6 0 Kr 2\n5 -3.5 0 Xe 3\n"
    outcomes = {n: i["outcome"] for n, i in texts(TABLE, other).items() if i["outcome"] != "same"}
    assert outcomes == {"energy": "differs", "more": "only-in-b"}
    texts(TABLE, other, "--exclude", "more", "--abs-tol", 0.2, status=0)
    texts(TABLE, other.replace("Kr", "Ne"), "--exclude", "more", "--abs-tol", 0.2)
    tabs = "a\tb\tc\n1.5\t2.5\t3.5\n4.5\t\t6.5\n7.5\t8.5\t9.5\n"
    texts(tabs, tabs.replace("\t\t6.5", "\t6.5\t"))
    texts(tabs, tabs.replace("\t", ","), status=0)


@pytest.mark.parametrize("label", ["{} ", ""])
def test_a_damaged_row_hides_no_other(texts, label):
    table = "".join(f"{label.format(i)}{i}.5 {i}.25\n" for i in range(9))
    items = texts(table, table.replace("3.5", "*****").replace("7.25", "7.26"))
    assert items["(lines)"]["differing"] == 2
    assert [i["gaps"]["ranges"] for i in items.values() if "gaps" in i] == [[[[7, 7]]]]


def test_a_log_goes_by_its_words_and_headings(texts):
    log = "Started 2024-05-06 10:00:00\nStep Temp Press\n0 1.5 2.5\n10 1.25 2.75\n"
    log += "Total energy = 7.5\n"
    items = texts(log, log.replace("2.75", "2.76").replace("7.5", "7.6"))
    assert [n for n, i in items.items() if i["differing"]] == ["Press", "Total energy"]
    thermo = "Step c_e[1]\n0 1.5\nWARNING: slow\n1 2.5\n\nlast:\n7 3.5\n"
    assert texts(thermo, thermo.replace(".5", ".6"))["c_e[1]"]["differing"] == 2
    later = log.replace("10:00", "11:00")
    assert "another date" in texts(log, later)["(lines)"]["remarks"][0]
    texts(log, later, "--ignore-dates", status=0)
    texts(log, later + "Loop time 3 s\n", "--variable", "Temp", status=0)
    for old, new in [("Temp Press", "Press Temp"), ("2.75\n", "2.75\n20 1.0 3.0\n")]:
        texts(log, log.replace(old, new), "--variable", "Temp")
    texts(log, later, "--ignore", "^Started", status=0)
    texts(log, later, "--ignore", ".", status=3)


@pytest.mark.parametrize(
    "a, b, status",
    [
        ("3", "0.3D+01", 0),
        ("3.", "+3.000", 0),
        ("0.1", "0.10000000000000001", 0),
        ("0x1.8p1", "3", 0),
        ("inf", "Infinity", 0),
        ("9007199254740992", "9007199254740993", 1),
        ("123456789012345678901234567890", "123456789012345678901234567891", 1),
        ("0.333333333333333333333333333333331", "0.333333333333333333333333333333332", 1),
        ("4,1000", "4,10000", 1),
        ("1e-400", "0", 1),
        ("1e400", "1e401", 1),
        ("1e99999", "1e99998", 1),
    ],
)
def test_a_number_is_its_value_in_any_spelling(texts, a, b, status):
    assert texts(f"sum {a}\n", f"sum {b}\n", status=status)["sum"]["differing"] == status


def test_meshes_in_other_pieces_and_encodings(diff, tmp_path):
    written = Path(__file__).parents[1] / "input/written"
    for a, b in [
        ("vtk/ascii.vtu", "vtk/raw-big.vtu"),
        ("vtk/two.pvti", "vtk/three.pvti"),
        ("foam/owner.ascii", "foam/owner.binary"),
    ]:
        assert any(i["elements"] > 1 for i in diff(written / a, written / b, status=0).values())
    for side in ("two", "three"):
        (tmp_path / side).mkdir()
        shutil.copy(written / f"vtk/{side}.pvtu", tmp_path / side / "out.pvtu")
        for piece in written.glob(f"vtk/{side}_?.vtu"):
            shutil.copy(piece, tmp_path / side)
    assert {i["file"] for i in diff("two", "three", status=0).values()} == {"out.pvtu"}
    (tmp_path / "three/three_1.vtu").unlink()
    diff("two", "three", status=2)


def test_raw_numbers_and_gzipped_text(diff, tmp_path):
    a = np.arange(50.0) + 0.1
    b = a + (a > 47) * 1e-9
    for name, values in (("a", a), ("b", b)):
        values.astype(">f8").tofile(tmp_path / name)
    assert_as_numpy_has_it(diff("a", "b", "--raw", "f64", "--byte-order", "big")["array"], a, b)
    (tmp_path / "a").write_text(TABLE)
    (tmp_path / "b").write_bytes(gzip.compress(TABLE.replace("-2.50", "-2.51").encode()))
    assert diff("a", "b")["energy"]["differing"] == 1


def test_folders(redscope, diff, tmp_path):
    for side in "AB":
        (tmp_path / side / "deep").mkdir(parents=True)
        (tmp_path / side / "deep/up").symlink_to("..")
        np.save(tmp_path / side / "deep/p.npy", np.arange(4.0))
        (tmp_path / side / "state").write_bytes(bytes(300_000))
        (tmp_path / side / f"job-{ord(side)}01.log").write_text("sum 1.5\n")
    assert "paired with job-6601.log" in words(redscope("diff", "A", "B"))
    redscope("diff", "A/state", "B")
    (tmp_path / "B/state").write_bytes(bytes(290_000) + b"\1\1" + bytes(9_998))
    assert diff("A", "B", "--abs-tol", 5)["state:(bytes)"]["gaps"]["ranges"] == [
        [[290_000, 290_001]]
    ]
    (tmp_path / "B/state").write_bytes(bytes(299_999))
    assert "299,999" in diff("A", "B")["state:(bytes)"]["remarks"][0]
    (tmp_path / "B/state").unlink()
    assert diff("A", "B")["state"]["outcome"] == "only-in-a"
    assert "left out state" in words(redscope("diff", "A", "B", "--ignore", "^state$"))
    os.mkfifo(tmp_path / "B/state")
    assert diff("A", "B", status=2)["state"]["outcome"] == "unreadable"
    assert "is the input" in words(redscope("diff", "A", "B", "--json", "A/state", status=2))
    assert "file of variables" in words(redscope("diff", "A/state", "A/deep/p.npy", status=1))
    redscope("diff", "A/job-6501.log", "-", stdin="sum 1.50\n")
    redscope("diff", "A/job-6501.log", "-", stdin="", status=1)
    for side in "CD":
        (tmp_path / side).mkdir()
    redscope("diff", "C", "D", status=3)


def test_a_saved_comparison_reads_and_draws_the_same(redscope, tmp_path):
    name = "=<b>`touch hit`"
    (tmp_path / "a.csv").write_text(f"x,{name}\n1,1.5\n2,2.5\n3,3.5\n")
    (tmp_path / "b.csv").write_text(f"x,{name}\n1,1.5\n2,2.6\n3,3.5\n")
    files = ["--json", "d.json", "--plot", "d.svg", "--plot", "d.html", "--plot", "d.csv"]
    report = redscope("diff", "a.csv", "b.csv", *files, status=1).stdout
    assert redscope("report", "d.json").stdout == redscope("plot", "d.json").stdout == report
    assert "Digits that agree" in (tmp_path / "d.svg").read_text()
    assert "<b>" not in (tmp_path / "d.html").read_text() and not (tmp_path / "hit").exists()
    row = list(csv.DictReader((tmp_path / "d.csv").read_text().splitlines()))[1]
    assert (row["name"], row["worst"], row["worst_b"]) == ("'" + name, "line 3", "2.6")
    assert redscope("diff", "a.csv", "a.csv", "--plot", "same.svg", "--quiet").stdout == ""
    assert "within tolerance" in (tmp_path / "same.svg").read_text()
    assert "not for saved" in words(redscope("diff", "d.json", "d.json", "--abs-tol", 1, status=2))
