"""A random script."""

from random_world import USERS, World, leaves

RELOADS = ["changed.xml", "changed.xml", "reshaped.xml", "reshaped.xml", "fair-scheduler.xml", "broken.xml", "late.xml"]


class Script:
    def __init__(self, world: World, later_queues: list[str]) -> None:
        self.world = world
        self.later_queues = later_queues
        self.steps = list(world.nodes)
        self.alive = list(world.nodes)
        self.now = 0
        self.apps: list[str] = []
        self.by_hand: list[str] = []
        for index in range(world.rng.randint(6, 24)):
            self.submit(f"a{index}")
            self.wait()
            self.meddle(index)
        self.add("run", until=self.now + 20_000)
        self.add("show")
        for app in self.by_hand:
            self.add("finish", app=app)
        self.add("run", until=self.now + 300_000)
        self.add("show")

    def add(self, op: str, **fields: object) -> None:
        self.steps.append({"op": op, **fields})

    def submit(self, app: str) -> None:
        world = self.world
        user = world.pick(*USERS)
        fields = {"app": app, "user": user, "groups": USERS[user], "queue": self.queue()}
        if "placement" in world.has and world.edge(0.05):
            fields |= world.pick({"user": "nobody", "groups": []}, {"user": "zed", "groups": ["etl"]})
        is_by_hand = world.chance(0.6) if "locality" in world.has else world.edge(0.2)
        if world.edge(0.3) if is_by_hand else world.chance(0.8):
            fields["am"] = self.size() if world.edge(0.15) else {"memory": world.pick(1024, 2048), "vcores": 1}
        self.apps.append(app)
        if is_by_hand:
            self.by_hand.append(app)
            self.add("submit", **fields)
            for priority in world.rng.sample([5, 10, 20], world.rng.randint(1, 2)):
                self.ask(app, priority)
        else:
            self.add("submit", **fields, stages=self.stages())

    def queue(self) -> str:
        world = self.world
        queues = leaves(world.tree)
        if "churn" in world.has and world.edge(0.25):
            queues = self.later_queues
        elif "placement" in world.has and world.edge(0.15):
            queues = ["root", "root.default", "a.b.c", "users.ana", f"{queues[0]}.below", " etl", "etl.", "", "ETL"]
        elif "placement" in world.has:
            queues += ["default", "default", "default", "root.new", "etl", "root.users"]
        return world.pick(*queues)

    def size(self) -> dict:
        world = self.world
        memory = [700, 1024, 1536, 2048, 3072] + [6144, 8192] * ("reservations" in world.has)
        size = {"memory": world.pick(*memory), "vcores": world.pick(1, 1, 2, 3)}
        for kind in world.custom_types:
            if world.chance(0.05 if kind in world.absent_types else 0.4):
                size[kind] = world.rng.randint(1, 2)
        if world.edge(0.04):
            size |= world.pick({"memory": -1}, {"memory": 9000}, {"memory": 1}, {"vcores": 0}, {"vcores": 5})
        return size

    def stages(self) -> list[dict]:
        world = self.world
        longest = 90_000 if "preemption" in world.has else 20_000
        step = world.pick(0, 0, 5) if world.edge(0.3) else -5
        return [
            {
                "priority": 20 + step * index,
                "count": world.rng.randint(30, 80) if world.edge(0.04) else world.rng.randint(1, 20),
                "resources": self.size(),
                "duration": world.pick(0, 0, 1, 1000) if world.edge(0.1) else world.rng.randint(500, longest),
            }
            for index in range(0 if world.edge(0.01) else world.rng.randint(1, 3))
        ]

    def ask(self, app: str, priority: int) -> None:
        world = self.world
        count = 0 if world.edge(0.12) else world.rng.randint(1, 8)
        fields = {"app": app, "priority": priority, "count": count, "resources": self.size()}
        if "locality" in world.has and not world.edge(0.15):
            fields |= {"on": self.places(count or 2), "relax": world.chance(0.85)}
        self.add("ask", **fields)

    def places(self, count: int) -> dict[str, int]:
        world, places = self.world, {}
        for _ in range(count):
            replicas = world.rng.sample(self.alive, min(len(self.alive), world.rng.randint(1, 2)))
            for place in sorted({node["node"] for node in replicas} | {node["rack"] for node in replicas}):
                places[place] = places.get(place, 0) + 1
        if world.edge(0.1):
            places = {place: wanted for place, wanted in places.items() if place.startswith("/")}
        if world.edge(0.1):
            places[world.pick(*places, "gone", "/gone")] = world.pick(0, 1)
        if world.edge(0.05):
            del places[world.pick(*places)]
        return places

    def wait(self) -> None:
        world = self.world
        self.now += world.pick(0, 0, 130, 1000, world.rng.randrange(12_000))
        self.add("advance" if world.edge(0.08) else "run", until=self.now)

    def meddle(self, index: int) -> None:
        world = self.world
        for app in self.by_hand:
            if world.edge(0.35):
                self.ask(app, world.pick(0, -3) if world.edge(0.05) else world.pick(5, 10, 20))
        if self.by_hand and world.chance(0.4 if "locality" in world.has else 0.2):
            self.add("finish", app=self.by_hand.pop(0))
        if world.edge(0.05):
            self.add("finish", app=world.pick(*self.apps))
        if world.edge(0.25):
            containers = [f"{app}/{number}" for app in self.apps for number in range(1, 9)]
            finished = [name for name in containers if world.chance(0.05 if name.endswith("/1") else 0.4)]
            self.add("heartbeat", node=world.pick(*self.alive)["node"], finished=finished[-30:])
        if world.chance(0.15):
            self.add("update")
            self.add("heartbeat", node=world.pick(*self.alive)["node"])
            self.add("show")
        if "churn" in world.has and world.chance(0.4):
            self.change(index)
            if world.edge(0.4):
                self.add("show")

    def change(self, index: int) -> None:
        world = self.world
        kind = world.pick("add", "remove", "move", "reload")
        if kind == "remove" and len(self.alive) > 1:
            self.add("remove_node", node=self.alive.pop(world.rng.randrange(len(self.alive)))["node"])
        elif kind == "move":
            odd = world.pick("root", "root.nowhere", *world.tree)
            self.add("move", app=world.pick(*self.apps[-6:]), queue=odd if world.edge(0.15) else self.queue() or odd)
        elif kind == "reload":
            self.add("reload", queues=world.pick(*RELOADS))
        else:
            names = {node["node"] for node in self.alive}
            gone = [number for number in range(len(world.nodes)) if f"n{number}" not in names]
            self.alive.append(world.node(gone[0] if gone and world.edge(0.5) else 100 + index))
            self.steps.append(self.alive[-1])
