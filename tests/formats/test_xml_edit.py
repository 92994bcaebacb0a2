import pytest

from support.inputs import refusal
from yarnsim.formats.hadoop.editing import set_value

WEIGHT = ("root", "queues", "a", "weight")


def edited(inside, path=WEIGHT, value="2"):
    text = set_value(f"<allocations>{inside}</allocations>".encode(), path, value).decode()
    return text.removeprefix("<allocations>").removesuffix("</allocations>")


@pytest.mark.parametrize(
    "template",
    [
        '<queue name="a"><weight>{}</weight></queue>',
        "<pool name=' a ' note='x > y/'><!-- <weight>9</weight> --><weight >\n  {} <!-- was 3 -->\n</weight></pool>",
        '<queue name="root"><pool name="é"><weight>1</weight></pool><pool name="a"><weight>{}</weight></pool></queue>',
        '<queue name="a"><weight>5</weight></queue><queue name="a"><weight>{}</weight></queue>',
        '<queue name="a"><weight>{}</weight><queue name="a"><weight>1</weight></queue></queue>',
    ],
)
def test_only_the_value_that_hadoop_reads_is_replaced(template):
    assert edited(template.format(1)) == template.format(2)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('<queue name="a"/>', '<queue name="a"><weight>2</weight></queue>'),
        ('\n  <queue name="a" />\n', '\n  <queue name="a">\n    <weight>2</weight>\n  </queue>\n'),
        ('\n  <queue name="a"></queue>', '\n  <queue name="a">\n    <weight>2</weight>\n  </queue>'),
        (
            '\r\n\t<queue name="a"> <!-- A -->\r\n\t\t<queue name="b"/>\r\n\t</queue>',
            '\r\n\t<queue name="a"> <!-- A -->\r\n\t\t<weight>2</weight>\r\n\t\t<queue name="b"/>\r\n\t</queue>',
        ),
    ],
)
def test_a_new_element_follows_the_layout(before, after):
    assert edited(before) == after


def test_defaults_users_and_removal():
    assert edited("", ("defaults", "max_apps")) == "<queueMaxAppsDefault>2</queueMaxAppsDefault>"
    assert edited("", ("users", "a&b", "max_apps")) == '<user name="a&amp;b"><maxRunningApps>2</maxRunningApps></user>'
    assert edited('<queue name="a">\n <weight>1</weight>\n</queue>', value=None) == '<queue name="a">\n</queue>'
    assert refusal(edited, "") == "the file has no <queue> element for root.a"


@pytest.mark.parametrize(
    ("start", "encoding"),
    [("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ('<?xml version="1.0" encoding="GBK"?>', "gbk")],
)
def test_the_encoding_stays(start, encoding):
    template = start + '<allocations><!-- 生产 --><queue name="a"><weight>{}</weight></queue></allocations>'
    assert set_value(template.format(1).encode(encoding), WEIGHT, "2") == template.format(2).encode(encoding)
