"""redscope growth, against sample, NumPy's fit and the known laws."""

import math

import numpy as np
import pytest

SMALL = ("growth", "--type", "f32", "--counts", "30,100,300,1000,3000", "--trials", 10)


def test_a_point_pools_the_samples_of_its_seeds(redscope):
    shared = ("--type", "f32", "--family", "rora,pairwise", "--trials", 7)
    document = redscope.json(
        "growth", *shared, "--datasets", 3, "--dist", "normal", "--counts", 50, "--conditions", 1e4
    )
    for sweep, form in (("by_count", "normal"), ("by_condition", "condition(1e4)")):
        (point,) = document[sweep]["points"]
        data = ("sample", *shared, "--dist", form, "--count", point["count"], "--seed")
        samples = [redscope.json(*data, seed) for seed in point["seeds"]]
        assert len({sample["reference"]["decimal"] for sample in samples}) == 3
        units = np.abs([float(sample["reference"]["decimal"]) for sample in samples])
        if sweep == "by_count":
            units *= [sample["condition"] for sample in samples]
            assert point["wilkinson"] == pytest.approx(49 * 2**-24)
        for word, errors in point["families"].items():
            found = [sample["families"][word]["error"] for sample in samples]
            rms = math.hypot(*([error["rms"] for error in found] / units)) / 3**0.5
            assert errors["rms"] == pytest.approx(rms, rel=1e-9, abs=0)
            assert errors["max_abs"] == pytest.approx(max([e["max_abs"] for e in found] / units))
            assert errors["max_abs"] <= point["wilkinson"]


def test_slopes_are_fitted_and_follow_the_known_laws(redscope):
    document = redscope.json(*SMALL, "--datasets", 12, "--conditions", "1e2,1e3,1e4,1e5,1e6,1e12")
    for sweep, key in (("by_count", "count"), ("by_condition", "condition")):
        points = document[sweep]["points"][:5]  # at 1e12 no digit is left
        assert len(document[sweep]["slopes"]) == 5
        for word, fit in document[sweep]["slopes"].items():
            x, y = np.log([(point[key], point["families"][word]["rms"]) for point in points]).T
            (slope, _), covariance = np.polyfit(x, y, 1, cov=True)
            assert fit["points"] == 5 and fit["slope"] == pytest.approx(slope)
            assert fit["high"] - slope == pytest.approx(3.182446 * covariance[0, 0] ** 0.5)
    slopes = document["by_count"]["slopes"]
    for word, law in (("rola", 0.5), ("rora", 0.25), ("pairwise", 0)):
        assert slopes[word]["slope"] == pytest.approx(law, abs=0.1)
    assert document["by_condition"]["slopes"]["rora"]["slope"] == pytest.approx(1, abs=0.05)


def test_the_arithmetic_is_that_of_sample_and_so_is_the_probabilistic_bound(redscope):
    shared = ("--type", "e5m2", "--accumulator", "f16", "--rounding", "stochastic", "--trials", 9)
    document = redscope.json("growth", *shared, "--against", "n", "--counts", 400, "--datasets", 1)
    (point,) = document["by_count"]["points"]
    data = ("--dist", "uniform", "--count", 400, "--seed", point["seeds"][0])
    sample = redscope.json("sample", *shared, *data)
    exact = float(sample["reference"]["decimal"])
    canon = point["families"]["canon"]
    assert canon["rms"] == pytest.approx(sample["families"]["canon"]["error"]["rms"] / exact)
    assert "predicted_rms" not in canon and document["higham_mary_probability"] == 0.99
    u, spread = 2**-10, math.sqrt(2 * math.log(2 * 400 / 0.01))
    bound = math.expm1((spread * 399**0.5 * u + 399 * u * u) / (1 - u))
    assert canon["max_abs"] < point["higham_mary"] == pytest.approx(bound, rel=0.01)


def test_directed_rounding_grows_as_n_and_has_no_probabilistic_bound(redscope):
    words = ("--against", "n", "--rounding", "up", "--family", "canon")
    sweep = redscope.json(*SMALL, *words)["by_count"]
    assert sweep["slopes"]["canon"]["slope"] == pytest.approx(1, abs=0.1)
    assert "higham_mary" not in sweep["points"][0]


def test_two_points_give_no_slope_and_overflow_no_bound(redscope):
    words = ("growth", "--against", "n", "--type", "f16", "--dist", "uniform(900,1000)")
    done = redscope(*words, "--counts", "8,16,100", "--json", "r.json", "--plot", "r.svg")
    assert "no order has three points" in done.stdout and "overflowed" in done.stdout
    last = redscope.json("report", "r.json")["by_count"]["points"][-1]
    assert last["families"]["rora"]["rms"] == "inf" and "wilkinson" not in last


def test_threads_and_ranks_change_nothing(redscope):
    one = redscope.json(*SMALL, "--against", "n", "--datasets", 2, "--threads", 1)
    many = redscope.json(*SMALL, "--against", "n", "--datasets", 2, "--threads", 2, ranks=3)
    assert one["by_count"] == many["by_count"] and "by_condition" not in one


@pytest.mark.parametrize(
    "words, cause",
    [
        ("--against time", "n, condition or both"),
        ("--against n --count 9", "--against condition"),
        ("--conditions 0.5", "--conditions"),
        ("--against condition --type f16 --conditions 1e40", "cancel that far"),
        ("--family ./trees.json", "cannot grow"),
        ("--dist cauchy", "no distribution"),
    ],
)
def test_bad_usage_is_refused(redscope, words, cause):
    assert cause in redscope("growth", *words.split(), status=2).stderr


def test_the_verdict_names_the_orders_that_stall(redscope, tmp_path):
    words = ("growth", "--against", "n", "--counts", "10,100,1000,3000", "--datasets", 2)
    report = redscope(*words, "--type", "bf16").stdout
    assert "No digit is left at n = 1,000 for Canon, ROLA. Against n" in report
    stochastic = ("--type", "bf16", "--rounding", "stochastic", "--family", "rora")
    report = redscope(*words, *stochastic, "--plot", "r.gp").stdout
    assert "No digit" not in report and "bounds end past 1,000" in (tmp_path / "r.gp").read_text()


@pytest.mark.parametrize(
    "options, gigabytes",
    [([], "4.1e+04"), (["--type", "e4m3"], "8.2e+04"), (["--rounding", "up"], "8.2e+04")],
)
def test_the_memory_check_knows_which_samplers_build_trees(redscope, options, gigabytes):
    message = redscope("growth", "--counts", "1e9", "--threads", 4096, *options, status=2).stderr
    assert f"would take {gigabytes} GB" in message
