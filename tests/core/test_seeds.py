import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from isinglass.seeds import generator, seed_sequence

parts = st.one_of(st.integers(-5, 5), st.text("ab1", max_size=2), st.lists(st.integers(0, 2), max_size=2))
names = st.tuples(st.integers(0, 2**63 - 1), st.lists(parts, max_size=3))


def first_word(seed, *identity):
    return int(seed_sequence(seed, *identity).generate_state(1, np.uint64)[0])


@given(st.lists(names, min_size=2, unique_by=repr))
def test_different_names_give_different_streams(names):
    assert len({first_word(seed, *identity) for seed, identity in names}) == len(names)


def test_a_stream_does_not_depend_on_how_its_name_is_spelled():
    assert first_word(1, 3, [0.5], {"a": 1, "b": 2}) == first_word(
        np.int64(1), np.int8(3), np.array([0.5]), {"b": 2, "a": 1}
    )
    assert first_word(1, "a", "b") != first_word(1, "ab")


def test_streams_stay_the_same_between_releases():
    assert generator(1, "gauge", 0).bit_generator.random_raw() == 12003372795980202055


@pytest.mark.parametrize("seed", [-1, 1.0, "1", True, None])
def test_a_bad_seed_is_named(seed):
    with pytest.raises(ValueError, match="seed must be a non-negative integer"):
        generator(seed)
