"""Where a study's files lie, and the figures that it can draw."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from isinglass.study.tasks import Files, Needs, Task, once_per_name

FIGURE_FORMATS = ("pdf", "svg", "png")
BEYOND = "Beyond the papers"  # a category of the report


@dataclass(frozen=True)
class Drawing:
    """A figure, drawn by calling `function(**inputs, **parameters)` for a Plot.

    The function gets results for the tasks that write HDF5, and DataFrames for those that write tables.
    """

    function: str  # MODULE:FUNCTION within isinglass.papers
    table: str  # of the plotted numbers, within the results
    category: str  # in the report
    inputs: Callable[[], dict[str, Any]]  # called only if the figure is asked for
    parameters: Mapping[str, Any] = field(default_factory=dict)
    data_mb: Callable[[], float] = lambda: 0
    caption: str | None = None  # workflow/report/CAPTION.rst, by default named after the figure


class Layout:
    def __init__(self, results: Path, figures: Path, workflow_root: Path, style: str | None = None) -> None:
        self._style = style
        self.results, self.figures, self.workflow_root = results, figures, workflow_root
        self.drawings: dict[str, Drawing] = {}
        self._scripts = workflow_root / "workflow/scripts"

    def task(
        self, rule: str, name: str, needs: Callable[[], Needs], modules: tuple[str, ...] = (), **parts: Any
    ) -> Task:
        """A task of the rule whose script has the same name. `modules` are those that it imports by name."""
        code: tuple[str | Path, ...] = (self._scripts / f"{rule}.py", *modules)
        return Task(rule, name, Files((self.results / name,)), code, needs, **parts)

    def add_figure(self, name: str, drawing: Drawing) -> Path:
        """Returns the path for a named target to ask for."""
        self.drawings[name] = drawing
        return self.figures / f"{name}.pdf"

    @once_per_name
    def figure(self, name: str) -> Task:
        drawing, style = self.drawings[name], self._style
        module, _, function = f"isinglass.papers.{drawing.function}".partition(":")
        pictures = (self.figures / f"{name}.{suffix}" for suffix in FIGURE_FORMATS)
        return Task(
            rule=f"draw_{name}",
            name=drawing.table,
            files=Files((self.results / drawing.table, *pictures)),
            code=(self._scripts / "draw_figure.py", module),
            needs=partial(_drawing_needs, drawing),
            parameters={
                "module": module,
                "function": function,
                "arguments": drawing.parameters,
                "style": style,
            },
            sources={style: Path(style)} if style and Path(style).is_file() else {},
            inputs=drawing.inputs(),
        )


def _drawing_needs(drawing: Drawing) -> Needs:
    return Needs(500 + drawing.data_mb(), 5)
