"""No damage to a file or an option gives anything but a clean refusal or a sound scenario. SEED= picks other damage."""

import os
import time
from functools import partial

import pytest

from support.fuzzing import fuzz_file, fuzz_option, stretched
from support.samples import SAMPLES

FIRST = int(os.environ.get("SEED") or 0) * 10**6
FUZZERS = {sample.label: partial(fuzz_file, sample) for sample in SAMPLES} | {"options": fuzz_option}


@pytest.mark.parametrize("label", FUZZERS)
def test_damage(label):
    taken = sum(FUZZERS[label](seed) for seed in range(FIRST, FIRST + 1500))
    assert 0 < taken < 1500


@pytest.mark.parametrize("label", FUZZERS)
def test_a_long_run_of_one_piece_takes_no_long_time(label):
    for seed in range(FIRST, FIRST + 50):
        started = time.process_time()
        FUZZERS[label](seed, stretched)
        assert time.process_time() - started < 2, seed
