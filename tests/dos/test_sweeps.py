import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from pydantic import ValidationError

from isinglass.dos.sweeps.expansion import expand
from isinglass.dos.sweeps.kinds import parse_spec
from isinglass.schema import explain
from isinglass.study.dos.plan import DosPlan
from isinglass.study.dos.settings import DosSettings
from isinglass.study.layout import Layout

GAUSSIANS = {"features": 5, "patterns": 10, "separation": 1}
TEACHER = {"data": "teacher", "features": 9, "patterns": 9}


def plan(**config):
    return DosPlan(DosSettings(**config), 1, Layout(Path("results"), Path("figures"), Path()))


def keys(sweep):
    return [spec.key for spec in expand(sweep)]


def test_a_sweep_is_every_combination_in_the_order_given():
    curves = expand({"data": "gaussians", **GAUSSIANS, "separation": [2, 0.5], "draws": 2})
    assert [(curve.separation, curve.draw) for curve in curves] == [(2, 0), (2, 1), (0.5, 0), (0.5, 1)]


def test_a_list_of_classes_is_one_value_and_a_list_of_lists_a_sweep():
    digits = {"data": "mnist", "patterns": 10}
    assert [curve.classes for curve in expand(digits | {"classes": [3, 8]})] == [(3, 8)]
    assert [curve.classes for curve in expand(digits | {"classes": [[3, 8], [4, 9]]})] == [(3, 8), (4, 9)]


def test_other_spellings_of_a_curve_are_the_same_curve():
    plain = keys({"data": "mnist", "patterns": 78})
    assert keys({"data": "mnist", "alpha": "1e-1", "patterns": None}) == plain
    assert keys({"data": "mnist", "patterns": 78, "ones": 39, "classes": [0, 1], "hidden": 0}) == plain
    # Real images are not scaled, and the first ones have no second draw.
    assert keys({"data": "mnist", "patterns": 78, "separation": [1, 2], "draws": 3}) == plain


def test_figures_share_their_common_curves_whatever_the_order():
    one = {"separation": GAUSSIANS | {"separation": [0, 1]}, "angle": GAUSSIANS | {"angle": [180, 90]}}
    other = {
        "angle": GAUSSIANS | {"angle": [90.0, 180]},
        "separation": GAUSSIANS | {"separation": [1.0, 0.0]},
    }
    first, second = plan(**one).families, plan(**other).families
    assert sum(map(len, first.values())) == 3
    assert {name: [r.plain() for r in specs] for name, specs in first.items()} == {
        name: [parse_spec(r.plain()).plain() for r in specs] for name, specs in second.items()
    }


def test_null_switches_off_a_sweep_or_a_figure():
    assert DosSettings().figures() == {}
    settings = DosSettings(fig1={"a": TEACHER, "b": None}, fig2=None, angle=None, datasets=None)
    assert {figure: list(sweeps) for figure, sweeps in settings.figures().items()} == {"fig1": ["a"]}


def test_a_file_comes_with_its_clones_unless_told_otherwise(tmp_path):
    (file := tmp_path / "my data (1).csv").touch()
    entry = {"file": str(file), "label": 7, "ignore": "a/b"}
    datasets = DosSettings(datasets={"all": entry, "real": entry | {"clone": "real"}}).datasets
    assert [curve.clone for curve in datasets["all"]] == ["real", *["gm"] * 5, *["iso"] * 5]
    assert [curve.key for curve in datasets["real"]] == [datasets["all"][0].key]
    assert keys({"data": "file", **entry, "label": "other"}) != [datasets["all"][0].key]


def test_without_downloads_only_figures_beyond_the_bundled_digits_are_left_out():
    digits = {"data": "mnist", "patterns": 784}
    figures = {
        "fig1": {"a": digits},
        "fig2": {"a": digits | {"ones": [392, 685]}},
        "fashion": {"a": digits | {"data": "fashion_mnist"}},
    }
    online, offline = (plan(download=download, **figures) for download in (True, False))
    assert [path.stem for path in online.targets] == ["dos_fig1", "dos_fig2", "dos_fashion", "curves"]
    assert [path.stem for path in offline.targets] == ["dos_fig1", "curves"]
    assert [spec.ones for spec in offline.families["mnist_N784_P784"]] == [392]


def test_resources_grow_with_the_curves():
    def job(**changes):
        planned = plan(fig1={"a": TEACHER | changes})
        return planned.family(*planned.families).needs()

    small, large = job(), job(features=8000, patterns=8000)
    assert large.mem_mb > small.mem_mb + 512  # the patterns alone, as floats
    assert large.minutes > small.minutes and job(max_moves=1e13).minutes > 50 * small.minutes
    assert (small.threads, large.threads) == (1, 4)


def test_resources_follow_the_size_of_a_users_file(tmp_path):
    def needs(rows):
        np.savez_compressed(file := tmp_path / f"{rows}.npz", x=np.ones((rows, 500)), y=np.arange(rows) % 2)
        planned = plan(datasets={"mine": {"file": file, "label": "y"}})
        return planned.family(*planned.families).needs()

    small, large = needs(10), needs(10_000)
    assert large.mem_mb > small.mem_mb + 3 * 40 and large.minutes > 2 * small.minutes  # three curves of 40 MB


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"fig1": {"a": TEACHER | {"paterns": 3}}}, "fig1.a.paterns: unknown key; did you mean patterns"),
        ({"fig1": {"a": TEACHER | {"hidden": [3, -1]}}}, "fig1.a.hidden: "),
        ({"fig1": {"a": TEACHER | {"hidden": []}}}, "fig1.a: hidden is an empty list"),
        ({"fig1": {"a": TEACHER | {"alpha": 1}}}, "fig1.a: give either patterns"),
        ({"fig1": {"a": TEACHER | {"draws": 0}}}, "fig1.a.draws: "),
        ({"fig1": {"a": TEACHER | {"draws": 1e30}}}, "fig1.a.draws: "),
        ({"fig1": {"a": TEACHER | {"draws": 1500, "hidden": [0, 3]}}}, "fig1.a: the sweep has 3,000 curves"),
        (
            {"fig1": {"a": TEACHER | {"features": 10**5, "patterns": 10**5}}},
            "fig1.a: too many patterns × features",
        ),
        ({"fig1": {"a": TEACHER | {"data": "cifar"}}}, "fig1.a: data must be one of"),
        ({"fig1": {"a": [1, 2]}}, "fig1.a: expected keys and values"),
        ({"fig1": {"a": {"data": "mnist", "patterns": 9, "classes": [1, 2, 3]}}}, "need a hidden layer"),
        ({"fig1": {"a": {"data": "mnist", "patterns": 9, "classes": [1, 1]}}}, "different classes"),
        ({"fig1": {"a": {"data": "mnist", "patterns": 12000}}}, "fig1.a: 6000 images of class 0"),
        ({"fig2": {"a": TEACHER}}, "fig2.a: this figure sweeps `ones`"),
        ({"angle": GAUSSIANS | {"angle": 200}}, "angle.angle: "),
        ({"separation": GAUSSIANS | {"ones": 10}}, "separation: patterns=10 with ones=10 leaves a class"),
        ({"mislabelling": GAUSSIANS | {"flipped": 11}}, "mislabelling: flipped"),
        ({"ising": {"size": 4, "beta": 0, "patterns": 9}}, "ising.size: must be odd"),
        (
            {
                "validation": {
                    "enumerated": {"a": TEACHER | {"features": 41}},
                    "ising_size": 4,
                    "schedules": TEACHER,
                }
            },
            "validation.enumerated.a: too many weights: 41",
        ),
        ({"mnist_dir": "no/such/folder"}, "mnist_dir: no/such/folder holds neither"),
        (
            {"datasets": {"mine": {"file": "absent.csv", "label": "y"}}},
            "datasets.mine.file: there is no file",
        ),
        ({"datasets": {"Fig1": TEACHER}}, "datasets: Fig1 is already the name of a figure"),
    ],
)
def test_bad_config_is_refused_with_its_key(config, message):
    with pytest.raises(ValidationError) as error:
        DosSettings(**config)
    assert message in "\n".join(explain(error.value))


def test_the_settings_import_nothing_heavy():
    code = "import sys, isinglass.study.dos.settings; print({'numba', 'pandas', 'matplotlib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
