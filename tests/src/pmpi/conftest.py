import json

import pytest


@pytest.fixture
def under(redscope, program, tmp_path):
    """Runs a program under a command such as "observe", and returns the run and its document."""

    def run(command, name, *arguments, **options):
        words = [*command.split(), "--json", "out.json", "--", program(name).path, *arguments]
        return redscope(*words, **options), json.loads((tmp_path / "out.json").read_text())

    return run
