"""Whole runs at sizes far from the papers', through Snakemake, the library and the command.

Each row is a new process, so its CPU time includes start-up, compilation, file I/O and plotting.
"""

import itertools
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import measure
import numpy as np
import yaml

ROOT = Path(__file__).parents[1]
PRELUDE = "import numpy as np, isinglass as ig; normal = np.random.default_rng(0).normal; "
OWN_NETWORK = "lambda L, k: keras.Sequential([K.Flatten(), K.Dense(8, 'relu'), K.Dense(k)])"
SCALING_SIZES = [10, 14, 18], [30, 44, 58]


def run(interface: str, work: str, command: list[str], folder: Path) -> None:
    with (folder / "output.log").open("w+") as log:
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            log.seek(0)
            sys.exit(log.read())
    measure.print_row(
        interface, work, f"{usage.ru_utime + usage.ru_stime:.1f}", f"{usage.ru_maxrss / 1e6:.2f}"
    )


def workflow(work: str, target: str, folder: Path, **overlay: object) -> None:
    folder.mkdir()
    (folder / "overlay.yaml").write_text(yaml.safe_dump(overlay))
    options = ["--cores", "1", "--snakefile", str(ROOT / "Snakefile"), "--configfile", "overlay.yaml"]
    run("Snakemake", work, [sys.executable, "-m", "snakemake", f"figures/{target}.pdf", *options], folder)


def short_chains(size: int, temperatures: int = 3, samples: int = 2000) -> dict[str, object]:
    """The sampler's time is simply proportional to their length."""
    betas = np.linspace(0.05, 0.45, temperatures).round(3).tolist()
    return {"size": size, "betas": betas, "train_samples": samples, "interval": 16, "thermalization": 1000}


def gauge_runs(scratch: Path) -> None:
    """With the default recipes and blocks."""
    cases = [
        ("fig12", 16, 3, 2000, 1),
        ("fig12", 16, 3, 20_000, 1),
        ("fig12", 16, 3, 2000, 10_000),
        ("fig12", 48, 25, 2000, 7),
        ("fig12", 200, 3, 2000, 7),
        ("fig13", 48, 3, 2000, 7),
        ("fig13", 200, 3, 2000, 7),
    ]
    for number, (target, size, temperatures, samples, trials) in enumerate(cases):
        work = f"`{target}`: L={size}, {temperatures} × {samples:,} samples, trials {trials:,}"
        ising = short_chains(size, temperatures, samples)
        workflow(work, target, scratch / f"gauge{number}", ising=ising, gauge={"trials": trials})


def further_targets(scratch: Path) -> None:
    """Each at a usual size, and with about ten times the work."""
    folders = (scratch / f"further{number}" for number in itertools.count())
    (scratch / "mine.py").write_text(f"import keras; K = keras.layers\nbuild = {OWN_NETWORK}\n")
    networks = dict.fromkeys(["fnn", "cnn", "fnn_tuned", "pooled"])
    networks["mine"] = {"architecture": f"{scratch}/mine.py:build", "trials": 5}
    for size in (20, 64):
        work = f"`gauge_test`: a user's network, L={size}, 3 × 2,000 samples, 5 trials"
        workflow(work, "gauge_test", next(folders), ising=short_chains(size), gauge={"networks": networks})
    for size in (10, 22):
        ising = short_chains(size) | {"lattice": "cubic"}
        workflow(f"`samples`: cubic, L={size}, 3 × 2,000 samples", "samples", next(folders), ising=ising)
    for sizes in SCALING_SIZES:
        workflow(f"`criticality`: L={sizes}", "criticality", next(folders), criticality={"sizes": sizes})
    for tested in (1000, 10_000):
        entry = {
            "data": "gaussians",
            "features": 61,
            "patterns": 40,
            "separation": 0.5,
            "test_patterns": tested,
        }
        work = f"`dos_NAME`: N=61, P=40, {tested:,} test patterns"
        workflow(work, "dos_own", next(folders), dos={"datasets": {"own": entry | {"examples": 8}}})
    for draws in (20, 200):
        sizes = dict.fromkeys([13, 19, 25, 41])
        capacity = {"alphas": [0.5, 0.75, 1], "random": sizes | {21: draws}, "teacher": sizes}
        workflow(
            f"`dos_capacity`: N=21, 3 loads, {draws} draws",
            "dos_capacity",
            next(folders),
            dos={"capacity": capacity},
        )


def library(work: str, code: str, folder: Path) -> None:
    run("Library", work, [sys.executable, "-c", PRELUDE + code], folder)


def library_runs(scratch: Path) -> None:
    for size in (16, 48, 200):
        library(
            f"`sample_ising`: L={size}, 400 samples, default sweeps",
            f"ig.sample_ising({size}, 0.3, 400)",
            scratch,
        )
    for size in (10, 22):
        code = f"ig.sample_ising({size}, 0.22, 2000, 16, 1000, lattice='cubic')"
        library(f"`sample_ising`: cubic, L={size}, 2,000 samples", code, scratch)
    library("`bayes_accuracy`: L=200, 25 temperatures", "ig.bayes_accuracy(200, np.arange(25) / 50)", scratch)
    for patterns, features, hidden, classes in [
        (10, 8000, 0, 2),
        (800, 8000, 0, 2),
        (8000, 8000, 0, 2),
        (8000, 10, 0, 2),
        (100, 100, 3, 2),
        (1000, 100, 300, 10),
    ]:
        work = f"`density_of_states`: P={patterns:,}, N={features:,}, {hidden} hidden, {classes} classes, 10⁷ moves"
        data = f"normal(size=({patterns}, {features})), np.arange({patterns}) % {classes}"
        library(work, f"ig.density_of_states({data}, {hidden}, tolerance=0, max_moves=10**7)", scratch)


def experiment_runs(scratch: Path) -> None:
    """Each at a usual size, and with ten times the work."""
    for name, network, size, samples in [
        ("dense", "'dense'", 20, 2000),
        ("dense", "'dense'", 20, 20_000),
        ("dense", "'dense'", 64, 2000),
        ("convolutional", "'convolutional'", 20, 2000),
        ("a user's network", OWN_NETWORK, 20, 2000),
        ("a user's network", OWN_NETWORK, 64, 2000),
    ]:
        data = f"np.concatenate([ig.sample_ising({size}, b, {samples}, 8, 500) for b in B]), np.repeat(B, {samples})"
        code = f"import keras; K = keras.layers; B = [0.2, 0.35, 0.5]; ig.gauge_test({network}, {data})"
        library(f"`gauge_test`: {name}, L={size}, 3 × {samples:,} samples, 8 trials", code, scratch)
    for sizes in SCALING_SIZES:
        library(f"`critical_point`: L={sizes}", f"ig.critical_point({sizes})", scratch)
    for rows in (6000, 60_000):
        save = f"np.savez('s{rows}', X=normal(size=({rows}, 1600)) > 0, T=1 + np.arange({rows}) % 20)"
        subprocess.run([sys.executable, "-c", PRELUDE + save], cwd=scratch, check=True)
        library(f"`load_snapshots`: {rows:,} of L=40", f"ig.load_snapshots('s{rows}.npz')", scratch)
        ising = {"snapshots": {"file": str(scratch / f"s{rows}.npz")}}
        workflow(
            "`samples`: that file's 20 temperatures", "samples", scratch / f"snapshots{rows}", ising=ising
        )
    for tested in (1000, 10_000):
        data = f"x, y = ig.gaussian_patterns(61, {tested + 40}, 0.5); n = len(y) // 40"
        code = (
            f"{data}; ig.density_of_states(x[::n], y[::n], test=(x, y), examples=8).thermodynamics(range(50))"
        )
        library(f"`density_of_states`: N=61, P=40, {tested:,} test patterns, thermodynamics", code, scratch)
    for features in (30, 33):
        code = f"ig.exact_density_of_states(*ig.random_patterns({features}, 45))"
        library(f"`exact_density_of_states`: N={features}, P=45", code, scratch)
    for draws in (20, 200):
        code = f"ig.perceptron_capacity(21, [0.5, 0.75, 1], {draws})"
        library(f"`perceptron_capacity`: N=21, 3 loads, {draws} draws", code, scratch)


def write_table(path: Path, rows: int) -> None:
    table = np.column_stack([np.random.default_rng(0).normal(size=(rows, 500)), np.arange(rows) % 2])
    header = ",".join([*(f"x{column}" for column in range(500)), "class"])
    np.savetxt(path, table, ["%.4f"] * 500 + ["%d"], ",", header=header, comments="")


def file_runs(scratch: Path) -> None:
    """Reads the results that gauge_runs left."""
    # In a process of its own, because children inherit this one's peak memory.
    for megabytes in (10, 100):
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write_table, scratch / "big.csv", 270 * megabytes).result()
        library(f"`load_dataset`: a {megabytes} MB CSV", "ig.load_dataset('big.csv', label='class')", scratch)
    entry = {"file": str(scratch / "big.csv"), "label": "class", "patterns": 100, "max_moves": 10**8}
    workflow(
        "`dos_big`: 100 rows of that CSV, with clones",
        "dos_big",
        scratch / "own",
        dos={"datasets": {"big": entry}},
    )

    many = "gauge2/results/gauge/fnn/gauges1"
    library("`load_trials`: 10,000 trials", f"ig.load_trials('{many}/scores10000.h5')", scratch)
    library("`load_model`: one of them", f"ig.load_model('{many}', 9999)", scratch)
    command = str(Path(sys.executable).with_name("isinglass"))
    run(
        "Command",
        "`show`: 2,400 samples of L=200",
        [command, "show", "gauge4/results/ising/beta0.45.h5"],
        scratch,
    )
    run("Command", "`init`", [command, "init", "study"], scratch)


def main(*names: str) -> None:
    measure.print_header("Through", "Work", "CPU seconds", "Largest process, GB")
    with tempfile.TemporaryDirectory() as scratch:
        for runs in (gauge_runs, further_targets, library_runs, experiment_runs, file_runs):
            if runs.__name__ in names or not names:
                runs(Path(scratch))


if __name__ == "__main__":
    main(*sys.argv[1:])
