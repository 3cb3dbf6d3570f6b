"""Fixtures that read a file's variables through dump_fields."""

import json
import math

import numpy as np
import pytest
from conftest import BUILD, Program

FILL_BITS = 0x7FF8F111F111F111


@pytest.fixture
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def dump(tmp_path):
    return Program(BUILD / "tests/dump_fields", tmp_path)


@pytest.fixture
def fields(dump):
    """The variables of a file by name, each with its values put together from its boxes."""

    def read(path, raw=""):
        done = dump(path, env={"RAW": raw})
        assert done.stderr == ""
        found = {}
        for number, line in enumerate(done.stdout.splitlines()):
            variable = json.loads(line)
            assert found.setdefault(variable["name"], variable) is variable
            if "error" in variable or variable["content"] == "other":
                continue
            flat = np.fromfile(f"{number}.f64")
            values, times = np.zeros(variable["shape"]), np.zeros(variable["shape"], int)
            for start, count in variable["boxes"]:
                size = math.prod(count)
                assert size <= 2**20
                box = tuple(slice(a, a + n) for a, n in zip(start, count, strict=True))
                values[box], flat = flat[:size].reshape(count), flat[size:]
                times[box] += 1
            assert (times == 1).all()
            variable["values"] = np.ma.array(values, mask=values.view("u8") == FILL_BITS)
        return found

    return read


@pytest.fixture
def gaps(dump):
    """By variable, the largest difference between two files, or why there is none."""

    def match(a, b):
        found = dict(map(json.loads, dump(a, b, "all").stdout.splitlines()))
        return {
            name: text if " " in text or text == "missing" else float(text)
            for name, text in found.items()
        }

    return match


@pytest.fixture
def summed(redscope):
    """The count, the exact sum and the notes that `sample` gives."""

    def sample(*arguments, **options):
        result = redscope.json("sample", "--trials", 1, "--family", "canon", *arguments, **options)
        return (
            result["input"]["count"],
            result["reference"]["rounded"],
            " ".join(result.get("notes", [])),
        )

    return sample


@pytest.fixture
def refusal(redscope):
    return lambda *arguments, **options: " ".join(
        redscope("sample", *arguments, status=2, **options).stderr.split()
    )
