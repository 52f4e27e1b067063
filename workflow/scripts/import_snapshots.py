from pathlib import Path

from isinglass.data.snapshots import load_snapshots
from isinglass.ising.snapshots import split_chain
from isinglass.study.job import running

with running() as job:
    names, beta, lattice = (job.parameters[key] for key in ("snapshots", "beta", "lattice"))
    file = Path(names["file"])
    spins, betas = load_snapshots(file, names["spins"], names["temperature"], names["beta"], lattice)
    job.save(split_chain(spins[betas == beta], beta, lattice, origin=file.name))
