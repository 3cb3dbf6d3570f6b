"""`redscope sample` as a command: spreading, replay, statuses and files."""

import json
import resource
import signal
import subprocess
import time

import numpy as np
import pytest

DATA = ("--dist", "normal", "--count", 3000, "--trials", 101, "--seed", 5)


def results(document):
    return {key: value for key, value in document.items() if key != "run"}


@pytest.mark.parametrize("ranks, threads", [(None, 2), (None, 7), (2, 1), (3, 2), (5, 1)])
def test_a_seed_gives_the_same_bits_however_it_is_spread(redscope, ranks, threads):
    alone = redscope.json("sample", *DATA, "--heights", "--threads", 1)
    spread = redscope.json("sample", *DATA, "--heights", "--threads", threads, ranks=ranks)
    assert results(spread) == results(alone)
    assert spread["run"]["ranks"] == (ranks or 1)


def test_standard_input_reaches_more_ranks_than_trials(redscope):
    options = ("sample", "-", "--trials", 2, "--type", "f32")
    spread = redscope.json(*options, stdin="0.1 0.2 0.3 7", ranks=3)
    assert results(spread) == results(redscope.json(*options, stdin="0.1 0.2 0.3 7"))


def test_a_bad_file_ends_every_rank_with_one_message(redscope):
    (redscope.folder / "forces.txt").write_text("1.0\n********\n")
    done = redscope("sample", "forces.txt", ranks=3, status=2)
    assert done.stderr.count("forces.txt:2:") == 1


def test_a_refusal_after_loading_ends_every_rank(redscope):
    done = redscope("sample", "-", "--exhaustive", stdin="1 " * 30, ranks=3, status=2)
    assert done.stderr.count("--exhaustive takes at most") == 1


@pytest.mark.parametrize("sampler", ["tuned", "remy"])
@pytest.mark.parametrize("name", ["fora", "rora", "rola"])
def test_the_worst_trial_can_be_replayed(redscope, sampler, name):
    worst = redscope.json("sample", *DATA, "--sampler", sampler)["families"][name]["worst"]
    options = (*DATA[:4], *DATA[6:], "--sampler", sampler, "--family", name)
    family = redscope.json("sample", *options, "--replay", worst["trial"])["families"][name]
    assert family["results"] == [{"value": worst["value"], "count": 1}]
    assert family["error"]["max_abs"] <= family["tree"]["running_bound"]


@pytest.mark.parametrize(
    "count, values",
    [
        (100, [8.10173969258309, 8.101739692583092, 8.101739692583092, 8.10173969258309]),
        (5000, [84.73807161120115, 84.73807161120149, 84.73807161120158, 84.73807161120129]),
        (100000, [102.83251381509848, 102.83251381509591, 102.83251381509655, 102.83251381509915]),
    ],
)
def test_a_seed_keeps_its_trees_from_release_to_release(redscope, count, values):
    document = redscope.json("sample", "--dist", "normal", "--count", count, "--replay", 3)
    assert [family["worst"]["value"] for family in document["families"].values()] == values


def test_min_digits_decides_the_status(redscope, melt_atoms):
    options = ("sample", melt_atoms, "--column", "energy", "--trials", 200, "--min-digits")
    assert redscope(*options, 14).stdout.splitlines()[-2].startswith("Trust 14 significant digits")
    assert "--min-digits 15" in redscope(*options, 15, status=1).stderr


def test_a_dot_product_takes_two_columns_or_two_files(redscope):
    for name, text in {
        "x.txt": "1\n2\n",
        "y.txt": "10\n100\n",
        "xy.csv": "i,x,y\n1,1,10\n2,2,100\n",
    }.items():
        (redscope.folder / name).write_text(text)
    for source in (["x.txt", "y.txt"], ["xy.csv", "--column", "x", "--column", "y"]):
        assert redscope.json("sample", *source, "--op", "dot")["reference"]["rounded"] == 210


def test_a_binary_file_keeps_its_own_type(redscope):
    np.save(redscope.folder / "x.npy", np.array([2**24, 1, 1], dtype=">f4"))
    for options, kind, canon in [([], "f32", 2**24), (["--type", "f64"], "f64", 2**24 + 2)]:
        document = redscope.json("sample", "x.npy", *options)
        assert document["input"]["type"] == kind
        assert document["families"]["canon"]["least"] == canon


@pytest.mark.parametrize(
    "options, cause",
    [
        ("--dist uniform", "--count"),
        ("--dist gamma --count 5", "choose from uniform(LOW,HIGH)"),
        ("--dist uniform(1) --count 5", "all of its parameters"),
        ("--dist uniform(1,0) --count 5", "LOW below HIGH"),
        ("--dist condition(1e99) --count 2", "larger --count"),
        ("--dist uniform --count 1e12", "whole number from 1 to"),
        ("--dist uniform --count 2.5", "whole number"),
        ("--dist uniform --count 5 --trials 0", "--trials"),
        ("--dist uniform --count 5 --family rora,lola", "canon, fora, rora, rola"),
        ("--dist uniform --count 5 --trials 5 --exhaustive", "excludes"),
        ("--dist uniform --count 5 --json missing/out.json", "cannot write"),
        ("--dist uniform --count 5 --plot out.bmp", ".svg"),
        ("data.csv --plot data.csv", "is the input"),
        ("data.csv data.csv", "--op dot"),
        ("absent.txt", "absent.txt"),
    ],
)
def test_bad_usage_names_its_cause(redscope, options, cause):
    (redscope.folder / "data.csv").write_text("1\n2\n")
    done = redscope("sample", *options.split(), status=2)
    assert cause in done.stderr and done.stdout == ""
    assert (redscope.folder / "data.csv").read_text() == "1\n2\n"


def test_a_size_past_memory_is_refused_before_it_is_allocated(redscope, true_memory):
    done = subprocess.run(
        redscope.command("sample", "--dist", "uniform", "--count", "1e9"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2 and "GB of memory" in done.stderr


def test_two_million_values_fit_in_100_mb(redscope, true_memory):
    options = ("--dist", "uniform", "--count", "2e6", "--trials", 20, "--threads", 2)
    assert redscope.peak_bytes("sample", *options) < 100e6


def test_ctrl_c_keeps_the_finished_trials(redscope):
    options = ("sample", "--dist", "normal", "--count", 1000, "--json", "-", "--trials")
    child = subprocess.Popen(redscope.command(*options, "1e12"), stdout=subprocess.PIPE)

    def catches_interrupts():
        with open(f"/proc/{child.pid}/status") as status:
            caught = next(line for line in status if line.startswith("SigCgt"))
        return int(caught.split()[1], 16) >> (signal.SIGINT - 1) & 1

    while child.poll() is None and not catches_interrupts():
        time.sleep(0.01)
    child.send_signal(signal.SIGINT)
    document = json.loads(child.communicate(timeout=60)[0])
    assert child.returncode == 3 and document["interrupted"]
    finished = json.loads(redscope(*options, document["families"]["rora"]["trials"]).stdout)
    assert document["families"] == finished["families"]


def test_without_gnuplot_the_result_is_saved(redscope):
    done = redscope("sample", *DATA, "--plot", "out.svg", env={"PATH": str(redscope.folder)})
    assert "redscope plot out.svg.json -o out.svg" in done.stderr
    redscope("plot", "out.svg.json", "-o", "out.svg")
    assert "<svg" in (redscope.folder / "out.svg").read_text()
