"""A snapshot in the words of the ResourceManager's web services, with the fields that Hadoop 3.4.1 gives.

What yarnsim does not model, such as physical usage and log aggregation, has the value of a cluster without it.
"""

from collections import Counter
from collections.abc import Mapping
from typing import Any, Final

from yarnsim.analysis.lineage import by_queue, parent_of
from yarnsim.analysis.snapshot import Snapshot
from yarnsim.analysis.wording import describe_blocked
from yarnsim.formats.hadoop.quotas import hadoop_name
from yarnsim.model.queues import ROOT
from yarnsim.model.settings import DEFAULT_MAX_ALLOCATION
from yarnsim.model.states import AppState, NodeState, QueueState
from yarnsim.model.values import MEMORY, VCORES

Json = dict[str, Any]

APP_STATES: Final = ("NEW", "NEW_SAVING", "SUBMITTED", "ACCEPTED", "RUNNING", "FINISHED", "FAILED", "KILLED")
FINAL_STATUSES: Final = ("UNDEFINED", "SUCCEEDED", "FAILED", "KILLED", "ENDED")
NODE_STATES: Final = (
    "NEW",
    "RUNNING",
    "UNHEALTHY",
    "DECOMMISSIONING",
    "DECOMMISSIONED",
    "LOST",
    "REBOOTED",
    "SHUTDOWN",
)

_HADOOP: Final = "3.4.1"
_BUILD: Final = f"{_HADOOP} emulated by yarnsim"
_STATES: Final = {"waiting": "ACCEPTED", "rejected": "FAILED"}  # the other phases are Hadoop's words
_FINAL_STATUS: Final = {"FINISHED": "SUCCEEDED", "FAILED": "FAILED"}
_POLICIES: Final = {"fair": "fair", "fifo": "FIFO"}
_IDLE_METRICS: Final = (
    "appsKilled utilizedMB utilizedVirtualCores utilizedMBPercent utilizedVirtualCoresPercent rmSchedulerBusyPercent "
    "lostNodes unhealthyNodes decommissionedNodes rebootedNodes shutdownNodes containerAssignedPerSecond "
    "totalAllocatedContainersAcrossPartition rmEventQueueSize schedulerEventQueueSize"
)


class ClusterReport:
    def __init__(self, snapshot: Snapshot, started: int) -> None:
        """`started`: the Unix time, in milliseconds, that stands for virtual time 0."""
        self._snapshot = snapshot
        self._started = started
        self._queues = {queue.name: queue for queue in snapshot.queues}

    def info(self) -> Json:
        return {
            "id": self._started,
            "startedOn": self._started,
            "state": "STARTED",
            "haState": "ACTIVE",
            "rmStateStoreName": "org.apache.hadoop.yarn.server.resourcemanager.recovery.NullRMStateStore",
            "resourceManagerVersion": _HADOOP,
            "resourceManagerBuildVersion": _BUILD,
            "resourceManagerVersionBuiltOn": "",
            "hadoopVersion": _HADOOP,
            "hadoopBuildVersion": _BUILD,
            "hadoopVersionBuiltOn": "",
            "haZooKeeperConnectionState": "ResourceManager HA is not enabled.",
        }

    def metrics(self) -> Json:
        snapshot, root = self._snapshot, self._queues[ROOT]
        states = Counter(map(_state, snapshot.apps))
        asking = [app for app in snapshot.apps if app.pending]
        draining = sum(node.draining for node in snapshot.nodes)
        metrics: Json = {
            "appsSubmitted": len(snapshot.apps),
            "appsCompleted": states["FINISHED"],
            "appsPending": states["ACCEPTED"],
            "appsRunning": states["RUNNING"],
            "appsFailed": states["FAILED"],
            "containersAllocated": root.containers,
            "containersReserved": root.reserved_containers,
            "containersPending": sum(app.pending for app in asking),
            "totalNodes": len(snapshot.nodes),
            "activeNodes": len(snapshot.nodes) - draining,
            "decommissioningNodes": draining,
            "crossPartitionMetricsAvailable": False,
        }
        for kind, unit in ((MEMORY, "MB"), (VCORES, "VirtualCores")):
            metrics[f"total{unit}"] = snapshot.capacity[kind]
            metrics[f"allocated{unit}"] = root.used[kind]
            metrics[f"available{unit}"] = snapshot.capacity[kind] - root.used[kind]
            metrics[f"reserved{unit}"] = root.reserved[kind]
            metrics[f"pending{unit}"] = sum(app.asked[kind] for app in asking)
        return metrics | dict.fromkeys(_IDLE_METRICS.split(), 0)

    def queue_tree(self) -> Json:
        asking = by_queue(app for app in self._snapshot.apps if app.pending)
        tree = {
            name: self._queue(queue, sum(app.pending for app in asking.get(name, ())))
            for name, queue in self._queues.items()
        }
        for name, queue in tree.items():
            if name != ROOT:
                tree[parent_of(name)].setdefault("childQueues", {"queue": []})["queue"].append(queue)
        return tree[ROOT]

    def apps(self) -> list[Json]:
        return [self._app(app, number) for number, app in enumerate(self._snapshot.apps, start=1)]

    def nodes(self) -> list[Json]:
        return [self._node(node) for node in self._snapshot.nodes]

    def _queue(self, queue: QueueState, pending: int) -> Json:
        capacity, settings = self._snapshot.capacity, self._snapshot.settings
        resources = {
            "minResources": queue.min,
            "maxResources": {kind: min(queue.max.get(kind, all_of), all_of) for kind, all_of in capacity.items()},
            "usedResources": queue.used,
            "amUsedResources": queue.am_used if queue.is_leaf else {},
            "amMaxResources": queue.am_max,
            "demandResources": queue.demand,
            "steadyFairResources": queue.steady_share,
            "fairResources": queue.fair_share,
            "clusterResources": capacity,
            "reservedResources": queue.reserved,
            "maxContainerAllocation": DEFAULT_MAX_ALLOCATION | settings.max_allocation | queue.max_container,
        }
        of_leaf = {
            "type": "fairSchedulerLeafQueueInfo",
            "numPendingApps": queue.waiting_apps,
            "numActiveApps": queue.runnable_apps,
        }
        return {
            "queueName": queue.name,
            "maxApps": 2**31 - 1 if queue.max_apps is None else queue.max_apps,
            **{field: self._resource(amounts) for field, amounts in resources.items()},
            "pendingContainers": pending,
            "allocatedContainers": queue.containers,
            "reservedContainers": queue.reserved_containers,
            "schedulingPolicy": _POLICIES.get(queue.policy, "DRF"),
            "preemptable": queue.preemptable,
            **(of_leaf if queue.is_leaf else {}),
        }

    def _app(self, app: AppState, number: int) -> Json:
        snapshot, state = self._snapshot, _state(app)
        is_live = state not in _FINAL_STATUS
        queue = self._queues.get(app.queue)
        blocked = snapshot.obstacles.get(app.name) if state == "ACCEPTED" else None
        seconds = {kind: int(app.used_area.get(kind, 0) / 1000) for kind in (MEMORY, VCORES)}
        held = {
            "allocatedMB": app.used[MEMORY],
            "allocatedVCores": app.used[VCORES],
            "reservedMB": app.reserved[MEMORY],
            "reservedVCores": app.reserved[VCORES],
            "runningContainers": app.containers,
        }
        return {
            "id": f"application_{self._started}_{number:04}",
            "user": app.user,
            "name": app.name,
            "queue": app.queue,
            "state": state,
            "finalStatus": _FINAL_STATUS.get(state, "UNDEFINED"),
            "progress": 100.0 * app.tasks_done / max(app.tasks, 1) if is_live else 100.0,
            "trackingUI": "History" if not is_live else "ApplicationMaster" if state == "RUNNING" else "UNASSIGNED",
            "diagnostics": describe_blocked(blocked) if blocked else app.reason,
            "clusterId": self._started,
            "applicationType": "YARN",
            "applicationTags": "",
            "priority": 0,
            "startedTime": self._started + app.submitted,
            "launchTime": 0 if app.started is None else self._started + app.started,
            "finishedTime": 0 if app.ended is None else self._started + app.ended,
            "elapsedTime": (snapshot.t if app.ended is None else app.ended) - app.submitted,
            "masterNodeId": "",
            **(held if is_live else dict.fromkeys(held, -1)),
            "memorySeconds": seconds[MEMORY],
            "vcoreSeconds": seconds[VCORES],
            "queueUsagePercentage": _percent(app.used, queue.fair_share if queue else {}),
            "clusterUsagePercentage": _percent(app.used, snapshot.capacity),
            "resourceSecondsMap": {"entry": {"key": VCORES, "value": str(seconds[VCORES])}},
            "preemptedResourceMB": 0,
            "preemptedResourceVCores": 0,
            "numNonAMContainerPreempted": app.preempted,
            "numAMContainerPreempted": 0,
            "preemptedMemorySeconds": 0,
            "preemptedVcoreSeconds": 0,
            "preemptedResourceSecondsMap": {},
            "logAggregationStatus": "DISABLED",
            "unmanagedApplication": app.unmanaged,
            "amNodeLabelExpression": "",
            "timeouts": {"timeout": [{"type": "LIFETIME", "expiryTime": "UNLIMITED", "remainingTimeInSeconds": -1}]},
        }

    def _node(self, node: NodeState) -> Json:
        used = {kind: amount - node.free[kind] for kind, amount in node.capacity.items()}
        return {
            "rack": node.rack,
            "state": "DECOMMISSIONING" if node.draining else "RUNNING",
            "id": f"{node.name}:8041",
            "nodeHostName": node.name,
            "nodeHTTPAddress": f"{node.name}:8042",
            "lastHealthUpdate": self._started + self._snapshot.t,
            "version": _HADOOP,
            "healthReport": "",
            "numContainers": node.containers,
            "usedMemoryMB": used[MEMORY],
            "availMemoryMB": node.free[MEMORY],
            "usedVirtualCores": used[VCORES],
            "availableVirtualCores": node.free[VCORES],
            "memUtilization": 0.0,
            "cpuUtilization": 0.0,
            "numRunningOpportContainers": 0,
            "usedMemoryOpportGB": 0,
            "usedVirtualCoresOpport": 0,
            "numQueuedContainers": 0,
            "allocationTags": {},
            "resourceUtilization": {
                "nodePhysicalMemoryMB": 0,
                "nodeVirtualMemoryMB": 0,
                "nodeCPUUsage": 0.0,
                "aggregatedContainersPhysicalMemoryMB": 0,
                "aggregatedContainersVirtualMemoryMB": 0,
                "containersCPUUsage": 0.0,
            },
            "usedResource": self._resource(used),
            "availableResource": self._resource(node.free),
            "totalResource": self._resource(node.capacity),
            "nodeAttributesInfo": {},
        }

    def _resource(self, amounts: Mapping[str, int]) -> Json:
        types: list[Json] = [
            {
                "attributes": {},
                "maximumAllocation": 2**63 - 1,
                "minimumAllocation": 0,
                "name": hadoop_name(kind),
                "resourceType": "COUNTABLE",
                "units": "Mi" if kind == MEMORY else "",
                "value": amounts.get(kind, 0),
            }
            for kind in self._snapshot.capacity
        ]
        usual = {"memory": amounts.get(MEMORY, 0), "vCores": amounts.get(VCORES, 0)}
        return usual | {"resourceInformations": {"resourceInformation": types}}


def _state(app: AppState) -> str:
    return _STATES.get(app.phase, app.phase.upper())


def _percent(used: Mapping[str, int], of: Mapping[str, int]) -> float:
    """Of memory: the FairScheduler's own calculator looks at nothing else."""
    return 100 * used[MEMORY] / of[MEMORY] if of.get(MEMORY) else 0.0
