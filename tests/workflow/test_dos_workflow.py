import socket

import numpy as np
import pandas as pd
from studies import NO_DOS

import isinglass as ig

GAUSSIANS = {"features": 7, "patterns": 10, "separation": [0.5, 2], "ones": 5, "draws": 1, "max_moves": None}
NOTHING = {**NO_DOS, "download": False, "tolerance": 0.1}


def checkpoints(study):
    return {path.name: path.stat().st_mtime_ns for path in study.folder.glob("results/dos/checkpoints/*/*")}


def test_curves_are_shared_added_one_by_one_and_built_without_a_network(study):
    fashion = {"small": {"patterns": 8, "ones": 4}, "large": None}
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        figures = {"separation": GAUSSIANS, "angle": GAUSSIANS | {"angle": 180}, "fashion": fashion}
        study.configure(dos=NOTHING | figures | {"download": True, "fashion_mnist_url": url})
        offline = study.run("dos", check=False, env={"no_proxy": "127.0.0.1"})
    assert offline.returncode != 0 and "dos.fashion_mnist_dir" in offline.stdout
    assert {path.name for path in study.folder.glob("figures/*.pdf")} == {
        "dos_separation.pdf",
        "dos_angle.pdf",
    }
    before = checkpoints(study)
    assert len(before) == 2

    study.configure(dos={"download": False, "separation": {"separation": [1, 2, 0.5]}})
    study.run("results/dos/curves.csv")
    after = checkpoints(study)
    assert len(after) == 3 and before.items() <= after.items()
    table = pd.read_csv(study.folder / "results/dos/curves.csv").set_index("separation")
    assert table["figures"].to_dict() == {1: "separation", 2: "separation angle", 0.5: "separation angle"}
    assert table["converged"].all()
    assert study.planned("dos") == {"draw_dos_angle": 1, "draw_dos_separation": 1, "dos": 1}


def test_a_users_file_gets_its_curve_its_clones_and_a_figure(study):
    inputs = np.random.default_rng(0).normal(size=(14, 9)).round(2)
    table = pd.DataFrame(inputs).assign(Class=["cat", "dog"] * 7)
    table.to_csv(study.folder / "my pets.csv", sep=";", decimal=",")
    study.configure(
        dos=NOTHING | {"datasets": {"pets": {"file": "my pets.csv", "label": "class", "examples": 2}}}
    )
    study.run("figures/dos_pets.pdf")

    (file,) = study.folder.glob("results/dos/curves/*.h5")
    curves = {curve.parameters["clone"]: curve for curve in ig.load(file).curves.values()}
    assert set(curves) == {"real", "gm", "iso"}
    np.testing.assert_array_equal(curves["real"].inputs, inputs)
    for curve in curves.values():
        best = curve.dos.examples[curve.dos.lowest_energy][0]
        assert np.sum((curve.inputs @ best >= 0) != (curve.labels == "dog")) == curve.dos.lowest_energy
        exact = ig.exact_density_of_states(curve.inputs, curve.labels)
        np.testing.assert_allclose(curve.dos.ln_g, exact.ln_g, atol=0.4)  # four times the tolerance

    (study.folder / "my pets.csv").write_text("a,class\n1,cat\n,dog\n")
    assert "row 3, column 1 ('a') is empty" in study.run("figures/dos_pets.pdf", check=False).stdout


def test_the_capacity_and_a_teachers_observables_are_a_key_each(study):
    off = dict.fromkeys([19, 25, 41])
    capacity = {"alphas": [0.5, 1], "random": {13: 3, **off}, "teacher": {13: None, 9: 2, **off}}
    taught = {"data": "teacher", "features": 9, "patterns": 8, "test_patterns": 20}
    study.configure(dos=NOTHING | {"capacity": capacity, "datasets": {"taught": taught}})
    study.run("figures/dos_capacity.pdf", "results/dos/extra_curves.csv")
    table = pd.read_csv(study.folder / "results/dos/plotted/capacity.csv").query("source == 'measured'")
    in_one_call = pd.concat(
        [
            ig.perceptron_capacity(*scan).to_frame()
            for scan in [(13, [0.5, 1], 3), (9, [0.5, 1], 2, "teacher")]
        ]
    )
    np.testing.assert_allclose(table["entropy"], in_one_call["entropy"])

    (curve,) = ig.load(study.folder / "results/dos/curves/teacher_N9.h5").curves.values()
    np.testing.assert_array_equal(np.sign(curve.test_inputs @ curve.teacher), curve.test_labels)
    (row,) = pd.read_csv(study.folder / "results/dos/extra_curves.csv").itertuples()
    assert row.seed == 1 and np.isclose(row.teacher_overlap_lowest, curve.dos.teacher_overlap.value[0])


def test_a_misspelt_label_is_refused_before_any_job(study):
    (study.folder / "mine.csv").write_text("x,y,class\n0.5,-1.5,a\n-0.2,2.5,b\n")
    study.configure(dos=NOTHING | {"datasets": {"mine": {"file": "mine.csv", "label": "klass"}}})
    refusal = study.run("figures/dos_mine.pdf", "--dry-run", check=False).stdout
    assert "dos: mine.csv: no header names a column 'klass'" in refusal and "Traceback" not in refusal
