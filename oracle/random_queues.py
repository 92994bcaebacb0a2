"""A random fair-scheduler.xml."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from random_world import USERS, Tree, World, leaves

ACLS = ["ana", "ana,bo", " etl", "eli bi,ml", "cy.dee ops", " ", "*", "bo *", "ana, bo", "ana,*"]


def put(parent: Element, tag: str, value: object) -> None:
    SubElement(parent, tag).text = str(value)


class QueueFile:
    def __init__(self, world: World, tree: Tree, policy: str) -> None:
        self.world = world
        self.policy = policy
        self.has_acls = "placement" in world.has and world.edge(0.35)
        self.top = Element("allocations")
        self.defaults()
        root = self.top
        if self.has_acls or not world.edge(0.2):
            root = SubElement(self.top, "queue", name="root")
            self.root(root)
        for name, below in tree.items():
            self.queue(root, name, below)
        if "placement" in world.has:
            self.users_queue(root)
            if not world.edge(0.2):
                self.placement(tree)

    def text(self) -> str:
        indent(self.top)
        return '<?xml version="1.0"?>\n' + tostring(self.top, encoding="unicode") + "\n"

    def defaults(self) -> None:
        world, top = self.world, self.top
        put(top, "defaultQueueSchedulingPolicy", self.policy)
        if world.edge(0.08):
            put(top, "queueMaxResourcesDefault", self.maximum(0.5, 1.1))
        if "limits" in world.has:
            self.limits()
        else:
            put(top, "queueMaxAMShareDefault", -1)
        if "preemption" in world.has:
            if not world.edge(0.15):
                put(top, "defaultFairSharePreemptionTimeout", self.timeout())
            put(top, "defaultFairSharePreemptionThreshold", self.threshold())
            if not world.edge(0.15):
                put(top, "defaultMinSharePreemptionTimeout", self.timeout())

    def limits(self) -> None:
        world, top = self.world, self.top
        if world.chance(0.5):
            put(top, "userMaxAppsDefault", world.rng.randint(1, 4))
        if world.edge(0.15):
            put(top, "queueMaxAppsDefault", world.rng.randint(2, 8))
        if world.edge(0.2):
            put(top, "queueMaxAMShareDefault", world.pick(0.1, 0.25, 0.9, -1))
        for user in USERS:
            if world.edge(0.15):
                put(SubElement(top, "user", name=user), "maxRunningApps", world.pick(0, 1, 1, 2, 5))

    def root(self, root: Element) -> None:
        world = self.world
        put(root, "schedulingPolicy", world.pick("drf", "fair") if world.edge(0.1) else self.policy)
        if world.edge(0.08):
            put(root, "maxResources", self.maximum(0.5, 1.1))
        if world.edge(0.05):
            put(root, "minResources", self.minimum())
        if world.edge(0.08):
            put(root, "maxContainerAllocation", self.container_maximum())
        if "limits" in world.has and world.edge(0.1):
            put(root, "maxRunningApps", world.rng.randint(2, 8))
        if "placement" in world.has and world.edge(0.2):
            put(root, "maxChildResources", self.maximum(0.2, 0.6))
        if self.has_acls:
            put(root, "aclSubmitApps", world.pick(" ", " ", "ana", " bi"))
            if world.chance(0.9):
                put(root, "aclAdministerApps", world.pick(" ", " ", "eli"))

    def queue(self, parent: Element, name: str, below: Tree) -> None:
        world = self.world
        queue = SubElement(parent, "queue", name=name)
        if world.edge(0.1):
            put(queue, "weight", world.pick(0, 0, 0, -1, -2.5, 0.001, 1000, 0.3333))
        elif world.chance(0.7):
            put(queue, "weight", world.pick(0.5, 1, 1.5, 2, 3, 10, 0.1))
        if world.chance(0.3):
            put(queue, "minResources", self.minimum())
        if world.chance(0.3):
            put(queue, "maxResources", self.maximum(0.35, 0.9))
        if world.edge(0.08):
            put(queue, "maxContainerAllocation", self.container_maximum())
        if world.edge(0.06):
            put(queue, "schedulingPolicy", world.pick("fifo", "fair", "DRF"))
        elif not below and world.chance(0.4):
            put(queue, "schedulingPolicy", world.pick("fifo", "fair", self.policy))
        if "limits" in world.has and world.chance(0.35):
            put(queue, "maxRunningApps", 0 if world.edge(0.05) else world.rng.randint(1, 4))
        if "limits" in world.has and not below and world.chance(0.5):
            shares = (0, 0.01, 0.7, 2, -0.5) if world.edge(0.15) else (0.1, 0.3, 0.8, 1.0, -1)
            put(queue, "maxAMShare", world.pick(*shares))
        if "preemption" in world.has:
            self.preemption(queue)
        if "placement" in world.has:
            self.admission(queue, is_leaf=not below)
        for child, further in below.items():
            self.queue(queue, child, further)

    def preemption(self, queue: Element) -> None:
        if self.world.chance(0.15):
            put(queue, "allowPreemptionFrom", "false")
        for tag in ("minSharePreemptionTimeout", "fairSharePreemptionTimeout"):
            if self.world.edge(0.15):
                put(queue, tag, self.timeout())
        if self.world.edge(0.15):
            put(queue, "fairSharePreemptionThreshold", self.threshold())

    def admission(self, queue: Element, is_leaf: bool) -> None:
        world = self.world
        if self.has_acls and world.chance(0.7):
            put(queue, world.pick("aclSubmitApps", "aclSubmitApps", "aclAdministerApps"), world.pick(*ACLS))
        if is_leaf and world.edge(0.06):
            SubElement(queue, "reservation")
        if not is_leaf and world.edge(0.3):
            put(queue, "maxChildResources", self.maximum(0.2, 0.6))

    def users_queue(self, root: Element) -> None:
        users = SubElement(root, "queue", name="users", type="parent")
        if self.world.chance(0.5):
            put(users, "maxChildResources", self.maximum(0.3, 0.6))
        if self.has_acls:
            put(users, "aclSubmitApps", self.world.pick("*", *ACLS))
        if self.world.edge(0.3):
            self.queue(users, self.world.pick("ana", "bo", "etl", "cy_dot_dee"), {})

    def placement(self, tree: Tree) -> None:
        world = self.world
        rules = SubElement(self.top, "queuePlacementPolicy")
        if world.edge(0.05):
            rules.text = " "
            return
        if not world.edge(0.15):
            SubElement(rules, "rule", name="specified", create=world.pick("true", "false"))
        for name in world.rng.sample(["user", "primaryGroup", "secondaryGroupExistingQueue"], world.rng.randint(0, 2)):
            rule = SubElement(rules, "rule", name=name, create="false")
            if world.edge(0.5):
                parents = {"user", "primaryGroup", "secondaryGroupExistingQueue", "specified", "default"} - {name}
                self.parent_rule(rule, world.pick(*sorted(parents)), tree)
        last = (
            world.pick("user", "primaryGroup")
            if world.edge(0.2)
            else world.pick("nestedUserQueue", "default", "reject")
        )
        rule = SubElement(rules, "rule", name=last)
        if last == "nestedUserQueue" and world.edge(0.4):
            SubElement(rule, "rule", name="primaryGroup")
        elif last == "nestedUserQueue":
            SubElement(rule, "rule", name="default", queue="users")
        elif last == "default" and not world.edge(0.2):
            rule.set("queue", world.pick("users", "spare.one", ".bad") if world.edge(0.2) else leaves(tree)[0])

    def parent_rule(self, rule: Element, name: str, tree: Tree) -> None:
        """Keeps the pair from being terminal, which only the last rule may be."""
        parent = SubElement(rule, "rule", name=name, create=self.world.pick("true", "false"))
        if name == "default":
            parent.set("queue", self.world.pick("users", "root.users", *tree))
        if parent.get("create") == "false" or name in ("specified", "secondaryGroupExistingQueue"):
            rule.set("create", self.world.pick("true", "true", "false"))

    def timeout(self) -> int:
        return self.world.pick(0, -1, 30) if self.world.edge(0.2) else self.world.pick(1, 3, 5, 10)

    def threshold(self) -> float:
        return self.world.pick(0, 0.1, 0.7, 1.5) if self.world.edge(0.25) else self.world.pick(0.5, 0.8, 1.0)

    def part(self, low: float, high: float) -> tuple[int, int]:
        world = self.world
        return int(world.memory * world.rng.uniform(low, high)), max(
            2, int(world.vcores * world.rng.uniform(low, high))
        )

    def absolute(self, memory: int, vcores: int) -> str:
        world = self.world
        custom = "".join(f", {kind}={world.rng.randint(2, 4)}" for kind in world.custom_types if not world.edge(0.2))
        if custom or world.chance(0.5):
            return f"vcores={vcores}, memory-mb={memory}{custom}"
        return world.pick(f"{vcores}vcores {memory}.9MB", f"{memory} mb, {vcores} vcores", f"{memory}mb,{vcores}vcores")

    def minimum(self) -> str:
        world = self.world
        memory, vcores = self.part(0.4, 1.2) if world.edge(0.12) else self.part(0.05, 0.3)
        if world.edge(0.25):
            return world.pick(f"{memory} mb, 0 vcores", f"memory-mb={memory}", f"vcores={vcores}", "20%")
        return self.absolute(memory, vcores)

    def maximum(self, low: float, high: float) -> str:
        world = self.world
        memory, vcores = self.part(0.02, low) if world.edge(0.1) else self.part(low, high)
        first, second = (f"{world.rng.uniform(low, high) * 100:.1f}%" for _ in range(2))
        if world.edge(0.1):
            return world.pick(f"memory-mb={memory}", f"vcores={vcores}", f"vcores={vcores}", "0 mb, 0 vcores", "150%")
        if world.edge(0.2):
            return world.pick(
                f"{first} memory, {second} cpu", f"memory-mb={first}", f"vcores={first},memory-mb={second}"
            )
        return first if world.chance(0.3) else self.absolute(memory, vcores)

    def container_maximum(self) -> str:
        world = self.world
        if world.edge(0.15):
            return world.pick("50%", "memory-mb=4096", "vcores=2")
        return self.absolute(world.pick(2048, 2500, 3072, 4096, 16384), world.pick(2, 3, 4, 8))
