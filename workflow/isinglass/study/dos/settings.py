"""The `dos:` part of the config."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from isinglass.data.formats import find_idx_files
from isinglass.dos.limits import FEWEST_WALKERS, MAX_WALKERS
from isinglass.dos.sweeps.specs import Moves, Tolerance
from isinglass.papers.dos.catalogue import DosFigures
from isinglass.schema import Count, Integer


def _holds_training_files(folder: str) -> str:
    path = Path(folder).expanduser()
    find_idx_files(path)
    return str(path)


ImageFolder = Annotated[str, AfterValidator(_holds_training_files)]
Url = Annotated[str, Field(pattern=r"^https?://")]


class DosSettings(DosFigures):
    mnist_dir: ImageFolder | None = None
    fashion_mnist_dir: ImageFolder | None = None
    download: bool = True
    mnist_url: Url = "https://ossci-datasets.s3.amazonaws.com/mnist/"
    fashion_mnist_url: Url = "http://fashion-mnist.s3-website.eu-central-1.amazonaws.com/"

    tolerance: Tolerance = 0.02
    max_moves: Moves = 3 * 10**9
    walkers: Annotated[Integer, Field(ge=FEWEST_WALKERS, le=MAX_WALKERS)] = 16
    threads: Count = 4

    def image_source(self, name: str) -> dict[str, str | None]:
        folder = getattr(self, f"{name}_dir")
        return {
            "folder": folder,
            "url": getattr(self, f"{name}_url") if self.download and not folder else None,
        }

    def has_full_set(self, name: str) -> bool:
        return any(self.image_source(name).values())

    def precision(self) -> dict[str, Any]:
        return self.model_dump(include={"tolerance", "max_moves", "walkers"})
