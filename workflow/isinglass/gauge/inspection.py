"""Stored trials as a DataFrame, or as plain Keras models."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from isinglass.gauge.backend import require_tensorflow
from isinglass.gauge.recipe import Recipe
from isinglass.gauge.results import Scores, TrainedBlock
from isinglass.gauge.scoring import score
from isinglass.gauge.user_code import Builder
from isinglass.store.files import PathLike
from isinglass.store.hdf5 import load, load_identity
from isinglass.store.identity import Identity

if TYPE_CHECKING:
    import keras


def load_trials(path: PathLike) -> pd.DataFrame:
    """One row for each trial of an experiment's scores file, or of a single block."""
    if Path(path).is_dir():
        files = ", ".join(sorted(file.name for file in Path(path).glob("scores*.h5")))
        raise ValueError(
            f"{path} is a folder; name one of its blocks, or of its scores ({files or 'none yet'})"
        )
    result = load(path)
    if isinstance(result, TrainedBlock):
        return score([result]).to_frame().assign(block=load_identity(path).parameters["block"])
    if not isinstance(result, Scores):
        raise ValueError(f"{path} holds {type(result).__name__}, not trials")
    return result.to_frame()


def _experiment(block: Identity) -> Identity:
    return replace(block, parameters={**block.parameters, "block": None})


def load_model(experiment: PathLike, trial: int, build: Builder | None = None) -> keras.Model:
    """A trained trial as a plain Keras model, from a folder such as results/gauge/fnn/gauges1 or a file in it.

    The model takes gauged spins of shape (batch, L, L, 1), with a third L on the cubic lattice. For a network
    of your own, pass the function that builds it: a result file never gets to choose code to run.
    """
    require_tensorflow()
    from isinglass.gauge.networks import build_network  # TensorFlow is slow to import, and tables do without

    folder = Path(experiment).parent if Path(experiment).is_file() else Path(experiment)
    if not (folder / "block0.h5").is_file():
        raise ValueError(f"{folder} has no block0.h5; ask Snakemake for that file")
    first = load_identity(folder / "block0.h5")
    recipe = Recipe(**first.parameters["recipe"])
    path = folder / f"block{trial // recipe.block_size}.h5"
    if not path.is_file() or trial not in (block := load(path)).trial:
        raise ValueError(f"trial {trial} has not been trained in {folder}")
    if changes := _experiment(load_identity(path)).changes_to(_experiment(first)):
        raise ValueError(
            f"trial {trial} is left over from another run than block0.h5 in {folder}: {changes[0]}"
        )
    if build is None and recipe.source is not None:
        raise ValueError(
            f"{folder} holds a network of your own; pass its function, {recipe.architecture}, as build"
        )
    model = build_network(recipe, block.geometry, len(block.test.betas), build)
    model.set_weights([values[trial - block.trial[0]] for values in block.weights.values()])
    return model
