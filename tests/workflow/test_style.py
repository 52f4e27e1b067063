import shutil

import matplotlib as mpl
from studies import DOS_FIGURE, FIG12, REFERENCE, Study

from isinglass.plots.style import house_style


def test_a_style_reaches_every_figure_and_recomputes_nothing_else(finished, tmp_path):
    study = Study(shutil.copytree(finished, tmp_path / "study")).configure(**REFERENCE)
    redraw = {"draw_fig12": 1, "draw_dos_separation": 1}
    assert study.configure(style="ggplot").planned(FIG12, DOS_FIGURE) == redraw

    (style := study.folder / "journal.mplstyle").write_text(
        "font.family: serif\ntext.usetex: True\naxes.prop_cycle: cycler(color=['123456', '654321'])\n"
    )
    study.configure(style="journal.mplstyle").run(FIG12, DOS_FIGURE)
    for figure in (FIG12, DOS_FIGURE):
        assert b"DejaVuSerif" in (study.folder / figure).read_bytes()
        assert b"DejaVuSerif" not in (finished / figure).read_bytes()
    drawn = (study.folder / "figures/fig12.svg").read_text()
    assert "#123456" in drawn and "#0072b2" not in drawn and "% of 1,000 trials" in drawn
    table = "results/gauge/fig12.csv"
    assert (study.folder / table).read_bytes() == (finished / table).read_bytes()
    style.write_text("font.family: monospace\n")
    assert study.planned(FIG12, DOS_FIGURE) == redraw
    assert (
        "style: gplot is neither a file nor" in study.configure(style="gplot").run(FIG12, check=False).stdout
    )


def test_small_print_follows_a_styles_size_unless_it_has_its_own(tmp_path):
    (style := tmp_path / "large.mplstyle").write_text("font.size: 16\nlegend.fontsize: 7\n")
    with house_style(str(style)):
        assert (mpl.rcParams["xtick.labelsize"], mpl.rcParams["legend.fontsize"]) == (14, 7)
