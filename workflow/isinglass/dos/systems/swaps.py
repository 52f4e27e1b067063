"""Pairs of features so alike that exchanging their weights is a short step for the fields.

Where the patterns share a strong direction, every single flip is a long step, and the few configurations of the
lowest levels lie far above their neighbours. Swaps give them near ones.
"""

import numpy as np

from isinglass.dos.curve import Counts
from isinglass.dos.systems.forward import Classifier

MOST_FEATURES = 2048
_PARTNERS = 6  # of each feature
_LONGEST_STEP = 1.5  # squared, against that of flipping one of the two


def swaps(classifier: Classifier) -> Counts:
    """Rows (i, j, s). The move flips both weights if Wᵢ = −s Wⱼ, and so changes a field by ∓2(ξᵢ − s ξⱼ)."""
    products = np.asarray(sum(part.T @ part for part in classifier.scaled_blocks()))
    squares = np.diag(products)
    both = (squares[:, None] + squares).clip(1)
    steps = 2 * (both - 2 * np.abs(products)) / both
    np.fill_diagonal(steps, np.inf)
    partners = np.argsort(steps, axis=1, kind="stable")[:, :_PARTNERS]
    pairs = np.stack([np.indices(partners.shape)[0].T.ravel(), partners.T.ravel()])
    first, second = pairs[:, steps[tuple(pairs)] < _LONGEST_STEP]
    return np.stack([first, second, np.sign(products[first, second]).astype(np.int64)], axis=1)
