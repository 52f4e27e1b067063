from isinglass.study.job import running

with running() as job:
    from isinglass.ising.sampling import sample_temperature

    job.save(sample_temperature(**job.parameters))
