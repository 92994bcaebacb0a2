"""Small workloads in which queues compete, for what-if questions."""

from support.inputs import upload
from yarnsim.analysis.goals import read_goals
from yarnsim.analysis.variants import Variants
from yarnsim.formats.run_options import RunOptions

QUEUES = """\
# Two teams.
root:
  queues:
    web:
      weight: 1   # as agreed
    batch:
      weight: 3
"""

XML_QUEUES = """\
<?xml version="1.0"?>
<allocations>
  <!-- Two teams. -->
  <queue name="web">
    <weight>1</weight> <!-- as agreed -->
  </queue>
  <queue name="batch">
    <weight>3</weight>
  </queue>
</allocations>
"""

# Batch keeps the eight slots full throughout, so web's jobs run at the pace of web's share.
RIVALS = """
cluster: [{count: 4, resources: "2 GiB, 2 vcores"}]
jobs:
  - {name: bulk, queue: batch, stages: [{count: 160, resources: "1 GiB, 1 vcore", duration: 10s}]}
generators:
  - name: page
    queue: web
    count: 3
    start: 15s
    every: 55s..65s
    stages: [{count: 8, resources: "1 GiB, 1 vcore", duration: 10s}]
"""

PLUGIN = """
class Mine:
    name = "mine"

    def key(self, item):
        return item.used["memory"]
"""


def rivals(workload=RIVALS, queues=QUEUES, **options):
    files = upload({"jobs.yaml": workload, "queues": queues})
    return Variants.of_files("jobs.yaml", files, RunOptions(queues="queues", **options))


def goals_of(*entries):
    return read_goals(f"goals: [{', '.join(f'{{{entry}}}' for entry in entries)}]".encode(), "goals.yaml")
