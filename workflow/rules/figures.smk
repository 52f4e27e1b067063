# One rule for each figure of the plan.

import re


def label_of(figure):
    """The report sorts its labels as text, which would put fig10 before fig2."""
    return re.sub(r"^fig(\d)$", r"fig0\1", figure)


for figure_name, drawing in plan.layout.drawings.items():
    figure = jobs_of(partial(plan.layout.figure, figure_name))

    rule:
        name:
            f"draw_{figure_name}"
        input:
            figure.inputs,
        output:
            pdf=FIGURES / f"{figure_name}.pdf",
            svg=FIGURES / f"{figure_name}.svg",
            png=report(
                FIGURES / f"{figure_name}.png",
                caption=f"../report/{drawing.caption or figure_name}.rst",
                category=drawing.category,
                labels={"figure": label_of(figure_name)},
            ),
            table=report(
                RESULTS / drawing.table,
                caption="../report/plotted.rst",
                category="Numbers in the figures",
                labels={"figure": label_of(figure_name)},
            ),
            record=(RESULTS / drawing.table).with_suffix(".identity.json"),
        log:
            LOGS / f"draw/{figure_name}.log",
        conda:
            "../../envs/analysis.yaml"
        threads: 1
        resources:
            mem_mb=figure.mem_mb,
            runtime=figure.runtime,
        params:
            order=figure.order,
        script:
            "../scripts/draw_figure.py"
