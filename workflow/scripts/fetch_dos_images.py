from isinglass.dos.data.downloads import fetch_images
from isinglass.job import running
from isinglass.store import save

with running() as job:
    save(job.output[0], fetch_images(job.wildcards.images, **job.params.source), job.params.source)
