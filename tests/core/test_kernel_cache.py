"""Numba's cache under racing processes, on toy kernels in a copy of the package."""

import os
import shutil
import subprocess
import sys

import pytest

from isinglass.store.code import PACKAGE

HEADER = "from isinglass.kernels.jit import kernel\n"
CALLEE = HEADER + "@kernel\ndef factor():\n    return {}\n"
CALLER = HEADER + "from isinglass.callee import factor\n@kernel\ndef scale(x):\n    return factor() * x\n"
CALL = "from isinglass.caller import scale; print(scale({}), len(scale.stats.cache_hits))"
NO_WRITING = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)); "


@pytest.fixture
def package(tmp_path):
    (folder := tmp_path / "isinglass").mkdir()
    (folder / "__init__.py").touch()
    for name in ("kernels/jit.py", "store/code.py"):
        (folder / name).parent.mkdir()
        shutil.copy(PACKAGE / name, folder / name)
    (folder / "callee.py").write_text(CALLEE.format(2))
    (folder / "caller.py").write_text(CALLER)
    return folder


def race(package, *arguments, prelude=""):
    """Each argument in a process of its own, all at once. Returns "result cache-hits" for each."""
    environment = os.environ | {"NUMBA_CACHE_DIR": str(package / "cache")}
    commands = [[sys.executable, "-B", "-c", prelude + CALL.format(argument)] for argument in arguments]
    processes = [
        subprocess.Popen(command, cwd=package.parent, env=environment, stdout=subprocess.PIPE, text=True)
        for command in commands
    ]
    return [process.communicate(timeout=300)[0].strip() for process in processes]


def test_racing_signatures_keep_their_own_code_until_a_callee_changes(package):
    assert race(package, 3, 1.25) == ["6 0", "2.5 0"]
    assert race(package, 3, 1.25) == ["6 1", "2.5 1"]
    (package / "callee.py").write_text(CALLEE.format(4))
    assert race(package, 3) == ["12 0"]


def test_a_cache_that_refuses_writes_only_costs_compilation(package):
    assert race(package, 3, 3, prelude=NO_WRITING) == ["6 0", "6 0"]
    assert not list(package.glob("cache/**/*.nbc"))


@pytest.mark.parametrize("suffix", ["nbc", "nbi"])
def test_files_emptied_by_a_power_cut_are_compiled_again(package, suffix):
    race(package, 3)
    for path in package.glob(f"cache/**/*.{suffix}"):
        path.write_bytes(b"")
    assert race(package, 3) + race(package, 3) == ["6 0", "6 1"]
