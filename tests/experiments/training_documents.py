"""Reads the verdict on a trainer's document, and gives its runs chosen times."""

import json


def named(document, name):
    return next(entry for entry in document["contenders"] if entry["name"] == name)


def set_seconds(document, name, by_seed):
    """Each run then takes its seed's time, at an even pace."""
    for run in named(document, name)["runs"]:
        passes = run["progress"]["passes"]
        seconds = by_seed[run.get("repeat", 0)]
        run["progress"]["seconds"] = [seconds * done / passes[-1] for done in passes]


def verdict_on(redscope, document):
    """The report's opening and its closing details, on one line."""
    (redscope.folder / "edited.json").write_text(json.dumps(document))
    heading, *_, ending = redscope("plot", "edited.json", status=None).stdout.split("\n\n")
    opening = heading.split("\n", 1)[1]
    return " ".join(f"{opening} {ending}".split())
