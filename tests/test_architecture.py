"""Rules of src/README.md that no compiler checks."""

import re
from collections import defaultdict
from graphlib import TopologicalSorter

from conftest import ROOT

LAYERS = ["support", "reducers", "analysis", "plots", "src", "experiments"]
SOURCES = {
    path.relative_to(ROOT): path.read_text()
    for layer in LAYERS
    for path in (ROOT / layer).rglob("*.[ch]pp")
}


def test_a_folder_uses_only_those_above_it():
    for path, text in SOURCES.items():
        for used in re.findall(r'#include "(\w+)/', text):
            assert LAYERS.index(used) <= LAYERS.index(path.parts[0]), f"{path} includes {used}/"


def interposer_includes():
    """Yields pairs such as ("saving/report", "host/session"): the first includes the second."""
    for path, text in SOURCES.items():
        if path.is_relative_to("src/pmpi"):
            user = str(path.relative_to("src/pmpi").with_suffix(""))
            for used in re.findall(r'#include "src/pmpi/([\w/]+)\.hpp"', text):
                if used != user:
                    yield user, used


def test_a_folder_of_the_interposer_uses_only_those_before_it():
    folders = ["host", "process", "clock", "memory", "saving", "reductions", "arrivals"]
    folders += ["messages", "", "bindings", "system"]
    for user, used in interposer_includes():
        user_place, used_place = (folders.index(name.rpartition("/")[0]) for name in (user, used))
        assert used_place <= user_place, f"{user} includes {used}"


def test_no_files_of_the_interposer_use_each_other_in_a_circle():
    """A header and its source file count as one."""
    graph = TopologicalSorter()
    for user, used in interposer_includes():
        graph.add(user, used)
    assert len(list(graph.static_order())) > 40  # a CycleError names the files of a circle


def test_only_the_mapping_sees_json():
    users = {str(path) for path, text in SOURCES.items() if "nlohmann/json.hpp" in text}
    assert users == {
        "support/document.cpp",
        "support/mapping.cpp",
        "support/upgrade.cpp",
        "analysis/trees/tree_json.cpp",
    }


def test_no_two_files_define_one_type():
    """The linker would merge their inline functions without a word, and the program would crash."""
    files = defaultdict(set)
    for path, text in SOURCES.items():
        shared = re.sub(r"^namespace \{$.*?^\}  // namespace$", "", text, flags=re.S | re.M)
        scope = re.findall(r"^namespace ([\w:]+) \{", shared, re.M)[:1]
        for name in re.findall(r"^(?:struct|class|enum class) (\w+)(?: :[^;{]*)? \{", shared, re.M):
            files["::".join([*scope, name])].add(str(path))
    assert len(files) > 100
    assert {name: paths for name, paths in files.items() if len(paths) > 1} == {}
