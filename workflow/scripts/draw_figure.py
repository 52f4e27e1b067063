from importlib import import_module

from isinglass.figures.style import save_figure
from isinglass.files import write_csv
from isinglass.job import load_inputs, running

with running() as job:
    module, function = job.params.function.split(":")
    draw = getattr(import_module(f"isinglass.figures.{module}"), function)
    plot = draw(**load_inputs(job.params.inputs), **job.params.parameters)
    save_figure(plot.figure, [job.output.pdf, job.output.png, job.output.svg])
    write_csv(job.output.table, plot.table)
