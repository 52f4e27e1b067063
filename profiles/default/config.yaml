# Applies to every run, also under another --profile, so resources do not belong here.
scheduler: greedy # the default solver takes longer than many of our jobs
rerun-triggers: mtime # the least that Snakemake allows; each result's identity decides instead
rerun-incomplete: true # redo what a killed run left unfinished, instead of refusing to start
keep-going: true # one failure, such as a download, does not hold up what is independent of it
