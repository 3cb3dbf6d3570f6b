"""Rules of docs/architecture.md that no compiler checks."""

import re
from collections import defaultdict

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


def test_only_the_mapping_sees_json():
    users = {str(path) for path, text in SOURCES.items() if "nlohmann/json.hpp" in text}
    assert users == {"support/document.cpp", "support/mapping.cpp", "analysis/trees/tree_json.cpp"}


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
