from functools import partial
from importlib import import_module

from isinglass.study.job import running

with running() as job:
    from isinglass.plots.style import house_style, save_figure

    draw = getattr(import_module(job.parameters["module"]), job.parameters["function"])
    with house_style(job.parameters["style"]):
        plot = draw(**job.load(), **job.parameters["arguments"])
        job.save_table(plot.table, partial(save_figure, plot.figure))
