from isinglass.data.downloads import fetch_images
from isinglass.study.job import running

with running() as job:
    job.save(fetch_images(job.parameters["name"], **job.hints))
