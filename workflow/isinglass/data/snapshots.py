"""A user's own Monte Carlo snapshots, from NPZ, HDF5 or MATLAB files, or from mcising's results."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from isinglass.data.arrays import open_arrays, read_array
from isinglass.data.columns import blaming, check_size, find
from isinglass.ising.lattice import Lattice, Spins
from isinglass.store.files import PathLike

FEWEST_SAMPLES = 10  # at each temperature
_SPINS_AT_ONCE = 1 << 18
_SAME_TEMPERATURE = 1e-6  # relative: a few roundings of a float32
_USUAL_NAME = re.compile(r"(.*/)?(t|temps?|temperatures?|(?P<beta>betas?|β))", re.I)
_MCISING_NAME = re.compile(r"T=[\d.]+/(configurations|energy)")
# Neither has the bonds of the lattice of that name here, however its sites are renumbered.
_MCISING_TORI = {"triangular": "closes its torus with a twist", "honeycomb": "has L × 2L sites"}


def load_snapshots(
    path: PathLike,
    spins: str | None = None,
    temperature: str | None = None,
    beta: str | None = None,
    lattice: str = "square",
) -> tuple[Spins, NDArray[np.float64]]:
    """Read snapshots as int8 ±1 of the shape (samples, *lattice), and a β for each, in the file's order.

    `spins` names an array of ±1 or of 0 and 1, shaped or flattened, and either `temperature` or `beta` one
    with a value for each sample. No names are needed for mcising's results, or where only one array has
    several axes and only one is called T or beta. Any other file raises a ValueError that says why.
    """
    path = Path(path).expanduser()
    if temperature is not None and beta is not None:
        raise ValueError("give either `temperature` or `beta`, not both")
    with blaming(path):
        if path.suffix.lower() not in (".npz", ".h5", ".hdf5", ".mat"):
            raise ValueError("the name must end in .npz, .h5, .hdf5 or .mat; pickles are never read")
        with open_arrays(path) as arrays:
            if any(map(_MCISING_NAME.fullmatch, arrays)) and path.suffix.lower() in (".h5", ".hdf5"):
                return checked_snapshots(*_mcising_results(arrays, lattice), lattice)
            return checked_snapshots(*_named_arrays(arrays, spins, temperature, beta), lattice)


def checked_snapshots(spins: ArrayLike, betas: ArrayLike, lattice: str) -> tuple[Spins, NDArray[np.float64]]:
    """Int8 ±1 in the lattice's shape, and β with one value for each temperature; or a ValueError."""
    signs, betas = _signs(_shaped(np.asarray(spins), lattice)), _classes(betas, "β")
    if len(betas) != len(signs):
        raise ValueError(
            f"there are {len(signs):,} samples but {len(betas):,} temperatures; each needs its own"
        )
    if np.isinf(betas).any():
        raise ValueError(f"sample {np.isinf(betas).argmax()} has the temperature 0, or an infinite β")
    values, counts = np.unique(betas, return_counts=True)
    if len(values) < 2:
        raise ValueError(
            f"all samples have one temperature (β = {values[0]:g}); a network needs two to tell apart"
        )
    if counts.min() < FEWEST_SAMPLES:
        raise ValueError(
            f"too few samples at β = {values[counts.argmin()]:g}: there are {counts.min()}, and each "
            f"of the {len(values):,} temperatures needs at least {FEWEST_SAMPLES}"
        )
    return signs, betas


def _named_arrays(
    arrays: Mapping[str, Any], spins: str | None, temperature: str | None, beta: str | None
) -> tuple[NDArray, NDArray]:
    names = list(arrays)
    usual = [found for name in names if (found := _USUAL_NAME.fullmatch(name))]
    given = beta if temperature is None else temperature
    if given is None and len(usual) != 1:
        raise ValueError(f"name one of its arrays {names[:12]} as `temperature` or as `beta`")
    scale = usual[0].string if given is None else names[find(given, names)[0]]
    values = read_array(arrays, scale)
    is_beta = bool(usual[0]["beta"]) if given is None else beta is not None
    if spins is None:
        arrays = dict(arrays)  # an NPZ file would unpack them anew for each look
        stacks = [name for name in names if sum(n > 1 for n in arrays[name].shape) > 1]
        if len(stacks) != 1:
            raise ValueError(f"name one of its arrays {names[:12]} as `spins`")
        spins = stacks[0]
    with np.errstate(divide="ignore"):
        betas = values if is_beta else 1 / _classes(values, "temperature")
    return read_array(arrays, names[find(spins, names)[0]]), betas


def _mcising_results(arrays: Mapping[str, Any], lattice: str) -> tuple[NDArray, NDArray]:
    """A group for each temperature, and the run's configuration as JSON."""
    chains = [array for name, array in arrays.items() if name.endswith("/configurations")]
    if not chains:
        raise ValueError("mcising stored no configurations in it; run it with store_configs=True")
    config = json.loads(chains[0].file["metadata"].attrs["config_json"])
    if (sampled := config["lattice"]["lattice_type"]) in _MCISING_TORI:
        raise ValueError(
            f"mcising's {sampled} lattice {_MCISING_TORI[sampled]}, so it cannot be laid out as ours"
        )
    if sampled != lattice:
        raise ValueError(f"mcising sampled a {sampled} lattice, but `lattice` is {lattice!r}")
    check_size(size=sum(chain.nbytes for chain in chains))
    chains.sort(key=lambda chain: -chain.parent.attrs["temperature"])
    betas = [1 / chain.parent.attrs["temperature"] for chain in chains]
    return np.concatenate(chains), np.repeat(betas, [len(chain) for chain in chains])


def _shaped(spins: NDArray, lattice: str) -> NDArray:
    dimensions = Lattice(lattice, 2).dimensions
    axes = tuple(length for length in spins.shape[1:] if length != 1)  # a channel may stand on either side
    size = round(math.prod(axes) ** (1 / dimensions))
    if not spins.size or axes not in ((size,) * dimensions, (size**dimensions,)):
        raise ValueError(
            f"the spins have the shape {spins.shape}, but samples of a {lattice} lattice have "
            f"(samples{', L' * dimensions}), or that flattened; is `lattice` right?"
        )
    return spins.reshape(len(spins), *Lattice(lattice, size).shape)


def _signs(spins: NDArray) -> Spins:
    if spins.dtype.kind not in "biuf":
        raise ValueError(f"the spins must be numbers, not {spins.dtype}")
    down = -1 if np.fmin.reduce(spins, axis=None) < 0 else 0
    signs = np.empty(spins.shape, np.int8)
    step = -(-_SPINS_AT_ONCE // spins[0].size)
    for start in range(0, len(spins), step):
        part = spins[start : start + step]
        if not (sound := (up := part == 1) | (part == down)).all():
            first = np.unravel_index(sound.argmin(), part.shape)
            raise ValueError(
                f"the spins must be all ±1, or all 0 and 1, but sample {start + first[0]} holds {part[first]}"
            )
        signs[start : start + step] = 2 * up.view(np.int8) - 1
    return signs


def _classes(given: ArrayLike, quantity: str) -> NDArray[np.float64]:
    """As float64, with values that differ only by rounding made equal."""
    values = np.atleast_1d(np.squeeze(given))
    if values.dtype.kind not in "iuf" or values.ndim != 1:
        raise ValueError(
            f"expected a number as each sample's {quantity}, not {values.dtype} of the shape {values.shape}"
        )
    if not (sound := values >= 0).all():
        raise ValueError(f"sample {sound.argmin()} has the {quantity} {values[sound.argmin()]}")
    distinct, which = np.unique(values, return_inverse=True)
    # A float32 stands for its shortest decimal, as 2.2 and not 2.2000000477, even once it has been widened.
    narrow = distinct if distinct.dtype == np.float16 else distinct.astype(np.float32)
    meant = np.where(narrow == distinct, narrow.astype(str).astype(np.float64), distinct)
    is_new = np.r_[True, meant[1:] > meant[:-1] * (1 + _SAME_TEMPERATURE)][: len(meant)]
    return meant[is_new][np.cumsum(is_new) - 1][which]
