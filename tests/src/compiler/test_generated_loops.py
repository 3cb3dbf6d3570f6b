"""Generated loops keep the plain build's bits. A reduction, or --include, gets MPFR's sum."""

import os
import shutil
from itertools import product

import pytest
from loop_generator import TRUE_SUM, Function, Scatter, source
from loop_languages import C, Cpp, Fortran
from rebuilding import LEVELS, PROGRAMS, needs_plugin, plain, rebuilt

pytestmark = needs_plugin

ROUNDS = int(os.environ.get("REDSCOPE_LOOP_ROUNDS", "1"))
# The single seeds have found faults, such as a total that is read straight after its last store.
LANGUAGES = {
    "c": (C(), [*range(20), 101, 103, 1611, 3401]),
    "cpp": (Cpp(), [*range(30, 40), 138, 332]),
    "f90": (Fortran(), range(45, 57)),
}
DRIVER = PROGRAMS / "loop_driver.c"
SEEN, SECOND = -2, -1  # the driver's columns
SUBNORMAL, HUGE = "6", "7"  # two of its kinds of terms


def wrong_functions(output, column, reference, wanted_column, but=()):
    """The first wrong line of each, but for kinds of terms that have no guarantee."""
    wrong = {}
    for line, wanted in zip(output.splitlines(), reference.splitlines(), strict=True):
        if line.split()[column] != wanted.split()[wanted_column] and line.split()[2] not in but:
            wrong.setdefault(wanted.split()[0], f"{line}, not {wanted.split()[wanted_column]}")
    return wrong


class Loops:
    """One file of generated functions, and what they must print."""

    def __init__(self, folder, language, seeds, shape=Function):
        self.folder, self.language = folder, language
        self.file = f"loops.{language.suffix}"
        self.text = source(language, seeds, is_reference=False, shape=shape)
        (folder / self.file).write_text(self.text)
        noting = folder / f"reference.{language.suffix}"
        noting.write_text(source(language, seeds, is_reference=True, shape=shape))
        plain(folder, "gcc", "-c", "-DREFERENCE", DRIVER, output="mpfr.o")
        self.reference = plain(
            folder, language.compiler, noting, "mpfr.o", "-lmpfr", "-lm"
        )().stdout
        assert wrong_functions(self.reference, SEEN, self.reference, SECOND)
        plain(folder, "gcc", "-c", DRIVER, output="driver.o")
        rebuilt(folder, "mpicc", "-c", "-DREDUCING", DRIVER, output="reducing.o")


@pytest.fixture(scope="module", params=list(product(LANGUAGES, range(ROUNDS))), ids=str)
def language_and_seeds(request):
    name, turn = request.param
    language, seeds = LANGUAGES[name]
    if not shutil.which(language.compiler):
        pytest.skip(f"no {language.compiler}")
    return language, [100 * turn + seed for seed in seeds]


@pytest.fixture(scope="module")
def loops(language_and_seeds, tmp_path_factory):
    return Loops(tmp_path_factory.mktemp("loops"), *language_and_seeds)


@pytest.fixture(scope="module")
def scatters(language_and_seeds, tmp_path_factory):
    language, seeds = language_and_seeds
    return Loops(tmp_path_factory.mktemp("scatters"), language, seeds[:6], Scatter)


@pytest.mark.parametrize("level", LEVELS)
def test_the_program_sees_plain_sums_and_a_reduction_exact_ones(loops, level):
    folder, language = loops.folder, loops.language
    rebuilt(folder, language.compiler, level, "-c", loops.file, output="loops.o")
    alone = rebuilt(folder, language.compiler, "loops.o", "driver.o", "-lm")()
    assert (wrong_functions(alone.stdout, SEEN, loops.reference, SEEN), alone.stderr) == ({}, "")
    output = rebuilt(folder, language.wrapper, "loops.o", "reducing.o", "-lm")().stdout
    assert wrong_functions(output, SEEN, loops.reference, SEEN) == {}
    assert wrong_functions(output, SECOND, loops.reference, SECOND, but=[HUGE]) == {}


@pytest.mark.parametrize("level", LEVELS)
def test_included_lines_are_exact_and_the_others_plain(loops, level):
    lines = enumerate(loops.text.splitlines(), start=1)
    options = [f"--include={loops.file}:{number}" for number, line in lines if TRUE_SUM in line]
    words = level, loops.file, "driver.o", "-lm"
    done = rebuilt(loops.folder, loops.language.compiler, *words, options=options)()
    wrong = wrong_functions(done.stdout, SEEN, loops.reference, SECOND, but=[HUGE])
    assert (wrong, done.stderr) == ({}, "")


@pytest.mark.parametrize("level", LEVELS)
def test_scatter_adds_are_exact(scatters, level):
    words = level, scatters.file, "driver.o", "-lm"
    done = rebuilt(scatters.folder, scatters.language.compiler, *words)()
    wrong = wrong_functions(done.stdout, SEEN, scatters.reference, SECOND, but=[SUBNORMAL, HUGE])
    assert (wrong, done.stderr) == ({}, "")
