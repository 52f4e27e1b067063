"""The sampler and the enumerator beside those of the first release, which comes from the git history.

Name some of moves, start, efficiency and enumeration to run only those. Each version runs in processes of
its own, which get their orders as lines of JSON and take turns, so that both meet the same machine.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import measure  # isort: split

import numpy as np
from dos_problems import gaussians, teacher, zeros_and_ones

RELEASE = "702f786"
ROOT = Path(__file__).parents[1]
# The patterns, the hidden units, and the moves to time
SAMPLED: dict[str, tuple[Any, int, float]] = {
    "Gaussian, N=41, P=60": (partial(gaussians, 41, 60), 0, 1e8),
    "Teacher, N=101, P=65": (partial(teacher, 101, 65), 0, 1e8),
    "MNIST, P=78": (partial(zeros_and_ones, 78), 0, 1e8),
    "Teacher, N=1,001, P=100": (partial(teacher, 1001, 100), 0, 1e8),
    "Gaussian, N=100, P=100": (partial(gaussians, 100, 100), 0, 1e8),
    "MNIST, P=784": (partial(zeros_and_ones, 784), 0, 2e7),
    "Gaussian, N=100, P=2,000": (partial(gaussians, 100, 2000), 0, 1e7),
    "Teacher, N=101, P=5,000": (partial(teacher, 101, 5000), 0, 1e7),
    "Gaussian, N=100, P=8,000": (partial(gaussians, 100, 8000), 0, 4e6),
    "Teacher, N=8,001, P=8,000": (partial(teacher, 8001, 8000), 0, 1e7),
    "Teacher, N=101, P=30,000": (partial(teacher, 101, 30_000), 0, 2e6),
    "3 hidden, N=5, P=18": (partial(gaussians, 5, 18), 3, 2e7),
    "25 hidden, N=100, P=140": (partial(gaussians, 100, 140), 25, 2e7),
    "20 hidden, 10 classes, N=100, P=200": (partial(gaussians, 100, 200, 10), 20, 1e7),
    "Ising model, L=16": (None, 0, 1e8),
}
ENUMERATED: dict[str, tuple[Any, int]] = {
    "Teacher, N=29, P=58": (partial(teacher, 29, 58), 0),
    "Teacher, N=28, P=58, which can tie": (partial(teacher, 28, 58), 0),
    "Gaussian, N=29, P=60": (partial(gaussians, 29, 60), 0),
    "Teacher, N=27, P=1,000": (partial(teacher, 27, 1000), 0),
    "3 hidden, N=8, P=40": (partial(gaussians, 8, 40), 3),
    "4 hidden, 3 classes, N=3, P=40": (partial(gaussians, 3, 40, 3), 4),
}
SMALL_CALL = "import isinglass as ig, dos_problems; ig.{}(*dos_problems.gaussians(15, 15))"
Version = Callable[..., dict[str, Any]]


def serve() -> None:
    import isinglass as ig

    loaded: dict[str, Any] = {}
    for line in sys.stdin:
        name, options = json.loads(line)
        make, hidden = (SAMPLED | ENUMERATED)[name][:2]
        loaded = {name: loaded[name] if name in loaded else make and make()}
        call = ig.density_of_states if name in SAMPLED else ig.exact_density_of_states
        start = time.process_time()
        curve = call(*loaded[name], hidden, **options) if make else ig.ising_density_of_states(16, **options)
        seconds = time.process_time() - start
        print(json.dumps({"seconds": seconds, "moves": curve.moves, "ln_g": curve.ln_g.tolist()}), flush=True)


@contextmanager
def version(environment: dict[str, str]) -> Iterator[Version]:
    command, pipe = [sys.executable, __file__, "--serve"], subprocess.PIPE
    with subprocess.Popen(command, env=environment, stdin=pipe, stdout=pipe, text=True) as process:

        def run(name: str, **options: Any) -> dict[str, Any]:
            print(json.dumps([name, options]), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield run


def print_ratio(name: str, old: float, new: float) -> None:
    measure.print_row(name, f"{old:.3g}", f"{new:.3g}", f"{old / new:.1f}×")


def compare_moves(versions: list[Version]) -> None:
    """The public call, with its learning and its errors, less the time of one that makes hardly a move."""
    measure.print_header("ns per move", RELEASE, "Now", "Ratio")
    for name, (_, _, moves) in SAMPLED.items():
        lengths = (1000, moves, 1000, moves)
        times = np.array(
            [[run(name, tolerance=0, max_moves=n)["seconds"] for run in versions] for n in lengths]
        )
        print_ratio(name, *(times[1::2].min(axis=0) - times[::2].min(axis=0)) / moves * 1e9)


def compare_efficiency(versions: list[Version]) -> None:
    """The error is the scatter between seeds, so it owes nothing to either version's error bars."""
    measure.print_header("error² × seconds × 10⁶", RELEASE, "Now", "Ratio")
    for name, title, levels, runs, options in (
        ("MNIST, P=78", "all levels, tolerance 0.02", slice(None), 64, {}),
        ("MNIST, P=78", "all levels, tolerance 0.01", slice(None), 64, {"tolerance": 0.01}),
        ("Teacher, N=101, P=65", "ln g(0)", slice(1), 32, {"tolerance": 0, "max_moves": 2e8}),
    ):
        costs = []
        for run in versions:
            run(name, max_moves=1000)
            results = [run(name, seed=seed, **options) for seed in range(runs)]
            variance = np.var([result["ln_g"][levels] for result in results], axis=0, ddof=1).mean()
            costs.append(1e6 * variance * np.mean([result["seconds"] for result in results]))
        print_ratio(f"{name}: {title}, {runs} seeds", *costs)


def compare_enumeration(versions: list[Version]) -> None:
    measure.print_header("ns per configuration", RELEASE, "Now", "Ratio")
    for name in ENUMERATED:
        results = [
            min((run(name) for _ in range(2)), key=lambda result: result["seconds"]) for run in versions
        ]
        assert results[0]["ln_g"] == results[1]["ln_g"]
        print_ratio(name, *(1e9 * result["seconds"] / result["moves"] for result in results))


def compare_start(environments: list[dict[str, str]]) -> None:
    def seconds(code: str, environment: dict[str, str]) -> float:
        before = os.times()
        subprocess.run([sys.executable, "-c", code], env=environment, cwd=ROOT / "benchmarks", check=True)
        return sum(os.times()[2:4]) - sum(before[2:4])

    measure.print_header("Seconds for a new process, N = P = 15", RELEASE, "Now", "Ratio")
    for function in ("density_of_states", "exact_density_of_states"):
        with tempfile.TemporaryDirectory() as cache:
            empty = [environment | {"NUMBA_CACHE_DIR": cache} for environment in environments]
            times = np.array(
                [[seconds(SMALL_CALL.format(function), each) for each in empty] for _ in range(5)]
            )
        print_ratio(f"`{function}`, compiling", *times[0])
        print_ratio(f"`{function}`, compiled", *times[1:].min(axis=0))


def main(parts: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        archive = subprocess.check_output(["git", "archive", RELEASE, "workflow/isinglass"], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        environments = [os.environ | {"PYTHONPATH": f"{root}/workflow"} for root in (folder, ROOT)]
        versions = [stack.enter_context(version(environment)) for environment in environments]
        comparisons = {
            "moves": partial(compare_moves, versions),
            "start": partial(compare_start, environments),
            "efficiency": partial(compare_efficiency, versions),
            "enumeration": partial(compare_enumeration, versions),
        }
        for part in parts or comparisons:
            comparisons[part]()


if __name__ == "__main__":
    serve() if sys.argv[1:] == ["--serve"] else main(sys.argv[1:])
