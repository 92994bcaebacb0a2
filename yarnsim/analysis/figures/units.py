"""The unit in which an axis counts durations."""


def time_unit(longest_s: float) -> tuple[int, str]:
    """Its seconds and its name."""
    if longest_s >= 3 * 3600:
        return 3600, "hours"
    return (60, "minutes") if longest_s >= 180 else (1, "seconds")
