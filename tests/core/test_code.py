"""What counts as a change of code, on a toy package."""

import pytest

from isinglass.store import code

SOURCES = {
    "top.py": "from isinglass.part import (\n    left,\n    right,\n)\nimport isinglass.store.files\n"
    "def plot():\n    from isinglass.plots.curves import draw\n",
    "part/left.py": "def late():\n    from isinglass.deep import value\n",
    "part/right.py": "import isinglass.top\n",
    "deep.py": "value = 1\n",
    "store/files.py": "",
    "plots/curves.py": "",
    "unused.py": "import isinglass.deep\n",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.fixture
def digests_after_editing(tmp_path_factory, monkeypatch):
    def compute(edited):
        package = tmp_path_factory.mktemp("package") / "isinglass"
        write(package, {name: text + "edited = True\n" * (name == edited) for name, text in SOURCES.items()})
        monkeypatch.setattr(code, "PACKAGE", package)
        return {
            name: code.code_digest(path)
            for name, path in code.library_code.__wrapped__("isinglass.top").items()
        }

    return compute


@pytest.mark.parametrize("edited", ["top.py", "part/left.py", "part/right.py", "deep.py"])
def test_an_edit_to_anything_imported_counts(digests_after_editing, edited):
    assert digests_after_editing(edited) != digests_after_editing(None)


@pytest.mark.parametrize("edited", ["store/files.py", "plots/curves.py", "unused.py", None])
def test_plumbing_plots_other_modules_and_the_packages_place_do_not(digests_after_editing, edited):
    assert digests_after_editing(edited) == digests_after_editing(None)


PLAIN = "def f(x, y=1):\n    if x:\n        y += 2\n    return [x, y], 'ab'\n"


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ('"""A module."""\n# why\n' + PLAIN.replace(":\n", ':\n    """Words."""\n', 1), True),
        (PLAIN.replace("[x, y], 'ab'", '(\n[x,\n y,], "a" "b")').replace("\n", "\r\n"), True),
        (PLAIN.replace("y=1", "y=1.0"), False),
        (PLAIN.replace("y=1", "y=None"), False),
        (PLAIN.replace("+=", "-="), False),
        (PLAIN.replace("'ab'", "'AB'"), False),
        (PLAIN.replace("    return", "        return"), False),
        (PLAIN.replace("[x, y], 'ab'", "[x], y, 'ab'"), False),
        (PLAIN + "(", False),
    ],
)
def test_code_counts_as_its_syntax_tree(text, same, tmp_path):
    write(tmp_path, {"a.py": PLAIN, "b.py": text})
    assert (code.code_digest(tmp_path / "a.py") == code.code_digest(tmp_path / "b.py")) == same


def test_a_users_file_brings_its_local_modules_but_no_installed_ones(tmp_path, monkeypatch):
    files = {
        "here/net.py": "import numpy, json, far\nfrom parts.blocks import conv\n",
        "here/parts/__init__.py": "from . import sizes\n",
        "here/parts/blocks.py": "def conv():\n    from .deep.rates import RATE\n",
        "here/parts/sizes.py": "",
        "here/parts/deep/rates.py": "",
        "there/far.py": "",
    }
    write(tmp_path, files | {"here/unused.py": ""})
    monkeypatch.syspath_prepend(tmp_path / "there")
    assert set(code.users_code(tmp_path / "here/net.py").values()) == {tmp_path / name for name in files}
