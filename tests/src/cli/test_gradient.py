"""redscope gradient, against Open MPI and against workers that really pass messages."""

import io
import math
from fractions import Fraction

import numpy as np
import pytest

BITS = {"bf16": 8, "f16": 11, "f32": 24, "f64": 53}


def rounded(x, kind, whole=round):
    """For numbers in the type's normal range."""
    if x == 0:
        return Fraction(0)
    step = Fraction(2) ** (math.frexp(x)[1] - BITS[kind])
    return whole(Fraction(x) / step) * step


def matrix(workers, parameters):
    random = np.random.default_rng(workers)
    shape = (workers, parameters)
    signs = random.choice([-1, 1], shape)
    return (signs * random.uniform(1, 2, shape) * 2.0 ** random.integers(0, 9, shape)).astype("f4")


def run(redscope, values, *options):
    """The document, with every element in order."""
    np.save(redscope.folder / "g.npy", values)
    document = redscope.json("gradient", "g.npy", "--rows", "workers", "--worst", 999, *options)
    return document, sorted(document["worst"], key=lambda element: element["element"])


class Workers:
    """Each algorithm on one element. A worker holds its sum in `held`, and sends it in `sent`."""

    def __init__(self, values, held, sent):
        self.sums, self.held, self.sent, self.size = list(values), held, sent, len(values)

    def send(self, source, target):
        arrived = rounded(self.sums[source], self.sent)
        self.sums[target] = rounded(self.sums[target] + arrived, self.held)
        return target

    def linear(self, element, count):
        for rank in reversed(range(self.size - 1)):
            self.send(rank, self.size - 1)
        return self.size - 1

    def knomial(self, element, count, radix=4, ranks=None):
        ranks = ranks or range(self.size)
        while len(ranks) > 1:
            for place, rank in enumerate(ranks):
                if place % radix:
                    self.send(rank, ranks[place - place % radix])
            ranks = ranks[::radix]
        return ranks[0]

    def binomial(self, element, count, ranks=None):
        return self.knomial(element, count, 2, ranks)

    def binary(self, element, count):
        for rank in reversed(range(self.size)):
            width = 1 << ((rank + 1).bit_length() - 1)
            for child in (rank + width, rank + 2 * width):
                if child < self.size:
                    self.send(child, rank)
        return 0

    def recursive_doubling(self, element, count, ranks=None):
        ranks = list(ranks or range(self.size))
        pairs = len(ranks) - (1 << (len(ranks).bit_length() - 1))
        while len(ranks) > 1:
            pairs = pairs or len(ranks) // 2
            for i in range(pairs):
                self.sums[ranks[i]] = rounded(self.sums[ranks[i]], self.sent)
                self.send(ranks.pop(i + 1), ranks[i])
            pairs = 0
        return ranks[0]

    def rabenseifner(self, element, count):
        power = 1 << (self.size.bit_length() - 1)
        if count < power:
            return self.linear(element, count)
        ranks = list(range(self.size))
        for i in range(self.size - power):
            even, odd = ranks[i], ranks.pop(i + 1)
            if element < count // 2:
                self.send(odd, even)
            else:
                self.sums[even] = rounded(self.sums[self.send(even, odd)], self.sent)
        window = range(count)
        while len(ranks) > 1:
            low, high = window[: len(window) // 2], window[len(window) // 2 :]
            keepers, senders = ranks[::2], ranks[1::2]
            if element in high:
                keepers, senders = senders, keepers
            ranks = list(map(self.send, senders, keepers))
            window = high if element in high else low
        return ranks[0]

    def ring(self, element, count):
        if count < self.size:
            return self.recursive_doubling(element, count)
        blocks = np.array_split(range(count), self.size)
        rank = next(i for i, block in enumerate(blocks) if element in block)
        for _ in range(self.size - 1):
            rank = self.send(rank, (rank + 1) % self.size)
        return rank

    def two_level(self, element, count):
        nodes = [range(self.size)[first : first + 8] for first in range(0, self.size, 8)]
        return self.recursive_doubling(0, 0, [self.binomial(0, 0, node) for node in nodes])


@pytest.mark.parametrize(
    "workers, count, narrow, wide",
    [(5, 11, "bf16", "f32"), (8, 3, "f16", "f32"), (21, 23, "bf16", "f32"), (7, 9, "f32", "f64")],
)
def test_every_bit_and_figure_is_that_of_workers_who_pass_messages(
    redscope, workers, count, narrow, wide
):
    given = matrix(workers, count)
    given[-1, 0] -= given[:, 0].sum()  # one element cancels
    document, elements = run(redscope, given, "--type", narrow)
    columns = [[rounded(float(x), narrow) for x in column] for column in given.T]
    exact = [sum(column) for column in columns]
    assert [element["exact"] for element in elements] == [float(x) for x in exact]
    assert [element["condition"] for element in elements] == pytest.approx(
        [float(sum(map(abs, column)) / abs(sum(column))) for column in columns]
    )
    types = {"narrow": (narrow, narrow), "wide_local": (wide, narrow), "wide": (wide, wide)}
    assert len(document["algorithms"]) == 8
    lost = set()
    for word, summary in document["algorithms"].items():
        for mode, (held, sent) in types.items():
            errors = []
            for i, column in enumerate(columns):
                team = Workers(column, held, sent)
                holder = getattr(team, word.removesuffix(":8").replace("-", "_"))(i, count)
                value = rounded(team.sums[holder], sent)
                assert elements[i]["algorithms"][word]["value"][mode] == value, (word, mode, i)
                errors.append(value - exact[i])
            limit = 2 ** (-BITS[narrow] / 2)
            beyond = {i for i in range(count) if abs(errors[i] / exact[i]) > limit}
            lost |= beyond if mode == "narrow" else set()
            assert summary[mode]["lost"] == len(beyond)
            norm = math.hypot(*errors) / math.hypot(*exact)
            assert summary[mode]["norm_error"] == pytest.approx(norm, rel=1e-12, abs=0)
    assert document["lost"] == len(lost) > 0 and document["worst"][0]["element"] == 0
    if narrow != "f32":
        unrounded = given.astype("f8").sum(axis=0)
        norm = math.dist(unrounded, exact) / math.hypot(*unrounded)
        assert document["input_rounding"]["norm_error"] == pytest.approx(norm)


@pytest.mark.parametrize(
    "word, number, ranks",
    [("linear", 1, 3), ("recursive-doubling", 3, 7), ("ring", 4, 5), ("rabenseifner", 6, 7)],
)
def test_it_has_the_bits_of_open_mpi(redscope, program, force, word, number, ranks):
    given = matrix(ranks, 37)
    given.tofile(redscope.folder / "rows")
    real = program("allreduce_rows")("rows", 37, ranks=ranks, env=force("allreduce", number))
    elements = run(redscope, given, "--reducer", word)[1]
    ours = [element["algorithms"][word]["value"]["narrow"] for element in elements]
    assert ours == list(map(float, real.stdout.split()))


def test_orientation_is_asked_for_and_every_format_gives_the_same(redscope, tmp_path):
    given = matrix(3, 5).astype("f8")
    expected = run(redscope, given)[0]
    message = redscope("gradient", "g.npy", status=2).stderr
    assert "--rows workers for 3 workers, or --rows parameters for 5" in message

    def table(values, delimiter, **options):
        text = io.StringIO()
        np.savetxt(text, values, "%.17g", delimiter, comments="", **options)
        return text.getvalue()

    def labelled(label):
        return "".join(f"{label}{i},{row}\n" for i, row in enumerate(table(given, ",").split()))

    entries = [f"{i + 1} {j + 1} {x:.17g}\n" for (i, j), x in np.ndenumerate(given)]
    texts = [
        table(given, " "),
        table(given, "\t"),
        table(given, ",", header="a,b,c,d,e"),
        labelled("w"),
        ",0,1,2,3,4\n" + labelled(""),
        "rank,a,b,c,d,e\n" + labelled(""),
        labelled(""),
        "%%MatrixMarket matrix array real general\n3 5\n" + table(given.T, "\n"),
        "%%MatrixMarket matrix coordinate real general\n3 5 15\n" + "".join(reversed(entries)),
    ]
    np.save(tmp_path / "f.npy", np.asfortranarray(given))
    np.save(tmp_path / "t.npy", given.T.copy())
    documents = [redscope.json("gradient", "-", "--rows", "workers", stdin=text) for text in texts]
    documents.append(redscope.json("gradient", "f.npy", "--rows", "workers"))
    documents.append(redscope.json("gradient", "f.npy", "--rows", "workers", "--variable", "array"))
    documents.append(redscope.json("gradient", "t.npy", "--rows", "parameters"))
    for number, document in enumerate(documents):
        assert document["worst"] == expected["worst"], number


@pytest.mark.parametrize(
    "words, text, cause",
    [
        ("- --rows workers", "1 2 3\n4 5 6\n7 8\n", "has 2 fields"),
        ("- --rows workers", "1.5,2,3\n4,,6\n7,8,9\n", "input:2"),
        ("- --rows workers", "1 2 3\n", "one worker"),
        ("- --rows across", "1 2\n3 4\n", "workers or parameters"),
        ("- --rows workers", "nan 1\n1 inf\n", "no element"),
        ("cube.npy --rows workers", "", "3 dimensions"),
        ("--rows workers", "", "FILE"),
        ("--accumulator f16", "", "cannot hold"),
        ("--reducer native", "", "no trees"),
        ("--workers 1e6 --parameters 1e9", "", "would take"),
    ],
)
def test_bad_input_is_refused(redscope, tmp_path, words, text, cause):
    np.save(tmp_path / "cube.npy", np.ones((2, 1, 2)))
    assert cause in redscope("gradient", *words.split(), stdin=text, status=2).stderr


def test_overflow_and_exact_zeros_are_counted(redscope):
    text = "6e4 1e5 2048 0\n6e4 1 1 0\n-6e4 1 -2048 0\n0 1 -1 0\n"
    options = ("gradient", "-", "--rows", "workers", "--type", "f16", "--reducer", "canon")
    document = redscope.json(*options, "--plot", "g.svg", stdin=text, status=3)
    assert (document["left_out"], document["lost"]) == (1, 2)
    canon = document["algorithms"]["canon"]
    assert canon["narrow"] == {"norm_error": "inf", "lost": 2, "wrong_sign": 0, "not_finite": 1}
    assert canon["wide"]["norm_error"] == 0 and document["worst"][1]["condition"] == "inf"


@pytest.mark.parametrize("mode, whole", [("up", math.ceil), ("down", math.floor), ("zero", int)])
def test_sums_and_messages_take_the_rounding(redscope, mode, whole):
    given = matrix(4, 9)
    options = ("--type", "bf16", "--rounding", mode, "--reducer", "binomial")
    for column, element in zip(given.T, run(redscope, given, *options)[1], strict=True):
        a, b, c, d = (rounded(float(x), "bf16") for x in column)
        ab, cd = rounded(a + b, "bf16", whole), rounded(c + d, "bf16", whole)
        value = element["algorithms"]["binomial"]["value"]
        assert value["narrow"] == rounded(ab + cd, "bf16", whole)
        assert value["wide_local"] == rounded(a + b + cd, "bf16", whole)  # f32 holds these sums


def test_stochastic_rounding_keeps_what_nearest_drops_in_fp8(redscope):
    given = np.full((17, 900), 0.25)
    given[0] = 8  # from here on, e4m3 goes in steps of 1
    for mode, mean in (("nearest", 8), ("stochastic", 12)):
        options = ("--type", "e4m3", "--rounding", mode, "--reducer", "canon")
        values = [one["algorithms"]["canon"]["value"] for one in run(redscope, given, *options)[1]]
        for key in ("narrow", "wide_local"):
            assert np.mean([value[key] for value in values]) == pytest.approx(mean, abs=0.25)
        assert {value["wide"] for value in values} == {12}


@pytest.mark.parametrize("deviation, underflows", [(1e-7, True), (1, False)])
def test_the_verdict_says_if_the_input_lost_more_than_the_sums(redscope, deviation, underflows):
    words = "gradient", "--type", "f16", "--parameters", 500, "--dist", f"normal(0,{deviation})"
    lost = redscope.json(*words)["input_rounding"]["lost"]
    report = " ".join(redscope(*words).stdout.split())
    assert (f"But rounding the input to f16 had already lost {lost}," in report) == underflows


@pytest.mark.parametrize("parameters", [5, 300, 3000])
def test_an_element_is_drawn_and_counted_once(redscope, tmp_path, parameters):
    document = redscope.json("gradient", "--parameters", parameters, "--plot", "g.gp")
    spaced = range(0, parameters, math.ceil(parameters / 400))
    worst = {element["element"] for element in document["worst"]}
    others = len(set(spaced) - worst)
    caption = f"The worst {len(worst)}, and {others} more evenly spaced"
    if len(worst) + others == parameters:
        caption = f"All {parameters} elements"
    assert caption in (tmp_path / "g.gp").read_text()
