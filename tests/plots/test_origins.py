"""The report of `explain` on a traced program, from results that are made up here."""

import json

import pytest
from conftest import ROOT

SOURCE = (ROOT / "docs/examples/rod.c").read_text().splitlines()
MARKUP = '<b>&"`touch hit`\x1b[2J'


def place(line):
    return {"file": "./rod.c", "line": line, "function": "main", "text": SOURCE[line - 1].strip()}


def write(kind, line, rank, visit, **age):
    return {"kind": kind, **place(line), "rank": rank, "thread": 0, "visit": visit, **age}


def origin(line, name, descendants):
    history = [
        write("copied", 28, 1, 31, statements_ago=2, reductions_before=30),
        write("received", 23, 1, 30, statements_ago=1052, reductions_before=29),
        write("computed", 32, 0, 4350, reductions_before=28),
    ]
    return place(line) | {
        "first_line": line - 4,
        "context": SOURCE[line - 5 : line + 4],
        "run": "with 4",
        "other_run": "with 3",
        "rank": 1,
        "thread": 0,
        "visit": 4501,
        "reductions_before": 30,
        "last_reduction": place(36),
        "indices": [["i", 1], ["step", 30]],
        "result": 0.06250261830185,
        "other_result": 0.06250261835902,
        "operand": {
            "name": name,
            "value": 0.06668523187712,
            "other": 0.06668580361144,
            "history": history,
            "other_history": [write("copied", 34, 0, 6150), write("computed", 32, 0, 6000)],
        },
        "symptoms": ["stale-halo"],
        "visits": 36000,
        "other_visits": 36000,
        "descendants": descendants,
    }


def stored(name):
    return json.loads((ROOT / "tests/fixtures" / name).read_text())


def counts(outcome):
    return {"outcome": outcome, "statements": 252600, "compared": 168000, "runs": 4}


def with_origins():
    document = stored("explain.json")
    first = origin(32, "before", 4210) | {"stack": [document["first"]["stack"][0] | {"line": 32}]}
    shares = [(at, max(at - 30, 0) / 300) for at in range(61)]
    trace = counts("origin") | {
        "spread_run": "with 4",
        "spread": [[4210.0 * at, 0.05 + share, share / 9 * (at > 36)] for at, share in shares],
        "descent": [[4210.0 * at, share] for at, share in shares[20:]],
        "origin_at": 127000.0,
    }
    return document | {
        "grounds": [{"reason": "beyond-rounding"}],
        "origins": [first, origin(32, "heat[i + 1]", 3980), origin(33, "heat[i]", 12)],
        "trace": trace,
    }


@pytest.fixture
def traced():
    return with_origins()


@pytest.fixture
def show(redscope, tmp_path):
    def run(document, picture=None):
        (tmp_path / "r.json").write_text(json.dumps(document))
        if picture is None:
            return redscope("plot", "r.json").stdout
        redscope("plot", "r.json", "-o", picture)
        return (tmp_path / picture).read_text()

    return run


def words(text):
    return " ".join(text.split())


def test_the_document_opens_whole(redscope, show, traced):
    show(traced)
    again = redscope.json("report", "r.json", status=None)
    assert (again["origins"], again["trace"]) == (traced["origins"], traced["trace"])


@pytest.mark.parametrize("keys", [{}, {"origins": []}])
def test_only_an_untraced_program_is_told_to_rebuild(redscope, show, keys):
    text = show(stored("explain.json") | keys)
    assert text.endswith("redscope compile --trace -- COMPILER ARGUMENTS\n") == (not keys)
    assert ("rebuild" in text) == (not keys)
    assert ("origins" in redscope.json("report", "r.json", status=None)) == bool(keys)


def test_the_report_opens_with_the_origin_and_fits_a_screen(show, traced):
    text = show(traced)
    lines = text.splitlines()
    assert lines[1].startswith("NOT ROUNDING. The runs part at rod.c:32 in main.")
    assert len(lines) <= 27 and max(map(len, lines)) <= 80
    in_order = [
        "a halo that was not exchanged since the receive at rod.c:23",
        "32 │ heat[i] += 1e-4",
        "rank 1, thread 0, of the run with 4",
        "visit 4,501, i = 1, step = 30",
        "30 reductions, the last at rod.c:36",
        "before = 0.06668523187712, against 0.06668580361144 with 3",
        "received at rod.c:23, visit 30, 1 reduction ago",
        "computed at rod.c:32 on rank 0",
        "copied at rod.c:34",
        "reading heat[i + 1]",
        "reduction 33 (MPI_Allreduce)",
    ]
    places = [words(text).index(part) for part in in_order]
    assert places == sorted(places)


@pytest.mark.parametrize(
    ("symptom", "said"),
    [
        ("not-exchanged", "`before` did not come from the rank that computed the right value"),
        ("never-set", "`before` is memory that no traced statement or receive set"),
        ("other-thread", "`before` was written by another thread"),
        ("one-per-rank", "differs between ranks, and was one number in the run with 3"),
        ("unfinished-sum", "of other terms than in the run with 3"),
        ("narrowed", "The statement rounds a double to a float"),
        ("only-here", "The statement never runs in the run with 3"),
        ("more-visits", "runs 36,000 times in the run with 4, but 35,940 times in the run with 3"),
    ],
)
def test_each_symptom_has_its_sentence(show, traced, symptom, said):
    traced["origins"][0] |= {"symptoms": [symptom], "other_visits": 35940}
    text = words(show(traced))
    assert said in text and "halo" not in text


def test_a_long_history_is_whole_only_on_a_page(show, traced):
    history = traced["origins"][0]["operand"]["history"]
    history[1:1] = [write("copied", 31, 1, 777 + i) for i in range(5)]
    assert "visit 779" not in show(traced) and "← … ← received" in show(traced)
    assert "visit 779" in show(traced, "r.html")
    history.clear()
    assert "written by no traced statement" in show(traced)


def test_a_verdict_from_the_trace_claims_nothing_of_the_gap(show, traced):
    traced["grounds"] = [{"reason": "traced-origin"}]
    traced["first"]["ratio"] = 0.4
    assert "first gap" in show(traced) and "times what rounding" not in words(show(traced))
    assert "not rounding from here" not in show(traced, "r.html")


@pytest.mark.parametrize(
    ("outcome", "said"),
    [
        ("no-origin", "no floating-point statement"),
        ("too-little", "share too few statements"),
        ("vanished", "does not show in the runs that the trace recorded"),
        ("not-reached", "before the earliest stretch"),
    ],
)
def test_it_says_why_there_is_no_origin(show, outcome, said):
    text = words(show(stored("explain.json") | {"origins": [], "trace": counts(outcome)}))
    assert "NOT ROUNDING. It starts at reduction 33" in text and said in text


def test_it_names_the_sums_where_rounding_enters(show):
    trace = counts("rounding") | {"sums": [place(33)]}
    text = words(show(stored("explain-rounding.json") | {"origins": [], "trace": trace}))
    assert "enters at rod.c:33 in main: squares += heat[i] * heat[i];" in text


def test_the_picture_marks_the_origin_even_without_curves(show, traced):
    svg = show(traced | {"curves": []}, "r.svg")
    assert "differ because of rod.c:32" in svg and ">rod.c:32<" in svg


def test_the_page_marks_each_candidate_in_its_source(show, traced):
    page = show(traced, "r.html")
    assert page.count(f"<mark>{SOURCE[31]}</mark>") == 2 and f"<mark>{SOURCE[32]}</mark>" in page
    assert "for (int i = 1; i &lt;= n; ++i) {" in page


def test_the_users_text_stays_text(show, traced, tmp_path):
    def marked(item):
        free = ("file", "function", "text", "name", "other_run", "spread_run")
        item.update({key: item[key] + MARKUP for key in free if key in item})
        if "context" in item:
            item |= {"context": ["\t" + MARKUP] * 9, "indices": [[MARKUP, 1]]}
        return item

    document = json.loads(json.dumps(traced), object_hook=marked)
    page = show(document, "r.html")
    assert "<b>" not in page and "\x1b" not in page + show(document) and "\\x09" not in page
    assert not (tmp_path / "hit").exists()
