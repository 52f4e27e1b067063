from types import SimpleNamespace

import pytest

from isinglass.study.machine import memory_for_jobs_mb


@pytest.mark.parametrize(
    ("groups", "limits", "expected"),
    [
        (None, {}, 6000),
        ("0::/", {"memory.max": "max"}, 6000),
        ("0::/", {"memory.max": 4 * 10**9}, 3000),
        ("0::/job/step", {"job/memory.max": 2 * 10**9, "job/step/memory.max": "max"}, 1500),
        ("5:cpu:/\n4:memory:/job", {"memory/job/memory.limit_in_bytes": 4 * 10**9}, 3000),
        ("4:memory:/", {"memory/memory.limit_in_bytes": 2**63 - 4096}, 6000),
    ],
)
def test_jobs_get_three_quarters_of_the_tightest_limit(groups, limits, expected, tmp_path, monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=8 * 10**9))
    files = {f"sys/fs/cgroup/{name}": limit for name, limit in limits.items()}
    for name, text in (files | ({"proc/self/cgroup": groups} if groups else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert memory_for_jobs_mb(tmp_path) == expected
