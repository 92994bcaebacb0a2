"""The keys of yarn-site.xml that yarnsim models."""

from typing import Literal

FAIR = "yarn.scheduler.fair."
RESOURCE_TYPES = "yarn.resource-types"
ALLOCATION_FILE = FAIR + "allocation.file"
SCHEDULER_CLASS = "yarn.resourcemanager.scheduler.class"
FAIR_SCHEDULER = "org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler"

ASSIGN_MULTIPLE = FAIR + "assignmultiple"
DYNAMIC_MAX_ASSIGN = FAIR + "dynamic.max.assign"
MAX_ASSIGN = FAIR + "max.assign"
AM_PREEMPTION_OF = FAIR + "am.preemption."

JavaType = Literal["boolean", "int", "long", "float"]

# The fields of Settings that are one key each.
PLAIN: dict[str, tuple[str, JavaType]] = {
    "heartbeat_interval": ("yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", "long"),
    "update_interval": (FAIR + "update-interval-ms", "long"),
    "size_based_weight": (FAIR + "sizebasedweight", "boolean"),
    "reservable_nodes": (FAIR + "reservable-nodes", "float"),
    "reservation_threshold": ("yarn.scheduler.reservation-threshold.increment-multiple", "float"),
    "node_locality_threshold": (FAIR + "locality.threshold.node", "float"),
    "rack_locality_threshold": (FAIR + "locality.threshold.rack", "float"),
    "preemption": (FAIR + "preemption", "boolean"),
    "preemption_utilization_threshold": (FAIR + "preemption.cluster-utilization-threshold", "float"),
    "wait_before_kill": (FAIR + "waitTimeBeforeKill", "int"),
    "wait_before_next_starvation_check": (FAIR + "waitTimeBeforeNextStarvationCheck", "long"),
    "am_preemption": (FAIR + "am.preemption", "boolean"),
    "am_max_attempts": ("yarn.resourcemanager.am.max-attempts", "int"),
    "user_as_default_queue": (FAIR + "user-as-default-queue", "boolean"),
    "allow_undeclared_queues": (FAIR + "allow-undeclared-pools", "boolean"),
    "acl_enable": ("yarn.acl.enable", "boolean"),
}
# The fields of Settings that hold an amount per resource type, and their word in the keys.
SIZES = {"min_allocation": "minimum", "max_allocation": "maximum", "increment": "increment"}


def scheduler_size_key(field: str, kind: str) -> str:
    """The older key, which exists for memory and vcores."""
    return f"yarn.scheduler.{SIZES[field]}-allocation-{'mb' if kind == 'memory' else kind}"


def type_size_key(field: str, hadoop_name: str) -> str:
    return f"{RESOURCE_TYPES}.{hadoop_name}.{SIZES[field]}-allocation"
