import os
from pathlib import Path

import pytest
from hypothesis import settings

# Tests run side by side, a core each.
os.environ.update(TF_NUM_INTRAOP_THREADS="1", TF_NUM_INTEROP_THREADS="1", TF_CPP_MIN_LOG_LEVEL="2")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


def folder_from(variable):
    if not os.environ.get(variable):
        pytest.skip(f"set {variable} to compare with data that is not part of the repository")
    return Path(os.environ[variable])


@pytest.fixture
def reference_dir():
    return folder_from("ISINGLASS_REFERENCE_DIR")


@pytest.fixture
def mnist_dir():
    return folder_from("ISINGLASS_MNIST_DIR")


@pytest.fixture
def fashion_mnist_dir():
    return folder_from("ISINGLASS_FASHION_MNIST_DIR")


@pytest.fixture
def study(tmp_path):
    from studies import Study

    return Study(tmp_path / "study")
