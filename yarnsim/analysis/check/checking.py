"""Runs every rule on a configuration."""

from collections.abc import Sequence
from typing import Final

from msgspec.structs import replace

from yarnsim.analysis.check import admitting, preempting, sharing, site, starting, weights
from yarnsim.analysis.check.findings import NOTED, EffectiveQueue, Finding, Report
from yarnsim.analysis.check.subject import Subject
from yarnsim.analysis.playing import collector_paused
from yarnsim.formats.clusters import choose_cluster
from yarnsim.formats.config import load_config
from yarnsim.formats.run_options import RunOptions
from yarnsim.formats.source import LoadedConfig, Resolver
from yarnsim.model.errors import InputError, Location, UnreadableError
from yarnsim.model.generating import node_steps
from yarnsim.model.queues import ROOT
from yarnsim.model.states import QueueState
from yarnsim.model.steps import AddNode

_RULES: Final = (
    sharing.missing_queues,
    sharing.defaults_on_parents,
    sharing.minimums,
    weights.negative,
    weights.zero,
    starting.closed_queues,
    starting.masters,
    starting.undeclared_children,
    preempting.never_fires,
    preempting.idle_timeouts,
    preempting.overruled_flags,
    admitting.open_acls,
    admitting.default_queues,
    site.rounded_minimum,
    site.half_of_locality,
    site.no_updates,
)
_OF_EVERY_QUEUE: Final = ("policy", "weight", "min", "max", "max_container", "max_apps", "preemptable")
_OF_LEAVES: Final = ("max_am_share", "min_share_timeout", "fair_share_timeout", "fair_share_threshold")
_NO_CLUSTER: Final = (
    "No cluster was given (--nodes or --cluster), so shares are not worked out and the rules that need one were not "
    "run: percentages, minimums against the cluster, and AM limits on a share of it."
)
_NO_SITE: Final = "No yarn-site.xml was given (--site), so the scheduler's settings are taken to be Hadoop's defaults."


def check_files(name: str, resolver: Resolver, options: RunOptions) -> Report:
    """A file that can be parsed but would be refused is a finding. Any other trouble is an InputError."""
    groups, assumed = choose_cluster(options, resolver, (), ()) if options.sets_cluster else ((), [])
    try:
        loaded = load_config(name, resolver, options.site, [kind for group in groups for kind in group.resources])
    except InputError as error:
        if isinstance(error, UnreadableError) or error.location is None or error.location.line is None:
            raise
        fix = (
            "Correct this and check again. Until then the scheduler does not start, and a reload keeps the old queues."
        )
        return Report(findings=[Finding("refused", error.cause, fix, error.location)])
    nodes = node_steps(groups, loaded.config.scheduler.heartbeat_interval, 0) if groups else []
    report = check_config(loaded, nodes, has_site=options.site is not None)
    findings = [replace(each, location=each.location or Location(name)) for each in report.findings]
    return replace(report, findings=findings, remarks=[f"Assumed: {each}." for each in assumed] + report.remarks)


def check_config(
    loaded: LoadedConfig, nodes: Sequence[AddNode] = (), *, has_site: bool = False, with_queues: bool = True
) -> Report:
    """`has_site`: a yarn-site.xml was read, even if it sets nothing. An allocation file alone leaves settings open."""
    with collector_paused():
        subject = Subject(loaded, nodes)
        knows_settings = (
            has_site or not subject.is_xml or any(path[0] == "scheduler" for path in loaded.origins if path)
        )
        rules = (*_RULES, preempting.switched_off) if knows_settings else _RULES
        findings = [finding for rule in rules for finding in rule(subject)]
        findings += [
            Finding(rule, note.message, fix, note.location)
            for rule, fix in NOTED.items()
            for note in loaded.notes
            if note.rule == rule
        ]
        remarks = [str(note) for note in loaded.notes if not note.rule] + [_NO_CLUSTER] * (not nodes)
        if not knows_settings:
            timeouts = " Its timeouts act only if that file turns preemption on." * bool(
                preempting.first_timeout(subject)
            )
            remarks.append(_NO_SITE + timeouts)
        return Report(
            findings=sorted(dict.fromkeys(findings), key=_place),
            remarks=remarks,
            capacity=subject.capacity if nodes else None,
            queues=[_effective(subject, queue) for queue in subject.queues.values()] if with_queues else [],
        )


def _place(finding: Finding) -> tuple[str, int]:
    return ("", 0) if finding.location is None else (finding.location.file, finding.location.line or 0)


def _effective(subject: Subject, queue: QueueState) -> EffectiveQueue:
    fields = [each for each in _OF_EVERY_QUEUE if (queue.name, each) != (ROOT, "weight")]
    tighter = {field: sharing.tighter(subject, queue, field) for field in ("max", "max_apps")}
    return EffectiveQueue(
        name=queue.name,
        is_leaf=queue.is_leaf,
        settings={field: subject.of_queue(queue.name, field) for field in (*fields, *_OF_LEAVES * queue.is_leaf)},
        bound_by={field: name for field, name in tighter.items() if name is not None},
        busy_share=subject.busy_shares[queue.name] if subject.has_cluster else None,
    )
