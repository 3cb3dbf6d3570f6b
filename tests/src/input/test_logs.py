"""Tables inside logs."""

import gzip
import math
import shutil
from pathlib import Path

import pytest
from conftest import Program

pytest_plugins = ["reading"]
pytestmark = pytest.mark.usefixtures("in_own_folder")

# LAMMPS also prints each row's energy to a file of its own.
DECK = """lattice fcc 0.8442
region box block 0 3 0 3 0 3
create_box 1 box
create_atoms 1 box
mass 1 1
velocity all create 3 1
pair_style lj/cut 2.5
pair_coeff 1 1 1 1
fix 1 all nve
fix 2 all print 10 "$(etotal:%.17g)" file energy.txt screen no
fix 3 all print 20 "hello from step $(step)"
thermo 10
thermo_style STYLE
thermo_modify format float %.17g
run 50
run 30
"""

LOG = """solver 2.1 on 4 ranks
reading mesh

 iter  residual  energy
 ----  --------  ------
    1   1.0D-1     -1.5
WARNING: slow convergence
    2   1.0D-2     -2.5

 rank  cells
    0    100
done in 3 s
"""


@pytest.mark.parametrize("style", ["one", "multi"])
def test_lammps(style, system_mpi, summed, refusal, tmp_path):
    if not shutil.which("lmp"):
        pytest.skip("LAMMPS is not installed")
    Program("lmp", tmp_path)(stdin=DECK.replace("STYLE", style))
    energies = [float(line) for line in Path("energy.txt").read_text().splitlines()[1:]]
    count, total, notes = summed("log.lammps", "--column", "TotEng", "--table", 1)
    assert (count, total) == (6, math.fsum(energies[:6])) and "left out" in notes
    log = Path("log.lammps").read_text()
    count, total, notes = summed("-", "--column", "step", stdin=log)
    assert (count, total) == (9, sum(range(0, 81, 10))) and "counted once" in notes
    assert summed("log.lammps", "--column", "step", "--table", 2)[:2] == (4, 260)
    assert ' "TotEng", ' in refusal("log.lammps")
    assert 'no column "Energy"' in refusal("log.lammps", "--column", "Energy")
    assert "there is no table 3" in refusal("log.lammps", "--column", "Step", "--table", 3)
    Path("cut").write_text(log[: log.index("Loop time")].rsplit(maxsplit=3)[0])
    assert "cut short" in refusal("cut", "--column", "Step")


def test_runs_of_no_steps_are_all_read(summed):
    runs = "".join(f"Step PotEng\n0 {energy}\nLoop time of 0\n" for energy in (1.5, 2.5, 4))
    log = "LAMMPS (29 Sep 2021)\n" + runs
    assert summed("-", "--column", "PotEng", stdin=log)[:2] == (3, 8)


def test_any_log(summed, refusal):
    for saved in (
        LOG.encode(),
        b"\xef\xbb\xbf" + LOG.replace("\n", "\r\n").encode(),
        gzip.compress(LOG.encode()),
    ):
        Path("log").write_bytes(saved)
        count, total, notes = summed("log", "--column", "energy")
        assert (count, total) == (2, -4) and "1 line of text" in notes
    assert summed("log", "--column", "cells")[:2] == (1, 100)
    assert summed("log", "--op", "dot", "--column", "iter", "--column", "energy")[1] == -6.5
    Path("log").write_text(LOG.replace("-2.5", "****"))
    assert "log:8" in refusal("log", "--column", "energy")


def test_a_plain_table_keeps_its_strict_rules(refusal):
    Path("table").write_text("t energy\n1 2\noops\n3 4\n")
    assert "table:3" in refusal("table", "--column", "energy")
