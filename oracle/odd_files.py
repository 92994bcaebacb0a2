#!/usr/bin/env python3
"""Check the XML readers against Hadoop on files written to probe its parsers. See README.md."""

import sys

from case_files import FAIR, QUEUES, SITE
from real_files import Files, check

XINCLUDE = 'xmlns:xi="http://www.w3.org/2001/XInclude"'
POLICIES = "org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.policies."

RESOURCES = [
    "1,024 mb, 30 vcores", "9000 mb, 1,030 vcores", "30 vcores 90000 mb", "90000.9MB,30.9VCORES",
    "90000 mb, 30 vcores,",
    "90000 mbytes, 30 vcores each", "90 gb, 30 vcores", "90000 mb", "90000 mb, 30 vcore", "-1 mb, 30 vcores",
    "90000 mb, 30 vcores, 2 gpu", "90000 mb;30 vcores", "3000000000 mb, 30 vcores", "+90000 mb, 30 vcores",
    "90000\xa0mb, 30 vcores", "5%", "5 %", "5.%", ".5%", "-0%", "-5%", "5%,", "5% memory", "5% cpu, 9% memory",
    "5% memory 9% cpu", "5% memory, 9% vcores", "5% MEMORY,9%CPU,x", "900%", "memory-mb=90000", "vcores=30",
    "memory-mb = 90000 , vcores = +30,", "memory=90000, vcores=30", "MEMORY-MB=90000", "memory-mb=90G, vcores=30",
    "memory-mb=9.5, vcores=3", "memory-mb=5%", "vcores=5 %, memory-mb=9%", "memory-mb=5%, vcores=30", "vcores=30=",
    "vcores=3, vcores=30, memory-mb=90000", "memory-mb=90000, vcores=5000000000", "memory-mb=90000, gpu=1", "=", " ",
]  # fmt: skip
VALUES = {
    "weight": [
        "2d", "2.F", "+.5e1", "0x1p2", "1_0", "inf", "2,5", "\xa02", "-0", "1e-50", "", "<!-- -->", "2<!-- -->5",
        "<![CDATA[3]]>", " <![CDATA[3]]>", "<![CDATA[3]]>0", "3<![CDATA[0]]>", "<?pi?>3", "<b>3</b>", "3<b/>0", "&#51;",
    ],
    "maxRunningApps": ["0", "-1", "+1", "1.0", "0x1", "2147483648", "\u0661"],
    "maxAMShare": ["NaN", "-1.00001", "-2", "400", "Infinity", "50%"],
    "fairSharePreemptionTimeout": ["-1", "1.5", "9223372036854775807", "30s"],
    "schedulingPolicy": ["FiFo", "drf", "mrf", POLICIES + "FifoPolicy", "java.lang.String"],
    "aclSubmitApps": [""],
    "aclListReservations": ["", "x"],
    "allowPreemptionFrom": ["", "yes"],
    "maxResources": RESOURCES,
    "minResources": ["90%", "memory-mb=1500000", "vcores=30", "1500000 mb, 0 vcores", "junk%"],
    "maxContainerAllocation": ["1%", "memory-mb=4096", "vcores=1", "1024 mb, 1 vcores"],
}  # fmt: skip
RULES = [
    "", " ", "<!-- -->", "<user/>", '<RULE name="user"/>', "<rule/>", '<rule name="User"/>', '<rule name="specified"/>',
    '<rule name="user" create="yes"/><rule name="default" queue="b"/>', '<rule name="user" create=""/>',
    '<rule name="default" queue=" b"/>', '<rule name="default" queue="b."/>', '<rule name="default" create="false"/>',
    '<rule name="reject" create="false"/>', '<rule name="nestedUserQueue"/>',
    '<rule name="nestedUserQueue"><rule name="user"/></rule>', '<rule name="user"><rule name="reject"/></rule>',
    '<rule name="user"><rule name="junk"/><rule name="primaryGroup"><rule name="junk"/></rule></rule>',
    '<rule name="default"><rule name="user"/></rule>', '<rule name="reject"><rule name="user"/></rule>',
    '<rule name="user"><rule name="specified"/></rule><rule name="reject"/>',
    '<rule name="primaryGroup"><rule name="nestedUserQueue"/></rule>',
]  # fmt: skip
BODIES = [
    '<queue name="ROOT"><queue name="a"><weight>9</weight></queue><queue name="b"/></queue>',
    '<queue name=" root "><queue name="a"/></queue><queue name="b"/>',
    '<queue name="Root"/><queue name="b"/>',
    '<queue name="root"><maxAMShare>0</maxAMShare></queue>',
    '<queue name="root"><reservation/></queue>',
    '<queue name="root"><schedulingPolicy>fifo</schedulingPolicy><queue name="a"/></queue>',
    '<queue name="a"><weight>3</weight></queue><pool name="a"><maxResources>9%</maxResources></pool><queue name="b"/>',
    '<queue name="a"><queue name="x"/></queue><queue name="a"><queue name="y"/></queue>',
    '<queue name="a"><queue name="x"/></queue><queue name="a"><maxAMShare>0</maxAMShare></queue>',
    '<queue name="a"><ue name="x"/><e name="y"/></queue><ue name="b"/>',
    '<queue name="\xa0a\u3000"/>', '<queue name="a b"/>', '<queue name="a.b"/>', "<queue/>",
    '<queue name="a" type="Parent"/><queue name="b" type="parent"/>',
    '<queue name="a" type="parent"><reservation/></queue>',
    "<queueMaxAppsDefault>x</queueMaxAppsDefault><queueMaxAppsDefault>0</queueMaxAppsDefault>",
    "<queueMaxAppsDefault/><queueMaxAppsDefault>0</queueMaxAppsDefault>",
    "<defaultQueueSchedulingMode>x</defaultQueueSchedulingMode><defaultQueueSchedulingMode>drf</defaultQueueSchedulingMode>",
    "<fairSharePreemptionTimeout>x</fairSharePreemptionTimeout>",
    "<fairSharePreemptionTimeout>x</fairSharePreemptionTimeout>"
    "<defaultFairSharePreemptionTimeout>1</defaultFairSharePreemptionTimeout>",
    "<defaultMinSharePreemptionTimeout>x</defaultMinSharePreemptionTimeout>"
    '<queue name="root"><minSharePreemptionTimeout>1</minSharePreemptionTimeout></queue>',
    '<user name="user"><maxRunningApps>0</maxRunningApps></user>', "<user><maxRunningApps/></user>",
    "<reservation-agent/>", f'<xi:include {XINCLUDE} href="more.xml"/>', "<unbound:prefix/>",
    '<queue name="a"><weight>${weight}</weight></queue>',
]  # fmt: skip
DOCUMENTS = [
    b"<!DOCTYPE allocations><allocations/>",
    b'<allocations xmlns="urn:x"><queue name="a"/></allocations>',
    b"\n<?xml version='1.0'?><allocations/>",
    b"<allocations><!-- \xe9 --></allocations>",
    '\ufeff<allocations><queue name="a"/></allocations>'.encode(),
    '<?xml version="1.0" encoding="UTF-16"?><allocations><queue name="a"/></allocations>'.encode("utf-16"),
    '<?xml version="1.0" encoding="GBK"?><allocations><!-- \u961f\u5217 --><queue name="a"/></allocations>'.encode(
        "gbk"
    ),
    b'<?xml version="1.0" encoding="junk"?><allocations/>',
    b'<?xml version="1.1"?><allocations/>',
]


def setting(key: str, value: str, more: str = "") -> str:
    return f"<property><name>{key}</name><value>{value}</value>{more}</property>"


LEAST, MOST = "yarn.scheduler.minimum-allocation-mb", "yarn.scheduler.maximum-allocation-mb"
MEMORY = "yarn.resource-types.memory-mb."
PREEMPTION_KEYS = (
    "waitTimeBeforeKill",
    "waitTimeBeforeNextStarvationCheck",
    "preemption.cluster-utilization-threshold",
)
SETTINGS = [
    *(setting(LEAST, value) for value in (" 3072\n", "0xC00", "3g", "", " ", "-1", "9000", "${x}", f"${{{MOST}}}")),
    *(setting(LEAST, f"${{env.YARNSIM_UNSET{rest}}}") for rest in ("", "-3072", ":-3072")),
    setting(LEAST, "${a}72") + setting("a", "${b}0") + setting("b", "3"),
    setting(LEAST, "${a${b}}") + setting("a1", "3072") + setting("b", "1"),
    setting(LEAST, "${a}") + setting("a", "${b}") + setting("b", "${a}"),
    setting("unread", "${a}") + setting("a", "${b}") + setting("b", "${a}"),
    setting(LEAST, "3072", "<final>true</final>") + setting(LEAST, "4096"),
    setting(LEAST, "3072", "<final> true</final>") + setting(LEAST, "4096"),
    setting(LEAST, "3072") + setting(LEAST, ""),
    setting(f" {LEAST}\n", "30<!-- --><![CDATA[72]]>"),
    f'<property name="{LEAST}" value="3072"/>',
    f"<group>{setting(LEAST, '3072')}</group>",
    '<xi:include href="more.xml"/>', '<include href="more.xml"/>', '<xi:include href="none.xml"/>', "<xi:include/>",
    *(
        f'<xi:include href="{name}"><xi:fallback>{setting(LEAST, "4096")}</xi:fallback></xi:include>'
        for name in ("more.xml", "none.xml")
    ),
    "<unbound:prefix/>",
    *(setting(MEMORY + "increment-allocation", value) for value in ("3Gi", "3 G", "900000Ki", " 900", "9mb", "0")),
    *(setting(MEMORY + "minimum-allocation", value) for value in ("3072", "-1", "-5", "9000")),
    setting(MEMORY + "maximum-allocation", "20000") + setting(LEAST, "9000"),
    setting(MEMORY + "maximum-allocation", "1500") + setting(MOST, "9000"),
    *(setting(FAIR + "assignmultiple", value) for value in (" TRUE ", "yes", "1")),
    setting(FAIR + "max.assign", "many"),
    setting(FAIR + "locality-delay-node-ms", "soon"),
    setting(FAIR + "locality.threshold.node", "0.5f"),
    setting(FAIR + "update-interval-ms", "-3"),
    *(
        setting(FAIR + key, "15s") + setting(FAIR + "preemption", switch)
        for key in PREEMPTION_KEYS
        for switch in ("true", "false")
    ),
    *(setting("yarn.resource-types", value) for value in ("vcores", "1gpu", "gpu,gpu", "gpu,,x", " a.b/gpu,\n")),
]  # fmt: skip


def allocations(body: str) -> Files:
    return {QUEUES: f"<allocations>{body}</allocations>".encode()}


def beside_b(inside_a: str) -> str:
    return f'<queue name="a">{inside_a}</queue><queue name="b"/>'


def site(body: str) -> bytes:
    return f"<configuration {XINCLUDE}>{body}</configuration>".encode()


def samples() -> dict[str, Files]:
    """Each is named for its place in the tables above."""
    included = {"more.xml": site(setting(LEAST, "3072"))}
    groups = {
        **{tag: [allocations(beside_b(f"<{tag}>{text}</{tag}>")) for text in texts] for tag, texts in VALUES.items()},
        "rules": [allocations(f"{beside_b('')}<queuePlacementPolicy>{each}</queuePlacementPolicy>") for each in RULES],
        "bodies": [allocations(body) | {"more.xml": b'<queue name="included"/>'} for body in BODIES],
        "documents": [{QUEUES: document} for document in DOCUMENTS],
        "settings": [allocations(beside_b("")) | included | {SITE: site(body)} for body in SETTINGS],
    }
    return {f"{group}-{index}": files for group, members in groups.items() for index, files in enumerate(members)}


if __name__ == "__main__":
    sys.exit(not check(samples(), {}))
