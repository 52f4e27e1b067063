from pathlib import Path

from isinglass.data.snapshots import load_snapshots
from isinglass.ising.snapshots import split_snapshots
from isinglass.study.job import running

with running() as job:
    names, lattice = job.parameters["snapshots"], job.parameters["lattice"]
    file = Path(names["file"])
    snapshots = load_snapshots(file, names["spins"], names["temperature"], names["beta"], lattice)
    job.save(*split_snapshots(*snapshots, lattice, origin=file.name))
