"""The gauge study on other lattices and on users' snapshots."""

import numpy as np
import pandas as pd
import pytest
from studies import ROOT

import isinglass as ig

TEST = "figures/gauge_test.pdf"


def table(study, name):
    return pd.read_csv(study.folder / f"results/gauge/{name}.csv")


def test_the_cubic_lattice_leaves_out_the_convolution_and_the_bound(study):
    study.configure(ising={"lattice": "cubic", "size": 3})
    planned = study.planned("gauge")
    assert "draw_fig12" in planned and "draw_fig13" not in planned
    refusal = study.run("figures/fig13.pdf", check=False)
    assert (
        refusal.returncode
        and "gauge.networks.cnn: the paper's 2×2 convolution needs a flat" in refusal.stdout
    )

    study.run(TEST, "figures/fig1.pdf", "figures/fig9.pdf")
    tests = table(study, "gauge_test")
    assert tests.network.tolist() == ["fnn"] and set(tests.lattice) == {"cubic"}
    assert tests.bayes_accuracy.isna().all() and tests.bonds_found.notna().all()
    block = ig.load(study.folder / "results/gauge/fnn/gauges1/block0.h5")
    shown = table(study, "fig9").query("map == 'gauge'").value.to_numpy().reshape(3, 3)
    assert any(np.array_equal(shown, gauge[0]) for (gauge,) in block.gauges)


def test_an_antiferromagnets_snapshots_get_the_librarys_verdict(study):
    counts, betas = (900, 1500, 1200), (0.15, 0.35, 0.5)
    chains = [ig.sample_ising(8, beta, n, 8, 50) for beta, n in zip(betas, counts, strict=True)]
    spins, betas = np.concatenate(chains) * (-1) ** np.indices((8, 8)).sum(axis=0), np.repeat(betas, counts)
    np.savez(study.folder / "neel.npz", X=(spins.reshape(-1, 64) + 1) // 2, beta=betas)
    study.configure(
        ising={"snapshots": {"file": "neel.npz", "spins": "X", "beta": "beta"}},
        gauge={"networks": {"fnn": {"epochs": 60, "batch_size": 256}, "cnn": None}},
    ).run(TEST)

    row, test = table(study, "gauge_test").iloc[0], ig.gauge_test("dense", spins, betas, trials=4, epochs=60)
    assert row.verdict == test.verdict == "found" and "neel.npz" in row.origin
    assert row.chance == pytest.approx(1500 / 3600) and np.isnan(row.bayes_accuracy)
    for name in ("accuracy_ferro", "accuracy_gauge", "drop", "bonds_found"):
        assert (row[name], row[f"{name}_error"]) == pytest.approx(tuple(getattr(test, name)))


def test_the_test_runs_on_a_file_that_mcising_wrote(study):
    study.configure(ising={"snapshots": {"file": str(ROOT / "tests/fixtures/foreign/mcising_square.h5")}})
    study.configure(gauge={"networks": {"fnn": None}}).run(TEST)
    tests = table(study, "gauge_test")
    assert tests.network.tolist() == ["cnn"] and tests.origin.str.contains("mcising_square.h5").all()
    assert (
        set(tests["size"]) == {4}
        and np.allclose(tests.chance, 1 / 3)
        and (tests.autocorrelation_time >= 0.5).all()
    )
