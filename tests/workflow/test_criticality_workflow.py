import pandas as pd
import pytest

SUMMARY, FIGURE = "results/criticality/summary.csv", "figures/criticality.pdf"


def test_networks_find_the_triangular_lattices_point_and_another_size_costs_only_itself(study):
    options = {"sizes": [8, 12, 20], "samples": 1000, "temperatures": 14, "trials": 4, "train_samples": 300}
    study.configure(ising={"lattice": "triangular"}, criticality=options).run(SUMMARY, FIGURE)
    table = pd.read_csv(study.folder / SUMMARY, index_col="quantity")
    assert list(table) == ["exact", "value", "error"] and len(table) == 6
    assert table.exact["tc_gauge"] == pytest.approx(3.640957)
    # On lattices this small, corrections to scaling move T_c by 2% and ν by a quarter.
    assert table.value.filter(like="tc_").tolist() == pytest.approx([3.641] * 3, rel=0.03)
    assert table.value.filter(like="nu_").tolist() == pytest.approx([1] * 3, rel=0.35)
    rules = ("sample_scan", "judge_scan", "fit_critical_point", "draw_criticality")
    assert study.configure(criticality={"sizes": [8, 16, 12, 20]}).planned(FIGURE) == dict.fromkeys(rules, 1)
