"""The chart's policy: comparing a Secret's content needs the right to read it."""

import pytest

from support import objects
from support.api import ApiError
from support.cluster import Cluster
from support.helm import CHART, helm
from support.objects import cluster_gate, gate, json_pointer, rule, target
from support.waiting import wait_until

WRITE_GATES = rule("gate.sh", "gates,clustergates", "create,patch")
GET_SECRETS = rule("", "secrets", "get")
CONTENT = json_pointer("/data/password", "aGk=")


def refusal(client, obj):
    """Why the object may not be created, or None."""
    try:
        client.request("POST", client.path(obj["kind"]) + "?dryRun=All", obj)
    except ApiError as error:
        assert error.code == 403, error
        return error.message
    return None


def comparing(*namespaces):
    return [target("Secret", "s", CONTENT, namespace=namespace) for namespace in namespaces]


@pytest.fixture(scope="module")
def cluster():
    with Cluster(crds=False) as own:
        helm(own, "install", "gate-operator", CHART)
        client = own.api(own.new_user([WRITE_GATES]))
        wait_until(
            lambda: refusal(client, gate("g", *comparing(None))), "the policy to take effect"
        )
        yield own


@pytest.fixture
def user(cluster):
    return cluster.new_user([WRITE_GATES])


@pytest.fixture
def author(cluster, api, user):
    return cluster.api(user, api.namespace)


@pytest.mark.parametrize(
    "validator",
    [
        CONTENT,
        objects.cel("has(data.password)"),
        json_pointer("/data/password", "^a", operator="Matches"),
        json_pointer("/data/password", operator="NotIn", values=["aGk="]),
        json_pointer("/metadata/annotations/note", "x"),
        json_pointer("/metadata", "x"),
        json_pointer("/metadata/labelsX", "x"),
        json_pointer("/metadata/labels/guess", valueFrom="/data/password"),
    ],
)
def test_comparing_content_needs_get_on_secrets(cluster, api, user, author, validator):
    obj = gate("g", target("ConfigMap", "c"), target("Secret", "s", objects.ready(), validator))
    assert f"get Secrets in the namespace {api.namespace}" in refusal(author, obj)
    cluster.grant(user, [GET_SECRETS], api.namespace)
    assert refusal(author, obj) is None


@pytest.mark.parametrize(
    "harmless",
    [
        target("Secret", "s"),
        target("Secret", "s", objects.ready()),
        target("Secret", "s", json_pointer("/data/password", operator="Exists")),
        target("Secret", "s", json_pointer("/data/password", operator="DoesNotExist")),
        target("Secret", "s", json_pointer("/type", "Opaque")),
        target("Secret", "s", json_pointer("/metadata/name", valueFrom="/metadata/labels/app")),
        target("ConfigMap", "s", CONTENT, objects.cel("data.a == 'b'")),
        target("example.com/v1/Secret", "s", CONTENT),
    ],
)
def test_other_targets_need_no_right(author, harmless):
    assert refusal(author, gate("g", harmless)) is None


def test_every_namespace_is_checked_up_to_the_limit(cluster, user, author, new_namespace):
    namespaces = [new_namespace() for _ in range(9)]
    for count, namespace in enumerate(namespaces[:8], 1):
        obj = gate("g", *comparing(*namespaces[:count] * 8))
        assert f"the namespace {namespace}" in refusal(author, obj)
        cluster.grant(user, [GET_SECRETS], namespace)
        assert refusal(author, obj) is None
    assert "more than 8 namespaces" in refusal(author, gate("g", *comparing(*namespaces)))
    cluster.grant(user, [WRITE_GATES, GET_SECRETS])
    assert refusal(author, gate("g", *comparing(*namespaces))) is None


def test_a_cluster_gate_over_all_namespaces_needs_the_right_in_all(cluster, api, user, author):
    cluster.grant(user, [GET_SECRETS], api.namespace)
    assert refusal(author, cluster_gate("g", *comparing(api.namespace))) is None
    everywhere = cluster_gate("g", target("Secret", None, CONTENT, labels={"app": "a"}))
    assert "every namespace" in refusal(author, everywhere)


def test_the_largest_gate_stays_within_the_policys_budget(author):
    label = json_pointer("/metadata/labels/a", valueFrom="/metadata/labels/b")
    assert refusal(author, gate("g", *[target("Secret", "s", *[label] * 32)] * 64)) is None


def test_an_update_is_checked_only_if_it_changes_the_targets(api, author):
    api.create(gate("g", *comparing(None)))
    author.patch("Gate", "g", {"metadata": {"annotations": {"gate.sh/override": "Closed"}}})
    another_guess = target("Secret", "s", json_pointer("/data/password", "aG8="))
    with pytest.raises(ApiError, match="get Secrets"):
        author.patch("Gate", "g", {"spec": {"targets": [another_guess]}})
