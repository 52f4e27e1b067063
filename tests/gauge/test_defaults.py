import pytest
import yaml
from snakemake.utils import update_config
from studies import ROOT

from isinglass.gauge.defaults import NetworkSettings

PAPER = {"sites": 4096, "samples": 18_000, "trials": 1000}


def shipped(name, **overlay):
    network = yaml.safe_load((ROOT / "config.yaml").read_text())["gauge"]["networks"][name]
    update_config(network, overlay)
    return NetworkSettings(**network)


@pytest.mark.parametrize(("name", "architecture"), [("fnn", "dense"), ("cnn", "convolutional")])
def test_the_library_and_the_config_have_one_default_recipe(name, architecture):
    network = shipped(name)
    bare = NetworkSettings(architecture=architecture)
    assert network.completed(100, 5000, 50) == bare.completed(100, 5000, 50)


@pytest.mark.parametrize("size", [PAPER, {"sites": 144, "samples": 500, "trials": 3}])
def test_what_is_written_keeps_its_meaning_at_any_size(size):
    written = {
        "epochs": 3,
        "learning_rate": 0.01,
        "layer_rates": {"output": 1},
        "l2": {"hidden": 0.1, "filters": None},
    }
    recipe = shipped("cnn", **written).completed(**size)
    assert (recipe.epochs, recipe.learning_rate, recipe.l2) == (3, 0.01, {"hidden": 0.1})
    assert recipe.layer_rates.keys() == {"filters", "output"} and recipe.layer_rates["output"] == 1

    plain = NetworkSettings(architecture="convolutional", learning_rate=0.01, l2={"hidden": 1}).completed(
        **size
    )
    assert (plain.layer_rates, plain.warmup, plain.cosine_decay, plain.l2_ramp) == ({}, {}, False, 0)
    assert plain.l2 == {"hidden": 1}


def test_auto_for_a_weight_is_the_default_of_its_layer():
    recipe = NetworkSettings(architecture="dense", l2={"hidden.kernel": "auto"}).completed(**PAPER)
    assert recipe.l2 == {"hidden.kernel": shipped("fnn").completed(**PAPER).l2["hidden"]}


def test_fewer_samples_get_as_many_steps():
    network = shipped("fnn")
    assert network.completed(4096, 256, 1).epochs == 71 * network.completed(**PAPER).epochs
    assert network.completed(4096, 10**7, 1).epochs == 1
    assert network.completed(1024**2, 20, 1).epochs == 10_000


def test_a_users_network_gets_no_recipe_of_the_papers():
    recipe = NetworkSettings(architecture="mine.py:build", epochs="auto").completed(144, 500, 100)
    assert (recipe.epochs, recipe.learning_rate, recipe.l2, recipe.block_size) == (10, 1e-3, {}, 5)


def test_few_trials_get_a_narrow_block_and_many_the_same_recipe():
    network = shipped("fnn")
    assert [network.completed(4096, 500, trials).block_size for trials in (1, 40, 126)] == [16, 40, 125]
    assert network.completed(4096, 500, 125) == network.completed(4096, 500, 100_000)
    assert [network.completed(size**2, 500, 5000).block_size for size in (8, 32, 200)] == [1000, 500, 125]
    assert shipped("fnn", block_size=64).completed(144, 500, 3).block_size == 64
