"""The elements of an allocation file, and the fields of the model that they set. Of two, the first is written."""

QUEUE_FIELDS = {
    "schedulingPolicy": "policy",
    "schedulingMode": "policy",
    "weight": "weight",
    "minResources": "min",
    "maxResources": "max",
    "maxChildResources": "max_child",
    "maxContainerAllocation": "max_container",
    "maxRunningApps": "max_apps",
    "maxAMShare": "max_am_share",
    "minSharePreemptionTimeout": "min_share_timeout",
    "fairSharePreemptionTimeout": "fair_share_timeout",
    "fairSharePreemptionThreshold": "fair_share_threshold",
    "allowPreemptionFrom": "preemptable",
    "aclSubmitApps": "submit_acl",
    "aclAdministerApps": "admin_acl",
}
DEFAULT_FIELDS = {
    "defaultQueueSchedulingPolicy": "policy",
    "defaultQueueSchedulingMode": "policy",
    "queueMaxResourcesDefault": "max",
    "queueMaxAppsDefault": "max_apps",
    "queueMaxAMShareDefault": "max_am_share",
    "userMaxAppsDefault": "max_apps_per_user",
}
# These only seed root, from which the other queues inherit. Of two for one field, the earlier here wins.
ROOT_FIELDS = {
    "defaultMinSharePreemptionTimeout": "min_share_timeout",
    "defaultFairSharePreemptionTimeout": "fair_share_timeout",
    "fairSharePreemptionTimeout": "fair_share_timeout",
    "defaultFairSharePreemptionThreshold": "fair_share_threshold",
}
RULES = {
    "specified": "specified",
    "user": "user",
    "nestedUserQueue": "user",
    "primaryGroup": "primary_group",
    "secondaryGroupExistingQueue": "secondary_group",
    "default": "default",
    "reject": "reject",
}
QUEUES = ("queue", "pool")
PLACEMENT = "queuePlacementPolicy"
RESERVATION_ACLS = ("aclAdministerReservations", "aclListReservations", "aclSubmitReservations")
RESERVATION_CLASSES = ("reservation-planner", "reservation-agent", "reservation-policy")

IN_QUEUE = (*QUEUE_FIELDS, *QUEUES, "reservation", *RESERVATION_ACLS)
AT_TOP = (*DEFAULT_FIELDS, *ROOT_FIELDS, *QUEUES, "user", PLACEMENT, *RESERVATION_CLASSES)
