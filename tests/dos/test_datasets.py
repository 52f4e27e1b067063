import gzip
import hashlib
import itertools
import socket
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import isinglass as ig
from isinglass.data import downloads
from isinglass.data.formats import IDX_FILES
from isinglass.data.images import CLASS_SIZES, GLOBAL_MEANS, resize
from isinglass.data.synthetic import class_means
from isinglass.dos.sweeps.compute import patterns_of
from isinglass.dos.sweeps.kinds import parse_spec
from isinglass.dos.sweeps.tables import energy_sd
from isinglass.store.hdf5 import save

IMAGES = np.random.default_rng(0).integers(256, size=(12, 28, 28), dtype=np.uint8)
DIGITS = np.tile(np.arange(3, dtype=np.uint8), 4)


def build(source=None, seed=1, **spec):
    return patterns_of(parse_spec(spec), seed, source and str(source))[:2]


def build_own(path, **spec):
    return build(path, data="file", file=path, label="y", **spec)


@given(st.integers(1, 9), st.integers(2, 12), st.integers(0, 99))
def test_a_teachers_problem_has_a_solution_and_both_classes(features, patterns, seed):
    inputs, labels = build(data="teacher", features=features, patterns=patterns, seed=seed)
    students = np.array(list(itertools.product([-1, 1], repeat=features)))
    assert set(np.unique(inputs)) <= {-1, 1} and set(labels) == {-1, 1}
    assert ((students @ inputs.T >= 0) == (labels > 0)).all(axis=1).any()


@given(st.integers(2, 50), st.floats(0.1, 3), st.floats(0, 180))
def test_the_means_have_the_stated_norm_and_angle(features, separation, angle):
    first, second = class_means(features, separation, angle)
    square = separation**2 * features
    np.testing.assert_allclose([first @ first, second @ second], square)
    assert first @ second / square == pytest.approx(np.cos(np.radians(angle)), abs=1e-12)


def test_two_gaussians_are_unit_noise_around_plus_and_minus_m():
    inputs, labels = build(data="gaussians", features=50, patterns=400, ones=100, separation=0.7)
    noise = inputs - np.where(labels, 0.7, -0.7)[:, None]
    assert labels.sum() == 100
    # Four standard errors of the mean and the SD of 20,000 values.
    assert abs(noise.mean()) < 0.03 and abs(noise.std() - 1) < 0.02


def test_mislabelling_flips_exactly_f_labels_of_the_same_patterns():
    clean, flipped = (
        build(data="gaussians", features=5, patterns=60, separation=1, flipped=f) for f in (0, 17)
    )
    np.testing.assert_array_equal(clean[0], flipped[0])
    assert np.sum(clean[1] != flipped[1]) == 17


def test_patterns_follow_the_seed_and_the_draw_but_not_the_network():
    def inputs(**keys):
        return build(data="random", features=9, patterns=9, **keys)[0].tolist()

    assert inputs() == inputs(hidden=3, tolerance=0.5)
    assert inputs() != inputs(draw=1) and inputs() != inputs(seed=2)


@pytest.fixture
def image_file(tmp_path):
    save(tmp_path / "images.h5", downloads.ImageSet(IMAGES, DIGITS), {})
    return tmp_path / "images.h5"


def test_images_are_the_first_of_each_class_scaled_and_centred(image_file):
    inputs, labels = build(image_file, data="mnist", classes=[2, 0], patterns=4, ones=3)
    assert labels.tolist() == [0, 2, 0, 0]
    np.testing.assert_allclose(inputs, IMAGES[[0, 2, 3, 6]].reshape(4, -1) / 255 - 0.13066)


def test_shuffled_images_differ_between_draws_and_do_not_repeat(image_file):
    draws = [build(image_file, data="mnist", patterns=4, shuffle=True, draw=draw)[0] for draw in range(4)]
    assert all(len(np.unique(inputs, axis=0)) == 4 for inputs in draws)
    assert len({inputs.tobytes() for inputs in draws}) > 1


def test_more_images_than_a_class_has_are_refused(image_file):
    with pytest.raises(ValueError, match=r"class 1 has only 4 patterns, but 5.*dos\.mnist_dir"):
        build(image_file, data="mnist", patterns=6, ones=5)


@pytest.mark.parametrize("side", [1, 10, 27])
def test_resizing_is_pillows(side):
    expected = Image.fromarray(IMAGES[0].astype(np.float32)).resize((side, side), Image.Resampling.BILINEAR)
    np.testing.assert_allclose(resize(IMAGES, side)[0], expected, rtol=1e-5)


@pytest.mark.parametrize("rows", [3, 40], ids=["fewer rows than features", "more"])
def test_clones_have_the_moments_that_they_are_meant_to_keep(tmp_path, rows):
    rng = np.random.default_rng(1)
    real = [scale * rng.exponential(size=(rows, 3)) @ rng.normal(size=(3, 5)) for scale in (1, 3)]  # singular
    np.savez(tmp_path / "mine.npz", x=np.concatenate(real), y=np.repeat(["a", "b"], rows))
    shared_variance = np.sqrt(real[0].var() * real[1].var())
    for clone in ("gm", "iso"):
        inputs, labels = build_own(tmp_path / "mine.npz", clone=clone, separation=1.5, patterns=80_000)
        for name, original in zip("ab", real, strict=True):
            covariance = np.cov(original.T, bias=True) if clone == "gm" else shared_variance * np.eye(5)
            # Five standard errors for 40,000 samples: σ/200 for a mean, at most √2 σ²/200 for a covariance.
            variance = covariance.max()
            drawn = inputs[labels == name]
            np.testing.assert_allclose(
                drawn.mean(axis=0), 1.5 * original.mean(axis=0), atol=variance**0.5 / 40
            )
            np.testing.assert_allclose(np.cov(drawn.T), covariance, atol=variance / 28)


def test_a_users_file_is_used_whole_unless_classes_are_chosen(tmp_path):
    path = tmp_path / "mine.npz"
    np.savez(path, x=IMAGES, y=DIGITS)
    np.testing.assert_array_equal(build_own(path, hidden=3)[0], ig.load_dataset(path, label="y")[0])
    inputs, labels = build_own(path, classes=[0, 2], centre=True)
    assert labels.tolist() == [0, 2] * 4 and np.allclose(inputs.mean(axis=0), 0)
    with pytest.raises(ValueError, match=r"3 classes.*`hidden`"):
        build_own(path)
    with pytest.raises(ValueError, match="no class '7'"):
        build_own(path, classes=[0, 7])


@pytest.mark.parametrize(
    ("labels", "cause"),
    [(np.zeros(5), "takes 2 to"), (np.arange(300), "takes 2 to"), (np.arange(100_001) % 2, "set `patterns`")],
    ids=["one class", "a class for each row", "too many rows"],
)
def test_a_file_that_no_network_can_take_is_refused_before_it_is_cloned(tmp_path, labels, cause):
    np.savez(tmp_path / "mine.npz", x=np.ones((len(labels), 2)), y=labels)
    with pytest.raises(ValueError, match=cause):
        build_own(tmp_path / "mine.npz", hidden=3, clone="gm")


@pytest.mark.parametrize("beta", [0, 0.3, 0.44])
def test_a_gauge_leaves_the_density_of_states_exactly_as_it_was(beta):
    plain, gauged = (
        build(data="ising", size=3, patterns=40, beta=beta, gauge=gauge) for gauge in (False, True)
    )
    gauge = plain[0] * gauged[0]
    assert (gauge == gauge[0]).all() and abs(gauge[0].sum()) < 9
    np.testing.assert_array_equal(gauged[1], np.sign(plain[0].sum(axis=1)))
    first, second = (ig.exact_density_of_states(*problem) for problem in (plain, gauged))
    np.testing.assert_array_equal(first.ln_g, second.ln_g)
    assert first.lowest_energy == 0


def test_correlated_spins_widen_and_split_the_curve():
    hot, critical = (
        ig.exact_density_of_states(*build(data="ising", size=3, patterns=40, beta=b)) for b in (0, 0.44)
    )
    assert energy_sd(critical) > 2 * energy_sd(hot)
    assert np.exp(hot.ln_p[15:26]).sum() > 0.5 and np.exp(critical.ln_p[15:26]).sum() < 0.1


def idx(array):
    return bytes([0, 0, 8, array.ndim]) + np.array(array.shape, ">u4").tobytes() + array.tobytes()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A small stand-in for MNIST, which the expected hashes are made to match."""
    contents = idx(IMAGES), idx(DIGITS)
    monkeypatch.setitem(
        downloads.HASHES, "mnist", [hashlib.sha256(content).hexdigest() for content in contents]
    )
    for name, content in zip(IDX_FILES, contents, strict=True):
        (tmp_path / f"{name}.gz").write_bytes(gzip.compress(content))
    return tmp_path


@pytest.fixture
def url(folder, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_download_and_a_folder_give_the_same_images_gzipped_or_not(folder, url):
    sets = [downloads.fetch_images("mnist", None, url), downloads.fetch_images("mnist", folder, None)]
    (folder / f"{IDX_FILES[0]}.gz").unlink()
    (folder / IDX_FILES[0]).write_bytes(idx(IMAGES))
    for image_set in [*sets, downloads.fetch_images("mnist", folder, None)]:
        np.testing.assert_array_equal(image_set.images, IMAGES)
        np.testing.assert_array_equal(image_set.labels, DIGITS)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (idx(IMAGES)[:-1], "truncated"),
        (idx(IMAGES)[:6], "truncated"),
        (gzip.compress(idx(IMAGES))[:500], "truncated"),
        (idx(IMAGES[::-1]), "SHA-256"),
        (b"<html>Sign in to this network</html>", "not an IDX file"),
    ],
    ids=["cut", "cut in the header", "cut while gzipped", "other images", "a web page"],
)
def test_wrong_images_are_refused_from_either_source(folder, url, content, cause):
    (folder / f"{IDX_FILES[0]}.gz").write_bytes(content)
    with pytest.raises(ValueError, match=f"{IDX_FILES[0]}.*{cause}"):
        downloads.fetch_images("mnist", folder, None)
    with pytest.raises(ValueError, match=f"dos.mnist_dir.*{cause}"):
        downloads.fetch_images("mnist", None, url)


def test_without_a_network_the_error_names_the_key_for_a_folder(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for url in (f"http://127.0.0.1:{deaf.getsockname()[1]}", None):
            with pytest.raises(ValueError, match=r"dos\.fashion_mnist_dir"):
                downloads.fetch_images("fashion_mnist", None, url)


def test_the_bundled_digits_are_the_first_500_of_each_class(mnist_dir):
    full, bundled = downloads.read_folder("mnist", mnist_dir), downloads.fetch_images("mnist", None, None)
    for digit in range(10):
        np.testing.assert_array_equal(
            bundled.images[bundled.labels == digit], full.images[full.labels == digit][:500]
        )


@pytest.mark.parametrize("name", GLOBAL_MEANS)
def test_the_constants_describe_the_published_sets(name, request):
    full = downloads.read_folder(name, request.getfixturevalue(f"{name}_dir"))
    assert full.images.mean() / 255 == pytest.approx(GLOBAL_MEANS[name], abs=5e-6)
    assert tuple(np.bincount(full.labels)) == CLASS_SIZES[name]
