"""The shape of the project: imports, words, packaging and settings."""

import ast
import graphlib
import re
import subprocess
import sys
import tomllib
from collections import Counter

import pytest

from tests.support import ROOT

LAYERS = ["version", "core", "diagnostics", "simulation", "wording", "tables", "inputs", "rules", "charts", "export"]
LAYERS += ["jobs", "api", "cli", "dashboard"]
FRONT_ENDS = {"api", "cli", "dashboard"}
ONLY_IN = {"streamlit": {"dashboard"}, "altair": {"charts"}}
TREES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(path.read_text("utf-8"))
    for path in (ROOT / "selective").rglob("*.py")
}


def imports(module):
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                yield submodule if (submodule := f"{node.module}.{alias.name}") in TREES else node.module


def layer_of(module):
    return [*module.split("."), ""][1]


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_up_the_list(layer):
    modules = [module for module in TREES if layer_of(module) == layer]
    assert modules
    allowed = set(LAYERS[: LAYERS.index(layer)]) - FRONT_ENDS | {layer}
    for name in (name for module in modules for name in imports(module)):
        package = name.partition(".")[0]
        if package == "selective":
            assert layer_of(name) in allowed, name
        elif layer == "core":
            assert package in {"numpy", "scipy", *sys.stdlib_module_names}
        else:
            assert layer in ONLY_IN.get(package, LAYERS)


def test_every_module_is_in_a_layer_and_none_imports_itself_by_way_of_others():
    assert set(map(layer_of, TREES)) == {*LAYERS, "", "__main__"}
    order = graphlib.TopologicalSorter({module: set(imports(module)) & TREES.keys() for module in TREES})
    assert set(order.static_order()) == TREES.keys()


def test_a_class_name_has_one_meaning():
    # The saved format has a struct for each result, under that result's name.
    trees = [tree for module, tree in TREES.items() if module != "selective.export.schema"]
    names = Counter(node.name for tree in trees for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, uses in names.items() if uses > 1] == []


def test_importing_the_library_loads_neither_streamlit_nor_altair():
    code = "import selective, sys; print({'streamlit', 'altair'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "set()"


def test_the_two_lists_of_requirements_agree():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert project["dependencies"] == (ROOT / "requirements.txt").read_text().split()


def test_the_checkout_and_the_command_share_private_settings():
    config = (ROOT / ".streamlit" / "config.toml").read_text()
    assert config == (ROOT / "selective" / "dashboard" / "launch" / ".streamlit" / "config.toml").read_text()
    settings = tomllib.loads(config)
    assert (settings["server"]["address"], settings["browser"]["gatherUsageStats"]) == ("127.0.0.1", False)


def test_only_the_command_spells_a_flag():
    strings = {
        module: [
            node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and isinstance(node.value, str)
        ]
        for module, tree in TREES.items()
    }
    assert {layer_of(module) for module in TREES if re.search(r"(?<![-\w])--[a-z]", " ".join(strings[module]))} == {
        "cli"
    }


@pytest.mark.parametrize(("attribute", "owner"), [("session_state", "session"), ("query_params", "url")])
def test_one_module_owns_each_kind_of_state(attribute, owner):
    users = {
        module for module, tree in TREES.items() if attribute in {getattr(node, "attr", "") for node in ast.walk(tree)}
    }
    assert users == {f"selective.dashboard.{owner}"}


def outside_the_core(kind):
    """The source of each node of that kind, with its module."""
    trees = {module: tree for module, tree in TREES.items() if layer_of(module) != "core"}
    nodes = ((module, node) for module, tree in trees.items() for node in ast.walk(tree))
    return [(module, ast.unparse(node)) for module, node in nodes if isinstance(node, kind)]


def test_few_places_outside_the_core_ask_what_kind_a_result_is():
    asks = r"isinstance\(.*(Certificate|Check|Zones|Thresholds?)\b"
    asks += r"|getattr\((certificate|check)|(certificate|result)\.kind "
    found = [each for each in outside_the_core(ast.Call | ast.Compare) if re.match(asks, each[1])]
    assert 0 < len(found) <= 10, found


def test_only_the_core_divides_delta():
    assert [each for each in outside_the_core(ast.BinOp) if re.match(r"[\w.]*delta / ", each[1])] == []
