import pytest

import isinglass as ig


@pytest.fixture
def read(tmp_path):
    def read(text, name="mine.csv", label="class", **options):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return ig.load_dataset(tmp_path / name, label=label, **options)

    return read
