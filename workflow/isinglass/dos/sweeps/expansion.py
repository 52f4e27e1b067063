"""A sweep is a curve's spec in which any value may be a list. It stands for all their combinations."""

import itertools
import math
from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from pydantic import Field, PlainSerializer, PlainValidator

from isinglass.dos.sweeps.kinds import KINDS, parse_spec
from isinglass.dos.sweeps.pooled import Pooled
from isinglass.dos.sweeps.specs import CurveSpec
from isinglass.schema import Count, Section

MAX_CURVES = 2_000
_CLONE_DRAWS = 5


class _Draws(Section):
    draws: Annotated[Count, Field(le=MAX_CURVES)]


def expand(sweep: Any, kinds: tuple[str, ...] = tuple(KINDS), **defaults: Any) -> list[CurveSpec]:
    """The distinct curves of a sweep. `draws: n` is short for `draw: [0, ..., n - 1]`."""
    if not isinstance(sweep, Mapping):
        raise ValueError(f"expected keys and values, such as {{data: {kinds[0]}, patterns: [20, 40]}}")
    values = defaults | {key: value for key, value in sweep.items() if value is not None}
    if values.get("data") not in kinds:
        raise ValueError(f"data must be one of {', '.join(kinds)}, not {values.get('data')!r}")
    axes: dict[str, Any] = {key: _axis(key, value, KINDS[values["data"]]) for key, value in values.items()}
    if axes.pop("draws", None) is not None:
        if "draw" in axes:
            raise ValueError("give either draws or draw")
        axes["draw"] = range(_Draws(draws=values["draws"]).draws)
    if (count := math.prod(map(len, axes.values()))) > MAX_CURVES:
        raise ValueError(f"the sweep has {count:,} curves, and the limit is {MAX_CURVES:,}")
    specs = (parse_spec(dict(zip(axes, point, strict=True))) for point in itertools.product(*axes.values()))
    return list({spec.key: spec for spec in specs}.values())


def families_of(specs: Iterable[CurveSpec]) -> dict[str, list[CurveSpec]]:
    """Every curve once, in its family, and in an order that does not depend on the config's."""
    members: dict[str, list[CurveSpec]] = {}
    for (family, _), spec in sorted({spec.key: spec for spec in specs}.items()):
        members.setdefault(family, []).append(spec)
    return members


def _axis(key: str, value: Any, kind: type[CurveSpec]) -> list[Any]:
    if not isinstance(value, list):
        return [value]
    if key in kind.list_keys and not (value and all(isinstance(item, list) for item in value)):
        return [value]
    if not value:
        raise ValueError(f"{key} is an empty list; to leave a sweep out, set the whole sweep to null")
    return value


def _expander(*kinds: str, **defaults: Any) -> PlainValidator:
    return PlainValidator(lambda sweep: expand(sweep, kinds or tuple(KINDS), **defaults))


def _own(sweep: Any) -> list[CurveSpec]:
    """A user's entry is a file unless it says otherwise, and a file comes with several draws of its clones."""
    if not (isinstance(sweep, Mapping) and sweep.get("data") in (None, "file")):
        return expand(sweep)
    defaults: dict[str, Any] = {"data": "file", "clone": ["real", "gm", "iso"]}
    if sweep.get("draw") is not None or sweep.get("draws") is not None:
        return expand(sweep, **defaults)
    specs = expand(sweep, **defaults, draws=_CLONE_DRAWS)
    return [spec for spec in specs if not (isinstance(spec, Pooled) and spec.clone == "real" and spec.draw)]


_Curves = Annotated[list[CurveSpec], PlainSerializer(lambda specs: [spec.plain() for spec in specs])]
Sweep = Annotated[_Curves, _expander()]
GaussianSweep = Annotated[_Curves, _expander("gaussians", data="gaussians")]
CloneSweep = Annotated[_Curves, _expander("mnist", "fashion_mnist", "file")]
IsingSweep = Annotated[_Curves, _expander("ising", data="ising")]
OwnSweep = Annotated[_Curves, PlainValidator(_own)]
