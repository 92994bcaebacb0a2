"""yarn-site.xml. oracle/odd_files.py puts the same quirks to Hadoop itself."""

import pytest

from support.hadoop_files import configuration, notes_of, setting, site
from support.inputs import refusal, upload
from yarnsim.formats.hadoop.keys import FAIR, FAIR_SCHEDULER, SCHEDULER_CLASS
from yarnsim.formats.hadoop.site import read_site
from yarnsim.model.errors import Location
from yarnsim.model.settings import Settings

LEAST = "yarn.scheduler.minimum-allocation-mb"
MEMORY = "yarn.resource-types.memory-mb."
MONITOR = setting("yarn.resourcemanager.scheduler.monitor.enable", "true")
MULTIPLE = setting(FAIR + "assignmultiple", "true")
FIXED = setting(FAIR + "dynamic.max.assign", "false")
THREE = setting(FAIR + "max.assign", "3")


def test_only_the_keys_that_are_set_override_the_base():
    loaded = site(setting(FAIR + "preemption", " TRUE ") + setting(LEAST, "512"), min_allocation={"vcores": 2})
    assert loaded.settings == Settings(preemption=True, min_allocation={"memory": 512, "vcores": 2})
    assert (loaded.origins["scheduler", "preemption"], loaded.notes) == (Location("site.xml", 2), ())


@pytest.mark.parametrize(
    ("body", "base", "expected"),
    [
        (MULTIPLE, 1, "dynamic"),
        (MULTIPLE + THREE, 1, "dynamic"),
        (MULTIPLE + FIXED, 1, "unlimited"),
        (MULTIPLE + FIXED + THREE, 1, 3),
        (FIXED + THREE, 1, 1),
        (FIXED + THREE, "dynamic", 3),
        (MULTIPLE, 5, 5),
        (setting(FAIR + "assignmultiple", "yes"), 5, 1),
    ],
)
def test_containers_per_heartbeat(body, base, expected):
    assert site(body, containers_per_heartbeat=base).settings.containers_per_heartbeat == expected


@pytest.mark.parametrize(
    "body",
    [
        setting(f" {LEAST}\n", " 0xC00 "),
        f'<group><property name="{LEAST}" value="3072"/></group>',
        setting(LEAST, "${a}72") + setting("a", "${b}0") + setting("b", "3"),
        setting(LEAST, "${a${b}}") + setting("a1", "3072") + setting("b", "1"),
        setting(LEAST, "${env.LEAST:-3072}"),
        setting(LEAST, "1") + setting(LEAST, "3072") + setting(LEAST, ""),
        setting(LEAST, "3072", "<final>true</final>") + setting(LEAST, "1"),
        setting(LEAST, "1") + setting(MEMORY + "minimum-allocation", "3072"),
        setting(LEAST, "3072") + setting(MEMORY + "minimum-allocation", "-1"),
        f'<xi:include href="sub/one.xml"><xi:fallback>{setting(LEAST, "1")}</xi:fallback></xi:include>',
        f'<xi:include href="none.xml"><xi:fallback>{setting(LEAST, "3072")}</xi:fallback></xi:include>',
    ],
)
def test_ways_to_give_a_value(body, monkeypatch):
    monkeypatch.setenv("LEAST", "1")
    beside = {
        "sub/one.xml": configuration('<xi:include href="two.xml"/>'),
        "sub/two.xml": configuration(setting(LEAST, "3072")),
    }
    assert site(body, beside).settings.min_allocation == {"memory": 3072}


def test_resource_types_also_from_their_own_file():
    types = setting("yarn.resource-types", "yarn.io/gpu,\n disk") + setting("yarn.resource-types.disk.units", "G")
    body = setting("yarn.resource-types.disk.increment-allocation", "2T") + setting(
        MEMORY + "increment-allocation", "1Gi"
    )
    settings = site(body, {"resource-types.xml": configuration(types)}).settings
    assert settings == Settings(resource_types=("yarn.io/gpu", "disk"), increment={"memory": 1024, "disk": 2000})


def test_am_preemption_by_queue():
    assert site(setting(FAIR + "am.preemption.root.a", "false")).settings.am_preemption_by_queue == {"root.a": False}


@pytest.mark.parametrize(
    ("body", "note"),
    [
        (setting(SCHEDULER_CLASS, "org.x.CapacityScheduler"), "another scheduler, 'CapacityScheduler'"),
        (setting(FAIR + "continuous-scheduling-enabled", "true"), "continuous scheduling"),
        (setting("yarn.node-labels.enabled", "true"), "node labels"),
        (setting("yarn.resourcemanager.reservation-system.enable", "true"), "ReservationSystem"),
        (setting(FAIR + "premption", "true"), f"did you mean '{FAIR}preemption'"),
        (setting(FAIR + "preemption", "on"), "Hadoop takes false"),
        (setting(FAIR + "update-interval-ms", "-1"), "Hadoop takes 500"),
        (setting("yarn.resource-types.gpu.maximum-allocation", "1"), "Hadoop ignores it"),
        (setting("yarn.scheduler.capacity.root.queues", "a"), "capacity-scheduler.xml"),
        (setting(LEAST, "1") + setting(LEAST, "2"), "set again at site.xml:3"),
        (setting(FAIR + "waitTimeBeforeKill", "15s"), "once preemption is on"),
        (THREE, "assignmultiple is true"),
        (MONITOR, "preemption monitor"),
    ],
)
def test_what_is_not_acted_on_is_said(body, note):
    notes = notes_of(site(body))
    assert notes.startswith("site.xml:2: ")
    assert note in notes


def test_keys_that_do_not_bear_on_scheduling_pass_in_silence():
    body = setting("yarn.log.dir", "${a}") * 2 + setting("a", "${b}") + setting("b", "${a}")
    assert site(body + setting("yarn.node-labels.enabled", "false")).notes == ()


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (setting(LEAST, "1g"), "not a whole number"),
        (setting(LEAST, "9000") + setting(MEMORY + "maximum-allocation", "20000"), "between 0 and the maximum, 8192"),
        (setting(LEAST, "${env.LEAST}"), "reads no environment"),
        (setting(LEAST, "${a}") + setting("a", "${b}") + setting("b", "${a}"), "gives up"),
        (setting("yarn.scheduler.increment-allocation-vcores", "0"), "above 0"),
        (setting(MEMORY + "increment-allocation", "512mb"), "such as 512Mi"),
        (setting("yarn.resource-types", "memory"), "built in"),
        (setting("yarn.resource-types", "gpu,,disk"), "not a legal name"),
        (setting("yarn.resource-types", "1gpu"), "not a legal name"),
        (setting(FAIR + "waitTimeBeforeKill", "-1") + setting(FAIR + "preemption", "true"), "crashes"),
        (MONITOR + setting(SCHEDULER_CLASS, FAIR_SCHEDULER), "from starting"),
        ('<xi:include href="none.xml"/>', "no fallback"),
        ('<xi:include href="site.xml"/>', "include itself"),
        ('<xi:include href="http://example.invalid/a.xml"/>', "only local files"),
    ],
)
def test_refusal(body, cause, monkeypatch):
    monkeypatch.setenv("LEAST", "512")
    message = refusal(site, body)
    assert message.startswith(("site.xml:2: ", "site.xml:1: elements"))
    assert cause in message


def test_an_upload_cannot_include_a_file_on_disk(tmp_path):
    (tmp_path / "private.xml").write_text(configuration(setting(LEAST, "512")))
    for href in (tmp_path / "private.xml", (tmp_path / "private.xml").as_uri()):
        assert "is missing" in refusal(site, f'<xi:include href="{href}"/>')


def test_a_doctype_may_stand_but_declare_no_entity():
    def read(doctype):
        return read_site("site.xml", upload({"site.xml": doctype + configuration(MULTIPLE)}), Settings())

    assert read("<!DOCTYPE configuration>").settings.containers_per_heartbeat == "dynamic"
    assert "entity" in refusal(read, '<!DOCTYPE configuration [<!ENTITY a "b">]>')
