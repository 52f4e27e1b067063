"""The memory and time of densities of states. The coefficients were fitted to measured runs."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from isinglass.dos.limits import MAX_ENUMERATED_WEIGHTS, Shape
from isinglass.dos.loads import LARGEST_ENUMERATED, Scan
from isinglass.dos.sweeps.pooled import Images, UserFile
from isinglass.dos.sweeps.specs import CurveSpec
from isinglass.papers.dos.catalogue import with_exact_twins
from isinglass.study.dos.settings import DosSettings
from isinglass.study.tasks import ConfigError, Needs


def curves(specs: Sequence[CurveSpec], settings: DosSettings) -> Needs:
    """Allows a processor three times slower than measured, and no gain from threads."""
    seconds = [_most_seconds(spec, settings) for spec in specs]
    working_mb = max(_working_mb(spec, settings) for spec in specs)
    return Needs(
        mem_mb=400 + stored_mb(specs) + working_mb,
        minutes=5 + 3 * sum(seconds) / 60,
        # Many short curves are better spread over jobs; only long ones share out their walkers.
        threads=min(settings.threads, settings.walkers) if max(seconds) > 100 else 1,
    )


def engine_check(sweep: list[CurveSpec], settings: DosSettings) -> Needs:
    """Each curve runs twice and is enumerated, and the Ising model counts as one more."""
    unlimited = sweep[0].model_copy(update={"max_moves": None})
    return curves([*sweep, *with_exact_twins(sweep), unlimited], settings)._replace(threads=1)


def stored_mb(specs: Sequence[CurveSpec]) -> float:
    """Of one family. A user's file counts too, since on a cluster each job reads it to learn these needs."""
    file = _shape_of_file(specs[0]) if isinstance(specs[0], UserFile) else Shape(0, 0)
    return (
        sum(_stored_bytes(spec, _shape(spec)) for spec in specs) + 32 * file.patterns * file.features
    ) / 1e6


def _stored_bytes(spec: CurveSpec, shape: Shape) -> float:
    """The patterns, the jackknife's curves, and the examples."""
    levels = shape.patterns * (256 + spec.examples * shape.weight_count)
    return 8 * (shape.patterns + spec.test_patterns) * shape.features + levels


def capacity(scan: Scan) -> Needs:
    """Allows a processor three times slower than measured."""
    moves = 2**scan.features / 4 if scan.features <= LARGEST_ENUMERATED else scan.max_moves
    seconds = scan.draws * sum(0.02 + 1e-9 * moves * (2 + 0.04 * patterns) for patterns in scan.patterns)
    return Needs(500 + 32e-6 * scan.features * (scan.patterns[-1] + scan.test_patterns), 5 + 3 * seconds / 60)


def _shape(spec: CurveSpec) -> Shape:
    if not isinstance(spec, UserFile):
        return spec.shape
    file = _shape_of_file(spec)
    return spec.shape._replace(patterns=spec.patterns or file.patterns, features=file.features)


def _shape_of_file(spec: UserFile) -> Shape:
    return _read_shape(spec.file, **spec.reading)


@cache
def _read_shape(file: Path, **options: object) -> Shape:
    """Only the reader knows how many values a file holds."""
    from isinglass.data.user import read_dataset  # pandas would slow down every other plan

    try:
        return Shape(*read_dataset(file, **options).inputs.shape)  # type: ignore[arg-type]
    except (OSError, ValueError) as error:
        raise ConfigError(f"dos: {error}") from None


def _most_seconds(spec: CurveSpec, settings: DosSettings) -> float:
    """If the curve runs to its last move."""
    shape = _shape(spec)
    outputs = 2 + shape.classes if shape.hidden else 1
    if spec.schedule == "exact":
        return (
            1e-9
            * 2 ** min(shape.weight_count, MAX_ENUMERATED_WEIGHTS)
            * (0.5 + 0.008 * shape.patterns * (shape.classes - 1))
        )
    nanoseconds_per_move = (10 if shape.hidden else 2) + 0.04 * shape.patterns * outputs
    return 1e-9 * (spec.max_moves or settings.max_moves) * nanoseconds_per_move


def _working_mb(spec: CurveSpec, settings: DosSettings) -> float:
    patterns, features, hidden, classes = _shape(spec)
    cloned = 7000 * classes if isinstance(spec, Images) and spec.clone != "real" else 0
    walkers = max(32, settings.walkers) * (16 * patterns * (hidden + 16) + 4 * max(1, hidden) * features)
    # Some hundreds of packed samples of each level, held twice while they are joined, and the examples.
    samples = patterns * (64 + 4 * spec.examples) * (_shape(spec).weight_count + 256) * spec.is_observed
    return 1e-6 * (32 * (patterns + spec.test_patterns + cloned) * features + walkers + samples)
