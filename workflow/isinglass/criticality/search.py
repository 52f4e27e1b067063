"""The critical point in one call."""

from __future__ import annotations

from collections.abc import Sequence

from isinglass.criticality.parameters import Scaling
from isinglass.criticality.results import CriticalPoint
from isinglass.criticality.sampling import sample_scan
from isinglass.criticality.scaling import critical_point_from
from isinglass.ising.lattice import LatticeName
from isinglass.progress import progress


def critical_point(
    sizes: Sequence[int] | None = None, lattice: LatticeName = "square", *, seed: int = 1, **options: object
) -> CriticalPoint:
    """T_c and ν by finite-size scaling of a network's output, as in figures/criticality.pdf.

    Args:
        sizes: Three or more sides L; by default six from 12 to 64, or for the cubic lattice from 6 to 20.
        lattice: "square", "triangular", "honeycomb" or "cubic".
        seed: Fixes the samples, the gauges and the networks.
        options: The other keys of the config's `criticality`: `cold` and `hot` (the ranges of temperature to
            train on), `train_samples`, `temperatures`, `samples`, `interval` and `trials`.
    """
    scaling = Scaling.checked(sizes=sizes, lattice=lattice, **options)
    from isinglass.criticality.outputs import judge_scan  # a refusal need not wait for TensorFlow

    scans = []
    with progress(len(scaling.all_sizes), "critical point", "sizes") as bar:
        for size in scaling.all_sizes:
            scans.append(judge_scan(sample_scan(size, scaling.scan, seed), scaling.trials, seed))
            bar.update()
    return critical_point_from(scans)
