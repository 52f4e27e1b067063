"""The kinds of file that data comes in. The config is checked against these before anything is read."""

from pathlib import Path

_FORMATS = {".csv": "table", ".tsv": "table", ".txt": "table", ".npz": "npz", ".h5": "hdf5", ".hdf5": "hdf5"}
IDX_FILES = ("train-images-idx3-ubyte", "train-labels-idx1-ubyte")


def format_of(path: Path) -> str:
    if path.suffix.lower() not in _FORMATS:
        raise ValueError(f"the name must end in one of {', '.join(_FORMATS)}; save a spreadsheet as CSV")
    return _FORMATS[path.suffix.lower()]


def find_idx_files(folder: Path) -> list[Path]:
    """The training images and labels in a folder, gzipped or not."""
    found = []
    for name in IDX_FILES:
        # Some unpackers, and some copies, put a dot before "idx".
        spellings = [stem + suffix for stem in (name, name.replace("-idx", ".idx")) for suffix in ("", ".gz")]
        present = [folder / spelling for spelling in spellings if (folder / spelling).is_file()]
        if not present:
            raise ValueError(f"{folder} holds neither {name} nor {name}.gz")
        found.append(present[0])
    return found
