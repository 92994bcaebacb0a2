"""The largest inputs that yarnsim takes. Each has a row in docs/limits.md.

The compiled engine counts in 64 bits, which wrap silently. These bounds keep every sum and product in range:
MAX_AMOUNT x MAX_TASKS stays below UNLIMITED, and twice UNLIMITED still fits.
"""

from typing import Final

UNLIMITED: Final = 2**61
MAX_AMOUNT: Final = 2**31 - 1  # of one resource, on one node or in one container
MAX_BYTES: Final = 2**60  # of data that a task reads
MAX_PERCENT: Final = 1e6  # which keeps its share of any cluster below UNLIMITED
MAX_WEIGHT: Final = 1e30  # either side of 0
MAX_RATIO: Final = 1e9  # likewise, of a threshold or an AM share
MAX_TASKS: Final = 10**9  # in one scenario
MAX_NODES: Final = 100_000
MAX_QUEUES: Final = 100_000
MAX_QUEUE_DEPTH: Final = 50
MAX_RESOURCE_TYPES: Final = 16
MAX_YEARS: Final = 100
MAX_TIME: Final = MAX_YEARS * 365 * 86_400_000  # milliseconds

MAX_FILE_BYTES: Final = 512 * 2**20  # of a file that is read whole, after decompression
MAX_EXPANSION: Final = 500  # of a compressed file, which may otherwise be of any size
MAX_YAML_BYTES: Final = 16 * 2**20
MAX_YAML_DEPTH: Final = 128  # each level of queues takes two
MAX_YAML_ALIASED: Final = 1_000_000  # values that a document may gain through aliases
MAX_LINE_BYTES: Final = 2**20  # of a table or a log, which may have any number of lines
MAX_RECORD_BYTES: Final = 256 * 2**20  # of one job or event in a JSON trace, likewise
MAX_EXPORTED_TIMES: Final = 1_000_000  # at which queues.csv has rows
MAX_JOBS: Final = 2_000_000  # in one workload
MAX_DRAWS: Final = 20_000_000  # stages and task durations that a workload's generators draw
MAX_TRACKED_TASKS: Final = 2_000_000  # in one job whose master follows each task
MAX_REPLICAS: Final = 16
MAX_TRIES: Final = 100  # of a task on one node; and its placements
MAX_CRASHES: Final = 100_000  # that a workload may expect to draw
MAX_WORKFLOW_BYTES: Final = 128 * 2**20  # of a DAX or WfFormat file
MAX_PLANNED_PAIRS: Final = 10**9  # of a task and a node, in one job that has a planner
MAX_SWEEP_RUNS: Final = 10_000  # points x seeds of a sweep, or trials x seeds of a search

# The dashboard. Times are seconds of CPU, so that a paused or slowly played run is not cut short.
MAX_UPLOAD_BYTES: Final = 64 * 2**20  # of one request
MAX_EDITED_BYTES: Final = 2 * 2**20  # of a queue file or a script in an editor
MAX_CONCURRENT_RUNS: Final = 6  # more wait their turn
MAX_WAITING_RUNS: Final = 200
MAX_CONCURRENT_TASKS: Final = 4  # readings of uploads, and replays that answer a question
MAX_CONCURRENT_STUDIES: Final = 2  # comparisons and sweeps
MAX_RUN_SECONDS: Final = 3600  # of one run, or of one study
MAX_TASK_SECONDS: Final = 120
MAX_PROCESS_BYTES: Final = 4 * 2**30  # of memory, for one run, study or task
MAX_SAMPLES: Final = 1500  # stored for one run
MAX_SAMPLE_BYTES: Final = 32 * 2**20  # of them together

# Hadoop's files.
MAX_XML_BYTES: Final = 16 * 2**20  # of yarn-site.xml with all that it includes, or of an allocation file
MAX_XML_DEPTH: Final = 64
MAX_INCLUDES: Final = 100
