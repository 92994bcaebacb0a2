# What an editor shows for each key, by the class of the model that declares it. `make schemas` publishes a change.

# Queue files

Config:
  tradeoff: From 1, where Hadoop's rules alone decide, to 0, pure packing.
  packing: How the scheduler chooses when the tradeoff is below 1.
  scheduler: What yarn-site.xml would say. A reload does not change it.
  defaults: What every queue has unless it says otherwise, root and parents included.
  root: The top queue.
  users: Limits by user name.
  placement: Rules that choose a new app's queue. The first that names one wins.
  strict: With false, queues that their policy keeps from being created are left out, as in Hadoop, and not refused.
  implied_root: The file has no element for root, so a reload leaves root undeclared, as in Hadoop.
QueueSpec:
  queues: The children, by name. A name has no dot.
  policy: The order of the children or apps, built in or a plugin's. It is not inherited.
  tradeoff: The tradeoff of this whole subtree.
  weight: Its share, relative to its siblings.
  min: Below this it is served first. Resources, or a percentage of the cluster.
  max: The most that it may hold. Resources, or a percentage of the cluster.
  max_child: The maximum of each undeclared child.
  max_container: The largest container. It is inherited.
  max_apps: How many apps may run in the subtree. Further ones wait.
  max_am_share: The part of its fair share that application masters may hold; -1 for no limit. Leaves only.
  window: Packs the queue's containers a batch at a time. Leaves only.
  min_share_timeout: How long it stays below `min` before it preempts. It is inherited.
  fair_share_timeout: How long it stays below `fair_share_threshold` before it preempts. It is inherited.
  fair_share_threshold: The part of its fair share below which it counts as starved. It is inherited; root has 0.5.
  preemptable: With false, nothing in the subtree is preempted.
  submit_acl: Who may submit here or below.
  admin_acl: Who may administer the queue, and so submit too.
  parent: Makes it a parent even while it has no children.
  reservable: Makes the leaf x a parent whose apps land in x.x-default.
Acl:
  users: User names; "*" is everyone.
  groups: Group names; "*" is everyone.
Quota:
  amounts: Amounts by resource type, memory in MiB.
  percents: Percentages of the cluster by resource type; "*" is every other type.
Defaults:
  policy: The policy of each queue that names none.
  max: The maximum of each queue that has none.
  max_apps: The limit on running apps of each queue that has none, root included.
  max_am_share: The part of a leaf's fair share that application masters may hold; -1 for no limit.
  max_apps_per_user: The limit on running apps of each user who is not under `users`.
UserSpec:
  max_apps: How many of the user's apps may run at once.
Packing:
  shortlist: Who competes on fitness. `band` takes those near the neediest in share, `rank` the first so many.
  fitness: How well a request suits a node, built in or a plugin's.
  lookahead: The most children on a `band` shortlist.
  remote_penalty: The part of its fitness that a placement away from its data loses.
  backfill: Lets tasks that should end in time use the idle space on a reserved node, at any tradeoff.
WindowSpec:
  size: How many containers a window holds. With `fill`, as many as the free space could take.
  policy: How a window is packed. With `switch`, only the first.
  switch: How the policy of each later window is chosen.
  ratios: The policies to switch between, each with the ratio of light to heavy tasks that it suits.
Rule:
  rule: Where the queue's name comes from.
  create: With false, only a declared queue will do.
  queue: The queue of the `default` rule, in place of root.default.
  parent: A rule that gives the queue under which this rule's queue lies.
Settings:
  heartbeat_interval: The time between two heartbeats of a node.
  update_interval: How often demand, fair shares and starvation are worked out; 0 for never.
  containers_per_heartbeat: A number, `unlimited`, or `dynamic`, which stops past half of the node's free space.
  size_based_weight: Weighs each app by the logarithm of its demand.
  resource_types: Types beside memory and vcores. A run also takes in any that its nodes have.
  min_allocation: A smaller request is raised to this. By default 1 GiB and 1 vcore.
  max_allocation: The largest container. By default 8 GiB and 4 vcores.
  increment: Requests are rounded up to a multiple of this. By default 1 GiB and 1 vcore.
  reservable_nodes: The part of the nodes that one app may reserve.
  reservation_threshold: The smallest request that may reserve, in increments.
  node_locality_threshold: The chances passed up before settling for the rack, as a part of the node count; -1 is off.
  rack_locality_threshold: The chances passed up before settling for any node, as a part of the node count; -1 is off.
  preemption: Whether starved queues take containers from others. A queue also needs a timeout.
  preemption_utilization_threshold: Preemption acts only above this use of the cluster.
  wait_before_kill: The time from marking a victim to killing it.
  wait_before_next_starvation_check: Part of the pause after preemption has served an app.
  am_preemption: Whether application masters may be victims.
  am_preemption_by_queue: The same by full queue name. It is not inherited.
  am_max_attempts: At 1, an app that loses its master fails; otherwise it restarts.
  user_as_default_queue: Without `placement`, an app that names no queue goes to root.USER.
  allow_undeclared_queues: Without `placement`, queues are made on demand.
  acl_enable: Also checks ACLs when an app is moved.

# Clusters

NodeTraits:
  node_class: The name of its kind of hardware, on which runtimes and watts can depend.
  speed: Durations are divided by this.
  datacenter: The label of its datacenter, for affinity and bandwidth.
  machine: The label of its site within the datacenter, for affinity.
  storage: Its room for datasets. By default there is no limit.
NodeGroup:
  name: The nodes are named NAME0, NAME1 and so on.
  count: How many nodes.
  resources: What each node has, as in 64 GiB, 16 vcores.
  rack: The name of the group's one rack.
  racks: How many new racks the group fills. By default one for every 40 nodes.
  phase: When in each interval the nodes heartbeat. By default the seed spreads them.
Network:
  bandwidth: The speed of one transfer between any two nodes.
  datacenter_bandwidth: The same within a datacenter. By default `bandwidth`.
  rack_bandwidth: The same within a rack. By default `datacenter_bandwidth`.
NodeEvent:
  at: When it happens.
  add: A group of nodes that joins.
  crash: The node that goes down, and loses its containers.
  downtime: How long the crashed node stays down. By default for good.
  drain: The node that takes nothing new, and leaves once it is empty.
  timeout: After this, the containers that still run on the draining node are lost.
  resize: The node that grows or shrinks.
  to: The resized node's new amounts.
Crashes:
  rate: How often a node crashes in the whole cluster, as in 2/h.
  start: When the crashes begin.
  until: When they end.
  downtime: How long a node stays down, fixed or drawn. By default for good.

# Workloads

Workload:
  seed: The seed of all that is drawn at random.
  cluster: Groups of like nodes.
  jobs: Jobs that are written out one by one.
  generators: Streams of like jobs, whose numbers are drawn.
  network: How fast data moves between nodes.
  datasets: Data that is stored on the nodes, for stages to read.
  events: Nodes that join, crash, drain or change size at given times.
  crashes: Nodes that crash at random.
  window: The time that the summary covers.
WorkloadFile: &queues
  queues: A queue file beside this one, or its content. --queues overrides it.
Window:
  start: Jobs from before this only warm the cluster up.
  end: Where the measured time ends.
Behaviour:
  am_startup: The time from the grant of the master's container to its first ask.
  am_heartbeat: How often the master hears of grants and ends. By default at once, or as its framework does.
  mapreduce: Runs the first stage as maps and the second as reduces.
  spark: Runs the stages inside executors.
  service: Makes the stages long-lived components, whose durations are lifetimes.
  retries: How often a task that fails is tried again.
  wait_for_nodes: Lets a task that is larger than every node wait, where Hadoop fails the app.
  planner: Assigns the tasks to nodes ahead of time.
Generator:
  <<: &app
    queue: The queue that it asks for. The placement rules decide.
    user: Who submits it.
    groups: The user's groups. By default one of the user's name.
    am: The size of the application master's container. Without it the app is unmanaged.
    stages: Groups of like tasks. By default each waits for the one before.
  name: The jobs are named NAME-1, NAME-2 and so on.
  count: The most jobs that it makes.
  start: When arrivals begin.
  until: When they end.
  rate: Poisson arrivals, as in 90/h.
  every: The time between arrivals, fixed or drawn. With no `rate` either, all jobs arrive at `start`.
Job:
  <<: &listed
    <<: *app
    placed: Sends it to its queue past the placement rules and ACLs.
    recorded: How it fared on a real cluster, to compare with.
  name: Its name.
  submit: When it is submitted.
Recorded:
  wait: How long it waited for its first container on the real cluster.
  completion: How long it took there, from its submission.
TaskTraits:
  receives: What each task reads from earlier stages, by their names. It waits for those.
  duration_on: Runtimes by node or node class, in place of `duration`.
  runs_on: The only nodes or node classes that can run it.
  affinity: Where its tasks want to run.
  inputs: Datasets that each task reads whole.
  outputs: Datasets of which each task writes an equal part.
  fail: Which runs of its tasks fail.
  on_failure: What the job does when a task fails.
  watts: What each task draws, which a node that has watts must have free.
  watts_by_class: What it draws instead on nodes of these classes.
  profile: The name under which its runtimes are learned, together with other stages of that name.
Stage: &stage
  name: By which `after` and `receives` refer to it.
  count: How many tasks.
  resources: What each task takes, as in 2 GiB, 1 vcore.
  duration: How long a task runs, or a list with a time for each.
  priority: Smaller goes first.
  after: The stages that it waits for; [] for none. By default the one listed before it.
  delay: The time from the end of what it waits for to its ask.
StagePattern:
  <<: *stage
  count: How many tasks, fixed or drawn, as in 10..200.
  resources: What each task takes, or a list to choose from.
  duration: How long a task runs, fixed or drawn, as in 10s..2m.
  duration_per: Whether a duration is drawn once for the stage, or for each task.
MapReduce:
  block_size: Each map reads one block. With 0, maps read nothing.
  replicas: How many nodes hold each block.
  slow_start: The part of the maps that must be done before reduces are asked for.
  ramp_up_limit: The most of the job's resources that reduces get while maps wait.
  preemption_limit: How much of the job's resources reduces give up at once for waiting maps.
  preemption_delay: After this, reduces make way for a waiting map even if there seems to be room.
  shuffle: The part of a reduce's duration that can pass while maps still run.
Spark:
  executor: The size of an executor's container, memory overhead included.
  executors: How many executors; with `dynamic`, how many at first.
  dynamic: Adds executors while tasks wait, and gives idle ones back.
  min_executors: The fewest executors under `dynamic`.
  max_executors: The most executors under `dynamic`.
  backlog_timeout: While tasks wait, a round of executors is added this often.
  idle_timeout: An executor that has been idle for so long is given back.
Planner:
  rank: The order in which tasks are planned.
  insertion: Whether a task may go into a gap between tasks that are already planned.
  rebalance: Whether waiting tasks move from the most loaded node to idle ones.
  move_penalty: A move must gain more than this.
Failure:
  probability: The chance that a run fails.
  on_nodes: Only runs on these nodes fail.
  tasks: Only these tasks fail, numbered from 0.
  times: A task that has failed so often fails no more.
  after: The part of its time that a failing run takes.
Retries:
  per_node: How often a task is tried on one node.
  placements: How often it is placed afresh before the app fails.
Labels:
  datacenter: The nodes' datacenter, or `any`. It takes both labels to match a node.
  machine: The nodes' site within the datacenter, or `any`.
Affinity:
  mode: Whether other nodes will do when the wanted ones are full.
  wait: How long `prefer` holds out for the wanted nodes.
DataTraits:
  name: By which `inputs` refers to it.
  size: Its whole size, as in 10 GiB.
  replicas: How many nodes hold each part.
  affinity: The nodes where it goes if they have room.
Dataset:
  nodes: The nodes that hold it. By default it is placed by affinity and room.
  at: When it arrives.

# Distributions

Choice:
  distribution: One of a list.
  of: The values to choose from.
  weights: How likely each is, relative to the others.
Uniform:
  distribution: Any value between two ends.
  min: The lower end, which is included.
  max: The upper end, which is included.
Curve:
  min: A draw below this takes this value.
  max: A draw above this takes this value.
Exponential:
  distribution: An exponential distribution.
  mean: The mean.
Normal:
  distribution: A normal distribution.
  mean: The mean.
  deviation: The standard deviation.
LogNormal:
  distribution: A log-normal distribution, which has a long tail.
  median: Half of the draws are below this.
  p95: 95% of the draws are below this.

# Scripts

ScriptFile:
  <<: *queues
  steps: What happens, in order.
  seed: The seed of all that is drawn at random.
AddNode:
  op: A node joins.
  node: Its name.
  resources: What it has, as in 64 GiB, 16 vcores.
  rack: Its rack.
  phase: It heartbeats whenever the time, modulo the heartbeat interval, is this.
RemoveNode:
  op: A node leaves, and its containers are lost.
  node: Its name.
ResizeNode:
  op: A node grows at once, or shrinks once what it is to lose is free.
  node: Its name.
  resources: Its new amounts of these types.
DrainNode:
  op: A node takes nothing new, and leaves once it is empty.
  node: Its name.
  timeout: After this, the containers that still run are lost.
AddDataset:
  op: A dataset is stored.
  nodes: The nodes that hold it. By default it is placed by affinity and room.
SetNetwork:
  op: Sets the speed of transfers from now on.
Submit:
  <<: *listed
  op: An app is submitted.
  app: Its name.
  stages: Groups of like tasks. Without them, `ask` and `finish` steps drive the app.
Ask:
  op: An app sets how many containers of a size it still wants.
  app: Its name.
  count: How many.
  resources: The size of each.
  priority: Smaller goes first.
  on: Counts by node and rack.
  relax: Whether other nodes than those under `on` will do.
Heartbeat:
  op: One node heartbeats now.
  node: Its name.
  finished: The containers that it reports as done, as in app/1.
Update:
  op: Demand, fair shares and starvation are worked out, and preemption chooses its victims.
Advance:
  op: The clock moves, with no heartbeats or updates.
  until: To this time. A number alone is milliseconds.
Run:
  op: The clock moves, with heartbeats and updates.
  until: To this time; a number alone is milliseconds. By default until nothing more can happen.
Move:
  op: An app moves to another queue.
  app: Its name.
  queue: Where it goes.
Finish:
  op: An app ends.
  app: Its name.
WrittenReload:
  op: Another queue file is applied.
  queues: A queue file beside the script, or its content; null stands for one that Hadoop refuses.
  problem: Why Hadoop refuses the file.
  placement: The rules of a refused file, which take effect all the same.
SetTradeoff:
  op: Overrides the tradeoff at the top of the queue file.
  value: From 1, where Hadoop's rules alone decide, to 0, pure packing.
Show:
  op: Prints the state of every queue.
Mark:
  op: The summary covers the time from the first mark to the second.
Expect:
  op: Checks events, a queue or an app. If that fails, `replay` exits with 1.
  events: In order, the events since the last `expect`, of the kinds that this list names.
  queue: The queue to check.
  app: The app to check.
  used: What it holds.
  demand: What it holds and still wants.
  fair_share: Its fair share among those that have work.
  steady_share: The queue's fair share if every queue had work.
  containers: How many containers it runs.
  state: The app's state.

# Goals

GoalsFile:
  goals: Limits for queues or the whole cluster, all of which must be met.
GoalEntry:
  queue: The queue that the limits are for, with all below it.
  mean_wait: The most that apps may wait for their first container, on average.
  p50_wait: Half of the apps wait no longer than this.
  p95_wait: 95% of the apps wait no longer than this.
  p99_wait: 99% of the apps wait no longer than this.
  max_wait: No app waits longer than this.
  mean_completion: The most that apps may take from submission to their end, on average.
  p50_completion: Half of the apps take no longer than this.
  p95_completion: 95% of the apps take no longer than this.
  p99_completion: 99% of the apps take no longer than this.
  max_completion: No app takes longer than this.
  unfinished: The most apps that may be rejected, fail or never end.
  preempted: The most containers that may be preempted.
  preempted_work: The most running time that preempted containers may lose.
  makespan: By this time every app has finished. For the whole cluster only.
  utilization: The least use of the busiest resource. For the whole cluster only.
  jain: The least Jain index of fairness between queues. For the whole cluster only.
