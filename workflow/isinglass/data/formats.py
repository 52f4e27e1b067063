"""The kinds of file that data comes in. The config is checked against these before anything is read."""

from pathlib import Path

_TABLES = (".csv", ".tsv", ".txt", ".data", ".dat", ".tab")
_PACKINGS = (".gz", ".bz2", ".xz", ".zip")
_FORMATS = {
    **dict.fromkeys(_TABLES, "table"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), "workbook"),
    **{".npz": "npz", ".h5": "hdf5", ".hdf5": "hdf5", ".mat": "matlab", ".arff": "arff"},
}
LIBSVM_ADVICE = (
    "convert a LIBSVM file with: import numpy, sklearn.datasets as d; "
    "X, y = d.load_svmlight_file({!r}); numpy.savez('mine.npz', X=X.toarray(), y=y)"
)
IDX_FILES = ("train-images-idx3-ubyte", "train-labels-idx1-ubyte")


def format_of(path: Path) -> str:
    if path.suffix.lower() in _PACKINGS and Path(path.stem).suffix.lower() in _TABLES:
        return "table"
    if path.suffix.lower() not in _FORMATS:
        raise ValueError(
            f"the name must end in one of {', '.join(_FORMATS)}, and a table's may go on with "
            f"{', '.join(_PACKINGS)}; {LIBSVM_ADVICE.format(str(path))}"
        )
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
