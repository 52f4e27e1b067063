from isinglass.study.job import running

with running() as job:
    from isinglass.criticality.parameters import Scan
    from isinglass.criticality.sampling import sample_scan

    job.save(sample_scan(scan=Scan(**job.parameters.pop("scan")), **job.parameters))
