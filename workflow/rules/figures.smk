# One rule for each figure that the other files declared with add_figure.

import re


def label_of(figure):
    """The report sorts its labels as text, which would put fig10 before fig2."""
    return re.sub(r"^fig(\d)$", r"fig0\1", figure)


for figure_name, drawing in DRAWINGS.items():

    rule:
        name:
            f"draw_{figure_name}"
        input:
            paths_in(drawing.inputs),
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
                drawing.table,
                caption="../report/plotted.rst",
                category="Numbers in the figures",
                labels={"figure": label_of(figure_name)},
            ),
        log:
            LOGS / f"draw/{figure_name}.log",
        conda:
            "../../envs/analysis.yaml"
        threads: 1
        resources:
            mem_mb=more_on_retry(drawing.mem_mb),
            runtime=more_on_retry(5),
        params:
            function=drawing.function,
            inputs=as_text(drawing.inputs),
            parameters=drawing.parameters,
            code=fingerprint(f"isinglass.figures.{drawing.function.partition(':')[0]}"),
        script:
            "../scripts/draw_figure.py"
