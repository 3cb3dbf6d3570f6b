"""redscope.sum against numpy.sum and math.fsum, on 10^7 doubles and on 1,000.

PYTHONPATH=build/python python3 experiments/benchmarks/python_sum.py
"""

import math
import time
import timeit

import numpy as np

import redscope

COUNT = 10**7
ROUNDS = 15
FSUM_ROUNDS = 3


def seconds(function, argument):
    start = time.thread_time()
    function(argument)
    return time.thread_time() - start


def short_sums(x):
    listed = x.tolist()
    calls = {
        "redscope.sum of an array": lambda: redscope.sum(x),
        "numpy.sum of an array": lambda: np.sum(x),
        "redscope.sum of a list": lambda: redscope.sum(listed),
        "numpy.sum of a list": lambda: np.sum(listed),
        "math.fsum of a list": lambda: math.fsum(listed),
    }
    rounds = [[timeit.timeit(call, number=200) for call in calls.values()] for _ in range(ROUNDS)]
    for name, least in zip(calls, np.min(rounds, axis=0), strict=True):
        print(f"{name} of {x.size}: {1e6 * least / 200:.1f} us")


def main():
    random = np.random.default_rng(1)
    data = {
        "uniform(0,1)": random.random(COUNT),
        "normal(0,1)": random.standard_normal(COUNT),
        "20 decades": random.standard_normal(COUNT) * 10 ** random.uniform(-10, 10, COUNT),
        "200 decades": random.standard_normal(COUNT) * 10 ** random.uniform(-100, 100, COUNT),
    }
    print(f"The least CPU time of interleaved rounds, in ms; NumPy {np.__version__}.")
    print(f"{'data':14}{'redscope':>9}{'numpy':>8}{'fsum':>8}{'over numpy':>12}{'fsum over':>11}")
    for name, x in data.items():
        listed = x.tolist()  # fsum's fastest input
        if redscope.sum(x) != math.fsum(listed):
            raise SystemExit(f"{name}: redscope.sum and math.fsum differ")
        rounds = [(seconds(redscope.sum, x), seconds(np.sum, x)) for _ in range(ROUNDS)]
        ours, numpy = 1e3 * np.min(rounds, axis=0)
        fsum = 1e3 * min(seconds(math.fsum, listed) for _ in range(FSUM_ROUNDS))
        print(f"{name:14}{ours:9.2f}{numpy:8.2f}{fsum:8.0f}{ours / numpy:12.2f}{fsum / ours:11.1f}")
    print("redscope.sum gave the bits of math.fsum on each.")
    short_sums(random.standard_normal(1000))


if __name__ == "__main__":
    main()
