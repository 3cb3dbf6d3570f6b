"""Scatter-adds, halo sums and sparse rows give the exact sum in any order and on any layout."""

from collections import defaultdict
from fractions import Fraction
from functools import cache
from itertools import combinations, product

import numpy as np
import pytest
from rebuilding import PROGRAMS, needs_plugin, plain, rebuilt, rounded, threads, total

pytestmark = needs_plugin

SIDE, NODES, EDGES = 6, 36, 900
TYPES = {"float": np.float32, "double": np.float64}
ALONE = [(None, 1), (None, 2), (None, 3)]
RANKS_AND_THREADS = [(1, 2), (3, 3), (7, 1)]
# The compiler, the number of cases, and the layouts.
SOURCES = {
    "scatter_adds.c": ("gcc", 22, ALONE),
    "halo_sums.c": ("mpicc", 16, RANKS_AND_THREADS),
    "assembly.cpp": ("mpicxx", 5, RANKS_AND_THREADS),
    "assembly.F90": ("mpifort", 10, RANKS_AND_THREADS),
}
BUILDS = [("-O0", "double"), ("-O2", "double"), ("-O2", "float"), ("-O3", "float")]


class Mesh:
    """Two doubles hold every partial sum of its numbers, and of their products."""

    def __init__(self, real):
        random = np.random.default_rng(24)

        def numbers(*shape):
            sizes = random.uniform(1, 2, shape) * 2.0 ** random.integers(-5, 5, shape)
            return (random.choice([-1, 1], shape) * sizes).astype(TYPES[real])

        self.source = random.integers(0, NODES, EDGES, dtype=np.int32)
        self.target = (self.source + random.integers(1, NODES, EDGES, dtype=np.int32)) % NODES
        self.weight, self.table = numbers(EDGES), numbers(NODES, NODES)
        sums = {
            formula: [total(terms[node]) for node in range(NODES)]
            for formula, terms in self.terms().items()
        }
        pairs = zip(sums["rows"], map(float, self.table[1]), strict=True)
        sums["b/2-rows"] = [Fraction(b) / 2 - row for row, b in pairs]
        self.sums = {formula: [rounded(x, real) for x in sums[formula]] for formula in sums}
        rows = np.array(self.sums["rows"], TYPES[real])
        self.sums["3*rounded+b/2"] = (3 * rows + self.table[1] / 2).tolist()

    def terms(self):
        """By formula, and then by node."""
        terms = defaultdict(lambda: defaultdict(list))
        for source, target, weight in zip(self.source, self.target, self.weight, strict=True):
            terms["deposit"][target].append(weight)
            terms["flux"][target].append(weight)
            terms["flux"][source].append(-weight)
            terms["rows"][target].append(weight * self.table[0, source])
        for i, j in combinations(range(NODES), 2):
            terms["pairs"][i].append(self.table[i, j])
            terms["pairs"][j].append(-self.table[i, j])
        for i, j, down, right in product(range(SIDE - 1), range(SIDE - 1), (0, 1), (0, 1)):
            terms["grid"][(i + down) * SIDE + j + right].append(self.table[i, j])
        return terms

    def write(self, folder, seed):
        order = np.random.default_rng(seed).permutation(EDGES)
        arrays = self.source[order], self.target[order], self.weight[order], self.table
        (folder / "mesh.bin").write_bytes(b"".join(array.tobytes() for array in arrays))


mesh_of = cache(Mesh)


def runs(build, folder, source, level, real):
    """For each layout: the names of the cases with a wrong sum, and the closing note."""
    name, cases, layouts = SOURCES[source]
    flags = {
        "mpicxx": [f"-DREAL={real}", "-std=c++20", "-DOMPI_SKIP_MPICXX"],
        "mpifort": [f"-DBYTES={TYPES[real]().nbytes}"],
    }.get(name, [f"-DREAL={real}"])
    app = build(folder, name, level, "-g", "-fopenmp", *flags, PROGRAMS / source)
    mesh = mesh_of(real)
    for seed, (ranks, count) in enumerate(layouts):
        mesh.write(folder, seed)
        done = app(ranks=ranks, env=threads(count))
        lines = [line.split() for line in done.stdout.splitlines()]
        assert len(lines) == cases - 2 * (name == "mpifort" and level == "-O0")
        wrong = [case for case, formula, *f in lines if list(map(float, f)) != mesh.sums[formula]]
        yield wrong, done.stderr


@pytest.mark.parametrize(("level", "real"), BUILDS)
@pytest.mark.parametrize("source", SOURCES)
def test_each_node_gets_its_exact_sum(tmp_path, source, level, real):
    if level == "-O0" and source == "assembly.cpp":
        level = "-O1"  # at -O0, accessors hide the index arrays
    assert list(runs(rebuilt, tmp_path, source, level, real)) == [([], "")] * 3


@pytest.mark.parametrize("source", SOURCES)
def test_the_plain_build_gets_each_case_wrong(tmp_path, source):
    wrong, _ = next(runs(plain, tmp_path, source, "-O1", "double"))
    assert len(wrong) == SOURCES[source][1]
