from isinglass.study.job import running

with running() as job:
    from isinglass.dos.capacity_scan import perceptron_capacity

    job.save(perceptron_capacity(**job.parameters))
