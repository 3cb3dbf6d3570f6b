"""A user's folder with things beside it, and a way to see that none of it changes."""

import os
import stat

LARGE = 17 << 20  # more than a run's folder gets a copy of


def words(run):
    return " ".join(run.stdout.split())


def state_of(folder):
    """Every name below a folder, with its bytes, mode and time."""
    found = {}
    for parent, folders, files in os.walk(folder):
        for path in (os.path.join(parent, name) for name in folders + files):
            status = os.lstat(path)
            if stat.S_ISREG(status.st_mode):
                with open(path, "rb") as file:
                    found[path] = hash(file.read()), status.st_mode, status.st_mtime_ns
            else:
                found[path] = os.readlink(path) if stat.S_ISLNK(status.st_mode) else status.st_mode
    return found


def make_case(top):
    """Returns the user's folder, top/case."""
    for folder in ("case/sub/deep", "mesh/parts", "scratch/out"):
        (top / folder).mkdir(parents=True)
    for (
        name
    ) in "case/in case/sub/a case/sub/deep/b mesh/m mesh/parts/p scratch/out/old common".split():
        (top / name).write_text(f"{name} 1\n")
    for name in ("case/large", "mesh/large"):
        (top / name).write_text("large 2\n" * (LARGE // 8))
    (top / "case/out").symlink_to(top / "scratch/out")
    (top / "case/to-common").symlink_to("../common")
    (top / "case/to-in").symlink_to(top / "case/in")
    (top / "mesh/to-case").symlink_to(top / "case")
    return top / "case"
