"""The Python examples in the docs run as they are printed."""

import re
import shutil
from pathlib import Path

import pytest

import hyflex_bridge
from hyflex_bridge.cli.main import COMMANDS

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```python\n(.*?)^```", re.M | re.S)


def name(page):
    return str(page.relative_to(ROOT))


@pytest.mark.java
@pytest.mark.parametrize("page", [p for p in PAGES if BLOCK.search(p.read_text())], ids=name)
def test_the_examples_run(page, python, tmp_path):
    script = "\n".join(BLOCK.findall(page.read_text()))
    if "import gymnasium" in script:
        pytest.importorskip("gymnasium")
    if "javac" in script and not shutil.which("javac"):
        pytest.skip("needs javac")
    (tmp_path / "example.py").write_text(script)
    assert "Traceback" not in python("example.py").stderr


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_the_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_reference_has_every_public_name_method_and_command():
    page = (ROOT / "docs/api.md").read_text()
    mirrors = vars(hyflex_bridge.ProblemDomain) | vars(hyflex_bridge.HyperHeuristic)
    methods = [method for method in mirrors if re.match("[a-z]+[A-Z]", method)]
    wanted = [*hyflex_bridge.__all__, *methods, *(f"hyflex {command}" for command in COMMANDS)]
    assert len(methods) > 25
    assert [entry for entry in wanted if not re.search(rf"`{entry}[`(]", page)] == []
