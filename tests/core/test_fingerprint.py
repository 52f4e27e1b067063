import pytest

from isinglass import fingerprint as module
from isinglass.fingerprint import fingerprint

SOURCES = {
    "top.py": "from isinglass.part import (\n    left,\n    right,\n)\nimport isinglass.store\n",
    "part/left.py": "def late():\n    from isinglass.deep import value\n",
    "part/right.py": "import isinglass.top\n",
    "deep.py": "value = 1\n",
    "store.py": "",
    "unused.py": "import isinglass.deep\n",
}


@pytest.fixture
def fingerprint_after_editing(tmp_path_factory, monkeypatch):
    def compute(edited):
        package = tmp_path_factory.mktemp("package")
        (package / "part").mkdir()
        for name, text in SOURCES.items():
            (package / name).write_text(text + ("edited = True\n" if name == edited else ""))
        monkeypatch.setattr(module, "PACKAGE", package)
        return fingerprint(package / "top.py")

    return compute


@pytest.mark.parametrize("edited", ["top.py", "part/left.py", "part/right.py", "deep.py"])
def test_an_edit_to_anything_imported_counts(fingerprint_after_editing, edited):
    assert fingerprint_after_editing(edited) != fingerprint_after_editing(None)


@pytest.mark.parametrize("edited", ["store.py", "unused.py", None])
def test_plumbing_other_modules_and_the_packages_place_do_not(fingerprint_after_editing, edited):
    assert fingerprint_after_editing(edited) == fingerprint_after_editing(None)
