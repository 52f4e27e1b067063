"""Reproducibility, checkpoints, compilation and refusals."""

import dataclasses
import os
import subprocess
import sys

import brute_force
import numpy as np
import pytest
from numpy.testing import assert_equal

import isinglass as ig
from isinglass.dos import sampling

INPUTS, LABELS = brute_force.teacher(41, 20)
RUNS = {
    "perceptron": lambda **options: ig.density_of_states(
        INPUTS, LABELS, max_moves=2e6, examples=2, **options
    ),
    "network": lambda **options: ig.density_of_states(INPUTS, np.arange(20) % 3, 4, max_moves=2e6, **options),
    "ising": lambda **options: ig.ising_density_of_states(5, max_moves=2e6, **options),
}


class InterruptedRunError(Exception):
    pass


def assert_same(first, second):
    assert_equal(dataclasses.asdict(first), dataclasses.asdict(second))


def interrupt(run, path, after, **options):
    def stop(curve):
        if curve.moves >= after:
            raise InterruptedRunError

    with pytest.raises(InterruptedRunError):
        run(checkpoint=path, checkpoint_seconds=0, observe=stop, **options)


def resume(run, path, **options):
    """The curve, and the moves at which it was first seen."""
    history = []
    return run(checkpoint=path, observe=history.append, **options), history[0].moves


@pytest.mark.parametrize("system", RUNS)
@pytest.mark.parametrize("schedule", sampling.SCHEDULES)
def test_a_run_resumes_to_the_result_of_an_unbroken_one(system, schedule, tmp_path):
    run, path, options = RUNS[system], tmp_path / "state", {"schedule": schedule, "tolerance": 0}
    for after in (30_000, 600_000):  # while learning, and while counting
        interrupt(run, path, after, **options)
    curve, first_seen = resume(run, path, **options)
    assert first_seen > 600_000
    assert_same(curve, run(**options))
    assert_same(run(checkpoint=path, observe=pytest.fail, **options), curve)


@pytest.mark.parametrize("fault", ["truncated", "empty", "one bit", "seed", "tolerance", "data", "code"])
def test_a_damaged_or_foreign_checkpoint_is_not_used(fault, tmp_path, monkeypatch):
    run, path = RUNS["perceptron"], tmp_path / "state"
    with monkeypatch.context() as patch:
        if fault == "code":
            patch.setattr(sampling, "fingerprint", lambda _module: "other code")
        if fault == "data":
            patch.setitem(globals(), "INPUTS", INPUTS[:, ::-1])
        interrupt(
            run, path, 300_000, **{"seed": {"seed": 2}, "tolerance": {"tolerance": 0.01}}.get(fault, {})
        )
    saved = path.read_bytes()
    half = len(saved) // 2
    flipped = saved[:half] + bytes([saved[half] ^ 1]) + saved[half + 1 :]
    path.write_bytes({"truncated": saved[:half], "empty": b"", "one bit": flipped}.get(fault, saved))
    curve, first_seen = resume(run, path)
    assert first_seen < 100_000
    assert_same(curve, run())


def test_the_seed_decides_the_result_and_threads_do_not():
    def run(**options):
        return ig.density_of_states(
            INPUTS, LABELS, tolerance=0, max_moves=10**7, walkers=96, examples=3, **options
        )

    assert_same(run(threads=3), run())
    assert not np.array_equal(run(seed=2).ln_g, run().ln_g)


def test_a_curve_survives_storage(tmp_path):
    curve = RUNS["network"]()
    ig.save(tmp_path / "curve.h5", curve, {"seed": 1})
    assert_same(ig.load(tmp_path / "curve.h5"), curve)


SCRIPT = """
import numpy as np, isinglass as ig
from isinglass.dos.walk import walk
inputs = np.random.default_rng(0).normal(size=(45, 50))
for hidden, classes in (0, 2), (4, 3):
    print(ig.density_of_states(inputs, np.arange(45) % classes, hidden, max_moves=10**6).ln_g.tolist())
signs = np.arange(45) % 2 * 2 - 1
plateau = np.c_[inputs + signs[:, None], np.full(45, 48)]  # which takes the guide
print(ig.density_of_states(plateau, signs, max_moves=10**7).ln_g.tolist())
print(sum(walk.stats.cache_misses.values()))
"""


def test_a_plain_processor_gives_the_same_curves_and_a_new_process_compiles_nothing(tmp_path):
    def run(**variables):
        environment = os.environ | variables
        return subprocess.check_output(
            [sys.executable, "-c", SCRIPT], env=environment, text=True
        ).splitlines()

    plain = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "", "NUMBA_CACHE_DIR": str(tmp_path)}
    cold, warm, native = run(**plain), run(**plain), run()
    assert cold[:3] == warm[:3] == native[:3]
    assert (cold[3], warm[3]) == ("3", "0")


def with_entry(value):
    inputs = INPUTS[:, :5].astype(type(value))
    inputs[3, 2] = value
    return inputs


@pytest.mark.parametrize("function", [ig.density_of_states, ig.exact_density_of_states])
@pytest.mark.parametrize(
    ("inputs", "labels", "hidden", "cause"),
    [
        (with_entry(np.nan), LABELS, 0, r"inputs\[3, 2\] is NaN"),
        (with_entry(-np.inf), LABELS, 0, r"inputs\[3, 2\] is infinite"),
        (with_entry(1j), LABELS, 0, "complex"),
        (with_entry("x"), LABELS, 0, "table of numbers"),
        ([[1, 2], [3]], [0, 1], 0, "rectangular"),
        (INPUTS[0], LABELS, 0, "shape"),
        (INPUTS[:0], LABELS[:0], 0, "empty"),
        (INPUTS, LABELS[1:], 0, "20 patterns but 19 labels"),
        (INPUTS, np.eye(20), 0, "one class for each pattern"),
        (INPUTS, np.ones(20), 0, "single class"),
        (INPUTS, np.where(LABELS > 0, 1, np.nan), 0, "NaN"),
        (INPUTS, ["a", None] * 10, 0, "missing"),
        (INPUTS, np.arange(20) % 3, 0, "two classes, but the labels have 3"),
        (INPUTS, LABELS, -1, "hidden must be a whole number"),
        (INPUTS, LABELS, 2.5, "hidden must be a whole number"),
        (np.ones((100_001, 1)), np.arange(100_001) % 2, 0, "too many patterns"),
        (np.ones((2, 5000)), [0, 1], 5000, "too many weights"),
        (np.ones((300, 2)), np.arange(300), 3, "too many classes"),
    ],
)
def test_bad_data_is_refused_by_its_cause(function, inputs, labels, hidden, cause):
    with pytest.raises(ValueError, match=cause):
        function(inputs, labels, hidden)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("tolerance", -1),
        ("tolerance", np.nan),
        ("max_moves", 0),
        ("max_moves", np.inf),
        ("schedule", "fast"),
        ("walkers", 1),
        ("threads", 0),
        ("seed", -1),
    ],
)
def test_a_bad_option_is_refused_by_name(name, value):
    with pytest.raises(ValueError, match=name):
        ig.density_of_states(INPUTS, LABELS, **{name: value})


@pytest.mark.parametrize(("shape", "hidden"), [((20, 41), 0), ((20, 10), 4), ((5000, 38), 0), ((4000, 7), 5)])
def test_an_enumeration_too_large_to_finish_is_refused(shape, hidden):
    with pytest.raises(ValueError, match="too large to enumerate"):
        ig.exact_density_of_states(np.ones(shape), np.arange(shape[0]) % 2, hidden)
