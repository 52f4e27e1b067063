import json
import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest
import scipy.io

from isinglass.data import columns
from isinglass.data.snapshots import checked_snapshots, load_snapshots
from isinglass.ising.lattice import Lattice

FOREIGN = Path(__file__).parents[1] / "fixtures/foreign"
RNG = np.random.default_rng(0)
SPINS = RNG.choice(np.int8([-1, 1]), (45, 8, 8))
TEMPERATURES = RNG.permutation(np.repeat([2.2, 1.7, 2.269], [10, 20, 15]))


@pytest.fixture(params=["mine.npz", "mine.h5", "mine.mat"])
def write(request, tmp_path):
    def write(**arrays):
        path = tmp_path / request.param
        if path.suffix == ".npz":
            np.savez_compressed(path, **arrays)
        elif path.suffix == ".mat":
            scipy.io.savemat(path, arrays)
        else:
            with h5py.File(path, "w") as file:
                file.update(arrays)
        return path

    return write


LAYOUTS = {
    "shaped": SPINS,
    "floats": SPINS.astype(np.float32),
    "0 and 1": (SPINS > 0).astype(np.uint8),
    "booleans": SPINS > 0,
    "flattened": SPINS.reshape(45, 64),
    "channels last": SPINS[..., None],
    "channels first": SPINS[:, None],
    "Fortran's order": np.asfortranarray(SPINS),
}


@pytest.mark.parametrize("stored", LAYOUTS.values(), ids=LAYOUTS)
def test_every_layout_gives_the_same_spins_in_the_files_order(write, stored):
    path = write(X=stored, T=TEMPERATURES.astype(np.float32)[:, None], energy=np.zeros(45))
    for spins, betas in load_snapshots(path, spins="X", temperature="T"), load_snapshots(path):
        np.testing.assert_array_equal(spins, SPINS, strict=True)
        np.testing.assert_array_equal(betas, 1 / TEMPERATURES, strict=True)


def test_beta_is_taken_as_it_stands_and_may_be_zero(write):
    given = np.repeat([0, np.log1p(2**0.5) / 2, 1], 15)
    np.testing.assert_array_equal(load_snapshots(write(X=SPINS, K=given), beta="K")[1], given)
    np.testing.assert_array_equal(load_snapshots(write(X=SPINS, beta=given))[1], given)


def test_temperatures_that_differ_only_by_rounding_are_one_class():
    sums = [0.1 + 0.2, 0.3, float(np.float32(0.3)), 0.30001, 0.30001]
    betas = checked_snapshots(SPINS, np.repeat(sums, 9), "square")[1]
    np.testing.assert_array_equal(betas, np.repeat([0.3, 0.30001], [27, 18]))


def test_the_lattice_decides_the_shape_of_flattened_samples():
    spins, _ = checked_snapshots(SPINS.reshape(45, 64), 1 / TEMPERATURES, "cubic")
    np.testing.assert_array_equal(spins, SPINS.reshape(45, 4, 4, 4))


def changed(array, index, value):
    copy = array.astype(float)
    copy[index] = value
    return copy


REFUSED = {
    "Potts": ({"X": changed(SPINS, (7, 1, 2), 2)}, "sample 7 holds 2"),
    "vacancies": ({"X": changed(SPINS, (7, 1, 2), 0)}, "sample 7 holds 0"),
    "NaN spin": ({"X": changed(SPINS, (7, 1, 2), np.nan)}, "sample 7 holds nan"),
    "NaN temperature": ({"T": changed(TEMPERATURES, 3, np.nan)}, "sample 3 has the temperature nan"),
    "negative temperature": ({"T": changed(TEMPERATURES, 3, -1)}, "sample 3 has the temperature -1"),
    "classes for temperatures": ({"T": np.arange(45) % 2}, "sample 0 has the temperature 0"),
    "one temperature": ({"T": np.full(45, 2.0)}, r"one temperature \(β = 0.5\)"),
    "too few": ({"T": changed(TEMPERATURES, 3, 4)}, "too few samples at β = 0.25: there are 1,"),
    "a list of temperatures": ({"T": [1.7, 2.2, 2.269]}, "45 samples but 3 temperatures"),
    "rectangles": ({"X": SPINS.reshape(45, 4, 16)}, r"shape \(45, 4, 16\)"),
    "cubes": ({"X": SPINS.reshape(45, 4, 4, 4)}, "is `lattice` right"),
    "no square number": ({"X": SPINS.reshape(45, 64)[:, :60]}, r"shape \(45, 60\)"),
    "two stacks": ({"Y": SPINS}, "name one of its arrays .* as `spins`"),
    "both scales": ({"beta": 1 / TEMPERATURES}, "as `temperature` or as `beta`"),
}


@pytest.mark.parametrize(("arrays", "cause"), REFUSED.values(), ids=REFUSED)
def test_faulty_snapshots_are_refused_with_the_cause(write, arrays, cause):
    with pytest.raises(ValueError, match=f"mine.*: .*{cause}"):
        load_snapshots(write(**{"X": SPINS, "T": TEMPERATURES} | arrays))


def test_faulty_arguments_and_files_are_refused(write, monkeypatch):
    path = write(X=SPINS, T=TEMPERATURES)
    with pytest.raises(ValueError, match="not both"):
        load_snapshots(path, temperature="T", beta="T")
    with pytest.raises(ValueError, match="no column or array is named 'S'"):
        load_snapshots(path, spins="S")
    monkeypatch.setattr(columns, "MAX_BYTES", 1000)
    with pytest.raises(ValueError, match="the limit is 1,000"):
        load_snapshots(path)


def test_pickles_are_never_read(tmp_path):
    np.savez(tmp_path / "mine.npz", X=SPINS.astype(object), T=TEMPERATURES)
    for name in "mine.npz", "mine.pkl":
        with pytest.raises(ValueError, match="pickle"):
            load_snapshots(tmp_path / name)


@pytest.mark.parametrize("lattice", ["square", "cubic"])
def test_mcisings_snapshots_have_the_energies_that_it_measured(lattice):
    spins, betas = load_snapshots(path := FOREIGN / f"mcising_{lattice}.h5", lattice=lattice)
    geometry = Lattice(lattice, 4)
    assert spins.shape == (36, *geometry.shape)
    with h5py.File(path) as file:
        for temperature in 2, 3, 10.5:
            energies = geometry.energy(spins[betas == 1 / temperature]) / geometry.sites
            np.testing.assert_allclose(energies, file[f"T={temperature:.6f}/energy"])


@pytest.mark.parametrize(
    ("sampled", "asked", "cause"),
    [
        ("square", "triangular", "sampled a square lattice"),
        ("triangular", "triangular", "twist"),
        ("honeycomb", "honeycomb", "L × 2L"),
        ("chain", "square", "sampled a chain"),
    ],
)
def test_mcisings_lattice_must_be_the_one_asked_for(tmp_path, sampled, asked, cause):
    with h5py.File(path := shutil.copy(FOREIGN / "mcising_square.h5", tmp_path), "a") as file:
        file["metadata"].attrs["config_json"] = json.dumps({"lattice": {"lattice_type": sampled}})
    with pytest.raises(ValueError, match=cause):
        load_snapshots(path, lattice=asked)
