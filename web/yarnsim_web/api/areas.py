"""The whole API."""

from typing import Final

from yarnsim_web.api import explaining, hadoop_files, launching, openapi, queue_file, runs, scripts, studies, watching

_DESCRIBED: Final = (
    launching.api,
    runs.api,
    watching.api,
    explaining.api,
    studies.api,
    queue_file.api,
    hadoop_files.api,
    scripts.api,
)
AREAS: Final = (*_DESCRIBED, openapi.describing(_DESCRIBED))
