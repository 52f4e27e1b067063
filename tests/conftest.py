import fcntl
import os
from pathlib import Path

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("studies")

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


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """The folder of the reference study after an unbroken run on one core. Not to be changed."""
    from studies import REFERENCE, REFERENCE_TARGETS, Study

    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    folder, screen = shared / "finished", shared / "finished/screen.txt"
    with (shared / "finished.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # the first worker to ask builds it for all
        if not screen.exists():
            screen.write_text(Study(folder).configure(**REFERENCE).run(*REFERENCE_TARGETS).stdout)
    return folder
