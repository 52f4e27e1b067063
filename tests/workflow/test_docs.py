"""Each page's Python examples, in order, in a copy of the reference study."""

import re
import shutil
import subprocess
import sys
import textwrap

import brute_force
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from studies import ROOT

import isinglass as ig


def examples(page):
    blocks = re.findall(r"^ *```python\n(.*?)^ *```", page.read_text(encoding="utf-8"), re.M | re.S)
    return "\n".join(map(textwrap.dedent, blocks))


PAGES = [page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if examples(page)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, finished, tmp_path):
    folder = shutil.copytree(finished, tmp_path / "study")
    table = pd.DataFrame(
        np.random.default_rng(0).normal(size=(24, 9)), columns=[f"x{i}" for i in range(1, 10)]
    )
    table.assign(**{"class": ["cat", "dog"] * 12}).to_csv(folder / "mine.csv", index=False)
    (folder / "examples.py").write_text(examples(page), encoding="utf-8")
    run = subprocess.run(
        [sys.executable, "examples.py"], cwd=folder, capture_output=True, text=True, timeout=600
    )
    assert run.returncode == 0, run.stderr


def test_links_lead_to_files_and_headings():
    for page in [ROOT / "README.md", ROOT / "results/README.md", *ROOT.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            target = page.parent / path if path else page
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
            assert not anchor or anchor in anchors, f"{page.name} links to {path}#{anchor}"


def test_the_tutorial_reaches_a_verdict_and_a_best_network(tmp_path):
    command = [sys.executable, ROOT / "docs/tutorial.py"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=900)
    assert run.returncode == 0, run.stderr
    assert ig.load(tmp_path / "gauge_test.h5").verdict == "found"
    wines = pd.read_csv(tmp_path / "wine.csv").to_numpy()[:60]
    fewest = np.flatnonzero(brute_force.counts(stats.zscore(wines[:, :-1]), wines[:, -1]))[0]
    assert f"makes {fewest} errors in training" in run.stdout


def test_the_reference_names_every_public_name():
    text = (ROOT / "docs/library.md").read_text(encoding="utf-8")
    assert set(re.findall(r"`ig\.(\w+)", text)) == set(ig.__all__)
