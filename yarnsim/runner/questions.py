"""Questions about one moment of a stored run. Each is answered by replaying the run up to there."""

from msgspec import Struct, json

from yarnsim.analysis.snapshot import Snapshot
from yarnsim.runner.history import History
from yarnsim.store.store import Store


class Moment(Struct, frozen=True):
    run_id: int
    t: int
    injections: int  # how many by then. One more can come at the same instant, and then answers must not be reused.

    @classmethod
    def of(cls, store: Store, run_id: int, t: int) -> "Moment":
        return cls(run_id, t, store.commands.count_injections(run_id, t))


class SnapshotAt(Struct, frozen=True, tag=True):
    moment: Moment

    def perform(self, store: Store) -> Snapshot:
        history = History.load(store, self.moment.run_id)
        return history.snapshot(history.replay(store, self.moment.run_id, self.moment.t))


class ScriptUpTo(Struct, frozen=True, tag=True):
    """All that has happened, as one YAML script that holds its own queues."""

    moment: Moment

    def perform(self, store: Store) -> bytes:
        player = History.load(store, self.moment.run_id).replay(store, self.moment.run_id, self.moment.t)
        scenario = player.so_far()
        steps = b"".join(b"  - %s\n" % json.encode(step) for step in scenario.steps)
        return b"queues: %s\nsteps:\n%s" % (json.encode(scenario.config), steps)


Question = SnapshotAt | ScriptUpTo
