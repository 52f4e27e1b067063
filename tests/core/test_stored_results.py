"""What `ig.load` returns from a workflow's files is at home in a notebook."""

import json
from dataclasses import replace

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from studies import FORMAT_1

import isinglass as ig
from isinglass.dos.sweeps.family import Family

SAMPLES = next(FORMAT_1.glob("ising/*.h5"))
BLOCK, SCORES = (FORMAT_1 / "gauge/fnn/gauges1" / name for name in ("block1.h5", "scores4.h5"))
FAMILY = min(FORMAT_1.glob("dos/curves/*.h5"))


def drawn(result):
    axes = Figure().subplots()
    assert result.plot(axes) is axes
    return axes


@pytest.mark.parametrize("path", [SAMPLES, BLOCK, SCORES, FAMILY], ids=lambda path: path.name)
def test_it_prints_plots_and_keeps_its_table_through_a_file(path, tmp_path):
    result, settings = ig.load(path), mpl.rcParams.copy()
    axes = drawn(result)
    assert axes.get_xlabel() and axes.get_ylabel() and axes.get_legend() and mpl.rcParams.copy() == settings
    assert len(repr(result).splitlines()) < 8
    ig.save(tmp_path / "again.h5", result)
    pd.testing.assert_frame_equal(ig.load(tmp_path / "again.h5").to_frame(), result.to_frame())


def test_samples_show_the_energy_of_their_spins():
    samples = ig.load(SAMPLES)
    spins = np.concatenate([samples.train.spins, samples.test.spins])
    energy = -(spins * (np.roll(spins, 1, 1) + np.roll(spins, 1, 2))).sum(axis=(1, 2))
    assert samples.to_frame().energy.tolist() == energy.tolist()
    assert drawn(samples).lines[0].get_xdata()[0] == pytest.approx(energy.mean() / spins[0].size)


def test_a_block_shows_each_trials_losses_and_their_mean():
    block = ig.load(BLOCK)
    table = block.to_frame()
    assert table.query("trial == 3").loss.tolist() == block.loss[1].tolist()
    assert table.loc[0, ["lattice", "size"]].tolist() == ["square", block.gauges.shape[-1]]
    mean = drawn(block).containers[0].lines[0].get_ydata()
    np.testing.assert_allclose(mean, table.groupby("epoch").loss.mean(), rtol=1e-6)


def test_a_familys_legend_has_its_keys_in_order_and_draws_together():
    curve = next(iter(ig.load(FAMILY).curves.values()))
    recipes = [curve.parameters | {"ones": ones, "draw": draw} for ones in (15, 3, 9) for draw in (0, 1)]
    family = Family({str(i): replace(curve, recipe=json.dumps(keys)) for i, keys in enumerate(recipes)})
    assert drawn(family).get_legend_handles_labels()[1] == ["$P_1$ = 3", "$P_1$ = 9", "$P_1$ = 15"]


def test_a_familys_table_tells_its_curves_apart():
    family = ig.load(FAMILY)
    for name, rows in family.to_frame().groupby("curve"):
        assert rows.ln_g.tolist() == family.curves[name].dos.ln_g.tolist()
        assert set(rows.patterns) == {len(family.curves[name].labels)}
