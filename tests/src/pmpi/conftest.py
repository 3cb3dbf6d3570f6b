import json
import shlex

import pytest


@pytest.fixture
def under(redscope, program, tmp_path):
    """Runs a program under a command such as "observe", and returns the run and its document."""

    def run(command, name, *arguments, **options):
        words = [*command.split(), "--json", "out.json", "--", program(name).path, *arguments]
        return redscope(*words, **options), json.loads((tmp_path / "out.json").read_text())

    return run


@pytest.fixture
def script(program):
    """A launch line that runs shell commands in which $d is 0 or 1, by the order of one sum."""
    drift = shlex.join(program("simulation").command(ranks=3)) + " | sed -n 's/^drift //p'"
    return lambda body: ["--", "sh", "-c", f"d=$({drift}); {body}"]


@pytest.fixture
def native_drift(program):
    return int(program("simulation")(ranks=3).stdout.split()[-1])
