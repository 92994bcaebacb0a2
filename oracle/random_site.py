"""A random yarn-site.xml."""

from case_files import FAIR
from random_world import World, leaves

Settings = dict[str, object]


def random_settings(world: World) -> Settings:
    settings = _assignment(world) | _sizes(world)
    settings[FAIR + "reservable-nodes"] = world.pick(0.05, 0.3, 1.0) if "reservations" in world.has else 0
    if "reservations" in world.has and world.edge(0.3):
        settings["yarn.scheduler.reservation-threshold.increment-multiple"] = world.pick(0, 1, 1.5, 4)
    if "locality" in world.has:
        for level, usual in (("node", (-1, 0.2, 0.5, 1.0)), ("rack", (0.2, 0.5, 1.0))):
            unusual = (-1, 0, 0.1, 3)
            settings[f"{FAIR}locality.threshold.{level}"] = world.pick(*(unusual if world.edge(0.2) else usual))
    if "preemption" in world.has:
        settings |= _preemption(world)
    if world.has & {"preemption", "churn"} and world.chance(0.2):
        settings["yarn.resourcemanager.am.max-attempts"] = 1
    if "placement" in world.has:
        for key in (FAIR + "user-as-default-queue", FAIR + "allow-undeclared-pools", "yarn.acl.enable"):
            settings[key] = world.chance(0.5)
    return settings


def _assignment(world: World) -> Settings:
    settings: Settings = {FAIR + "assignmultiple": world.chance(0.6), FAIR + "sizebasedweight": world.chance(0.15)}
    if world.chance(0.5):
        settings |= {FAIR + "dynamic.max.assign": world.edge(0.1), FAIR + "max.assign": world.pick(-1, 0, 1, 2, 3)}
    if world.heartbeat_interval != 1000:
        settings["yarn.resourcemanager.nodemanagers.heartbeat-interval-ms"] = world.heartbeat_interval
    if world.edge(0.2):
        settings[FAIR + "update-interval-ms"] = world.pick(0, -1, 130, 1000, 2300, 5000)
    return settings


def _sizes(world: World) -> Settings:
    settings: Settings = {}
    if world.chance(0.3):
        settings["yarn.scheduler.minimum-allocation-mb"] = 512
        settings["yarn.resource-types.memory-mb.increment-allocation"] = 512
    choices = {
        "yarn.scheduler.minimum-allocation-mb": (0, 100, 1500, 2048),
        "yarn.scheduler.minimum-allocation-vcores": (0, 2),
        "yarn.scheduler.increment-allocation-mb": (1, 300, 2048),
        "yarn.scheduler.increment-allocation-vcores": (2,),
        "yarn.scheduler.maximum-allocation-mb": (3072, 7000, 65536),
        "yarn.scheduler.maximum-allocation-vcores": (3, 32),
        "yarn.resource-types.memory-mb.maximum-allocation": (6500, 20000),
    }
    if world.custom_types:
        settings["yarn.resource-types"] = ",".join(world.custom_types)
        choices["yarn.resource-types.gpu.minimum-allocation"] = (1,)
        choices["yarn.resource-types.gpu.maximum-allocation"] = (1, 3)
        choices["yarn.resource-types.gpu.increment-allocation"] = (1, 2)
    return settings | {key: world.pick(*values) for key, values in choices.items() if world.edge(0.07)}


def _preemption(world: World) -> Settings:
    settings: Settings = {
        FAIR + "preemption": True,
        FAIR + "preemption.cluster-utilization-threshold": world.pick(0.0, 0.5, 0.8),
        FAIR + "waitTimeBeforeKill": world.pick(0, 0, 130, 500) if world.edge(0.25) else world.pick(1000, 4000, 15000),
    }
    if world.edge(0.3):
        settings[FAIR + "waitTimeBeforeNextStarvationCheck"] = world.pick(0, 700, 3000)
    if world.edge(0.25):
        settings[FAIR + "am.preemption"] = False
    for leaf in leaves(world.tree):
        if world.edge(0.1):
            settings[f"{FAIR}am.preemption.{leaf}"] = world.chance(0.5)
    return settings
