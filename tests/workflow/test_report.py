import base64
import json
import re
import shutil

import yaml
from studies import REFERENCE, REFERENCE_TARGETS, ROOT, Study

from isinglass.study.config import Study as Config
from isinglass.study.plan import Plan


def variable(page, name):
    return json.loads(re.search(rf"^ +var {name} = ([{{\"].*);$", page, re.M)[1])


def test_one_offline_page_holds_the_figures_their_captions_and_the_tables(tmp_path, finished):
    study = Study(shutil.copytree(finished, tmp_path / "study")).configure(**REFERENCE)
    study.run(*REFERENCE_TARGETS, "--report", "report.html")
    page = (study.folder / "report.html").read_text()
    assert not re.search(r"<(script|link|img)[^<>]* (src|href)=.https?:", page)

    entries = variable(page, "results")
    files = [*study.folder.glob("figures/*.png"), *study.folder.glob("results/**/*.csv")]
    assert set(entries) == {str(path.relative_to(study.folder)) for path in files}
    assert {"figures/fig12.png", "results/gauge/gauge_test.csv", "results/dos/curves.csv"} < set(entries)
    for path, entry in entries.items():
        assert base64.b64decode(entry["data_uri"].rpartition(",")[2]) == (study.folder / path).read_bytes()
        assert len(entry["caption"]) > 40 and "system-message" not in entry["caption"]
    assert "<td>fnn_perfect_fraction</td>" in variable(page, "workflow_desc")


def test_every_figure_of_the_default_study_has_a_caption_and_no_caption_is_idle():
    drawings = Plan(Config(**yaml.safe_load((ROOT / "config.yaml").read_text())), ROOT).layout.drawings
    rules = "".join(path.read_text() for path in [ROOT / "Snakefile", *ROOT.glob("workflow/rules/*.smk")])
    used = {drawing.caption or name for name, drawing in drawings.items()} | set(
        re.findall(r"(\w+)\.rst", rules)
    )
    assert len(drawings) > 25 and used == {path.stem for path in ROOT.glob("workflow/report/*.rst")}
