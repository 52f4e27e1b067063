"""What the figures draw, against what plain h5py finds in the results."""

from dataclasses import replace

import h5py
import numpy as np
import pytest
from brute_force import couplings, ising_energy
from matplotlib.figure import Figure
from studies import FORMAT_1

import isinglass as ig
from isinglass.gauge.results import Probes
from isinglass.gauge.scoring import score
from isinglass.papers.gauge import (
    architectures,
    failures,
    gauge_sums,
    gauge_test,
    hidden_units,
    histograms,
    sampler,
    snapshots,
    summary,
    weights,
)

DENSE, CONVOLUTIONAL = "gauge/fnn/gauges1/block0.h5", "gauge/cnn/gauges2/block0.h5"
SCORES, SAMPLES = "gauge/fnn/gauges1/scores4.h5", ["ising/beta0.1.h5", "ising/beta0.5.h5"]


def load(file):
    return ig.load(FORMAT_1 / file)


def raw(file, name):
    with h5py.File(FORMAT_1 / file) as opened:
        return opened[name][()]


def images(plot):
    return [np.asarray(image.get_array()) for axes in plot.figure.axes for image in axes.images]


def trial_in(plot):
    titles = [plot.figure.get_suptitle(), *(axes.get_title() for axes in plot.figure.axes)]
    return int(next(title for title in titles if "Trial " in title).partition("Trial ")[2].partition(":")[0])


def test_the_gauged_snapshot_is_the_ferromagnets_times_the_gauge_shown():
    ferromagnet, gauged, gauge = images(snapshots.both_models([load(SAMPLES[1])], seed=1))
    np.testing.assert_array_equal(ferromagnet, raw(SAMPLES[1], "test/spins")[0])
    np.testing.assert_array_equal(gauge, raw(DENSE, "gauges")[0, 0])
    np.testing.assert_array_equal(gauged, ferromagnet * gauge)


def test_the_samplers_points_are_the_mean_energies():
    points = sampler.validation(list(map(load, SAMPLES))).figure.axes[0].containers[0].lines[0].get_xydata()
    spins = [np.concatenate([raw(file, f"{chain}/spins") for chain in ("train", "test")]) for file in SAMPLES]
    energies = [np.mean(list(map(ising_energy, each))) / 16 for each in spins]
    np.testing.assert_allclose(points.astype(float), np.c_[[0.1, 0.5], energies])


def test_the_sketch_has_the_networks_sizes():
    texts = [
        text.get_text()
        for text in architectures.convolutional(load("gauge/cnn/layers.h5")).figure.axes[0].texts
    ]
    assert {"4×4×2\n8 weights", "2\n64 weights", "2\n6 weights"} < set(texts)


@pytest.mark.parametrize(
    ("draw", "file", "observable", "scale"),
    [
        (hidden_units.against_magnetization, DENSE, "magnetization", 1),
        (hidden_units.against_energy, CONVOLUTIONAL, "energy", 16),
    ],
)
def test_hidden_inputs_stand_against_their_own_samples(draw, file, observable, scale):
    plot = draw(load(file))
    expected = raw(file, "hidden_input")[trial_in(plot)].T
    for line, inputs in zip(plot.figure.axes[0].lines, expected, strict=True):
        np.testing.assert_array_equal(
            line.get_xydata(), np.c_[raw(file, f"test/{observable}") / scale, inputs]
        )


def test_weight_maps_are_the_kernels_columns_beside_their_gauge():
    plot = weights.dense_weights(load(DENSE))
    *maps, gauge = images(plot)
    np.testing.assert_array_equal(
        np.reshape(maps, (3, 16)).T, raw(DENSE, "weights/hidden.kernel")[trial_in(plot)]
    )
    np.testing.assert_array_equal(gauge, raw(DENSE, "gauges")[trial_in(plot), 0])


def test_filters_are_drawn_as_keras_holds_them():
    plot = weights.filters(load(CONVOLUTIONAL))
    kernel = raw(CONVOLUTIONAL, "weights/filters.kernel")[trial_in(plot)]
    np.testing.assert_array_equal(np.stack(images(plot)[:2], axis=-1), kernel[:, :, 0])


def test_the_sum_of_gauges_is_that_of_their_couplings():
    plot = gauge_sums.beside_reconstruction(load(CONVOLUTIONAL))
    np.testing.assert_array_equal(
        images(plot)[1::2], sum(map(couplings, raw(CONVOLUTIONAL, "gauges")[trial_in(plot)]))
    )


def test_the_histogram_has_a_unit_of_height_for_each_trial_at_its_error():
    bars = histograms.reconstruction_errors(load(SCORES)).figure.axes[0].containers[0]
    assert [bar.get_x() for bar in bars for _ in range(int(bar.get_height()))] == sorted(raw(SCORES, "wrong"))


def test_failures_show_the_second_attempts_and_the_confusion():
    retries = "gauge/fnn/gauges1/retries4.h5"
    plot = failures.failures(
        {"fnn": {"gauge": load(SCORES), "several": load(SCORES), "retries": load(retries)}}
    )
    np.testing.assert_array_equal(plot.figure.axes[1].lines[1].get_xdata(), raw(retries, "first_wrong"))
    np.testing.assert_allclose(images(plot)[0], raw(SCORES, "confusion") / (4 * 6))


def words_on(plot):
    return "\n".join([plot.figure.get_suptitle(), *(axes.get_title() for axes in plot.figure.axes)])


def test_a_figure_states_its_lattice_and_quotes_the_paper_only_under_its_protocol():
    ours, papers = (
        words_on(histograms.reconstruction_errors(load(SCORES), given)) for given in (False, True)
    )
    assert "L = 4" in ours and "paper" not in ours and "paper: over 75%" in papers
    scores = dict.fromkeys(["ferro", "gauge"], load(SCORES)) | {"several": score([load(CONVOLUTIONAL)])}
    table = summary.summarize({"fnn": scores, "cnn": scores}, {"fnn": False, "cnn": True}).set_index(
        "quantity"
    )
    assert np.isnan(table.paper["fnn_accuracy_ferro"]) and table.paper["cnn_accuracy_ferro"] == 0.957


@pytest.mark.parametrize("draw", [weights.dense_weights, hidden_units.against_magnetization])
def test_a_figure_says_when_its_network_has_learned_nothing(draw):
    block = load(DENSE)
    guessing, knowing = np.zeros_like(block.prediction), np.tile(block.test.label, (len(block.trial), 1))
    assert "learned nothing: accuracy 0.5" in words_on(draw(replace(block, prediction=guessing)))
    assert "learned nothing" not in words_on(draw(replace(block, prediction=knowing)))


def test_the_gauge_test_shows_each_verdict_and_the_probes_map_beside_the_truth():
    scores, truth = load(SCORES), couplings(raw(DENSE, "gauges")[0, 0])
    probes = Probes(np.array([1, 0.5, 0.75, 0.75]), 2, np.where(np.eye(4), -1, 1) * truth, truth)
    results = {"ferro": scores, "gauge": scores, "probes": probes, "layers": load("gauge/cnn/layers.h5")}
    plot = gauge_test.verdicts({"mine": results})
    np.testing.assert_array_equal(images(plot), [probes.field[0], truth[0]])
    assert plot.table.bonds_found.item() == plot.figure.axes[0].patches[2].get_width() == 0.75
    assert f"mine: {plot.table.verdict.item()}" in words_on(plot) and "Probe, trial 2" in words_on(plot)


def test_scores_print_briefly_and_plot_each_trials_accuracy():
    scores, accuracies = load(SCORES), raw(SCORES, "accuracy")
    assert len(repr(scores).splitlines()) < 8 and scores.to_frame().accuracy.tolist() == accuracies.tolist()
    axes = scores.plot(Figure().subplots())
    assert [bar.get_height() for bar in axes.containers[0]] == np.histogram(accuracies, "sqrt")[0].tolist()
    assert axes.lines[0].get_xdata()[0] == pytest.approx(accuracies.mean())
