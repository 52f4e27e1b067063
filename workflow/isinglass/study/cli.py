"""The `isinglass` command."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from isinglass import __version__
from isinglass.study.scaffold import set_up_study

app = typer.Typer(
    help=f"Isinglass {__version__}: set up a study for Snakemake to run, and look into its results.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
)


@contextmanager
def _without_traceback() -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        typer.echo(f"Error: {error}", err=True)
        raise typer.Exit(1) from error


@app.command()
def init(folder: Annotated[Path, typer.Argument(help="Made if it does not exist.")]) -> None:
    """Set up a study in FOLDER. Never overwrites a file."""
    with _without_traceback():
        set_up_study(folder)
    typer.echo(
        f"The study is ready, with its settings in {folder / 'config.yaml'}. Next:\n\n"
        f"  cd {shlex.quote(str(folder))}\n"
        "  snakemake --cores 8 figures/fig12.pdf"
    )


@app.command()
def show(file: Annotated[Path, typer.Argument(help="An .h5 file from a study's results.")]) -> None:
    """Check FILE for damage, and print its contents, parameters and provenance."""
    from isinglass.store.describe import describe  # init and --help do without h5py

    with _without_traceback():
        description = describe(file)
    typer.echo(description)
