"""The largest inputs that yarnsim takes.

The compiled engine counts in 64 bits, which wrap silently. These bounds keep every sum and product in range:
MAX_AMOUNT x MAX_TASKS stays below UNLIMITED, and twice UNLIMITED still fits.
"""

from typing import Final

UNLIMITED: Final = 2**61
MAX_AMOUNT: Final = 2**31 - 1  # of one resource, on one node or in one container
MAX_TASKS: Final = 10**9  # in one scenario
MAX_NODES: Final = 100_000
MAX_QUEUES: Final = 100_000
MAX_QUEUE_DEPTH: Final = 50
MAX_RESOURCE_TYPES: Final = 16
MAX_TIME: Final = 100 * 365 * 86_400_000  # milliseconds

MAX_FILE_BYTES: Final = 512 * 2**20  # of a file that is read whole, after decompression
MAX_YAML_BYTES: Final = 16 * 2**20
MAX_YAML_DEPTH: Final = 128  # each level of queues takes two
MAX_YAML_ALIASED: Final = 1_000_000  # values that a document may gain through aliases
MAX_JOBS: Final = 2_000_000  # in one workload
