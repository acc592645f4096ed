import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import signal

import kadapt


def test_centre_weighted_kernels_have_the_stated_profile():
    bank = kadapt.kernel_bank(200, (3, 3, 3), channels=2, centred=1)
    assert bank.shape == (200, 2, 3, 3, 3)
    scales = bank[:, 0, 1, 1, 1]
    assert 0.5 <= scales.min() < 0.55
    assert 0.95 < scales.max() <= 1
    profile = bank[7, 1, [1, 0, 0, 0], [1, 1, 0, 0], [1, 1, 1, 0]] / scales[7]
    assert_allclose(profile, [1, 0.606531, 0.367879, 0.223130], atol=1e-6)


def test_the_rest_are_standard_normal_and_seeded():
    bank = kadapt.kernel_bank(1000, (5, 5), centred=0, seed=4)
    assert_allclose([bank.mean(), bank.std()], [0, 1], atol=0.02)
    assert_array_equal(bank, kadapt.kernel_bank(1000, (5, 5), centred=0, seed=4))
    assert not np.array_equal(bank, kadapt.kernel_bank(1000, (5, 5), centred=0, seed=5))


@given(
    st.lists(st.tuples(st.integers(1, 5), st.integers(0, 20)), min_size=1, max_size=3),
    st.integers(1, 3),
    st.integers(1, 9),
    st.sampled_from(["valid", "same", "full"]),
)
def test_the_convolution_equals_scipys(axes, channels, kernels, mode):
    rng = np.random.default_rng(0)
    bank = rng.normal(size=(kernels, channels, *(size for size, _ in axes)))
    volume = rng.normal(size=(channels, *(size + more for size, more in axes)))
    expected = [
        sum(signal.convolve(v, k, mode) for v, k in zip(volume, kernel, strict=True))
        for kernel in bank
    ]
    assert_allclose(kadapt.convolve(volume, bank, mode), expected, atol=1e-10)


def test_a_bank_that_does_not_fit_is_refused():
    with pytest.raises(kadapt.UsageError, match="does not fit"):
        kadapt.convolve(np.ones(9), kadapt.kernel_bank(2, (3, 3)))
