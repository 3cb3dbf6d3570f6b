"""Seeded functions with sums in loops. Each is built to be a true sum, or to be misused."""

import random
from dataclasses import dataclass, replace
from itertools import count

MISUSES = ["read", "restart", "earlier", "swap", "speculate", "scale", "flip", "kahan", "round"]
BINS = 3
TRUE_SUM = "a true sum"  # the comment on each of its additions
ALIASINGS = ["read_twin", "add_to_twin", "overwrite_twin"]


@dataclass
class Sum:
    slot: int | str
    place: str
    type: str
    misuse: str | None
    is_exact: bool


class Function:
    """The reference text differs only by the calls that tell MPFR of the exact sums' terms."""

    def __init__(self, language, seed, is_reference):
        self.say = language
        self.seed = seed
        self.is_reference = is_reference
        self.random = random.Random(seed)
        self.offsets = count()  # no two conditions or terms are the same, so none is optimised away
        self.depth = self.random.choice([1, 1, 2, 2, 3])
        callees = ["opaque"] + ["self"] * language.has_pointers
        callees += ["throw_out", "throw_within"] * 2 * language.has_exceptions
        self.callee = self.random.choice(callees) if self.random.random() < 0.35 else None
        self.sums = [self.new_sum(slot) for slot in range(self.random.randint(1, 4))]

    def new_sum(self, slot):
        pick = self.random.choice
        if slot == 0 and self.say.has_pointers and self.random.random() < 0.15:
            return Sum(slot, "*p0", "double", pick(ALIASINGS), is_exact=False)
        misuse = pick(MISUSES) if self.random.random() < 0.3 else None
        kind = "double" if misuse else pick(["double", "double", "float"])
        # A callee may read a total in memory, though Fortran's rules hide some from it.
        is_shared = self.random.random() < 0.5 and (self.say.has_pointers or not self.callee)
        own = ["d{}", self.say.element("local", "{}")] if kind == "double" else ["f{}_"]
        place = pick(self.say.places[kind] if is_shared else own).format(slot)
        return Sum(slot, place, kind, misuse, not misuse and not (is_shared and self.callee))

    def load(self, array, level):
        index = " + ".join([*"ijl"[:level], str(next(self.offsets))])
        return self.say.element(array, index)

    def one_in(self, odds, level):
        return f"{self.say.remainder(self.load('k', level), odds)} == 0"

    def term(self, level):
        x, y, other = (self.load(array, level) for array in "xyx")
        constant = self.say.number(next(self.offsets) + 0.1)
        product, quotient = f"{x} * {other}", f"{x} / {constant}"
        terms = [x, x, x, y, y, product, f"{y} * {y}", f"({x} - {other})", quotient, constant]
        return self.random.choice([*terms, self.say.magnitude(x)])

    def note(self, routine, total, value):
        if not (self.is_reference and total.is_exact):
            return []
        return self.say.call(routine, f"4 * depth + {total.slot}", self.say.widened(value))

    def addition(self, total, level):
        s, a, b = total.place, self.term(level), self.term(level)
        value, terms = self.random.choice(
            [
                (f"{s} + {a}", [a]),
                (f"{a} + {s}", [a]),
                (f"{s} - {a}", [f"-({a})"]),
                (f"{s} + {a} - {b}", [a, f"-({b})"]),
            ]
        )
        notes = [line for term in terms for line in self.note("note_term", total, term)]
        (line,) = self.say.assign(s, value)
        return [*notes, f"{line} {self.say.comment} {TRUE_SUM}" if total.is_exact else line]

    def misused_addition(self, total, level):
        say, s, spare = self.say, total.place, f"e{total.slot}"
        x, sometimes = self.load("x", level), self.one_in(7, level)
        count_it = say.assign("side", "side + 1")

        def steps(*pairs):
            return [line for target, value in pairs for line in say.assign(target, value)]

        add = steps((s, f"{s} + {x}"))
        big = say.number(6755399441055744.0)
        return {
            "read": add + say.choose(f"{s} > 0", count_it),
            "restart": add + say.choose(sometimes, steps((s, self.load("x", level)))),
            "earlier": steps((spare, s)) + add,
            "swap": add + say.choose(sometimes, steps(("t", s), (s, spare), (spare, "t"))),
            "speculate": steps(("t", f"{s} + {x}")) + say.choose("t < 1", steps((s, "t"))),
            "scale": steps((s, f"{s} * {say.number(0.75)} + {x}")),
            "flip": steps((s, f"{x} - {s}")),
            "kahan": steps(
                ("u", f"{x} - {spare}"), ("t", f"{s} + u"), (spare, f"(t - {s}) - u"), (s, "t")
            ),
            "round": steps((s, f"({s} + {x} + {big}) - {big}")),
            "read_twin": add + say.choose("*twin > 0", count_it),
            "add_to_twin": add + steps(("*twin", f"*twin + {self.load('x', level)}")),
            "overwrite_twin": steps(("t", s), ("*twin", "3"), (s, f"t + {x}")),
        }[total.misuse]

    def jump(self, level):
        kind = self.random.choice(["continue", "continue", "break", "goto", "return"])
        before = self.reports() if kind == "return" else []
        odds = 5 if kind == "continue" or (kind == "break" and level > 1) else 1500
        return self.say.choose(self.one_in(odds, level), before + self.say.jump(kind))

    def call(self, level):
        if self.callee == "opaque":
            return self.say.call("opaque")
        if self.callee == "self":
            return self.say.choose(
                f"depth < 2 && {self.one_in(300, level)}", self.say.recurse(self.seed)
            )
        if self.callee == "throw_out":
            return self.say.call("throw_if", self.one_in(700, level))
        throw = self.say.call("throw_if", self.one_in(300, level))
        return self.say.catching(throw, self.say.assign("side", "side + 5"))

    def wrapped(self, write, level):
        """One or two statements, perhaps under a condition."""
        style = self.random.choice(["bare", "bare", "if", "else", "switch"])
        if style == "bare":
            return write()
        if style == "switch":
            return self.say.switch(self.say.remainder(self.load("k", level), 4), write(), write())
        return self.say.choose(self.one_in(2, level), write(), write() if style == "else" else [])

    def loop(self, level):
        is_innermost = level == self.depth
        parts = [self.jump(level) for _ in range(self.random.choice([0, 0, 1, 2]))]
        mixed = self.say.remainder(f"side * 31 + {self.load('k', level)}", 65521)
        parts += [self.say.assign("side", mixed)] * self.random.randint(0, 1)
        for total in self.sums:
            if total.misuse:
                parts += [self.misused_addition(total, level)] * is_innermost
            elif is_innermost or self.random.random() < 0.4:
                parts.append(self.wrapped(lambda total=total: self.addition(total, level), level))
        if not is_innermost:
            parts.append(self.loop(level + 1))
        elif self.callee:
            parts.append(self.call(level))
        self.random.shuffle(parts)
        rounds = "n" if level == 1 else self.say.remainder(self.load("k", level - 1), 4)
        style = self.random.choice(["for", "for", "down", "while", "do"])
        if style == "down" and level > 1:  # a start from k would make k an index array
            rounds = self.say.remainder(f"i + {next(self.offsets)}", 4)
        return self.say.loop(style, "ijl"[level - 1], rounds, [x for part in parts for x in part])

    def reports(self):
        say, lines = self.say, []
        for total in self.totals():
            if total.is_exact:
                slot = f"4 * depth + {total.slot}"
                lines += say.call(f"report_{total.type}", self.seed, slot, total.place)
            else:
                lines += say.call("report", self.seed, say.widened(total.place))
            if total.misuse in ("earlier", "swap", "kahan"):
                lines += say.call("report", self.seed, f"e{total.slot}")
        return lines + say.call("report", self.seed, say.widened("side"))

    def start(self, total):
        say = self.say
        value = self.random.choice([say.number(0.0), say.number(-0.0), self.load("x", 0)])
        lines = say.assign(total.place, value) + self.note("note_start", total, total.place)
        return lines + (say.assign(f"e{total.slot}", "0") if total.misuse else [])

    def totals(self):
        return self.sums

    def lines(self):
        say = self.say
        starts = [line for total in self.totals() for line in self.start(total)]
        body = self.loop(1)
        if self.callee == "throw_out":
            body = say.catching(body, self.reports() + say.jump("return"))
        return say.function(self.seed, starts + body, self.reports())


class Scatter(Function):
    """Each of its sums is an array, and k says which element gets a term."""

    def new_sum(self, slot):
        if self.callee == "self":  # it would start the arrays anew
            self.callee = "opaque"
        kind = self.random.choice(["double", "double", "float"])
        return Sum(slot, self.random.choice(self.say.arrays[kind]).format(slot), kind, None, True)

    def element(self, array, index):
        place = self.say.element(array.place, index)
        return replace(array, slot=f"{BINS * array.slot} + {index}", place=place)

    def addition(self, array, level):
        index = self.say.remainder(self.load("k", level), BINS)
        return super().addition(self.element(array, index), level)

    def totals(self):
        return [self.element(array, index) for array in self.sums for index in range(BINS)]


def source(language, seeds, is_reference, shape=Function):
    functions = {seed: shape(language, seed, is_reference).lines() for seed in seeds}
    return "\n".join(language.unit(functions)) + "\n"
