import pandas as pd
import pytest

SUMMARY, FIGURE = "results/criticality/summary.csv", "figures/criticality.pdf"


def test_networks_find_the_triangular_lattices_point_and_another_size_costs_only_itself(study):
    options = {"sizes": [12, 18, 28], "samples": 1000, "temperatures": 14, "trials": 4, "train_samples": 300}
    study.configure(ising={"lattice": "triangular"}, criticality=options).run(SUMMARY, FIGURE)
    table = pd.read_csv(study.folder / SUMMARY, index_col="quantity")
    assert list(table) == ["exact", "value", "error", "lattice", "sizes", "seed"] and len(table) == 6
    assert set(zip(table.lattice, table.seed, strict=True)) == {("triangular", 1)}
    assert table.exact["tc_gauge"] == pytest.approx(3.640957)
    assert ((table.value - table.exact).abs() < 2.5 * table.error).all()
    assert table.error.filter(like="tc_").max() < 0.1 and table.error.filter(like="nu_").max() < 0.25
    rules = ("sample_scan", "judge_scan", "fit_critical_point", "draw_criticality")
    assert study.configure(criticality={"sizes": [12, 16, 18, 28]}).planned(FIGURE) == dict.fromkeys(rules, 1)
