"""What runs, and what does not, as a study changes."""

import re
import shutil

import h5py
import numpy as np
import pandas as pd
import pytest
from studies import Study

import isinglass as ig

FIG12 = "figures/fig12.pdf"


def plotted_trials(study):
    table = pd.read_csv(study.folder / "results/gauge/fig12.csv")
    return table[table.panel == "main"].trials.sum()


def planned_after_editing(study, module):
    path = study.folder / "workflow/isinglass" / module
    original = path.read_text()
    path.write_text(original + "\nEDITED = True\n")
    plan = study.planned(FIG12)
    path.write_text(original)
    return plan


def test_only_what_changed_is_computed_again(tmp_path):
    study = Study(tmp_path, own_code=True)
    study.run(FIG12)
    assert (study.folder / FIG12).read_bytes().startswith(b"%PDF") and plotted_trials(study) == 4
    assert study.planned(FIG12) == {}

    redraw, rescore = {"draw_fig12": 1}, {"draw_fig12": 1, "score_trials": 1}
    assert planned_after_editing(study, "papers/gauge/histograms.py") == redraw
    assert planned_after_editing(study, "gauge/reconstruction.py") == rescore
    assert planned_after_editing(study, "gauge/ensemble.py") == {**rescore, "train_block": 1}
    assert planned_after_editing(study, "ising/swendsen_wang.py") == {
        **rescore,
        "train_block": 1,
        "sample_ising": 2,
    }

    assert study.configure(gauge={"trials": 11}).planned(FIG12) == {**rescore, "train_block": 2}
    study.configure(gauge={"trials": 3}, ising={"betas": [0.5, 0.3, 0.1]})
    assert study.planned(FIG12) == {**rescore, "train_block": 1, "sample_ising": 1}

    study.configure(ising={"betas": [0.5, 0.1]})
    shutil.rmtree(study.folder / ".snakemake")
    assert study.planned(FIG12) == rescore
    study.run(FIG12)
    assert plotted_trials(study) == 3
    shutil.rmtree(study.folder / ".snakemake")
    assert study.configure(gauge={"trials": 4}).planned(FIG12) == redraw
    assert study.configure(seed=2).planned(FIG12)["sample_ising"] == 2


def test_a_figure_of_one_trial_needs_one_block(study):
    study.configure(gauge={"trials": 1000})
    assert study.planned("figures/fig17.png") == {"sample_ising": 2, "train_block": 1, "draw_fig17": 1}
    assert study.planned("figures/fig3.svg") == {"describe_network": 1, "draw_fig3": 1}


def test_all_gauge_figures_follow_the_parameters(study):
    networks = {"fnn": {"hidden_units": 5}, "cnn": {"filters": 3, "hidden_units": 3}}
    study.configure(
        ising={"size": 5},
        gauge={
            "trials": 3,
            "gauges": 3,
            "networks": networks,
            "limits": {"trials": 3, "gauges": [1, 3], "control_trials": 2},
        },
    ).run("gauge", "figures/gauge_limits.pdf")

    def table(name):
        return pd.read_csv(study.folder / f"results/gauge/{name}.csv")

    assert "cnn_three_gauge_correlation" in set(table("summary").quantity)
    assert table("summary").value.between(-1, 1).all() and table("summary").error.notna().all()
    assert table("fig3").set_index("name").output_shape["filters"] == "5×5×3"
    assert table("fig9").groupby("map").size().to_dict() == dict.fromkeys(
        ["W_1", "W_2", "W_3", "W_4", "W_5", "gauge"], 25
    )
    assert {"b_1", "b_2", "b_3"} < set(table("fig16").columns)
    for figure, network in (
        ("fig4", "fnn/gauges0"),
        ("fig8", "fnn/gauges1"),
        ("fig14", "fnn/gauges3"),
        ("fig6", "cnn/gauges0"),
        ("fig10", "cnn/gauges1"),
        ("fig16", "cnn/gauges3"),
    ):
        with h5py.File(study.folder / f"results/gauge/{network}/block0.h5") as block:
            stored = block["hidden_input"][table(figure).trial[0]]
        np.testing.assert_allclose(table(figure).filter(regex=r"^[ab]_\d"), stored, rtol=1e-6)
    limits = table("gauge_limits").set_index(["method", "gauges"])
    with h5py.File(study.folder / "results/gauge/cnn/gauges3/block0.h5") as block:
        accuracy = np.mean(block["prediction"][:3] == block["test/label"][:])
    assert limits.accuracy["cnn", 3] == pytest.approx(accuracy)
    assert len(table("gauge_limits").groupby(["method", "gauges"])) == 8


def test_editing_a_users_network_retrains_only_that_network(study):
    source = study.folder / "mine.py"
    body = "from keras import *\ndef build(size, classes): return Sequential([layers.Flatten(), layers.Dense({})])"
    source.write_text(body.format("classes"))
    mine = {"architecture": "mine.py:build", "trials": 2, "block_size": 2, "epochs": 1}
    study.configure(gauge={"networks": {"mine": mine, "cnn": None}}).run("figures/gauge_test.pdf")
    table = pd.read_csv(study.folder / "results/gauge/gauge_test.csv", index_col="network")
    assert table.loc["mine", ["weights", "trials"]].tolist() == [74, 2]
    assert table.bonds_found.between(0, 1).all() and table.verdict.notna().all()

    source.write_text(body.format(7))
    plan = {
        "describe_network": 1,
        "train_block": 2,
        "score_trials": 2,
        "probe_trials": 1,
        "draw_gauge_test": 1,
    }
    assert study.planned("figures/gauge_test.pdf") == plan
    refusal = study.run("results/gauge/mine/layers.h5", check=False)
    assert "to (None, 2), but returns (None, 7)" in refusal.stdout


def test_few_trials_do_not_pay_for_a_wide_block(study):
    study.configure(gauge={"trials": 20, "networks": {"fnn": {"block_size": "auto"}, "cnn": None}})
    study.run("results/gauge/fnn/gauges1/scores20.h5")
    assert ig.load(study.folder / "results/gauge/fnn/gauges1/block0.h5").trial.tolist() == list(range(20))
    # The 100 trials of the limits need four more such blocks, five under two gauges, and one for each other point.
    assert study.planned("figures/gauge_limits.pdf")["train_block"] == 4 + 5 + 2


def test_naming_a_network_in_an_overlay_does_not_reorder_the_figures(study):
    def networks_in_order():
        plan = study.run("figures/gauge_test.pdf", "--dry-run").stdout.partition("rule draw_gauge_test")[2]
        return re.findall(r"gauge/(\w+)/layers", plan)[:2]

    study.config["gauge"]["networks"]["fnn"] = study.config["gauge"]["networks"].pop("fnn")
    study.configure()
    assert networks_in_order() == ["fnn", "cnn"]


def test_a_misspelt_function_is_refused_before_any_job(study):
    (study.folder / "mine.py").write_text("def build(size, classes): ...")
    study.configure(gauge={"networks": {"mine": {"architecture": "mine.py:biuld"}}})
    refusal = study.run("figures/gauge_test.pdf", "--dry-run", check=False).stdout
    assert "gauge.networks.mine.architecture: mine.py defines no function named biuld" in refusal
