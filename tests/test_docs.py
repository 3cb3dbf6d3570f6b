"""Runs the manual's ```console blocks, and compares what they print with what the manual shows.

A page's blocks run in order, in one folder. A line that starts with `$ ` is a command. The lines
after it are its whole output, standard output first, and a line `...` stands for any number of
lines. The exit status must be 0, unless the next command is `echo $?`, which shows it.

Comments on the lines just before a block say what it depends on:

    <!-- varies: REGEX -->        Any text may stand where this matches, such as a time or a site's
                                  id. Columns may then have any width.
    <!-- printed with: A, B -->   Without these CONDITIONS, the output is not compared.
    <!-- needs: A, B -->          Without these, the rest of the page is skipped.

```bash blocks are not run: they install, need a cluster, or take minutes.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import BUILD, MPIEXEC, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NOTES = [
    ROOT / "CHANGELOG.md",
    *sorted(
        path
        for folder in ("reducers", "analysis", "src", "experiments", "tests")
        for path in (ROOT / folder).glob("**/README.md")
    ),
]
BLOCK = re.compile(r"((?:^<!-- .* -->\n)*)^```console\n((?s:.*?))^```", re.M)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)
FOLDERS = str(BUILD / "bin"), os.path.dirname(MPIEXEC), os.path.dirname(sys.executable)
PATH = os.pathsep.join([*FOLDERS, os.environ["PATH"]])


def can_import(module):
    command = shutil.which("python3", path=PATH), "-c", f"import {module}"
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


CONDITIONS = {
    "Open MPI 4.1": lambda: b") 4.1." in subprocess.check_output([MPIEXEC, "--version"]),
    "AVX": lambda: "avx" in Path("/proc/cpuinfo").read_text().split(),
    "the system's MPI": lambda: os.path.dirname(MPIEXEC) in ("", "/usr/bin"),
    "no sanitizer": lambda: not os.environ.get("REDSCOPE_SANITIZE"),
    "the GCC plugin": lambda: (BUILD / "lib/redscope/redscope_gcc.so").exists(),
    "the Python package": lambda: (BUILD / "python/redscope").exists(),
    "NetCDF": lambda: (BUILD / "lib/redscope/netcdf-reader.so").exists() and can_import("netCDF4"),
    "SimGrid": lambda: (BUILD / "lib/redscope/redscope-cg.smpi").exists(),
    "SimGrid 3.32": lambda: b" 3.32" in subprocess.check_output(["smpirun", "-version"]),
    "PETSc": lambda: Path("/usr/share/petsc/3.18/share/petsc/examples/src").exists(),
    "the reference BLAS": lambda: any(
        link.resolve().parent.name == "blas" for link in Path("/usr/lib").glob("*-gnu/libblas.so.3")
    ),
}


def unmet(conditions):
    return [name for name in conditions.split(", ") if name and not CONDITIONS[name]()]


def matches(shown, printed, varies=None):
    def lines(text):
        return [" ".join(line.split()) if varies else line.rstrip() for line in text.splitlines()]

    def pattern(line):
        if line == "...":
            return r"(?:.*\n)*?"
        return ".+".join(map(re.escape, re.split(varies, line) if varies else [line])) + "\n"

    whole = "".join(line + "\n" for line in lines(printed))
    return re.fullmatch("".join(map(pattern, lines(shown))), whole) is not None


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.stem
)
def test_commands_print_what_the_page_shows(program, tmp_path, page):
    (tmp_path / "build").symlink_to(BUILD)
    for folder in ("docs", "reducers"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    exports, status = [], 0
    for comments, block in BLOCK.findall(page.read_text()):
        notes = dict(re.findall(r"<!-- (.*?): (.*) -->", comments))
        assert notes.keys() <= {"varies", "printed with", "needs"} and block.startswith("$ ")
        if missing := unmet(notes.get("needs", "")):
            pytest.skip(f"the rest of {page.name} needs {missing[0]}")
        is_compared = not unmet(notes.get("printed with", ""))
        steps = COMMAND.findall(block)
        for (command, shown), (following, then) in zip(steps, [*steps[1:], ("", "")], strict=True):
            script = "\n".join([*exports, f"(exit {status})", command])  # sets $?
            done = program("/bin/bash")("-c", script, env={"PATH": PATH}, status=None)
            status, printed = done.returncode, done.stdout + done.stderr
            seen = f"$ {command}\n{printed}"
            assert status == 0 or following == "echo $?", f"status {status} from\n{seen}"
            if is_compared:
                assert matches(shown, printed, notes.get("varies")), f"{seen}is shown as\n{shown}"
            else:
                assert status in (0, 1) or then == f"{status}\n", seen  # 1 is a finding
            if command.startswith("export "):
                exports.append(command)


@pytest.mark.parametrize(
    "shown, varies, is_right",
    [
        ("sum 0.6\ntook 12 s\ndone", None, True),
        ("sum 0.6\n...\ndone", None, True),
        ("sum 0.6\ntook   3 s\ndone", r"\d+(?= s)", True),
        ("sum 0.7\ntook   3 s\ndone", r"\d+(?= s)", False),
        ("sum 0.\n...", None, False),
        ("sum 0.6\ndone", None, False),
        ("sum 0.6\ntook 12 s", None, False),
        ("...\ndone\n...\nsum 0.6\n...", None, False),
    ],
)
def test_only_what_is_marked_may_differ(shown, varies, is_right):
    assert matches(shown, "sum 0.6\ntook 12 s\ndone\n", varies) == is_right


@pytest.mark.parametrize("page", PAGES + NOTES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
