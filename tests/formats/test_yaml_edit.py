import pytest
import yaml

from yarnsim.formats.yaml_edit import quoted, remove_key, set_value, values_at
from yarnsim.model.errors import InputError

TEXT = """\
# Équipe 😀
tradeoff: 1  # fair
queues:
  prod:
    weight: 3  # the money
    queues:
      etl: {weight: 2, min: 4 GiB}
      bi: {}
      new:

  # People at keyboards
  adhoc:
    max:
      memory: 25%
"""
PROD = ("queues", "prod")


@pytest.mark.parametrize(
    ("path", "value", "old", "new"),
    [
        (("tradeoff",), "0.5", "tradeoff: 1  #", "tradeoff: 0.5  #"),
        ((*PROD, "weight"), "10", "weight: 3  #", "weight: 10  #"),
        ((*PROD, "policy"), "drf", "# the money\n", "# the money\n    policy: drf\n"),
        ((*PROD, "queues", "etl", "min"), "1 GiB, 2 vcores", "min: 4 GiB}", 'min: "1 GiB, 2 vcores"}'),
        ((*PROD, "queues", "etl", "max_apps"), "4", "4 GiB}", "4 GiB, max_apps: 4}"),
        ((*PROD, "queues", "bi", "weight"), "2", "bi: {}\n", "bi:\n        weight: 2\n"),
        ((*PROD, "queues", "new", "weight"), "2", "new:\n", "new:\n        weight: 2\n"),
        ((*PROD, "queues", "a: b"), "{}", "new:\n", 'new:\n      "a: b": {}\n'),
        (("queues", "adhoc", "max"), "50%", "max:\n      memory: 25%", "max: 50%"),
        (("packing", "fitness"), "dot", "25%\n", "25%\npacking:\n  fitness: dot\n"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_setting_a_value_changes_nothing_else(path, value, old, new, newline):
    expected = TEXT.replace(old, new).replace("\n", newline)
    assert set_value(TEXT.replace("\n", newline), path, value) == expected


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ((*PROD, "weight"), "    weight: 3  # the money\n", ""),
        ((*PROD, "queues", "etl", "weight"), "weight: 2, ", ""),
        ((*PROD, "queues", "etl", "min"), ", min: 4 GiB", ""),
        ((*PROD, "queues"), TEXT[TEXT.index("    queues:") : TEXT.index("\n  # People")], ""),
        (("queues", "adhoc", "max"), "adhoc:\n    max:\n      memory: 25%", "adhoc: {}"),
        ((*PROD, "absent"), "", ""),
    ],
)
def test_removing_a_key_keeps_the_comments_around_it(path, old, new):
    assert remove_key(TEXT, path) == TEXT.replace(old, new)


@pytest.mark.parametrize("text", ["", "# only a comment", "# a comment\n", "{}\n"])
def test_an_empty_file_gains_the_keys(text):
    assert yaml.safe_load(set_value(text, ("a", "b"), "1")) == {"a": {"b": 1}}


@pytest.mark.parametrize("queue", ["a", "b"])
def test_a_value_that_others_share_is_not_changed_behind_their_back(queue):
    with pytest.raises(InputError, match="shared through a YAML anchor"):
        set_value("a: &both {weight: 1}\nb: *both\n", (queue, "weight"), "2")


def test_values_are_read_as_they_were_written():
    assert values_at(TEXT, [(*PROD, "queues", "etl"), ("queues", "adhoc"), ("absent",)]) == [
        {"weight": "2", "min": "4 GiB"},
        {"max": "{memory: 25%}"},
        {},
    ]


@pytest.mark.parametrize("name", ["etl", "true", "1", "a #b", "<img src=x>", "x\ny", "é"])
def test_quoted_text_reads_back(name):
    assert yaml.safe_load(f"{{{quoted(name)}: 1}}") == {name: 1}


def test_a_byte_order_mark_stays():
    assert set_value("\ufeffa: 1\nb: 2\n", ("b",), "30") == "\ufeffa: 1\nb: 30\n"
