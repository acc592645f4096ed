"""The manual is true: its snippets run, its links lead somewhere, and its reference is current."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def snippets(page, *languages):
    blocks = re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)
    return [(language, code) for language, code in blocks if language in languages]


def squeezed(code):
    return "".join(code.split())


@pytest.mark.parametrize(
    "page", [p for p in PAGES if snippets(p, "sh", "python")], ids=lambda p: p.name
)
def test_snippets_run_in_order(page, run):
    namespace = {}
    for language, code in snippets(page, "sh", "python"):
        if language == "python":
            exec(compile(code, str(page), "exec"), namespace)
        else:
            done = subprocess.run(["bash", "-ec", code], capture_output=True, text=True)
            assert done.returncode == 0, f"{code}\n{done.stderr}"


def test_cpp_snippets_are_excerpts_of_code_that_is_built():
    files = [*ROOT.glob("examples/*.cpp"), *ROOT.glob("src/kadapt/linear/*.hpp")]
    built = squeezed("".join(file.read_text() for file in files))
    for page in PAGES:
        for _, code in snippets(page, "cpp"):
            assert squeezed(code) in built, page


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)# ]*)#?([\w-]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


@pytest.mark.parametrize("example", sorted(ROOT.glob("examples/*.py")), ids=lambda path: path.name)
def test_examples_run_and_draw(example, run):
    subprocess.run([sys.executable, example], check=True)
    assert Path(example.stem + ".png").stat().st_size > 0


def test_the_reference_is_that_of_the_catalogue():
    text = subprocess.check_output([sys.executable, ROOT / "scripts/write_reference.py"], text=True)
    assert text == (ROOT / "docs/reference.md").read_text(), "run make docs"
