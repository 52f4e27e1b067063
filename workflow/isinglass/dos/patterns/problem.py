"""What each kind of data builds for a curve."""

from typing import NamedTuple

from numpy.typing import NDArray

from isinglass.data.labelled import Labelled


class Problem(NamedTuple):
    inputs: NDArray
    labels: NDArray
    test: Labelled | None = None
    teacher: NDArray | None = None
    dropped_rows: int | None = None  # of a user's file
    dominant_feature: str | None = None
