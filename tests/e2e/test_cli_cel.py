"""`kubectl gate cel`."""

import json

import pytest

from support import product

OBJECT = "kind: Database\nspec: {replicas: 3}\nstatus: {phase: Serving}\n"


def cel(expression, *flags, text=OBJECT):
    return product.run("kubectl-gate", "cel", *flags, "-f", "-", "--", expression, stdin=text)


@pytest.mark.parametrize(
    "expression, code, output",
    [
        ("self.status.phase == 'Serving'", 0, "true"),
        ("spec.replicas > 3", 1, "false"),
        ("-spec.replicas", 0, "-3"),
        ("[kind, 1]", 0, '["Database",1]'),
        ("0.25", 0, "0.25"),
        (r"'\u009b'", 0, r'"\xc2\x9b"'),
    ],
)
def test_it_prints_the_value_and_exits_1_only_for_false(expression, code, output):
    done = cel(expression)
    assert (done.returncode, done.stdout) == (code, output + "\n")


@pytest.mark.parametrize(
    "expression, kind, value",
    [
        ("spec.replicas", "int", 3),
        ("b'hi'", "bytes", "aGk="),
        ("type(1u)", "type", "uint"),
        ("{1: -1.0 / 0.0}", "map", {"1": "-Infinity"}),
    ],
)
def test_json_has_the_type_and_the_value(expression, kind, value):
    assert json.loads(cel(expression, "-o", "json").stdout) == {"type": kind, "value": value}


@pytest.mark.parametrize(
    "expression, text, says",
    [
        ("spec.replicas = 3", OBJECT, "line 1, column 15: write =="),
        ("status.health", OBJECT, "status.health: no such field"),
        ("kind.lower()", OBJECT, "there is no method lower"),
        ("true", OBJECT + "---\n" + OBJECT, "exactly one object"),
    ],
)
def test_an_error_exits_2_and_names_its_cause(expression, text, says):
    done = cel(expression, text=text)
    assert done.returncode == 2 and says in done.stderr
