"""An input just past each limit is refused through the command line, under a cap on memory and CPU time."""

import pytest

from support.oversized import EXCESSES


@pytest.mark.parametrize("excess", EXCESSES, ids=str)
def test_the_refusal_is_quick(excess):
    print(f"{excess}: {excess.try_it(seconds=10 if excess.is_large else 1):.2f} s")
