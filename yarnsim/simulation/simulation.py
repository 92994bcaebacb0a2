"""A cluster in virtual time: what happens in one heartbeat, one update or one change. `clock` says when."""

from collections import deque
from typing import final

from mypy_extensions import i64

from yarnsim.model.limits import UNLIMITED
from yarnsim.model.queues import Config
from yarnsim.model.states import Totals
from yarnsim.model.steps import AddNode, Reload
from yarnsim.scheduler import cluster
from yarnsim.scheduler.allocation import kill, recycle, release
from yarnsim.scheduler.amounts import Amounts, equal, from_names
from yarnsim.scheduler.areas import Meter
from yarnsim.scheduler.asks import Refusal
from yarnsim.scheduler.catalogue import is_pure
from yarnsim.scheduler.entities import App, Container, Node
from yarnsim.scheduler.heartbeat import schedule
from yarnsim.scheduler.placement import replace_rules
from yarnsim.scheduler.reload import load
from yarnsim.scheduler.state import Scheduler
from yarnsim.scheduler.tree import top_tradeoff
from yarnsim.scheduler.update import Updater
from yarnsim.simulation.applications import Applications
from yarnsim.simulation.elasticity import Elasticity
from yarnsim.simulation.journal import Journal, container_name
from yarnsim.simulation.observer import Observer
from yarnsim.simulation.rota import Rota
from yarnsim.simulation.wheel import Wheel, take_due


@final
class Simulation:
    def __init__(self, config: Config, resource_types: tuple[str, ...], observers: list[Observer], skips: bool) -> None:
        scheduler = Scheduler(config, resource_types, skips)
        load(scheduler, config)
        self.scheduler = scheduler
        self.skips = skips and is_pure(scheduler)
        self.period: i64 = config.scheduler.heartbeat_interval
        self.update_interval: i64 = config.scheduler.update_interval
        self.journal = Journal(scheduler, observers)
        self.wheel = Wheel(self.period)
        self.apps = Applications(scheduler, self.journal, self.wheel)
        self.updater = Updater(scheduler)
        self.elasticity = Elasticity()
        self.capacity_meter = Meter(scheduler.capacity, scheduler.now)
        self.marks: list[Totals] = []
        self.sampled_names: tuple[str, ...] = ()
        self.sampled_revision: i64 = -1
        self._rota: Rota | None = None
        self._nodes_added: i64 = 0
        self._last_capacity: Amounts | None = None
        self._kills: deque[tuple[int, Container]] = deque()
        self.next_kill: i64 = UNLIMITED

    @property
    def now(self) -> int:
        return self.scheduler.now

    @property
    def resource_types(self) -> tuple[str, ...]:
        return self.scheduler.resource_types

    @property
    def tradeoff(self) -> float:
        return top_tradeoff(self.scheduler)

    @property
    def submitted(self) -> int:
        return len(self.apps.jobs)

    @property
    def finished(self) -> int:
        return self.apps.finished

    @property
    def granted(self) -> int:
        return self.scheduler.grants

    @property
    def preempted(self) -> int:
        return self.apps.preempted

    @property
    def is_circling(self) -> bool:
        """Whether preemption goes round in circles, which ends a run that waits for its apps."""
        return self.apps.circles.is_circling

    @property
    def last_event(self) -> int:
        return self.journal.last_event

    @property
    def digest(self) -> int:
        return self.journal.digest

    def rota(self) -> Rota:
        rota = self._rota
        if rota is None:
            rota = self._rota = Rota(list(self.scheduler.nodes.values()))
        return rota

    def next_heartbeat(self) -> int | None:
        """The next instant at which any node heartbeats."""
        rota, soonest = self.rota(), self.scheduler.now + 1
        if len(rota.nodes) == 0:
            return None
        start = soonest - soonest % self.period
        position = rota.first_from(soonest - start)
        return start + (rota.phases[position] if position < len(rota.nodes) else self.period + rota.phases[0])

    # Heartbeats

    def heartbeat(self, node: Node) -> None:
        """The node's regular heartbeat, which reports what the wheel has handed to it."""
        finished = take_due(node)
        container = finished
        while container is not None:
            self._report(container)
            container = container.next
        new_masters = self._assign(node)
        while finished is not None:
            container = finished
            finished = container.next
            self.apps.container_finished(container)
            recycle(self.scheduler, container)
        self._conclude(node, new_masters)

    def extra_heartbeat(self, node: Node, named: tuple[str, ...]) -> None:
        """A heartbeat at any time, which also reports the containers that are named."""
        now = self.scheduler.now
        finished = [each for each in node.running() if each.end <= now or container_name(each) in named]
        for container in finished:
            self._report(container)
            self.scheduler.register.unseat(container)  # the wheel may still hold it
        new_masters = self._assign(node)
        for container in finished:
            self.apps.container_finished(container)
        self._conclude(node, new_masters)
        node.stir()  # the wheel may have handed it containers that have yet to end

    def _report(self, container: Container) -> None:
        release(self.scheduler, container)
        self.journal.container("completed", container)

    def _assign(self, node: Node) -> list[App] | None:
        """Returns the apps whose masters were granted. Those react last, after the apps whose containers finished."""
        journal = self.journal
        if journal.is_watched:
            journal.heartbeat_begins(node)
        new_masters: list[App] | None = None
        granted = schedule(self.scheduler, node)
        while granted is not None:
            container = granted
            granted = container.next
            container.next = None
            self._start(container)
            if container.is_master:
                new_masters = new_masters or []
                new_masters.append(container.app)
        if journal.is_watched:
            journal.holder_after_heartbeat(node)
        return new_masters

    def _conclude(self, node: Node, new_masters: list[App] | None) -> None:
        if new_masters is not None:
            for app in new_masters:
                self.apps.master_started(app)
        if node.retiring is not None:
            self.elasticity.after_heartbeat(self, node)
        if self.journal.is_watched:
            self.journal.heartbeat_ends(node)

    def _start(self, container: Container) -> None:
        duration = self.apps.container_started(container)
        if duration != UNLIMITED:
            self.wheel.add(container, self.scheduler.now + duration)

    # Updates and preemption

    def update(self) -> None:
        victims = self.updater.update()
        if victims:
            deadline = self.scheduler.now + self.scheduler.settings.wait_before_kill
            for container in victims:
                self.journal.container("warned", container)
                self._kills.append((deadline, container))
            self.next_kill = self._kills[0][0]
        if self.scheduler.windows:
            for window in self.scheduler.windows.values():
                if (opened := window.renew()) is not None:
                    self.journal.note("window", opened)
        self.journal.changed()

    def kill_next(self) -> None:
        """There is no second look at a victim, and no way to call a kill off."""
        self.scheduler.now, container = self._kills.popleft()
        self.next_kill = self._kills[0][0] if self._kills else UNLIMITED
        if container.is_alive:
            kill(self.scheduler, container)
            self.apps.container_lost(container, True)

    # Changes

    def add_node(self, step: AddNode) -> None:
        """It replaces a node of its name that is still draining."""
        if step.node in self.scheduler.nodes:
            self.remove_node(self.scheduler.nodes[step.node])
        self.before_resize()
        capacity = from_names(self.scheduler.resource_types, step.resources)
        if self._last_capacity is not None and equal(capacity, self._last_capacity):
            capacity = self._last_capacity  # one object for a row of like nodes stays in the processor's cache
        self._last_capacity = capacity
        phase = step.phase % self.period
        node = Node(step.node, self._nodes_added, step.rack, capacity, phase, self.scheduler.register)
        node.node_class, node.speed, node.datacenter = step.node_class, step.speed, step.datacenter
        cluster.add_node(self.scheduler, node)
        self._nodes_added += 1
        self.apps.store.node_joined(step)
        self.after_resize()

    def remove_node(self, node: Node) -> None:
        self.before_resize()
        lost = cluster.remove_node(self.scheduler, node)
        del self.apps.store.described[node.name]
        self.apps.ledger.profiles_on.pop(node.name, None)
        for container in lost:
            self.apps.container_lost(container, False)
        self.after_resize()

    def reload(self, step: Reload) -> None:
        try:
            if step.queues is None:
                replace_rules(self.scheduler, step.placement)
                raise Refusal(step.problem)
            load(self.scheduler, step.queues)
        except Refusal as refusal:
            self.journal.note("reload_refused", {"reason": str(refusal)})
        self.apps.track_work_if_needed()
        self.apps.circles.start_over()
        self.skips = self.skips and is_pure(self.scheduler)

    def after_resize(self) -> None:
        self.apps.circles.start_over()
        self.apps.store.nodes_changed()
        if self.apps.live_count > 0:
            cluster.absorb_resize(self.scheduler)
            self.apps.nodes_changed()
            self.update()

    def before_resize(self) -> None:
        self.capacity_meter.settle(self.scheduler.now)
        self._rota = None
