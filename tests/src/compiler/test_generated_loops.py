"""Generated loops give MPFR's sum or the plain build's bits, whichever they were built to give."""

import os
import shutil

import pytest
from loop_generator import source
from loop_languages import C, Cpp, Fortran
from rebuilding import PROGRAMS, compiler, needs_plugin

pytestmark = needs_plugin

ROUNDS = int(os.environ.get("REDSCOPE_LOOP_ROUNDS", "1"))
LANGUAGES = {
    "c": (C(), [*range(30), 1611, 3401]),  # the last two leave an inner loop by several exits
    "cpp": (Cpp(), range(30, 45)),
    "f90": (Fortran(), range(45, 60)),
}


def wrong_functions(output, expected):
    """The first wrong line of each."""
    wrong = {}
    for line, wanted in zip(output.splitlines(), expected.splitlines(), strict=False):
        if line != wanted:
            wrong.setdefault(wanted.split()[0], f"{line}, not {wanted.split()[-1]}")
    return wrong


@pytest.mark.parametrize("name", LANGUAGES)
@pytest.mark.parametrize("turn", range(ROUNDS))
def test_each_sum_is_exact_or_untouched(redscope, program, tmp_path, name, turn):
    language, seeds = LANGUAGES[name]
    if not shutil.which(language.compiler):
        pytest.skip(f"no {language.compiler}")
    seeds = [100 * turn + seed for seed in seeds]
    for stem in ("reference", "loops"):
        text = source(language, seeds, is_reference=stem == "reference")
        (tmp_path / f"{stem}.{language.suffix}").write_text(text)

    gcc, plain = (program(shutil.which(tool)) for tool in ("gcc", language.compiler))
    gcc("-c", PROGRAMS / "loop_driver.c", "-DREFERENCE", "-o", "mpfr_driver.o")
    gcc("-c", PROGRAMS / "loop_driver.c")
    plain("-ffp-contract=off", f"reference.{language.suffix}", "mpfr_driver.o", "-lmpfr", "-lm")
    expected = program(tmp_path / "a.out")()
    exact_results, unlike_plain = map(int, expected.stderr.split())
    assert unlike_plain > exact_results / 20 > 0

    for level in ("-O0", "-O2", "-O3"):
        build = [*compiler(language.compiler), level, "-fchecking", f"loops.{language.suffix}"]
        redscope("compile", "--", *build, "loop_driver.o", "-lm", "-o", "app")
        done = program(tmp_path / "app")()
        assert wrong_functions(done.stdout, expected.stdout) == {}, level
        assert (len(done.stdout), done.stderr) == (len(expected.stdout), "")
