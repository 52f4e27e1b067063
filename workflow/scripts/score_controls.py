from isinglass.files import write_csv
from isinglass.gauge.controls import score_controls
from isinglass.job import running
from isinglass.store import load

with running() as job:
    write_csv(job.output[0], score_controls([load(path) for path in job.input], **job.params.controls))
