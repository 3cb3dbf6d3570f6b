"""Short calls are checked in batches, which must find what a check of each call would."""

import json
import math
from fractions import Fraction

import pytest

CALLS = 3000


@pytest.fixture
def observe(redscope, program, tmp_path):
    def run(how, ranks, calls=CALLS, **options):
        words = "observe", "--json", "out.json", "--", program("batches").path
        printed = redscope(*words, calls, how, ranks=ranks, **options).stdout
        assert not list(tmp_path.glob(".redscope-*"))
        document = json.loads((tmp_path / "out.json").read_text())
        return [float.fromhex(word) for word in printed.split()], document

    return run


def operands_of(call, ranks):
    return [
        ((7919 * rank * rank + 104729 * call) * (call + 3) % 1000003 - 500000) / 977
        for rank in range(1, ranks + 1)
    ]


def ulps_of(result, operands):
    exact = sum(map(Fraction, operands))
    return abs(Fraction(result) - exact) / Fraction(math.ulp(float(exact)))


def room_of(operands):
    """How far order can move the sum, but for a factor. It decides between equal errors."""
    return (len(operands) - 1) * math.fsum(map(abs, operands)) / math.ulp(math.fsum(operands))


def sums_in(document):
    return [site for site in document["sites"] if "sum_" in site["stack"][0]["function"]]


@pytest.mark.parametrize(
    "how, ranks", [("plain", 1), ("plain", 7), ("apart", 4), ("freed", 3), ("mixed", 5)]
)
def test_the_worst_call_and_every_other_are_found(observe, how, ranks):
    results, document = observe(how, ranks)
    ulps = [ulps_of(result, operands_of(call, ranks)) for call, result in enumerate(results)]
    sites = sums_in(document)
    assert len(sites) == (2 if how == "apart" else 1)
    for site in sites:
        worst = site["worst"]
        assert (site["calls"], site["max_ulps"]) == (CALLS, max(ulps))
        tied = [call for call in range(CALLS) if ulps[call] == site["max_ulps"]]
        assert worst["call"] == max(tied, key=lambda call: room_of(operands_of(call, ranks)))
        assert worst["operands"] == operands_of(worst["call"], ranks)
        assert site["histogram"][0] == math.ceil(ulps.count(0) / len(sites))
    if how != "apart":
        assert sum(sites[0]["histogram"]) == CALLS
    assert all(site["ranks_agree"] and not site["beyond_rounding"] for site in document["sites"])
    window = document["traces"][0]["window"]
    assert len(window) == document["traces"][0]["calls"]
    ids = {site["id"] for site in sites}
    assert [row[9] for row in window if row[0] in ids] == results


@pytest.mark.parametrize("how", ["plain", "freed"])
@pytest.mark.parametrize("call", [0, 500, 623, 699])
def test_one_bad_call_among_many_is_named(observe, how, call):
    def with_fault(fault):
        env = {"MPI_FAULT_CALL": str(call)}
        _, document = observe(how, 3, calls=700, fault=fault, env=env)
        (site,) = sums_in(document)
        rows = document["traces"][0]["window"]
        return site, [number for number, row in enumerate(rows) if row[6] or row[7]]

    site, marked = with_fault("wrong")
    assert site["beyond_rounding"] and marked == [site["worst"]["call"]] == [call]
    site, marked = with_fault("disagree")
    assert not site["ranks_agree"] and marked == [call]


def test_calls_that_different_ranks_trace_are_in_order(observe):
    _, document = observe("mixed", 4, calls=300)
    first, second = ([row[1] for row in trace["window"]] for trace in document["traces"])
    assert first == sorted(set(first))
    for step in range(299):  # four calls on all ranks, then two on each half
        assert first[6 * step + 3] < second[2 * step] < second[2 * step + 1] < first[6 * step + 6]


def test_the_traffic_hardly_grows_with_the_ranks(observe, tmp_path, is_open_mpi):
    if not is_open_mpi:
        pytest.skip("only Open MPI counts its messages")
    counting = {
        "OMPI_MCA_pml": "ob1,monitoring",
        "OMPI_MCA_pml_monitoring_enable": "1",
        "OMPI_MCA_pml_monitoring_enable_output": "3",
        "OMPI_MCA_pml_monitoring_filename": "sent",
    }

    def bytes_sent(ranks, calls):
        observe("plain", ranks, calls, env=counting)
        lines = (tmp_path / f"sent.{ranks - 1}.prof").read_text().splitlines()
        return sum(int(line.split()[3]) for line in lines if line.startswith("E"))

    few, many = (bytes_sent(ranks, 2000) - bytes_sent(ranks, 500) for ranks in (4, 16))
    assert few < many < 1.5 * few
