import io
from math import comb

import numpy as np
import pandas as pd
import pytest

from isinglass.dos.curve import DensityOfStates, exact_curve
from isinglass.dos.sweeps.compute import prepare_family, solve_family
from isinglass.dos.sweeps.engine_check import check_engine
from isinglass.dos.sweeps.expansion import families_of
from isinglass.dos.sweeps.tables import curve_table, energy_sd, peak
from isinglass.papers.dos import engine, extras, imbalance, overview, own_data
from isinglass.papers.dos import sweeps as dos_sweeps
from isinglass.study.dos.settings import DosSettings

GAUSSIANS = {"features": 7, "patterns": 10, "separation": [0.5, 2]}
TEACHER = {"data": "teacher", "features": 9, "patterns": 8}


@pytest.fixture
def compute(tmp_path):
    def compute(**config):
        """The arguments of the one figure in the config."""
        settings = DosSettings(tolerance=0.1, max_moves=10**6, **config)
        families, (sweeps,) = {}, settings.figures().values()
        for name, specs in families_of(spec for sweep in sweeps.values() for spec in sweep).items():
            recipes = [spec.plain() for spec in specs]
            problems = prepare_family(recipes, 1, recipes[0].get("file"))
            families[name] = solve_family(problems, 1, tmp_path / name, **settings.precision())
        return families, {name: [recipe.key for recipe in sweep] for name, sweep in sweeps.items()}

    return compute


def drawn(plot, gid=None):
    """The points of all lines, once the figure has been seen to render."""
    plot.figure.set_layout_engine("none")
    plot.figure.savefig(io.BytesIO(), format="png", dpi=10)
    lines = [line for axes in plot.figure.axes for line in axes.lines if gid in (None, line.get_gid())]
    return {tuple(point) for line in lines for point in line.get_xydata()}


def test_peak_and_width_of_known_curves():
    binomial = exact_curve(np.arange(17), np.log([comb(16, k) for k in range(17)]), 16, 0)
    assert peak(binomial, two_classes=True) == (8, 8, 8) and energy_sd(binomial) == pytest.approx(2)
    ln_g = np.array([-np.inf, 2.9, 3.0, 1.0, 2.0, 4.0, 0.0])
    noisy = DensityOfStates(np.arange(7), ln_g, np.full(7, 0.1), np.isfinite(ln_g), True, 0, 6, "classic")
    assert peak(noisy, two_classes=True) == (2, 1, 2) and peak(noisy, two_classes=False) == (5, 5, 5)


@pytest.mark.parametrize(
    ("draw", "config"),
    [
        (overview.overview, {"fig1": {"a": TEACHER | {"hidden": [0, 3]}}}),
        (
            imbalance.imbalance,
            {"fig2": {"a": {"data": "random", "features": 7, "patterns": 9, "ones": [2, 4]}}},
        ),
        (dos_sweeps.separation, {"separation": GAUSSIANS | {"draws": 2}}),
        (dos_sweeps.angle, {"angle": GAUSSIANS | {"separation": 1, "angle": [180, 150, 120, 90, 60, 30, 0]}}),
        (dos_sweeps.mislabelling, {"mislabelling": GAUSSIANS | {"flipped": [0, 2]}}),
        (extras.ising, {"ising": {"size": 3, "patterns": 12, "beta": [0, 0.3], "gauge": [False, True]}}),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_a_figure_shows_the_numbers_in_its_table(compute, draw, config):
    families, sweeps = compute(**config)
    plot = draw(families, sweeps)
    seen = plot.table[np.isfinite(plot.table["ln_p"])]
    assert set(zip(seen["energy"] / seen["patterns"], seen["ln_p"], strict=True)) <= drawn(plot)
    totals = plot.table.groupby(["family", "curve"])["ln_p"].agg(lambda ln_p: np.exp(ln_p).sum())
    np.testing.assert_allclose(totals, np.ones(sum(map(len, sweeps.values()))))


def test_a_hard_instance_shows_its_tails_as_unresolved(compute):
    families, sweeps = compute(
        scaling={"a": TEACHER | {"features": 101, "patterns": [10, 101], "max_moves": 5e6}}
    )
    easy, hard = curve_table(families, sweeps).itertuples()
    assert easy.converged and not hard.converged and hard.moves <= 5e6
    assert hard.lowest_resolved > hard.lowest_energy and hard.levels_unresolved > 0
    plot = engine.scaling(families, sweeps)
    doubtful = plot.table[np.isfinite(plot.table["ln_p"]) & ~plot.table["resolved"]]
    assert drawn(plot, "unresolved") == set(zip(doubtful["energy"] / 101, doubtful["ln_p"], strict=True))
    assert "unresolved" in [text.get_text() for text in plot.figure.axes[1].get_legend().get_texts()]


def test_validation_sets_sampled_curves_against_exact_ones(compute, tmp_path):
    families, sweeps = compute(
        validation={"enumerated": {"a": TEACHER}, "ising_size": 4, "schedules": TEACHER}
    )
    check = check_engine(4, [TEACHER], 1, tmp_path / "state", tolerance=0.05, max_moves=10**6)
    table = engine.validation(families, sweeps, check).table
    for sweep in ("a", "ising"):
        rows = table[(table["sweep"] == sweep) & np.isfinite(table["ln_g"])]
        sampled, exact = (rows[rows["schedule"] == name]["ln_g"] for name in ("multicanonical", "exact"))
        np.testing.assert_allclose(sampled, exact, atol=0.4)  # four times the tolerance
    history = check.histories["multicanonical"].popitem()[1]
    assert history.moves[-1] == 10**6 and history.error[-1] < min(0.05, history.error[0])


@pytest.mark.parametrize(("draw", "key"), [(own_data.own_data, "datasets"), (dos_sweeps.clones, "clones")])
def test_a_users_words_stay_text(compute, tmp_path, draw, key):
    names = [r"$\nonsense", "=cost$", "_third"]
    np.savez(tmp_path / "mine.npz", x=np.random.default_rng(0).normal(size=(12, 5)), y=names * 4)
    entry = {"data": "file", "file": tmp_path / "mine.npz", "label": "y", "classes": [names[:2], names[1:]]}
    plot = draw(*compute(**{key: {"mine": entry} if key == "datasets" else entry}))
    assert drawn(plot)
    assert set(plot.table["classes"]) == {r"$\nonsense/=cost$", "=cost$/_third"}


def test_a_users_figure_shows_bands_heat_and_test_error_and_what_the_reader_noticed(compute, tmp_path):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(25, 7))).assign(
        height=random.normal(170, 5, 25), y=[0, 1] * 12 + [None]
    )
    table.to_csv(tmp_path / "mine.csv", index=False)
    entry = {"file": tmp_path / "mine.csv", "label": "y", "missing": "drop", "test_patterns": 12}
    raw, plot = (
        own_data.own_data(*compute(datasets={"mine": entry | {"scale": scale}})) for scale in (False, True)
    )
    assert "“height” decides nearly every sign. Set scale" in raw.figure.get_suptitle()
    assert plot.figure.get_suptitle().endswith("12 test patterns, incomplete rows dropped: 1")
    assert set(plot.table["dropped_rows"]) == set(plot.table["seed"]) == {1}

    real = plot.table[(plot.table["clone"] == "real") & plot.table["resolved"]]
    levels, heat = real.dropna(subset="test_error"), real.dropna(subset="specific_heat")
    assert len(levels) > 5 and len(heat) == 80
    points = drawn(plot)
    assert set(zip(levels["energy"] / 12, levels["test_error"], strict=True)) <= points
    assert set(zip(heat["inverse_temperature"], heat["specific_heat"], strict=True)) <= points
    clones = plot.table.query("clone == 'gm' and energy == 6")["ln_p"]
    band = next(band for band in plot.figure.axes[1].collections if band.get_gid() == "draws")
    assert len(clones) == 5
    assert {(0.5, clones.min()), (0.5, clones.max())} <= {
        tuple(point) for point in band.get_paths()[0].vertices
    }
