"""The product's own data specs and sampler against the curves that Mele et al. published."""

import numpy as np
import pandas as pd
import pytest

from isinglass.data.downloads import bundled_digits, read_folder
from isinglass.dos.sweeps.compute import patterns_of, solve
from isinglass.dos.sweeps.kinds import parse_spec
from isinglass.dos.sweeps.tables import peak
from isinglass.store.hdf5 import save


def sample(folder, image_set, sizes, data="mnist"):
    save(source := folder / "images.h5", image_set, {})
    for patterns, ones in sizes:
        spec = parse_spec({"data": data, "patterns": patterns, "ones": ones})
        yield f"P{patterns}_ones{ones}", solve(spec, patterns_of(spec, 1, str(source)), 1, tolerance=0.02)


@pytest.mark.parametrize(
    ("data", "sizes"),
    [
        ("mnist", [(78, 3), (78, 15), (78, 39), (78, 63), (78, 75), (784, 99), (784, 392), (784, 685)]),
        ("fashion_mnist", [(78, 39)]),
    ],
)
def test_curves_on_the_authors_inputs_match_theirs(data, sizes, reference_dir, request, tmp_path):
    published = pd.read_csv(reference_dir / "dos/same_inputs.csv").groupby("curve")
    image_set = read_folder(data, request.getfixturevalue(f"{data}_dir"))
    for name, dos in sample(tmp_path, image_set, sizes, data):
        theirs = published.get_group(f"{data.removesuffix('_mnist')}_{name}")["ln_p"]
        assert dos.converged and dos.resolved.all()
        # Their noise of 0.015 and ours of 0.02 add up to 0.025.
        assert np.sqrt(np.mean((dos.ln_p - theirs) ** 2)) < 0.04, name


def test_imbalance_moves_the_peak_to_the_minority_count(tmp_path):
    curves = dict(sample(tmp_path, bundled_digits(), [(78, 39), (78, 63), (78, 75)]))
    assert [peak(dos, two_classes=True)[0] for dos in curves.values()] == [39, 15, 3]
