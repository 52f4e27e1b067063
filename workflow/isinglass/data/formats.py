"""The kinds of file that data comes in. The config is checked against these before anything is read."""

from pathlib import Path

TABLES = (".csv", ".tsv", ".txt", ".data", ".dat", ".tab")
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_FORMATS = (*TABLES, *WORKBOOKS, ".npz", ".h5", ".hdf5", ".mat", ".arff")
LIBSVM = "for LIBSVM: X, y = sklearn.datasets.load_svmlight_file(FILE); numpy.savez('a', X=X.toarray(), y=y)"
IDX_FILES = ("train-images-idx3-ubyte", "train-labels-idx1-ubyte")


def format_of(path: Path) -> str:
    """The suffix, or for a compressed table the one before."""
    packed = path.suffix.lower() in (".gz", ".bz2", ".xz", ".zip")
    if (suffix := Path(path.stem if packed else path).suffix.lower()) not in (TABLES if packed else _FORMATS):
        raise ValueError(f"the name must end in one of {', '.join(_FORMATS)}, or like .csv.gz; {LIBSVM}")
    return suffix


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
