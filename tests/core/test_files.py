import pandas as pd
import pytest

from isinglass.store.files import atomic_write, write_csv


def test_a_file_changes_only_when_its_successor_is_complete(tmp_path):
    path = tmp_path / "new/folder/file"
    with atomic_write(path) as stream:
        stream.write(b"old")
        assert not path.exists()
    with pytest.raises(KeyboardInterrupt), atomic_write(path) as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert path.read_bytes() == b"old" and list(path.parent.iterdir()) == [path]


def test_a_writer_clears_up_after_a_killed_one_of_its_own_path_only(tmp_path):
    others = {".a1.h5.0123abcd.partial", ".a[1].h5.old.0123abcd.partial"}
    for name in (*others, ".a[1].h5.0123abcd.partial"):
        (tmp_path / name).touch()
    with atomic_write(tmp_path / "a[1].h5"):
        pass
    assert {path.name for path in tmp_path.iterdir()} == {*others, "a[1].h5"}


def test_text_in_a_table_is_no_formula_and_numbers_stay_numbers(tmp_path):
    write_csv(
        tmp_path / "table.csv", pd.DataFrame({"=name": ["=1+1", "@x", "a-b"], "value": [-1.5, 2, None]})
    )
    assert (tmp_path / "table.csv").read_text() == "'=name,value\n'=1+1,-1.5\n'@x,2\na-b,\n"
