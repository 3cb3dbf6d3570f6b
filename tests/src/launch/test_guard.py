"""A run sees the files as a plain run would, and changes none. The plain run is the reference."""

import json
import random
import shutil
import subprocess
import sys

import pytest
from launch_case import make_case, state_of

SHOW_ALL = """
cd "$TOP"; find . -name '.redscope-*' -prune -o -print | sort | while read -r name; do
  if [ -L "$name" ]; then echo "$name link"; elif [ -d "$name" ]; then echo "$name folder"
  else echo "$name $(stat -c %a "$name") $(cksum < "$name")"; fi; done
"""
PYTHON = """
import ctypes, os, pathlib, shutil, subprocess, tempfile
top = pathlib.Path(os.environ["TOP"])
for folder in top / "case", top / "mesh":
    with open(folder / "large", "r+") as file:
        file.write("first")
    with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as file:
        file.write("whole")
    os.replace(file.name, folder / "whole")
    os.truncate(folder / "large", 100)
    os.link(folder / "large", folder / "second")
    print(sorted(os.listdir(folder)), os.path.islink(folder / "large"))
shutil.copytree(top / "mesh/parts", top / "scratch/parts")
shutil.rmtree(top / "mesh/parts")
subprocess.run(["/bin/sh", "-c", "echo bare >> to-common"], env={}, check=True)
del os.environ["LD_PRELOAD" if "LD_PRELOAD" in os.environ else "TOP"]
os.system(f"echo system >> {top}/case/in")
library = next(line.split()[-1] for line in open("/proc/self/maps") if "libm." in line)
shutil.copy(library, top / "mesh/new.so")
print(ctypes.CDLL(str(top / "mesh/new.so")).ilogb(ctypes.c_double(9)))
"""
DESCRIPTORS = """
import ctypes, os, platform
libc = ctypes.CDLL(None)
libc.fopen.restype = libc.freopen.restype = ctypes.c_void_p
for name in b"large", b"../mesh/m":
    stream = libc.freopen(None, b"a", ctypes.c_void_p(libc.fopen(name, b"r")))
    libc.fputs(b"reopened", ctypes.c_void_p(stream))
    libc.fclose(ctypes.c_void_p(stream))
for name in "../mesh/large", "../common":
    file = os.open(name, os.O_RDONLY)
    os.fchmod(file, 0o600)
    os.utime(file, (5, 5))
    os.fchown(file, os.getuid(), os.getgid())
    print(os.stat(name).st_mtime)
if platform.machine() == "x86_64":
    openat, rename, here = 257, 82, ctypes.c_long(-100)
    os.write(libc.syscall(openat, here, b"out/old", os.O_WRONLY | os.O_APPEND), b"by number")
    print(libc.syscall(rename, b"../mesh/parts/p", b"../mesh/q"))
"""
SCRIPTS = {
    "in the folder": """echo x >> in; echo y > sub/a; rm -r sub/deep; mkdir n; echo z > n/z
        chmod 600 in""",
    "large": "wc -c large; stat -c %F large; echo x >> large; cp -r large copy; echo y >> copy",
    "moved": "cp -r large copy; mv large moved; echo x >> moved; echo y > large; echo z >> copy",
    "links": "echo x >> out/old; echo y > out/new; echo z >> to-common; echo w >> to-in; ls out/",
    "absolute": """echo x >> $TOP/case/large; echo y > $TOP/case/new; cat new
        cd $TOP/case; rm in""",
    "beside": """echo x >> ../mesh/large; sed -i s/1/2/ ../mesh/m; rm ../common
        mkdir ../n; cd ../n; echo y > y; cat ../mesh/m ../case/in""",
    "back in": """cd ../mesh; echo x >> to-case/large; echo y >> ../case/in; mv parts ../scratch
        rm -r ../scratch/out; mkdir ../scratch/out; ls ../scratch/*""",
    "no variables": """env -i /bin/sh -c 'echo x >> large; echo y >> ../common'
        LD_PRELOAD=libm.so.6 tee -a out/old < in""",
    "a new program": """cp /bin/echo ../mesh/say; ../mesh/say hello
        PATH=$TOP/mesh:$PATH env say again""",
    "tar": """tar cf ../all.tar sub; tar xf ../all.tar -C ../mesh; rm ../all.tar
        touch -d 2020-01-01 ../mesh/m""",
    "failures": """mkdir ../mesh; rmdir ../mesh; echo x > ../none/x; rm ../none; cat in/x
        echo y > ../common/""",
    "through proc": """exec 3< large 4< ../common 5< ../mesh; echo x >> /proc/self/fd/3
        echo y >> /dev/fd/4; echo z >> /dev/fd/5/m; echo w >> /proc/self/cwd/../mesh/large
        echo v >> /proc/$$/root$TOP/case/in; echo piped | tee /dev/stdout | cat /dev/stdin""",
    "by way of a temporary folder": """d=$(mktemp -d); mv large sub/large; cp -a sub/large $d/copy
        ln ../mesh/large $d/second; mv sub ../common $d; cd $d
        for f in sub/large common copy second; do echo x >> $f; cksum $f; done; cd /; rm -r $d""",
    "descriptors": f'{sys.executable} -c "$DESCRIPTORS"',
    "python": f'{sys.executable} -c "$PYTHON"',
}


def random_script(seed):
    pick = random.Random(seed).choice
    folders = [".", "sub", "out", "../mesh", "../mesh/parts", "$TOP/case", "$TOP/scratch", "../new"]
    names = ["in", "a", "m", "p", "old", "large", "x", "to-common"]
    steps = ["echo {n} >> {a}", "echo {n} > {a}", "rm {a}", "mv {a} {b}", "cp {a} {b}", "mkdir {f}"]
    steps += ["cksum < {a}", "ls {f}/", "truncate -s {n} {a}", "chmod 640 {a}", "rmdir {f}"]
    steps += ["rm -r {f}/*"]

    def path():
        return f"{pick(folders)}/{pick(names)}"

    return "\n".join(
        pick(steps).format(n=n, a=path(), b=path(), f=pick(folders)) + "; echo $?"
        for n in range(60)
    )


@pytest.mark.parametrize("name", [*SCRIPTS, *range(6)])
def test_a_run_sees_what_a_plain_one_does(redscope, tmp_path, tmp_path_factory, name):
    body = (SCRIPTS[name] if name in SCRIPTS else random_script(name)) + SHOW_ALL
    variables = {"TOP": str(tmp_path), "PYTHON": PYTHON, "DESCRIPTORS": DESCRIPTORS}
    redscope.folder = make_case(tmp_path)
    before = state_of(tmp_path)
    kept = tmp_path_factory.mktemp("kept")
    run = redscope("vary", "--keep", kept, "--", "sh", "-c", body, env=variables, status=3)
    assert state_of(tmp_path) == before
    assert json.loads((kept / "run-001/run.json").read_text())["ending"] == "", run.stdout
    assert "Traceback" not in (errors := (kept / "run-001/stderr").read_text()), errors

    plain = subprocess.run(
        ["sh", "-c", body],
        cwd=redscope.folder,
        env=variables | {"PATH": "/usr/bin:/bin"},
        capture_output=True,
        text=True,
    )
    assert state_of(tmp_path) != before or name == "failures"
    assert sorted((kept / "run-001/stdout").read_text().splitlines()) == sorted(
        plain.stdout.splitlines()
    )
    assert (kept / "run-001/stdout").read_text().split("\n.")[0] == plain.stdout.split("\n.")[0]
    shutil.rmtree(kept)
    shutil.rmtree(tmp_path)
