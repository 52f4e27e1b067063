import numpy as np
import pytest
from matplotlib.figure import Figure

import isinglass as ig
from isinglass.criticality.parameters import Scan
from isinglass.criticality.results import ScanOutputs
from isinglass.criticality.sampling import sample_scan
from isinglass.criticality.scaling import critical_point_from, extrapolate
from isinglass.ising.lattice import Lattice
from isinglass.ising.reweighting import Histograms
from isinglass.papers.criticality.figure import finite_size_scaling

SIZES = np.array([8.0, 12, 16, 24, 32])


def test_reweighting_gives_the_exact_energy_between_the_sampled_temperatures():
    betas = np.array([0.6, 0.48, 0.44, 0.40, 0.36, 0.05])  # the outer two overlap little with the rest
    energies = np.array(
        [Lattice("square", 16).energy(ig.sample_ising(16, beta, 8000, 6, 100)) for beta in betas]
    )
    histograms = Histograms(betas, energies)
    for beta in (0.38, 0.42, 0.46):
        mean = histograms.mean(histograms.by_level(energies / 256), beta)
        assert mean == pytest.approx(
            ig.exact_thermodynamics(16, beta).energy, abs=0.007
        )  # 4 errors of one chain


@pytest.mark.parametrize(("tc", "nu"), [(2.27, 1.0), (4.5, 0.63)])
def test_the_fit_finds_any_exponent_and_its_errors_cover_the_scatter(tc, nu):
    rng, fits = np.random.default_rng(0), []
    for _ in range(200):
        crossing = ig.Estimate(tc + 2 * SIZES ** (-1 / nu) + rng.normal(0, 1e-3, 5), np.full(5, 1e-3))
        slope = SIZES ** (1 / nu) * (1 + rng.normal(0, 0.01, 5))
        fits.append([tuple(each) for each in extrapolate(SIZES, crossing, ig.Estimate(slope, 0.01 * slope))])
    values, errors = np.transpose(fits)
    for value, error, truth in zip(values, errors, (tc, nu), strict=True):
        assert value.mean() == pytest.approx(truth, abs=4 * value.std() / np.sqrt(200))
        assert value.std() < np.median(error) < 3 * value.std()  # the choice of fit adds to the noise


def test_a_correction_to_scaling_shows_in_the_error():
    crossing = ig.Estimate(2 + 1 / SIZES + 3 / SIZES**2, np.full(5, 1e-6))
    tc, _ = extrapolate(SIZES, crossing, ig.Estimate(SIZES, 1e-6 * SIZES))
    assert 0.01 < abs(tc.value - 2) < 2 * tc.error


def scans_without_networks(lattice, sizes, **options):
    """A threshold on |m| stands in for both networks."""
    for size in sizes:
        samples = sample_scan(
            size, Scan(lattice=lattice, samples=1500, temperatures=12, train_samples=16, **options), 1
        )
        spins, geometry = samples.spins(np.arange(12)), Lattice(lattice, size)
        magnetization = geometry.magnetization(spins).reshape(12, -1)
        output = dict.fromkeys(["ferro", "gauge"], np.repeat([np.abs(magnetization) > 0.5], 6, axis=0))
        yield ScanOutputs(
            lattice, size, samples.temperature, geometry.energy(spins).reshape(12, -1), magnetization, output
        )


@pytest.fixture(scope="module")
def cubic():
    return critical_point_from(list(scans_without_networks("cubic", [4, 6, 8, 12])))


def test_binders_cumulant_finds_the_cubic_lattices_point_and_exponent(cubic):
    for found, truth, precision in ((cubic.binder.tc, 4.511523, 0.03), (cubic.binder.nu, 0.630, 0.1)):
        assert abs(found.value - truth) < 3 * found.error < 3 * precision


def test_the_figure_and_its_table_show_the_measured_curves_and_the_fitted_collapse(cubic):
    plot = finite_size_scaling(cubic)
    curves, collapse = (plot.figure.axes[panel].containers[-1].lines[0].get_xydata() for panel in (2, 5))
    rows = plot.table.query("method == 'binder' and size == 12")
    np.testing.assert_allclose(curves.astype(float), rows[["temperature", "value"]])
    assert rows.value.iloc[0] == pytest.approx(2 / 3, abs=0.01) and abs(rows.value.iloc[-1]) < 0.15
    scaled = (rows.temperature - cubic.binder.tc.value) * 12 ** (1 / cubic.binder.nu.value)
    np.testing.assert_allclose(collapse.astype(float), np.c_[scaled, rows.value])


def test_a_critical_point_prints_plots_tabulates_and_is_stored(cubic, tmp_path):
    ig.save(tmp_path / "point.h5", cubic)
    back, axes = ig.load(tmp_path / "point.h5"), Figure().subplots()
    assert repr(back) == repr(cubic) and len(repr(back).splitlines()) == 4
    assert back.plot(axes, "binder") is axes and len(axes.containers) == 4
    assert back.to_frame().set_index("quantity").loc["nu_binder"].tolist()[:3] == [0.63, *cubic.binder.nu]


def test_windows_on_one_side_of_the_transition_are_refused():
    with pytest.raises(ValueError, match="at L = 8 there is no transition between T = 3 and 4"):
        critical_point_from(list(scans_without_networks("square", [8, 10, 12], cold=(2.8, 3))))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"sizes": [8, 16]}, "sizes"),
        ({"sizes": [8, 9, 12], "lattice": "honeycomb"}, "even"),
        ({"cold": [1, 5]}, "must lie between"),
        ({"samples": 10**8}, "the limit is"),
        ({"trails": 8}, "did you mean trials"),
    ],
)
def test_bad_arguments_are_refused_before_any_work(options, cause):
    with pytest.raises(ValueError, match=cause):
        ig.critical_point(**options)
