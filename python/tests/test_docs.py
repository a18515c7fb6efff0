"""The examples of docs/python.md and of the docstrings, and the stub of the extension."""

import ast
import doctest
import tomllib
from pathlib import Path

import pytest
from support import ROOT

import cycle_enum


def test_the_manual(monkeypatch):
    for package in ("networkx", "pandas", "pyarrow"):
        pytest.importorskip(package)
    monkeypatch.chdir(ROOT)
    text = (ROOT / "docs" / "python.md").read_text().replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted > 0
    assert failed == 0


def test_the_docstring():
    assert tuple(doctest.testmod(cycle_enum)) == (0, 2)


def test_the_version_is_the_librarys():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert cycle_enum.__version__ == project["version"]


def test_the_stub_declares_what_the_extension_has():
    stub = ast.parse(Path(cycle_enum.__file__).with_name("_native.pyi").read_text())
    declared = {node.name for node in stub.body if hasattr(node, "name")}
    assert declared | {"version"} == {name for name in dir(cycle_enum._native) if name[0] != "_"}
