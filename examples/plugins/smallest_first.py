"""A policy and a fitness of one's own. docs/plugins.md says how to use them."""


class SmallestFirst:
    """Serves whoever asks for the least memory in all."""

    name = "smallest-first"
    pure = True  # the key depends on nothing but the argument

    def key(self, competitor):
        return competitor.demand["memory"] / max(competitor.weight, 1e-9)


class TightestFit:
    """Prefers the container that leaves the least memory over."""

    name = "tightest"
    pure = True

    def score(self, ask, free, capacity, app):
        return (ask["memory"] - free["memory"]) / capacity["memory"]
