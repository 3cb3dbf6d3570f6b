"""Rebuilt objects link through redscope compile, and in no other way."""

import shutil

import pytest
from rebuilding import compiler, needs_plugin

pytestmark = needs_plugin

REMEDY = "put_redscope_compile_before_the_link_command_too"
# They have no sums, so nothing else in them asks for the runtime.
MAINS = {
    "gcc": ("a.c", "int main(void) { return 0; }\n"),
    "g++": ("a.cpp", "int main() {}\n"),
    "gfortran": ("a.f90", "end\n"),
}


@pytest.fixture
def run(program):
    return lambda name, *words, status=0: program(shutil.which(name))(*words, status=status)


@pytest.fixture
def main_object(redscope, tmp_path):
    """Rebuilds a.o, and returns its compiler."""

    def build(name, *flags):
        if not shutil.which(compiler(name)[0]):
            pytest.skip(f"no {name}")
        file, text = MAINS[name]
        (tmp_path / file).write_text(text)
        redscope("compile", "--", *compiler(name), "-O2", *flags, "-c", file)
        return compiler(name)

    return build


@pytest.mark.parametrize("name", MAINS)
@pytest.mark.parametrize("flag", ["-pipe", "-flto", "@flags"])
def test_a_plain_link_is_told_the_remedy(redscope, main_object, run, tmp_path, name, flag):
    (tmp_path / "flags").write_text("-flto=auto -ffat-lto-objects")
    linker = main_object(name, flag)
    run("ar", "rcs", "liba.a", "a.o")
    for file in ("a.o", "liba.a"):
        assert REMEDY in run(*linker, flag, file, status=1).stderr
        assert redscope("compile", "--", *linker, flag, file).stderr == ""
        run(tmp_path / "a.out")


@pytest.mark.parametrize("kind", ["bfd", "gold", "lld"])
@pytest.mark.parametrize("output", ["-pie", "-shared"])
def test_every_linker_tells_it(redscope, main_object, run, kind, output):
    if run(*compiler("gcc"), f"-fuse-ld={kind}", "-Wl,--version", status=None).returncode != 0:
        pytest.skip(f"this GCC cannot use {kind}")
    link = *main_object("gcc", "-fPIC"), f"-fuse-ld={kind}", output, "-Wl,--gc-sections", "a.o"
    assert REMEDY in run(*link, status=1).stderr
    assert redscope("compile", "--", *link).stderr == ""


def test_a_plain_program_may_use_a_rebuilt_shared_library(redscope, run, plain_users, tmp_path):
    (tmp_path / "f.c").write_text("int f(void) { return 0; }\n")
    (tmp_path / "a.c").write_text("int f(void);\nint main(void) { return f(); }\n")
    redscope("compile", "--", *compiler("gcc"), "-shared", "-fPIC", "f.c", "-o", "f.so")
    run(*compiler("gcc"), "a.c", tmp_path / "f.so")
    run(tmp_path / "a.out")


def test_a_link_takes_lto_objects_that_were_not_rebuilt(redscope, run, tmp_path):
    (tmp_path / "a.c").write_text(MAINS["gcc"][1])
    run(*compiler("gcc"), "-O2", "-flto", "-c", "a.c")
    redscope("compile", "--", *compiler("gcc"), "-flto", "a.o")
    run(tmp_path / "a.out")


def test_tunable_loops_are_not_lost_in_a_plain_link(redscope, run, tmp_path):
    (tmp_path / "a.c").write_text(
        "double x[999];\nint main(int n, char** v) {\n"
        "  for (int i = 0; i < 99 * n; ++i) x[i] = x[i] * x[i] + 1;\n}\n"
    )
    redscope("compile", "--perforate", "--", *compiler("gcc"), "-O2", "-flto", "-c", "a.c")
    assert "redscope" in run(*compiler("gcc"), "-flto", "a.o", status=1).stderr
