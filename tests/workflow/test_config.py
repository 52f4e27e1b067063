import pytest
import yaml
from pydantic import ValidationError
from snakemake.utils import update_config
from studies import ROOT

from isinglass.schema import explain
from isinglass.study.config import Study


def with_overlay(text):
    config = yaml.safe_load((ROOT / "config.yaml").read_text())
    update_config(config, yaml.safe_load(text))
    return Study(**config)


@pytest.mark.parametrize(
    ("overlay", "message"),
    [
        ("sed: 2", "sed: unknown key; did you mean seed?"),
        (
            "gauge: {networks: {fnn: {Epochs: 2}}}",
            "gauge.networks.fnn.Epochs: unknown key; did you mean epochs?",
        ),
        ("ising: {betas: [0.1, -0.2]}", "ising.betas[1]: Input should be greater than or equal to 0"),
        ("ising: {betas: [0.1, 1e-1]}", "ising.betas: 0.1 is listed twice"),
        ("ising: {betas: [0.1, .nan]}", "ising.betas[1]"),
        ("ising: {size: 1025}", "ising.size: Input should be less than or equal to 1024"),
        ("ising: {size: 6.5}", "ising.size"),
        ("ising: {train_samples: 1e7}", "ising: train_samples × sites"),
        ("ising: {interval: 1e12}", "interval) × sites"),
        ("gauge: {trials: 0}", "gauge.trials: Input should be greater than or equal to 1"),
        ("gauge: {trials: yes}", "gauge.trials: expected a number"),
        ("gauge: {trials: 1e5, networks: {fnn: {block_size: 1}}}", "gauge.networks.fnn.block_size"),
        (
            "gauge: {limits: {trials: 1e5}, networks: {cnn: {block_size: 1}}}",
            "cnn.block_size: that takes 100000",
        ),
        ("gauge: {networks: {fnn: {l2: {filters: 1}}}}", "gauge.networks.fnn: l2.filters names no layer"),
        ("gauge: {networks: {mine: {architecture: net.py}}}", "gauge.networks.mine.architecture: expected"),
        ("gauge: {networks: {../x: {architecture: dense}}}", "gauge.networks.../x: a name is a letter"),
        ("gauge: {networks: {fnn: {architecture: convolutional}}}", "gauge.networks.fnn.architecture"),
        (
            "{ising: {size: 1024}, gauge: {networks: {cnn: {block_size: 2000}}}}",
            "gauge.networks.cnn: a job would need",
        ),
    ],
)
def test_bad_values_are_refused_by_their_key(overlay, message):
    with pytest.raises(ValidationError) as refusal:
        with_overlay(overlay)
    (line,) = explain(refusal.value)
    assert message in line


def test_exponents_are_numbers_and_null_switches_an_entry_off():
    study = with_overlay(
        "gauge: {trials: 1e3, networks: {cnn: null, fnn: {learning_rate: 1e-4, l2: {hidden: null}}}}"
    )
    fnn = study.gauge.networks["fnn"]
    assert (study.gauge.trials, fnn.learning_rate, fnn.l2) == (1000, 1e-4, {})
    assert "cnn" not in study.gauge.networks


def test_every_size_is_allowed_with_the_default_networks():
    assert [with_overlay(f"ising: {{size: {size}}}").ising.size for size in (2, 1024)] == [2, 1024]


def test_quick_preset_has_folders_of_its_own():
    study = with_overlay((ROOT / "workflow/presets/quick.yaml").read_text())
    assert (study.results_dir, study.figures_dir) == ("results/quick", "figures/quick")


@pytest.mark.parametrize(
    ("changes", "target", "key"),
    [
        ({"gauge": {"trails": 5}}, "fig12", "gauge.trails"),
        ({"ising": {"betas": [0.3]}}, "fig12", "ising.betas"),
        ({"ising": {"test_samples": 1}}, "fig15", "ising.test_samples"),
        (
            {"gauge": {"networks": {"mine": {"architecture": "no.py:f"}}}},
            "gauge_test",
            "gauge.networks.mine.architecture",
        ),
    ],
)
def test_snakemake_stops_before_any_job_and_without_a_traceback(study, changes, target, key):
    process = study.configure(**changes).run(f"figures/{target}.pdf", check=False)
    assert process.returncode != 0
    (message,) = process.stdout.partition("Error in the config:\n")[2].splitlines()
    assert key in message and "Traceback" not in process.stdout
    assert not (study.folder / "results").exists()
