"""fair-scheduler.xml. oracle/odd_files.py puts the same quirks to Hadoop itself."""

import pickle

import pytest

from support.hadoop_files import allocations, configuration, document, notes_of, queue, setting
from support.inputs import refusal
from yarnsim.formats.hadoop.allocations import RefusedAfterRules
from yarnsim.model.errors import InputError, Location
from yarnsim.model.placement import Rule
from yarnsim.model.queues import Acl, Defaults, QueueSpec, UserSpec
from yarnsim.model.values import Quota


def rules(inside):
    return f"<queuePlacementPolicy>{inside}</queuePlacementPolicy>"


def test_a_whole_file():
    loaded = allocations("""\
        <queue name="prod" type="parent"><weight>2.5</weight><schedulingMode>DRF</schedulingMode>
          <pool name="etl"><maxRunningApps>3</maxRunningApps><maxAMShare>0.5f</maxAMShare></pool>
        </queue>
        <user name="ana"><maxRunningApps>1</maxRunningApps></user>
        <defaultQueueSchedulingPolicy>drf</defaultQueueSchedulingPolicy><userMaxAppsDefault>4</userMaxAppsDefault>
        <defaultMinSharePreemptionTimeout>30</defaultMinSharePreemptionTimeout>""")
    prod = QueueSpec(weight=2.5, policy="drf", queues={"etl": QueueSpec(max_apps=3, max_am_share=0.5)})
    assert loaded.config.root == QueueSpec(min_share_timeout=30_000, queues={"prod": prod})
    assert loaded.config.defaults == Defaults(policy="drf", max_apps_per_user=4)
    assert (loaded.config.users, loaded.config.placement, loaded.notes) == ({"ana": UserSpec(max_apps=1)}, None, ())
    assert loaded.origins["root", "queues", "prod", "queues", "etl", "max_apps"] == Location("fs.xml", 3)


@pytest.mark.parametrize(
    ("text", "amounts", "percents", "note"),
    [
        ("2VCORES 1024MB", {"memory": 1024, "vcores": 2, "gpu": 0}, {}, "allows 0 of gpu"),
        ("1,024 mb, 2.9 vcores", {"memory": 24, "vcores": 2, "gpu": 0}, {}, "as 24 mb, 2 vcores"),
        ("12.5%", {}, {"*": 12.5}, ""),
        ("25% cpu, 50% memory", {}, {"memory": 50, "vcores": 25, "gpu": 0}, "allows 0 of gpu"),
        ("memory-mb=50%", {}, {"memory": 50, "*": 100}, ""),
        ("vcores=2, gpu=1", {"vcores": 2, "gpu": 1}, {}, ""),
        ("memory-mb=1024", {"memory": 1024, "vcores": -1}, {}, "allows -1"),
    ],
)
def test_maximum(text, amounts, percents, note):
    spec, notes = queue(f"<maxResources>{text}</maxResources>", ["gpu"])
    assert spec.max == Quota(amounts=amounts, percents=percents)
    assert note in notes if note else not notes


@pytest.mark.parametrize(
    ("tag", "text", "field", "value", "note"),
    [
        ("minResources", "memory-mb=1024", "min", Quota(amounts={"memory": 1024}), ""),
        ("minResources", "20%", "min", None, "drops it"),
        ("maxContainerAllocation", "20%", "max_container", None, "drops it"),
        ("maxAMShare", "400", "max_am_share", 1, "400 acts as 1"),
        ("maxAMShare", "-1.0", "max_am_share", -1, ""),
        ("maxAMShare", "-2", "max_am_share", -2, "no AM can start"),
        ("maxAMShare", "NaN", "max_am_share", 0, "acts as 0"),
        ("fairSharePreemptionThreshold", "-1", "fair_share_threshold", 0, "acts as 0"),
        ("fairSharePreemptionTimeout", "-1", "fair_share_timeout", 0, "a timeout of 0"),
        ("fairSharePreemptionTimeout", str(2**63 - 1), "fair_share_timeout", 0, "a timeout of 0"),
        ("minSharePreemptionTimeout", str(10**15), "min_share_timeout", "never", ""),
        ("allowPreemptionFrom", "yes", "preemptable", False, "reads 'yes' as false"),
        ("weight", "2<!-- a comment splits nothing -->5", "weight", 25, ""),
        ("weight", "<![CDATA[3]]>0", "weight", 3, ""),
        ("weight", "1e-50", "weight", 0, ""),
        ("weight", "0x1p-1", "weight", 0.5, ""),
        ("aclSubmitApps", "ana,bo etl", "submit_acl", Acl(users=("ana", "bo"), groups=("etl",)), ""),
        ("aclSubmitApps", " ana", "submit_acl", Acl(groups=("ana",)), ""),
        ("aclSubmitApps", "ana, bo", "submit_acl", Acl(users=("ana",), groups=("bo",)), "first space"),
        ("aclSubmitApps", "ana *", "submit_acl", Acl(users=("*",)), ""),
        ("aclSubmitApps", "ana,*", "submit_acl", Acl(users=("ana",)), "first space"),
        ("aclAdministerApps", " ", "admin_acl", Acl(), ""),
        ("reservation", "", "reservable", True, "land in root.a.a-default"),
        ("ue", None, "queues", {"b": QueueSpec()}, ""),
    ],
)
def test_value(tag, text, field, value, note):
    spec, notes = queue(f'<{tag} name="b"/>' if text is None else f"<{tag}>{text}</{tag}>")
    assert getattr(spec, field) == value
    assert note in notes if note else not notes


def test_two_declarations_merge_and_a_ban_on_preemption_sticks():
    loaded = allocations("""\
        <queue name="a"><weight>2</weight><allowPreemptionFrom>false</allowPreemptionFrom></queue>
        <queue name=" a"><weight>3</weight><allowPreemptionFrom>true</allowPreemptionFrom><pool name="b"/></queue>""")
    assert loaded.config.root.queues == {"a": QueueSpec(weight=3, preemptable=False, queues={"b": QueueSpec()})}
    assert "fs.xml:3: root.a is also declared on line 2" in notes_of(loaded)


def test_root_in_capitals_is_a_child_without_settings():
    loaded = allocations('<queue name="ROOT"><queue name="a"><weight>9</weight></queue></queue>')
    assert loaded.config.root.queues == {"ROOT": QueueSpec(queues={"a": QueueSpec()})}
    assert "ignores all their settings" in notes_of(loaded)


def test_a_top_level_value_that_is_overridden_is_never_parsed():
    loaded = allocations("""\
        <queueMaxAppsDefault>x</queueMaxAppsDefault><queueMaxAppsDefault>2</queueMaxAppsDefault>
        <fairSharePreemptionTimeout>x</fairSharePreemptionTimeout>
        <defaultFairSharePreemptionTimeout>5</defaultFairSharePreemptionTimeout>""")
    assert (loaded.config.defaults.max_apps, loaded.config.root.fair_share_timeout) == (2, 5000)
    assert len(loaded.notes) == 2


@pytest.mark.parametrize(
    ("body", "note"),
    [
        ('<pool name="a"><minShare>2</minShare></pool>', "Spark pool file"),
        ('<pool name="a"><minMaps>2</minMaps></pool>', "MapReduce v1 slots"),
        ('<queue name="a"><wieght>2</wieght></queue>', "did you mean 'weight'"),
        ('<queue name="a"><userMaxAppsDefault>2</userMaxAppsDefault></queue>', "directly under <allocations>"),
        ('<queue name="a" weight="2"/>', "ignores weight='2'"),
        ('<xi:include href="more.xml"/>', "not in an allocation file"),
        ("<reservation-agent>x</reservation-agent>", "ReservationSystem"),
        ('<queue name="a"><schedulingPolicy>drf</schedulingPolicy></queue>', "does not create root.a"),
        ('<queue name="a" type="parent"><schedulingPolicy>fifo</schedulingPolicy></queue>', "only for leaf queues"),
        ('<queue name="a"><maxResources>9 mb, 0 vcores</maxResources></queue>', "root.a may use no vcores"),
        (
            '<queue name="a"><minResources>9mb,1vcores</minResources><maxResources>5mb,1vcores</maxResources></queue>',
            "below its minimum in memory",
        ),
        (rules("<specified/>"), "keeps the rules in force"),
        (rules('<rule name="default" queue="a."/>'), "uses root.default"),
    ],
)
def test_what_hadoop_passes_over_is_said(body, note):
    assert any(note in each.message and each.location.line == 2 for each in allocations(body).notes)


def test_placement():
    inside = """<rule name="specified" create="no"/>
        <rule name="nestedUserQueue"><rule name="secondaryGroupExistingQueue"/></rule>
        <RULE name="default" queue="a"/>"""
    assert allocations(rules(inside)).config.placement == (
        Rule(rule="specified", create=False),
        Rule(rule="user", parent=Rule(rule="secondary_group")),
        Rule(rule="default", queue="root.a"),
    )
    assert allocations(rules(" ")).config.placement == ()


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('<queue name="a"><weight/></queue>', "has no value"),
        ('<queue name="a"><weight>1_0</weight></queue>', "not a number"),
        ('<queue name="a"><weight>NaN</weight></queue>', "hangs"),
        ('<queue name="a"><maxRunningApps>2147483648</maxRunningApps></queue>', "32 bits"),
        ('<queue name="a"><maxResources>4 gb, 2 vcores</maxResources></queue>', "no value is given in 'mb'"),
        ('<queue name="a"><maxResources>gpu=1</maxResources></queue>', "'gpu' is not a resource type"),
        ('<queue name="a"><maxResources>vcores=1, memory-mb=5%</maxResources></queue>', "all must be"),
        ('<queue name="a"><minResources>-1 mb, 1 vcores</minResources></queue>', "negative"),
        ('<queue name="a"><schedulingPolicy>mrf</schedulingPolicy></queue>', "only in queues.yaml"),
        ('<queue name="a" type="parent"><maxAMShare>1</maxAMShare></queue>', "is a parent"),
        ('<queue name="a.b"/>', "has a dot"),
        ('<queue name="\xa0"/>', "has no name"),
        ('<queue name="root"/><queue name="a"/>', "must stand inside it"),
        ("<defaultQueueSchedulingMode>FIFO</defaultQueueSchedulingMode>", "cannot be the default"),
        ("<queue></pool>", "not well-formed"),
        ('<queue name="a">' * 60 + "</queue>" * 60, "nested 50 deep"),
        ("<a>" * 1000, "nested over 64 deep"),
        (rules("<!-- -->"), "is empty"),
        (rules('<rule name="usr"/>'), "did you mean 'user'"),
        (rules('<rule name="user"/>\n<rule name="reject"/>'), "never reached"),
        (rules('<rule name="specified"/>'), "get past the last"),
        (rules('<rule name="nestedUserQueue"/>'), "needs a rule inside"),
        (rules('<rule name="nestedUserQueue"><rule name="user"/></rule>'), "cannot be the parent"),
        (rules('<rule name="default" queue="a..b"/>'), "crashes"),
    ],
)
def test_refusal(body, cause):
    message = refusal(allocations, body)
    assert message.startswith("fs.xml:2: ")
    assert cause in message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('<!DOCTYPE a [<!ENTITY e SYSTEM "other.xml">]><allocations>&e;</allocations>', "DOCTYPE"),
        (configuration(setting("yarn.scheduler.capacity.root.queues", "a")), "capacity-scheduler.xml"),
        (configuration(""), "--site"),
        ('<?xml version="1.0" encoding="junk"?><allocations/>', "encoding"),
    ],
)
def test_other_documents_are_named(content, cause):
    assert cause in refusal(document, content)


@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16", "GBK"])
def test_declared_encoding(encoding):
    text = f'<?xml version="1.0" encoding="{encoding}"?><allocations><queue name="队列"/></allocations>'
    assert document(text.encode(encoding)).config.leaves() == ["root.队列"]


def test_only_a_bad_default_comes_after_the_rules_are_swapped():
    reject = rules('<rule name="reject"/>')
    with pytest.raises(RefusedAfterRules) as late:
        allocations(f"<queueMaxAppsDefault>x</queueMaxAppsDefault>{reject}")
    assert pickle.loads(pickle.dumps(late.value)).placement == (Rule(rule="reject"),)
    with pytest.raises(InputError) as early:
        allocations(f'{reject}<queue name="a"><weight>x</weight></queue>')
    assert not isinstance(early.value, RefusedAfterRules)
