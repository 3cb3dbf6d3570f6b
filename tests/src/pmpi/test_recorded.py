"""The interposer in a program built with --trace; recorded.cpp stands in for one."""

import json

import pytest

RECORDS = {"RECORDS": "1"}


@pytest.mark.parametrize("command", ["observe --quiet", "fix --quiet"])
@pytest.mark.parametrize("ranks", [1, 3])
def test_the_runtime_learns_of_reductions_and_of_who_wrote_a_message(under, command, ranks):
    done, result = under(command, "recorded", ranks=ranks, env=RECORDS)
    jobs = done.stdout.split()
    assert len(jobs) == ranks and len(set(jobs)) == 1
    assert done.stderr == "" and not result.get("rebuilt") and not result.get("inexact")


def test_a_run_that_does_not_record_tells_it_nothing(under):
    assert under("observe --quiet", "recorded", ranks=2)[0].stdout == ""


def test_only_some_ranks_may_record(redscope, program):
    script = '[ "${OMPI_COMM_WORLD_RANK:-$PMI_RANK}" = 1 ] || export RECORDS=1; exec "$0"'
    done = redscope(
        "observe", "--quiet", "--", "sh", "-c", script, program("recorded").path, ranks=3
    )
    assert len(done.stdout.split()) == 2


def test_receives_that_nobody_waits_for_do_no_harm(under):
    done, result = under("observe --quiet", "recorded", "unwaited", ranks=2, env=RECORDS)
    assert "redscope" not in done.stderr and not result.get("inexact")


def test_a_kept_run_says_whether_its_program_is_traced(redscope, program, tmp_path):
    for folder, words in ("traced", [program("recorded").path, "serial"]), ("plain", ["true"]):
        redscope("vary", "--keep", folder, "--", *words, status=None)
        runs = [json.loads(path.read_text()) for path in (tmp_path / folder).glob("*/run.json")]
        assert runs and any(run.get("traced") for run in runs) == (folder == "traced")
