"""Applying a queue file, at the start or in mid-run, in Hadoop's order of steps."""

from yarnsim.model.queues import ROOT, Config, QueueSpec
from yarnsim.scheduler.access import record_acls
from yarnsim.scheduler.admission import max_apps_of, promote_all
from yarnsim.scheduler.arithmetic import java_order
from yarnsim.scheduler.asks import Refusal
from yarnsim.scheduler.catalogue import fitness_named
from yarnsim.scheduler.fitness import Packer
from yarnsim.scheduler.placement import replace_rules
from yarnsim.scheduler.queue import Queue
from yarnsim.scheduler.quotas import apply_quotas, refresh_everything
from yarnsim.scheduler.shares import update_steady_shares
from yarnsim.scheduler.state import Scheduler
from yarnsim.scheduler.tree import (
    cap_if_undeclared,
    configure,
    find_or_create,
    nearest_queue,
    policy_for,
    remove_if_empty,
)


def load(scheduler: Scheduler, config: Config) -> None:
    """Raises a Refusal where Hadoop stops half-way, and like Hadoop leaves in force what was applied until then."""
    update_steady_shares(scheduler)
    replace_rules(scheduler, config.placement)
    declared = _declared(config)
    removed = sorted([name for name in _declared(scheduler.config) if name not in declared], key=java_order)
    scheduler.config, scheduler.specs = config, dict(config.walk())
    scheduler.packer = Packer(config.packing, fitness_named(scheduler, config.packing.fitness), scheduler.packer.search)
    record_acls(scheduler)
    for user in scheduler.users.values():
        user.max_apps = max_apps_of(scheduler, user.name)

    _set_policies(scheduler, scheduler.root)
    for is_leaf in (True, False):
        for name, spec in declared.items():
            if (spec.is_leaf and name != ROOT) == is_leaf:
                _declare(scheduler, name, is_leaf)
    for queue in scheduler.root.subtree():
        configure(scheduler, queue)
        apply_quotas(scheduler, queue)
    # The maximum of undeclared children is put back too late for these.
    scheduler.steady_shares_are_stale = True
    update_steady_shares(scheduler)

    missing = [name for name in removed if name not in scheduler.queues]
    for name in removed:
        if name in missing:
            break
        scheduler.queues[name].is_declared = False
    if not missing:
        for queue in scheduler.queues.values():
            cap_if_undeclared(scheduler, queue)
    refresh_everything(scheduler)
    if missing:
        raise Refusal(f"{missing[0]} was taken out of the file but does not exist, which stops Hadoop half-way")
    promote_all(scheduler)


def _declared(config: Config) -> dict[str, QueueSpec]:
    return {name: spec for name, spec in config.walk() if not (name == ROOT and config.implied_root)}


def _set_policies(scheduler: Scheduler, queue: Queue) -> bool:
    """Children first. The first pair that is not allowed ends the walk, and leaves it partly applied."""
    policy = policy_for(scheduler, queue.name)
    for child in queue.children:
        if not (policy.allows_child(policy_for(scheduler, child.name)) and _set_policies(scheduler, child)):
            return False
    queue.lineup.policy = policy
    return True


def _declare(scheduler: Scheduler, name: str, is_leaf: bool) -> None:
    """A leaf that is in a parent's way, or the reverse, is replaced only if it holds no app."""
    existing = nearest_queue(scheduler, name)
    in_the_way = existing.is_leaf != is_leaf if existing.name == name else existing.is_leaf
    if in_the_way and not name.startswith(f"{ROOT}.default.") and not remove_if_empty(scheduler, existing):
        return
    queue = find_or_create(scheduler, name, is_leaf)
    if queue is not None:
        queue.is_declared = True
