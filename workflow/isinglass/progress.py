"""Progress of long computations: a bar on a terminal or in a notebook, and a line now and then from a job."""

import sys
from typing import Any, TextIO

from tqdm import tqdm

SECONDS_BETWEEN_LINES = 30.0
_job_options: dict[str, Any] = {}


class _Lines:
    """Turns tqdm's redrawn bar into whole lines, so that parallel jobs can share a screen."""

    def __init__(self, label: str, streams: tuple[TextIO, ...]) -> None:
        self._label, self._streams = label, streams

    def write(self, text: str) -> None:
        if text.strip():
            for stream in self._streams:
                print(f"{self._label}: {text.strip()}", file=stream, flush=True)


def report_as_lines(label: str, *streams: TextIO) -> None:
    _job_options.update(
        file=_Lines(label, streams),
        disable=False,
        delay=SECONDS_BETWEEN_LINES,
        mininterval=SECONDS_BETWEEN_LINES,
        maxinterval=float("inf"),
        miniters=0,
        position=0,  # or a bar within another would move the cursor
        bar_format="{desc} {percentage:.0f}%, {elapsed} gone, about {remaining} left{postfix}",
    )


def progress(total: float, description: str, unit: str, initial: float = 0) -> tqdm:
    """Use as `with progress(n, "sampling", "sweeps") as bar: bar.update(k)`. Short work shows nothing."""
    # None shows the bar on a terminal only, and a notebook's stream is none.
    disable = False if "ipykernel" in sys.modules else None
    options = {"disable": disable, "delay": 1.0, "leave": False, "unit_scale": total > 9999, **_job_options}
    return tqdm(total=total, initial=initial, desc=description, unit=f" {unit}", **options)
