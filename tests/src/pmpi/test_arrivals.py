"""The order in which messages arrive: noted, recorded and replayed."""

import os
import subprocess

import pytest

FORMS = "Recv Irecv Sendrecv Probe Iprobe Mprobe Improbe Waitany Waitsome Testany Testsome".split()
RECORD = "observe --record-arrivals order"
REPLAY = "observe --replay-arrivals order"


def digests(document):
    return {site["site"]["call"]: site["digest"] for site in document.get("arrivals", [])}


def is_broken(document):
    return document["conditions"]["replay_broken"]


def check_replay(under, ranks, *command):
    """Returns the recorded run's document."""
    recorded, document = under(RECORD, *command, ranks=ranks)
    free, free_document = under("observe", *command, ranks=ranks)
    assert free.stdout != recorded.stdout
    assert digests(free_document) != digests(document)
    replayed, replayed_document = under(REPLAY, *command, ranks=ranks)
    assert not is_broken(replayed_document) and "REPLAY BROKE" not in replayed.stderr
    assert replayed.stdout == recorded.stdout
    assert digests(replayed_document) == digests(document)
    return document


@pytest.mark.parametrize("ranks", [3, 5])
@pytest.mark.parametrize("form", FORMS)
def test_a_replay_gives_the_recorded_bits(under, form, ranks):
    document = check_replay(under, ranks, "arrival_order", form)
    assert list(digests(document)) == [f"MPI_{form}"]


@pytest.mark.parametrize("binding", ["mpif_h", "use_mpi", "mpi_f08"])
def test_fortran_is_replayed(under, binding):
    document = check_replay(under, 5, f"arrival_order_{binding}")
    assert set(digests(document)) == {f"MPI_{form}" for form in FORMS}


def test_a_loop_of_several_kinds_of_poll_is_replayed(under):
    document = check_replay(under, 4, "arrival_corners", "sparse")
    assert list(digests(document)) == ["MPI_Iprobe"]


@pytest.fixture
def windows_without_threads(monkeypatch, is_open_mpi):
    """Open MPI 4 has a component that makes no window under MPI_THREAD_MULTIPLE."""
    version = subprocess.check_output([os.environ.get("MPIEXEC", "mpirun"), "--version"], text=True)
    if is_open_mpi and ") 4." in version:
        monkeypatch.setenv("OMPI_MCA_osc", "pt2pt")


@pytest.mark.parametrize("name", ["corners", "order_use_mpi", "order_mpi_f08"])
def test_a_program_with_a_window_is_replayed(under, windows_without_threads, name):
    check_replay(under, 4, f"arrival_{name}", "window")


def test_a_replay_that_no_thread_can_mend_ends(under, windows_without_threads, is_open_mpi):
    under(RECORD, "arrival_corners", "window", ranks=3)
    command = ["arrival_corners", "window", "only-last"]
    run, document = under(REPLAY, *command, ranks=3, status=2 if is_open_mpi else 0)
    assert "the replay is stuck" in run.stderr if is_open_mpi else is_broken(document)


@pytest.mark.parametrize("handler", [[], ["own-handler"]])
def test_a_failed_receive_is_raised_once_and_on_its_own_communicator(under, program, handler):
    plain = program("arrival_corners")("truncated", *handler, ranks=2).stdout
    assert "raised 0" not in plain if handler else plain.startswith("1 1 ")
    for command in (RECORD, REPLAY):
        run, document = under(command, "arrival_corners", "truncated", *handler, ranks=2)
        assert run.stdout == plain and not is_broken(document)


def test_a_site_has_its_calls_and_its_stack(under, redscope):
    under("observe", "arrival_order", "Recv", 10, ranks=3)
    (arrival,) = redscope.json("report", "out.json")["arrivals"]
    assert arrival["site"]["calls"] == 20
    assert arrival["site"]["stack"][0]["function"] == "next_by_source"


def test_fix_follows_arrivals_only_when_asked(under):
    assert digests(under("fix", "arrival_order", "Recv", ranks=3)[1]) == {}
    recorded, document = under("fix --record-arrivals order", "arrival_order", "Recv", ranks=3)
    replayed, again = under("perturb --replay-arrivals order", "arrival_order", "Recv", ranks=3)
    assert replayed.stdout == recorded.stdout
    assert digests(again) == digests(document) != {}


@pytest.mark.parametrize("form", ["Recv", "Irecv", "Iprobe"])
def test_a_program_with_other_senders_is_let_go(under, form):
    expected, _ = under("observe", "arrival_order", form, 5, "only-last", ranks=3)
    under(RECORD, "arrival_order", form, 5, ranks=3)
    replayed, document = under(REPLAY, "arrival_order", form, 5, "only-last", ranks=3)
    assert is_broken(document)
    assert replayed.stdout == expected.stdout


@pytest.mark.parametrize(
    "form, steps, ranks", [("Probe", 5, 3), ("Recv", 4, 3), ("Recv", 6, 3), ("Recv", 5, 4)]
)
def test_other_calls_or_ranks_break_a_replay(under, form, steps, ranks):
    under(RECORD, "arrival_order", "Recv", 5, ranks=3)
    replayed, document = under(REPLAY, "arrival_order", form, steps, ranks=ranks)
    assert is_broken(document) and "THE REPLAY BROKE" in replayed.stderr
    assert len(replayed.stdout.split()) == steps


@pytest.mark.parametrize(
    "form, line",
    [
        ("Recv", "MPI_Recv 0 99"),
        ("Recv", "MPI_Recv what"),
        ("Waitany", "MPI_Waitany 0 99"),
        ("Waitany", "MPI_Waitany 0 -1"),
    ],
)
def test_a_damaged_record_breaks_a_replay(under, tmp_path, form, line):
    under(RECORD, "arrival_order", form, 2, ranks=3)
    (tmp_path / "order" / "rank-0-of-3.txt").write_text(f"{line}\n" * 4)
    assert is_broken(under(REPLAY, "arrival_order", form, 2, ranks=3)[1])


@pytest.mark.parametrize("form", ["Sendrecv_replace", "Recv_init"])
def test_a_form_that_cannot_be_replayed_says_so(under, form):
    _, document = under(RECORD, "arrival_order", form, 2, ranks=2)
    assert list(digests(document)) == [f"MPI_{form}"] and not is_broken(document)
    assert is_broken(under(REPLAY, "arrival_order", form, 2, ranks=2)[1])


def test_a_receive_that_lost_its_message_ends_the_job(under, tmp_path):
    under(RECORD, "arrival_order", "Irecv", 1, ranks=2)
    (tmp_path / "order" / "rank-0-of-2.txt").write_text("MPI_Irecv 0 0\nMPI_Irecv 0 1\n")
    run, document = under(REPLAY, "arrival_order", "Irecv", 1, ranks=2, status=2)
    assert "to a later one" in run.stderr and is_broken(document)
