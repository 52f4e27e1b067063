# Which files the density-of-states curves come from, and which hold them.

from isinglass.dos.data.formats import find_idx_files

dos = study.dos
DOS = RESULTS / "dos"
DOS_FIGURES = dos.figures()
FAMILIES = dos.families()


def local_images(wildcards):
    folder = dos.image_source(wildcards.images)["folder"]
    return find_idx_files(Path(folder)) if folder else []


def source_of_family(wildcards):
    first = FAMILIES[wildcards.family].recipes[0]
    if first.data in ("mnist", "fashion_mnist"):
        return DOS / f"images/{first.data}.h5"
    return first.file if first.data == "file" else []


def family_files(sweeps):
    return {curve.family: DOS / f"curves/{curve.family}.h5" for sweep in sweeps.values() for curve in sweep}


def curve_keys(sweeps):
    return {name: [list(curve.key) for curve in sweep] for name, sweep in sweeps.items()}


def reading_mb(sweeps):
    return 350 + 1.2 * sum(FAMILIES[family].stored_mb for family in family_files(sweeps))
