"""An experiment's report opens with its finding, which follows from its result."""

import html
import json
import re
from pathlib import Path

import pytest

FIXTURES = Path(__file__).parents[1] / "fixtures"
KINDS = "approx", "cg", "cluster", "flips", "hogwild", "speculation", "stale", "study", "tune"


def opening(redscope, path):
    redscope("plot", path, "-o", "r.html")
    page = (redscope.folder / "r.html").read_text()
    found = re.search(r'<h1>(.*)</h1>\n<p class="verdict">(.*)</p>', page)
    return html.unescape(found[1]), html.unescape(found[2])


@pytest.mark.parametrize(
    "path",
    [path for path in sorted(FIXTURES.glob("*.json")) if path.stem.startswith(KINDS)],
    ids=lambda path: path.stem,
)
def test_a_sentence_or_two_follow_the_title(redscope, path):
    title, finding = opening(redscope, path)
    assert " ".join(redscope("plot", path).stdout.split()).startswith(f"{title} {finding}")
    assert len(re.findall(r"\.(?: |$)", finding)) in (1, 2), finding


def test_the_studys_main_result_follows_from_its_errors(redscope, tool, tmp_path):
    study = tool("redscope-study").json("--only", "positive", "--count", 20000, "--trials", 100)

    def finding(fora, rora, rola):
        """With the results of the named families in the places of these."""
        changed = json.loads(json.dumps(study))
        for measurement in changed["measurements"]:
            families = measurement["sample"]["families"]
            families.update(fora=families[fora], rora=families[rora], rola=families[rola])
        (tmp_path / "r.json").write_text(json.dumps(changed))
        return opening(redscope, "r.json")[1]

    assert finding("fora", "rora", "rola").startswith("The shape of the tree matters more than")
    assert finding("fora", "rola", "rola").startswith("The order of the values matters more than")
    assert finding("rora", "rora", "rora").startswith("Neither")


@pytest.mark.parametrize("epochs_kept", [None, 1])
def test_a_diverged_run_has_no_negative_seconds(redscope, tmp_path, epochs_kept):
    document = json.loads((FIXTURES / "hogwild-diverged.json").read_text())
    for contender in document["contenders"]:
        for run in contender["runs"]:
            run["progress"] = {key: steps[:epochs_kept] for key, steps in run["progress"].items()}
    (tmp_path / "r.json").write_text(json.dumps(document))
    redscope("plot", "r.json", "-o", "r.gp")
    ticks = re.search(r"^set xtics \((.*)\)", (tmp_path / "r.gp").read_text(), re.M)[1]
    seconds = [float(label) for label in re.findall(r'"(.*?)"', ticks)]
    assert min(seconds) == 0 < max(seconds)
