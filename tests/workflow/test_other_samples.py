"""Samples of other lattices, and from a user's file."""

import json
import re

import h5py
import numpy as np
import pandas as pd
import pytest

import isinglass as ig


def test_the_exact_solution_is_left_out_of_the_targets_and_refused_by_name(study):
    study.configure(ising={"lattice": "cubic", "size": 4}, gauge={"networks": {"cnn": None}})
    plan = study.planned("gauge")
    assert "draw_samples" in plan and "draw_sampler_validation" not in plan
    refusal = study.run("figures/sampler_validation.pdf", check=False).stdout
    assert (
        "ising.lattice: sampler_validation needs the exact solution" in refusal and "Traceback" not in refusal
    )
    study.run("results/ising/beta0.5.h5")
    with h5py.File(study.folder / "results/ising/beta0.5.h5") as file:
        assert [axis.label for axis in file["test/spins"].dims] == ["sample", "plane", "row", "column"]


def test_a_users_file_becomes_samples_that_say_where_they_came_from(study):
    temperatures = np.random.default_rng(0).permutation(np.repeat(np.float32([2.0, 2.5]), [60, 120]))
    spins = np.empty((180, 5, 5), np.int8)
    for temperature, count in ((2.0, 60), (2.5, 120)):
        spins[temperatures == temperature] = ig.sample_ising(5, 1 / temperature, count, 20, 50)
    np.savez(study.folder / "mine.npz", X=(spins > 0).reshape(180, 25), T=temperatures)
    study.configure(ising={"snapshots": {"file": "mine.npz", "spins": "X", "temperature": "T"}})
    study.run("figures/samples.pdf")

    samples = ig.load(study.folder / "results/ising/beta0.4.h5")
    np.testing.assert_array_equal(samples.test.spins, spins[temperatures == 2.5][-20:])
    with h5py.File(study.folder / "results/ising/beta0.4.h5") as file:
        parameters = json.loads(file.attrs["parameters"])
    assert parameters["size"] == 5 and "interval" not in parameters and samples.origin == "mine.npz"
    table = pd.read_csv(study.folder / "results/ising/samples.csv", index_col="beta")
    assert table.test_samples.to_dict() == {0.4: 20, 0.5: 10}
    assert table.autocorrelation_time.tolist() == pytest.approx([0.5, 0.5], abs=0.5)

    study.run("figures/fig12.pdf")
    (study.folder / "results/ising/beta0.5.h5").unlink()
    assert study.planned("figures/samples.pdf") == {}
    assert study.configure(style="ggplot").planned("figures/samples.pdf", "figures/fig12.pdf") == {
        "import_snapshots": 1,
        "draw_samples": 1,
        "draw_fig12": 1,
    }

    np.savez(study.folder / "mine.npz", X=2 * spins, T=temperatures)
    refusal = study.run("figures/samples.pdf", check=False).stdout
    assert "Error in the config" in refusal and "must be all ±1" in refusal


def test_every_job_on_a_cluster_has_the_memory_to_read_the_snapshots_as_it_plans(study):
    spins = np.random.default_rng(0).integers(2, size=(2400, 128, 128), dtype=np.int8)
    np.savez(study.folder / "mine.npz", X=spins, T=np.repeat([2.0, 3.0], 1200))
    study.configure(ising={"snapshots": {"file": "mine.npz"}})
    plan = study.run("figures/fig12.pdf", "--dry-run", "--jobs", 4).stdout
    requests = list(map(int, re.findall(r"\bmem_mb=(\d+)", plan)))
    assert len(requests) == 4 and min(requests) > 700 + 8 * spins.size / 1e6  # as if they were float64
