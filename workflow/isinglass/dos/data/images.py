"""MNIST and Fashion-MNIST images as inputs: scaled to [0, 1], resized, and centred."""

from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from isinglass.dos.data.pool import Labelled, Pool
from isinglass.dos.data.recipes import Images
from isinglass.store import load, stored

# The mean over all pixels of the 60,000 training images. As a constant it also serves a part of the set.
GLOBAL_MEANS = {"mnist": 0.13066, "fashion_mnist": 0.28604}


@dataclass(frozen=True)
class ImageSet:
    """Training images with their classes."""

    images: NDArray[np.uint8] = stored("Brightness from 0 to 255", "image", "row", "column")
    labels: NDArray[np.uint8] = stored("Class from 0 to 9", "image")


def resize(images: NDArray, side: int) -> NDArray[np.float64]:
    """Pillow's antialiased bilinear filter. It is linear and separable, so one matrix resizes all images."""
    original = images.shape[-1]
    if side == original:
        return images.astype(np.float64)
    identity = Image.fromarray(np.eye(original, dtype=np.float32))
    shrink = np.asarray(identity.resize((original, side), Image.Resampling.BILINEAR), dtype=np.float64)
    return shrink @ images @ shrink.T


def as_inputs(images: NDArray[np.uint8], side: int, mean: float) -> NDArray[np.float64]:
    return resize(images, side).reshape(len(images), -1) / 255 - mean


@lru_cache(maxsize=1)
def _pool(source: str, name: str, classes: tuple[int, ...], side: int) -> Pool:
    image_set = load(source)
    return Pool(
        image_set.images, image_set.labels, classes, partial(as_inputs, side=side, mean=GLOBAL_MEANS[name])
    )


def build(recipe: Images, seed: int, source: str) -> Labelled:
    pool = _pool(source, recipe.data, recipe.classes, recipe.side)
    try:
        return pool.take(recipe, seed)
    except ValueError as error:  # the recipe was checked against the full set, so this is a part of it
        raise ValueError(
            f"{error}; for the full set, give dos.{recipe.data}_dir or turn dos.download on"
        ) from None
