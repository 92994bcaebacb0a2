"""Writes a workload as one of our own files: YAML for people, or JSON Lines at any size."""

from yarnsim.formats.loading import LoadedWorkload
from yarnsim.formats.queues_writer import writable
from yarnsim.formats.workload_lines import write_workload_lines
from yarnsim.formats.writing import whole_file, write_whole
from yarnsim.formats.yaml_inputs import WorkloadFile
from yarnsim.formats.yaml_writer import write_yaml
from yarnsim.model.errors import InputError, Location
from yarnsim.model.limits import MAX_YAML_BYTES
from yarnsim.model.workload import Workload

_LEAST_BYTES_PER_STAGE = 40


def write_workload(loaded: LoadedWorkload, name: str) -> None:
    """The name's ending chooses the format."""
    fields = {name: getattr(loaded.workload, name) for name in Workload.__struct_fields__}
    workload, queues = Workload(**fields), loaded.queues and writable(loaded.queues)
    if name.lower().endswith(".jsonl"):
        with whole_file(name) as stream:
            stream.writelines(write_workload_lines(workload, queues))
        return None
    if sum(len(job.stages) for job in workload.jobs) * _LEAST_BYTES_PER_STAGE <= MAX_YAML_BYTES:
        content = write_yaml(WorkloadFile(**fields, queues=queues), is_dense=True).encode()
        if len(content) <= MAX_YAML_BYTES:
            return write_whole(name, content)
    cause = (
        f"as YAML it would be over the limit of {MAX_YAML_BYTES // 2**20} MiB: end the name in .jsonl, or add --window"
    )
    raise InputError(cause, Location(name))
