"""What redscope compile does around the compiler. Scripts stand in for compilers."""

import os
import shutil
import subprocess

import pytest
from rebuilding import compiler, needs_plugin


@pytest.fixture
def compile_with(redscope, tmp_path):
    """Runs a script as the compiler, with a plugin for GCC 12.2.0. It logs its calls."""
    (tmp_path / "redscope_gcc.so").touch()
    (tmp_path / "redscope_gcc.version").write_text("12.2.0\n")

    def run(body, *arguments, **options):
        (tmp_path / "cc").write_text(f'#!/bin/sh\necho "$1" >> calls\n{body}\n')
        (tmp_path / "cc").chmod(0o755)
        env = {"REDSCOPE_PLUGIN": "redscope_gcc.so"}
        return redscope("compile", "--", "./cc", *arguments, env=env, **options)

    return run


def failing(description):
    return f'if [ "$1" = -v ]; then echo "{description}" >&2; else exit 7; fi'


def test_a_compiler_that_succeeds_runs_once_and_keeps_its_streams(compile_with, tmp_path):
    done = compile_with("cat", "-c", "a.c", stdin="text")
    assert (done.stdout, done.stderr) == ("text", "")
    assert (tmp_path / "calls").read_text() == "-c\n"


@pytest.mark.parametrize(
    ("description", "remedy"),
    [
        ("Debian clang version 14.0.6", "is Clang, not GCC"),
        ("icc version 19.1 (gcc version 12.2.0 compatibility)", "OMPI_CC=gcc"),
        ("gcc version 14.1.0 (conda-forge)", "share/redscope/src/compiler/plugin -B DIR"),
    ],
)
def test_another_compiler_is_told_the_remedy(compile_with, description, remedy):
    done = compile_with(failing(description), "-c", "a.c", status=7)
    assert remedy in done.stderr and done.stdout == ""


def test_an_error_from_the_right_gcc_gets_no_remark(compile_with):
    assert compile_with(failing("gcc version 12.2.0 (Debian)"), "a.c", status=7).stderr == ""


def test_a_missing_plugin_is_bad_usage(redscope):
    done = redscope("compile", "--plugin", "no/redscope_gcc.so", "--", "gcc", "a.c", status=2)
    assert "is missing" in done.stderr and "cmake -S" in done.stderr


@pytest.mark.parametrize(("name", "file"), [("gcc", "a.c"), ("g++", "a.cc"), ("gfortran", "a.f")])
def test_unsafe_math_is_off_even_after_ofast(compile_with, tmp_path, name, file):
    if not shutil.which(name):
        pytest.skip(f"no {name}")
    # 1 / 3 and the sum round, x - x is NaN for infinity, and -0 + 0 is +0.
    c = "void f(double*x){x[0]=x[0]+x[1]-x[1];x[2]/=3;x[3]-=x[3];x[4]+=0.;x[5]=x[5]*x[6]+x[7];}\n"
    statements = ["subroutine f(x)", "real*8 x(8)", "x(1)=x(1)+x(2)-x(2)", "x(3)=x(3)/3"]
    statements += ["x(4)=x(4)-x(4)", "x(5)=x(5)+0d0", "x(6)=x(6)*x(7)+x(8)", "end"]
    fortran = "".join(f"      {statement}\n" for statement in statements)
    (tmp_path / file).write_text(fortran if file == "a.f" else c)
    arguments = ["-march=native", "-S", "-o", "-", file]

    def plain(*flags):
        command = [name, *flags, *arguments]
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    without_plugin = 'for a; do shift; case $a in -fplugin*) ;; *) set -- "$@" "$a";; esac; done'
    done = compile_with(f'{without_plugin}; exec {name} "$@"', "-Ofast", *arguments)
    assert done.stdout == plain("-O3", "-ffp-contract=off") != plain("-Ofast")
    assert done.stderr.startswith("redscope: despite -Ofast,") and done.stderr.count("\n") == 1


@pytest.fixture
def echo(tool, tmp_path):
    """Runs a link named redscope-echo, whose compiler so prints its arguments."""
    (tmp_path / "redscope_gcc.so").touch()
    (tmp_path / "redscope-echo").symlink_to(tool("redscope").path)

    def run(*arguments, options="", status=0):
        env = {"REDSCOPE_PLUGIN": "redscope_gcc.so", "REDSCOPE_COMPILE_OPTIONS": options}
        return tool(tmp_path / "redscope-echo")(*arguments, env=env, status=status)

    return run


def test_a_link_stands_for_the_whole_command(echo, redscope):
    arguments = "-c", "a.c", "--list", "--"
    spelled = redscope("compile", "--plugin", "redscope_gcc.so", "--", "echo", *arguments)
    assert echo(*arguments).stdout == spelled.stdout
    assert echo("--version", "-v").stdout == "--version -v\n"


@pytest.mark.skipif(not shutil.which("ccache"), reason="ccache is not installed")
def test_ccache_before_a_link_returns_no_stale_object(tool, program, tmp_path):
    (tmp_path / "redscope_gcc.so").touch()
    (tmp_path / "redscope-stand-in").symlink_to(tool("redscope").path)
    # Its object file, or preprocessed source, holds whether it was asked to trace.
    (tmp_path / "stand-in").write_text(
        '#!/bin/sh\nout=/dev/stdout; for a; do [ "$last" = -o ] && out=$a; last=$a; done\n'
        'case " $* " in *" -E "*) echo source;; *gcc-trace*) echo traced;; *) echo plain;; esac'
        " > $out\n"
    )
    (tmp_path / "stand-in").chmod(0o755)
    (tmp_path / "a.c").write_text("int a;\n")
    os.utime(tmp_path / "a.c", (0, 0))
    env = {
        "REDSCOPE_PLUGIN": "redscope_gcc.so",
        "CCACHE_DIR": str(tmp_path / "cache"),
        "PATH": f"{tmp_path}:{os.environ['PATH']}",
    }
    for options, expected in ("", "plain\n"), ("--trace", "traced\n"):
        env["REDSCOPE_COMPILE_OPTIONS"] = options
        program(shutil.which("ccache"))("redscope-stand-in", "-c", "a.c", "-o", "a.o", env=env)
        assert (tmp_path / "a.o").read_text() == expected


def test_a_link_takes_its_options_from_a_variable(echo):
    options = "--include 'my file.c:12' --exclude=a.f90:7 --exclude [a,b]*[cd] --exclude ns::f"
    passed = echo("-c", "a.c", options=options).stdout.split(" -ffp")[0]
    assert passed.split(" -fplugin-arg-redscope_gcc-")[1:] == [
        "include=my file.c:12",
        "exclude=a.f90:7",
        "exclude=[a,b]*[cd]",
        "exclude=ns::f",
    ]
    assert "--lost" in echo("-c", "a.c", options="--lost", status=2).stderr


def test_a_renamed_program_is_no_compiler(redscope, tool, tmp_path, libraries):
    renamed = tool(shutil.copy(redscope.path, tmp_path / "redscope-old"))
    version = renamed("--version", env={"LD_LIBRARY_PATH": str(libraries)}).stdout
    assert version == redscope("--version").stdout


@needs_plugin
def test_a_glob_may_hold_an_equals_sign(redscope, tmp_path):
    (tmp_path / "n=1.c").write_text(
        "double f(double*x,int n){double s=0;\n#pragma omp parallel for reduction(+:s)\n"
        "for(int i=0;i<n;++i)s+=x[i];return s;}\n"
    )

    def code(glob):
        command = *compiler("gcc"), "-O2", "-fopenmp", "-S", "-o", "-", "n=1.c"
        return redscope("compile", "--exclude", glob, "--", *command).stdout

    assert code("n=1.c") == code("*") != code("n=2.c")
