"""A recipe as a user writes it, and the defaults that complete it for given samples."""

import math
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from isinglass.gauge.recipe import (
    BY_LAYER,
    CONVOLUTIONAL,
    DENSE,
    MOST_EPOCHS,
    BlockSize,
    CommonKeys,
    Epochs,
    Rate,
    Recipe,
    Strength,
    layer_of,
)
from isinglass.schema import Count

Trials = Annotated[Count, Field(le=100_000)]
_AUTO = BeforeValidator(lambda value: None if value == "auto" else value)
# What the defaults were tuned on: the paper's lattice and samples, in batches of this size.
_SITES, _SAMPLES, _BATCH = 4096, 18_000, 256
_FULL_BLOCK = {DENSE: 125, CONVOLUTIONAL: 128}


def _block_size(architecture: str, sites: int, trials: int) -> int:
    """On a small lattice it takes more trials to outlast a job's start. Under 16, a step only reads its batch."""
    widest = _FULL_BLOCK[architecture] * min(max(1, _SITES // sites), 8)
    return min(max(trials, 16), widest)


def _defaults(architecture: str, sites: int, samples: int) -> dict[str, Any]:
    """A hidden unit sums over all sites, so its weights shrink as the lattice grows, and so must their steps.

    A penalty on their squares has to grow to keep its effect.
    """
    n = sites / _SITES
    if architecture == DENSE:
        # At a constant rate, the noise of the last steps flips a few of very many sites: more and finer steps.
        patience = max(1, math.sqrt(n))
        return {
            "epochs": 12 * patience,
            "learning_rate": 1e-3 / math.sqrt(n) / patience**1.5,
            "layer_rates": {"output": 3e-3},
            "l2": {"hidden": 2 * n},
        }
    if architecture == CONVOLUTIONAL:
        # It has eight weights for each site, and with fewer samples would learn their noise.
        scarcity = min(max(1, _SAMPLES / samples) ** 0.75, 6)
        return {
            "hidden_units": 2,
            "epochs": 16,
            "learning_rate": 2.6e-4 / n,
            "layer_rates": {"filters": 2e-3, "output.kernel": 2.2, "output.bias": 0.8},
            "beta_2": 0.985,
            "warmup": {"filters": 0.2, "output": 0.045},
            "cosine_decay": True,
            "l2": {"hidden": 3.6 * n * scarcity, "filters": 8 * n * scarcity},
            "l2_ramp": 1.0,
        }
    return {}


class NetworkSettings(CommonKeys):
    """A network's trials and recipe. Blocks, epochs, rates and penalties may be `auto`, which is None here."""

    trials: Trials | None = None
    block_size: Annotated[BlockSize | None, _AUTO] = None
    epochs: Annotated[Epochs | None, _AUTO] = None
    learning_rate: Annotated[Rate | None, _AUTO] = None
    layer_rates: Annotated[dict[str, Annotated[Rate | None, _AUTO]], *BY_LAYER] = Field(default_factory=dict)
    l2: Annotated[dict[str, Annotated[Strength | None, _AUTO]], *BY_LAYER] = Field(default_factory=dict)

    def completed(self, sites: int, samples: int, trials: int) -> Recipe:
        """The recipe for this many training samples in all. Whatever is written stays as it is.

        Only `trials` that do not fill a block have a part in it, so that asking for more retrains little.
        """
        values = _defaults(self.architecture, sites, samples)
        if self.source is None:
            values["block_size"] = _block_size(self.architecture, sites, trials)
            values["epochs"] = self._epochs_like(values["epochs"], samples)
        if self.learning_rate is not None and "layer_rates" not in self.model_fields_set:
            # Written by itself, a rate is that of all layers at all steps.
            values = _without(values, "layer_rates", "warmup", "cosine_decay")
        if "l2" in self.model_fields_set and None not in self.l2.values():
            values = _without(values, "l2_ramp")
        for key, written in self.model_dump(include=set(Recipe.model_fields), exclude_unset=True).items():
            if isinstance(written, dict):
                values[key] = _filled(written, values.get(key, {}))
            elif written is not None:
                values[key] = written
        return Recipe(**values)

    def _epochs_like(self, epochs: float, samples: int) -> int:
        """As many steps as the paper's samples take in these epochs, and with small batches as many samples."""
        steps = epochs * math.ceil(_SAMPLES / _BATCH)
        return min(MOST_EPOCHS, math.ceil(steps / math.ceil(samples / max(self.batch_size, _BATCH))))


def _without(values: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in values.items() if key not in keys}


def _filled(written: dict[str, float | None], defaults: dict[str, float]) -> dict[str, float]:
    """`auto` for a layer brings in the defaults of all its weights, and for a weight that of its layer."""
    wanted = {name for name, value in written.items() if value is None}
    automatic = {name: defaults[layer_of(name)] for name in wanted if layer_of(name) in defaults}
    automatic |= {name: value for name, value in defaults.items() if wanted & {name, layer_of(name)}}
    return automatic | {name: value for name, value in written.items() if value is not None}
