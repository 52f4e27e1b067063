"""A new study: the workflow's files, without the library, copied into a folder."""

from pathlib import Path

from isinglass.store.code import PACKAGE
from isinglass.store.files import atomic_write

# pyproject.toml puts the same paths into the wheel.
_PARTS = (
    "Snakefile",
    "config.yaml",
    "docs",
    "envs",
    "profiles",
    "results/README.md",
    "workflow/examples",
    "workflow/presets",
    "workflow/report",
    "workflow/rules",
    "workflow/scripts",
)


def _template() -> dict[Path, bytes]:
    """Each file's contents, from inside a wheel or, for an editable install, from the checkout around it."""
    root = PACKAGE / "template" if (PACKAGE / "template").is_dir() else PACKAGE.parents[1]
    paths = [path for part in _PARTS for path in (root / part, *(root / part).rglob("*"))]
    return {
        path.relative_to(root): path.read_bytes()
        for path in sorted(paths)
        if not path.is_dir() and path.parent.name != "__pycache__"
    }


def set_up_study(folder: Path) -> None:
    """Add the files that `folder` lacks. If one of them is there with other contents, write nothing."""
    if folder.is_file():
        raise NotADirectoryError(f"{folder} is a file, not a folder")
    template = _template()
    present = [name for name in template if (folder / name).exists() or (folder / name).is_symlink()]
    if differing := [str(name) for name in present if (folder / name).read_bytes() != template[name]]:
        raise FileExistsError(
            f"{folder} already has its own {', '.join(differing)}. Nothing was written; choose another folder"
        )
    for name in template.keys() - set(present):
        with atomic_write(folder / name) as stream:
            stream.write(template[name])
