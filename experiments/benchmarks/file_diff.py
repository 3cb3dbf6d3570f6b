"""Times `redscope diff` against h5diff and nccmp, where they are installed, on 1 GiB of doubles.

    file_diff.py FOLDER [TURNS [LAYOUT ...]]

The files are NetCDF-4, which all three read. They are written to FOLDER unless they are there.
"""

import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

VARIABLES, SHAPE = 8, (16, 1024, 1024)
LAYOUTS = {
    "contiguous": {"contiguous": True},
    "compressed": {"zlib": True, "complevel": 1, "shuffle": True, "chunksizes": (1, 512, 512)},
}
CHANGES = ["none", "few", "all"]
# Each looks at every element. The peers print nothing, skip what they can, and hold a whole
# variable in memory, which are their fastest modes. nccmp's threads make it slower here.
COMMANDS = [["redscope", "diff"], ["h5diff", "--quiet", "--nan"], ["nccmp", "-dfqB"]]


def write(path, layout, change):
    import netCDF4
    import numpy as np

    random = np.random.default_rng(1)
    y, x = np.ogrid[0 : 6 : SHAPE[1] * 1j, 0 : 6 : SHAPE[2] * 1j]
    with netCDF4.Dataset(path, "w") as file:
        axes = [file.createDimension(*axis) for axis in zip("zyx", SHAPE, strict=True)]
        for number in range(VARIABLES):
            values = 280 + 20 * np.sin(x + number) * np.cos(y) + random.normal(0, 0.01, SHAPE)
            if change == "few":
                values[3, 100, 200:210] += 1e-6
            if change == "all":
                ulps = np.random.default_rng(2).choice([-3, -2, -1, 1, 2, 3], SHAPE)
                values += ulps * np.spacing(values)
            file.createVariable(f"v{number}", "f8", axes, **LAYOUTS[layout])[:] = values


def file_of(folder, layout, change, side):
    path = folder / f"{layout}-{change}-{side}.nc"
    if not path.exists():
        # In a child, since a program's peak memory starts at that of its parent.
        if os.fork() == 0:
            write(path, layout, change)
            os._exit(0)
        assert os.wait()[1] == 0
    return path


def measure(command, status):
    """Seconds, seconds of CPU, and MB."""
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, ending, usage = os.wait4(child.pid, 0)
    assert os.waitstatus_to_exitcode(ending) == status, command
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e3


def compare(files, status, turns):
    taken = {" ".join(command): [] for command in COMMANDS if shutil.which(command[0])}
    for _ in range(turns):
        for command, figures in taken.items():
            subprocess.run(["cat", *files], stdout=subprocess.DEVNULL, check=True)  # into the cache
            figures.append(measure([*command.split(), *files], status))
    ours = None
    for command, figures in taken.items():
        seconds, cpu, memory = map(statistics.median, zip(*figures, strict=True))
        ours = ours or (seconds, cpu)
        print(
            f"  {command:22} {seconds:6.2f} s ({seconds / ours[0]:4.1f}x), "
            f"{cpu:6.2f} s of CPU ({cpu / ours[1]:4.1f}x), {memory:4.0f} MB",
            flush=True,
        )


def main(folder, turns="3", *layouts):
    for tool, *_ in COMMANDS:
        if not shutil.which(tool):
            print(f"not covered: there is no {tool}")
    for layout in layouts or LAYOUTS:
        for change in CHANGES:
            files = [file_of(Path(folder), layout, *f) for f in (("none", "a"), (change, "b"))]
            print(f"{layout}, {files[0].stat().st_size / 1e9:.2f} GB each, changed: {change}")
            compare(files, int(change != "none"), int(turns))


if __name__ == "__main__":
    main(*sys.argv[1:])
