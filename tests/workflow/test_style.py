import shutil

from studies import DOS_FIGURE, FIG12, REFERENCE, Study


def test_a_style_reaches_every_figure_and_recomputes_nothing_else(finished, tmp_path):
    study = Study(shutil.copytree(finished, tmp_path / "study")).configure(**REFERENCE)
    redraw = {"draw_fig12": 1, "draw_dos_separation": 1}
    assert study.configure(style="ggplot").planned(FIG12, DOS_FIGURE) == redraw

    (style := study.folder / "journal.mplstyle").write_text("font.family: serif\n")
    study.configure(style="journal.mplstyle").run(FIG12, DOS_FIGURE)
    for figure in (FIG12, DOS_FIGURE):
        assert b"DejaVuSerif" in (study.folder / figure).read_bytes()
        assert b"DejaVuSerif" not in (finished / figure).read_bytes()
    table = "results/gauge/fig12.csv"
    assert (study.folder / table).read_bytes() == (finished / table).read_bytes()
    style.write_text("font.family: monospace\n")
    assert study.planned(FIG12, DOS_FIGURE) == redraw
    assert (
        "style: gplot is neither a file nor" in study.configure(style="gplot").run(FIG12, check=False).stdout
    )
