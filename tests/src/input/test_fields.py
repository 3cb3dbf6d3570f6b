"""The readers of HDF5, NetCDF and npy, against files that h5py, netCDF4 and NumPy wrote."""

import gzip
import shutil
import subprocess

import numpy as np
import pytest
from conftest import BUILD, ROOT, Program

pytest_plugins = ["reading"]
pytestmark = pytest.mark.usefixtures("in_own_folder")

CLASSIC = ["NETCDF3_CLASSIC", "NETCDF3_64BIT_OFFSET", "NETCDF3_64BIT_DATA"]
NUMBERS = "<f2 >f2 <f4 >f4 <f8 >f8 g i1 u1 >i2 <u2 <i4 >u4 >i8 <u8 ?".split()
RECORD = np.dtype(
    [("shape", ">i4"), ("x", "<f4", (2, 3)), ("in", [("z", "<c16"), ("s", "S3")], (2,))], align=True
)


def writer(module, *readers):
    if not all((BUILD / f"lib/redscope/{name}-reader.so").exists() for name in readers):
        pytest.skip("built without the library")
    return pytest.importorskip(module)


@pytest.fixture
def h5py():
    return writer("h5py", "hdf5")


@pytest.fixture
def netcdf():
    return writer("netCDF4", "hdf5", "netcdf").Dataset


@pytest.fixture(params=["npy", "hdf5"])
def stored(request, fields):
    """Writes one array, and reads it back."""

    def round_trip(array):
        if request.param == "npy":
            with open("data", "wb") as file:
                np.save(file, array)
        else:
            with request.getfixturevalue("h5py").File("data", "w") as file:
                file["array"] = array
        return fields("data")

    return round_trip


def holds(variable, expected):
    expected = np.ma.asarray(expected).astype(float)
    assert variable["shape"] == list(expected.shape)
    assert np.array_equal(np.ma.getmaskarray(variable["values"]), np.ma.getmaskarray(expected))
    assert np.array_equal(variable["values"].filled(0), expected.filled(0), equal_nan=True)


def random(*shape):
    return np.random.default_rng(1).normal(size=shape)


@pytest.mark.parametrize("dtype", NUMBERS)
def test_every_type_of_number(stored, dtype):
    dtype = np.dtype(dtype)
    if dtype.kind == "f":
        array = np.array([[0.1, -np.inf, np.nan], [6e-8, 65504, -3]], dtype)
    elif dtype.kind == "b":
        array = np.array([True, False])
    else:
        array = np.array([np.iinfo(dtype).min, 1, np.iinfo(dtype).max], dtype)
    (variable,) = stored(array).values()
    holds(variable, array)
    assert variable["content"] == ("real" if dtype.kind == "f" else "integer")
    assert variable["fits"] == (dtype.itemsize <= (8 if dtype.kind == "f" else 4))
    assert dtype.kind != "f" or variable["type"] == f"f{min(64, 8 * dtype.itemsize)}"


@pytest.mark.parametrize("shape", [(), (0,), (3, 0, 2), (2**20 + 5,), (3, 700, 600)])
def test_shapes(stored, shape):
    holds(stored(random(*shape))["array"], random(*shape))
    holds(stored(np.array(random(*shape), order="F"))["array"], random(*shape))


def test_members(stored):
    array = np.zeros((4, 5), RECORD, order="F")
    array["shape"], array["x"] = 100 * random(4, 5), random(4, 5, 2, 3)
    array["in"]["z"] = random(4, 5, 2) * (1 + 2j)
    found = stored(array)
    holds(found.pop("array.shape"), array["shape"])
    holds(found.pop("array.x"), array["x"])
    holds(found.pop("array.in.z.r"), array["in"]["z"].real)
    holds(found.pop("array.in.z.i"), array["in"]["z"].imag)
    assert [(v["name"], v["content"]) for v in found.values()] == [("array.in.s", "other")]


@pytest.mark.parametrize(
    "array, other",
    [
        (np.array([[2**60, 1], [2, 3]]), np.array([[2**60 + 1, 1], [2, 3]])),
        (np.array([[1, 2], [3, 4]]), np.array([[1, 3], [2, 4]])),
        (np.ones(2, "g"), np.ones(2, "g") + np.finfo("g").eps),
        (np.array([b"ab", b"c"]), np.array([b"a", b"bc"])),
    ],
)
def test_a_digest_follows_the_values_alone(stored, array, other):
    dtype = {"i": ">i8", "S": "S9"}.get(array.dtype.kind, array.dtype)
    digests = [stored(x)["array"]["digest"] for x in (array, array.astype(dtype, "F"), other)]
    assert digests[0] == digests[1] != digests[2]


def test_unicode_and_objects_in_npy(fields, dump):
    digests = []
    for words, dtype in (["é", "b"], "<U1"), (["é", "b"], ">U4"), (["e", "b"], "<U1"):
        np.save("a.npy", np.array(words, dtype))
        digests.append(fields("a.npy")["array"]["digest"])
    assert digests[0] == digests[1] != digests[2]
    np.save("a.npy", np.array([{}, 1]))
    assert "a.npy: its dtype |O is not read" in dump("a.npy", status=2).stderr


def test_hdf5_storage_does_not_show(h5py, fields, dump):
    array = random(1300, 1100)
    ways = [
        {},
        {"chunks": (7, 13), "dtype": ">f8"},
        {"chunks": (1300, 1000), "compression": 1, "shuffle": True, "fletcher32": True},
    ]
    digests = set()
    for number, way in enumerate(ways):
        with h5py.File(f"{number}.h5", "w", userblock_size=1024 * number) as file:
            file.create_dataset("a/b", data=array, **way).attrs["created"] = f"day {number}"
        (variable,) = fields(f"{number}.h5").values()
        holds(variable, array)
        digests.add((variable["name"], variable["digest"]))
    assert digests == {("a/b", variable["digest"])}
    np.save("f.npy", np.asfortranarray(array))
    for pair in ("1.h5", "2.h5"), ("f.npy", "1.h5"), ("2.h5", "f.npy"):
        assert dump(*pair).stdout.split()[:2] == [str(array.size), "0"]


def test_hdf5_fills_attributes_and_other_types(h5py, fields):
    with h5py.File("a.h5", "w") as file:
        for name, fill in ("nine", -9), ("nan", np.nan), ("zero", 0):
            file.create_dataset(name, (3,), "f4", fillvalue=fill)[0] = 1
        file["zero"].make_scale("x")
        file["nine"].dims[0].attach_scale(file["zero"])
        file["nine"].attrs["range"] = [[1, 2], [3, 4]]
        file.attrs["time"] = 0.5
        file.create_group("g").attrs["step"] = 7
        file["null"] = h5py.Empty("f4")
        file.create_dataset("enum", data=[7], dtype=h5py.enum_dtype({"A": 7}, basetype=">i2"))
        for name, last in ("a", 3), ("b", 3), ("c", 4):
            file[f"text/{name}"] = ["one", f"{last}"]
            ragged = file.create_dataset(f"ragged/{name}", (3,), h5py.vlen_dtype("f8"))
            ragged[0], ragged[1] = [1], [2, last]
    found = fields("a.h5")
    for name in "nine", "nan":
        holds(found.pop(name), np.ma.masked_equal([1, 0, 0], 0))
    plain = {"zero": [1, 0, 0], "nine@range": [[1, 2], [3, 4]], "@time": 0.5, "g@step": 7}
    for name, values in (plain | {"null": [], "enum": [7]}).items():
        holds(found.pop(name), values)
    for group in "text", "ragged":
        a, b, c = (found.pop(f"{group}/{name}")["digest"] for name in "abc")
        assert a == b != c
    assert not found


def test_hdf5_links(h5py, fields):
    with h5py.File("other.h5", "w") as file:
        file["g/y"] = [2.0]
        file["g/back"] = h5py.ExternalLink("a.h5", "/")
    with h5py.File("a.h5", "w") as file:
        file["g/x"] = [1.0]
        file["g/x2"], file["g/up"] = file["g/x"], file["/"]
        file["alias"], file["loop"] = h5py.SoftLink("/g/x"), h5py.SoftLink("/loop")
        file["out"] = file["out2"] = h5py.ExternalLink("other.h5", "/g")
    found = fields("a.h5")
    assert set(found) == {"g/x", "out/y", "loop"}
    holds(found["out/y"], [2])


def test_what_cannot_be_read_is_named(h5py, fields):
    with h5py.File("a.h5", "w") as file:
        file["fine"] = [1.0]
        odd = file.create_dataset("odd", (4,), "f8", compression=300, allow_unknown_filter=True)
        odd.id.write_direct_chunk((0,), bytes(32))
        file["away"] = h5py.ExternalLink("gone.h5", "/x")
        layout = h5py.VirtualLayout((4,), "f8")
        layout[:] = h5py.VirtualSource("gone.h5", "x", (4,))
        file.create_virtual_dataset("virtual", layout)
        file.create_dataset("refs", data=[file["fine"].ref], dtype=h5py.ref_dtype)
    found = fields("a.h5")
    holds(found["fine"], [1])
    causes = {"odd": "filter", "away": "missing", "virtual": "gone.h5", "refs": "references"}
    for name, cause in causes.items():
        assert found[name]["error"].startswith(f"a.h5: variable {name} cannot be read")
        assert cause in found[name]["error"]


def write_model(netcdf, path, form):
    with netcdf(path, "w", format=form) as file:
        file.history, file.dt = "made today", 0.25
        file.createDimension("time", None)
        file.createDimension("x", 3)
        file.createVariable("x", "f8", "x")[:] = [1, 2, 3]
        file.createVariable("label", "S1", "x")[:] = list("abc")
        file.createVariable("scalar", "i4")[...] = 5
        file.createVariable("default", "f4", ("time", "x"))[0, :2] = [1, 2]
        file.createVariable("nan", "f8", "x", fill_value=np.nan)[1] = 4
        missing = file.createVariable("missing", "f4", "x", fill_value=-1)
        missing[:2] = [1e20, 7]
        missing.missing_value, missing.actual_range = np.float32(1e20), [0.0, 9.0]
        unsigned = file.createVariable("unsigned", "i1", "x", fill_value=-1)
        unsigned[:] = [-2, -1, 3]
        unsigned._Unsigned = "true"
        packed = file.createVariable("packed", "i2", ("time", "x"), fill_value=-99, zlib=True)
        packed.scale_factor, packed.add_offset = np.float32(0.01), np.float32(273.15)
        packed[:] = np.ma.masked_less(273 + random(4, 3), 273)
        file.createVariable("last", "f8", "time")[:] = [1, 2, 3, 4]


@pytest.mark.parametrize("form", [*CLASSIC, "NETCDF4_CLASSIC", "NETCDF4"])
def test_netcdf_reads_as_netcdf4_shows_it(netcdf, fields, dump, form):
    write_model(netcdf, "a.nc", form)
    found = fields("a.nc")
    assert (found["packed"]["content"], found["packed"]["type"]) == ("real", "f32")
    assert found.pop("label")["content"] == "other"
    with netcdf("a.nc") as file:
        for name in set(file.variables) - {"label"}:
            holds(found.pop(name), file[name][...])
    holds(found.pop("@dt"), 0.25)
    holds(found.pop("missing@actual_range"), [0, 9])
    assert not found
    assert dump("a.nc", "a.nc").stdout.split()[:2] == ["1", "0"]


def test_netcdf4_groups_and_types(netcdf, fields):
    with netcdf("a.nc", "w") as file:
        file.createDimension("n", 2)
        file.createDimension("m", 2)
        group = file.createGroup("a/b")
        big = group.createVariable("big", ">i8", "n", endian="big")
        big[0] = -(2**63) + 3  # the same double as the default fill
        file.createVariable("n", "f4", "m", zlib=True)[:] = [1, 2]  # named like another dimension
        record = file.createCompoundType(np.dtype([("k", "i1"), ("v", "f8", 2)]), "record")
        file.createVariable("r", record, "n")[:] = np.array(
            [(1, [2, 3]), (4, [5, 6])], record.dtype
        )
        enum = file.createEnumType("u1", "kind", {"a": 0, "b": 9})
        file.createVariable("e", enum, "n")[:] = [9, 0]
        ragged = file.createVLType("i4", "ragged")
        for name, last in ("a", 3), ("b", 3), ("c", 4):
            file.createVariable(f"text/{name}", str, "n")[1] = str(last)
            file.createVariable(f"list/{name}", ragged, "n")[1] = np.array([1, last], "i4")
    found = fields("a.nc")
    holds(found.pop("a/b/big"), np.ma.masked_equal([-(2.0**63), 0], 0))
    for name, values in {"n": [1, 2], "r.k": [1, 4], "r.v": [[2, 3], [5, 6]], "e": [9, 0]}.items():
        holds(found.pop(name), values)
    for group in "text", "list":
        a, b, c = (found.pop(f"{group}/{name}")["digest"] for name in "abc")
        assert a == b != c
    assert not found


def test_what_netcdf_would_pass_over_is_still_listed(netcdf, h5py, fields):
    write_model(netcdf, "a.nc", "NETCDF4")
    before = set(fields("a.nc"))
    with h5py.File("a.nc", "a") as file:
        file["wide"] = np.ones(2, "g")
    assert set(fields("a.nc")) == before | {"wide"}
    with h5py.File("a.nc", "a") as file:
        file["cycle"] = file["/"]
    assert set(fields("a.nc")) == before | {"wide"}


def test_a_missing_filter_in_netcdf4(netcdf, h5py, fields):
    write_model(netcdf, "a.nc", "NETCDF4")
    with h5py.File("a.nc", "a") as file:
        odd = file.create_dataset("odd", (3,), "f8", compression=300, allow_unknown_filter=True)
        odd.id.write_direct_chunk((0,), bytes(24))
    assert "variable odd cannot be read" in fields("a.nc")["odd"]["error"]


@pytest.mark.parametrize("form", [*CLASSIC, "NETCDF4", "npy"])
def test_a_file_that_is_cut_short_is_refused(request, dump, tmp_path, form):
    if form == "npy":
        np.save("whole.npy", random(50))
    else:
        write_model(request.getfixturevalue("netcdf"), "whole.nc", form)
    whole = next(tmp_path.glob("whole.*")).read_bytes()
    for size in len(whole) - 1, len(whole) // 2, 9:
        (tmp_path / "cut").write_bytes(whole[:size])
        (line,) = dump("cut", status=2).stderr.splitlines()
        assert line.startswith("cut: ")
        assert size == 9 or "cut short" in line or "truncated" in line


def test_a_lone_record_variable_has_no_padding(netcdf, fields):
    with netcdf("a.nc", "w", format="NETCDF3_CLASSIC") as file:
        file.createDimension("time", None)
        file.createVariable("v", "i2", "time")[:] = range(9)
    holds(fields("a.nc")["v"], range(9))


def test_a_lock_is_no_obstacle(netcdf, dump):
    write_model(netcdf, "a.nc", "NETCDF4")
    locked = Program("flock", dump.folder)
    assert (
        "packed" in locked("a.nc", dump.path, "a.nc", env={"HDF5_USE_FILE_LOCKING": "TRUE"}).stdout
    )


def test_memory_does_not_grow_with_the_file(h5py, netcdf, dump, true_memory):
    rows = np.arange(4096.0) + np.zeros((4096, 1))  # 134 MB
    with h5py.File("a.h5", "w") as file:
        file["v"] = rows
    with netcdf("b.nc", "w") as file:
        file.createDimension("n", 4096)
        file.createVariable("v", "f8", ("n", "n"), zlib=True, complevel=1, chunksizes=(256, 256))
        file["v"][:] = rows
    count, differing, kilobytes = map(int, dump("a.h5", "b.nc").stdout.split())
    assert (count, differing) == (rows.size, 0)
    assert kilobytes < 100_000


def test_sample_takes_a_variable(netcdf, redscope):
    write_model(netcdf, "a.nc", "NETCDF4")
    result = redscope.json("sample", "a.nc", "--variable", "default", "--trials", 10)
    assert (result["input"]["count"], result["input"]["type"]) == (2, "f32")
    assert result["reference"]["rounded"] == 3
    text = redscope("sample", "a.nc", "--variable", "/default", "--trials", 10).stdout
    assert "a.nc, variable default" in text and "10 fill values were left out" in text
    dot = "--op", "dot", "--variable", "x", "--variable", "nan"
    assert redscope.json("sample", "a.nc", *dot)["reference"]["rounded"] == 8
    for options, message in [
        ((), "give --variable NAME once; it has x, default, nan"),
        (("--variable", "y"), 'no variable "y"; it has x,'),
        (("--variable", "label"), "not an array of numbers"),
        (("--variable", "x", "--column", "1"), "--column"),
        (("--column", "1"), "give --variable"),
        (("a.nc", *dot), "cannot be paired"),
    ]:
        assert message in redscope("sample", "a.nc", *options, status=2).stderr


@pytest.mark.filterwarnings("ignore:WARNING. valid_")
@pytest.mark.parametrize("form", ["NETCDF3_CLASSIC", "NETCDF4"])
def test_values_outside_the_valid_range_are_missing(netcdf, fields, summed, form):
    cases = {
        "range": ("f8", {"valid_range": [0.0, 3.0]}),
        "least": ("f4", {"valid_min": np.float32(2)}),
        "most": ("i2", {"valid_max": np.int16(2)}),
        "both": ("i4", {"valid_min": np.int32(3), "valid_range": np.int32([1, 2])}),
        "packed": ("i2", {"valid_range": np.int16([1, 3]), "scale_factor": 100.0}),
        "unsigned": ("i2", {"valid_range": np.int16([2, -20000]), "_Unsigned": "true"}),
        "not_held": ("f4", {"valid_max": 2.1}),
    }
    with netcdf("a.nc", "w", format=form) as file:
        file.createDimension("n", 6)
        for name, (kind, attributes) in cases.items():
            variable = file.createVariable(name, kind, "n")
            variable[:] = [1, 2, 3, -9999, -30000, 4]
            variable.setncatts(attributes)
    found = fields("a.nc")
    with netcdf("a.nc") as file:
        for name in cases:
            assert found[name]["values"].tolist() == file[name][:].tolist(), name
    assert summed("a.nc", "--variable", "range")[:2] == (3, 6)


def test_a_file_that_is_too_new_is_called_that(h5py, redscope):
    """HDF5 2.2 wrote it, with h5py's libver="latest": a gzipped dataset of 0, 1, 2 and 3."""
    for options in [(), ("--variable", "a")]:
        done = redscope("sample", ROOT / "tests/src/input/written/latest.h5", *options, status=None)
        assert "too new for the installed HDF5" in done.stderr or "Sum of 4 f64" in done.stdout


def test_sample_finds_the_only_array(h5py, redscope, tmp_path):
    with h5py.File("a", "w") as file:
        file["v"], file["time"], file["name"] = np.ones((2, 3, 4), "f2"), 0.5, ["x"]
        file["v"].attrs["range"] = [0, 1]
    result = redscope.json("sample", "a", "--trials", 10)
    assert (result["input"]["type"], result["reference"]["rounded"]) == ("f16", 24)
    (tmp_path / "a.gz").write_bytes(gzip.compress((tmp_path / "a").read_bytes()))
    assert "give the plain file" in redscope("sample", "a.gz", status=2).stderr


def test_the_libraries_are_optional(redscope, tmp_path):
    linked = subprocess.run(["ldd", redscope.path], capture_output=True, text=True).stdout
    assert "libc.so" in linked and "hdf5" not in linked and "netcdf" not in linked
    (tmp_path / "bin").mkdir()
    alone = Program(shutil.copy(redscope.path, tmp_path / "bin"), tmp_path)
    (tmp_path / "a.h5").write_bytes(b"\x89HDF\r\n\x1a\n")
    assert "libhdf5-dev" in alone("sample", "a.h5", status=2).stderr
