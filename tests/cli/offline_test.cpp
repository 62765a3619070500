#include "cli/files/offline.hpp"

#include <gtest/gtest.h>

#include "cli/files/lint.hpp"
#include "cli/manifest_text.hpp"
#include "cli/output/tree.hpp"
#include "explain/why/gate_tree.hpp"
#include "k8s/api/timestamp.hpp"

namespace cli::test {
namespace {

const reactor::WallTime noon = *k8s::parse_time("2030-01-01T12:00:00Z");
constexpr std::string_view inverted = "operation: {invert: true}";
constexpr std::string_view either = "operation: {operator: Or}";

/// The names of the gates that are open.
std::string open_gates(const std::string& text) {
  const Offline offline(manifests_of(text), noon);
  std::string names;
  for (const explain::Gate& one : offline.gates()) {
    EXPECT_TRUE(one.spec.valid()) << text;
    if (gates::is_open(one.status)) names += one.id.name;
  }
  return names;
}

explain::Node explanation_of_first(const std::string& text) {
  Offline offline(manifests_of(text), noon);
  return explain::gate_tree(offline, offline.gates().front(), noon);
}

TEST(Offline, OpensOnlyWhatAnOperatorSurelyWould) {
  const std::string stored_open =
      "---\n{apiVersion: gate.sh/v1alpha1, kind: Gate, metadata: {name: b, generation: 1}, spec: "
      "{targets: [" +
      opened("a") +
      "]}, status: {state: Opened, observedGeneration: 1, "
      "conditions: [{type: Ready, status: 'True'}]}}\n";
  const std::string old_hpa = "---\n{apiVersion: autoscaling/v1, kind: H, metadata: {name: h}}\n";
  const std::pair<std::string, std::string_view> cases[] = {
      {gate("a", opened("b")) + gate("b", exists("m")) + config_map("m"), "ab"},
      {gate("a", opened("b"), inverted) + gate("b", exists("m")) + config_map("m"), "b"},
      {gate("a", opened("b"), inverted) + gate("b", exists("m")), "a"},
      {gate("a", exists("m"), "consolidation: {count: 9, delay: 1h}") + config_map("m"), "a"},
      // Cycles.
      {gate("a", opened("a")), ""},
      {gate("a", opened("a"), inverted), ""},
      {gate("a", opened("b")) + stored_open, ""},
      {gate("a", opened("b")) + gate("b", opened("a")) + gate("c", opened("a"), inverted), "c"},
      {gate("a", opened("b"), inverted) + gate("b", opened("a"), inverted) +
           gate("c", opened("a"), inverted),
       ""},
      {gate("a", opened("b")) + gate("b", opened("a") + exists("m"), either) + config_map("m"),
       "ab"},
      {gate("a", opened("b"), inverted) + gate("b", opened("a") + exists("m")), "a"},
      // Namespaces.
      {gate("a", exists("m"), "", "namespace: p") + config_map("m"), "a"},
      {gate("a", exists("m"), "", "namespace: p") + config_map("m", "namespace: q"), ""},
      {gate("a", exists("m")) + config_map("m", "namespace: q"), "a"},
      {gate("a", "selector: {apiVersion: v1, kind: Node, name: k}", "", "namespace: p") +
           "---\n{apiVersion: v1, kind: Node, metadata: {name: k, namespace: q}}",
       "a"},
      // An object of another version is neither there nor gone.
      {gate("a", "selector: {apiVersion: autoscaling/v2, kind: H, name: h}", inverted) +
           gate("b", opened("a"), inverted) + old_hpa,
       ""},

      // The later of two copies stands.
      {gate("a",
            "selector: {apiVersion: v1, kind: ConfigMap, labelSelector: {matchLabels: {k: v}}}") +
           config_map("m", "labels: {k: v}") + config_map("m"),
       ""},
      {gate("a",
            "{selector: {apiVersion: v1, kind: Secret, name: s}, validators: "
            "[jsonPointer: {pointer: /data/k, value: aGk=}]}") +
           "---\n{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {k: hi}}",
       "a"},
      {gate("a", "selector: {apiVersion: gate.sh/v1alpha1, kind: Mirror, name: m}", inverted) +
           "---\n{apiVersion: gate.sh/v1alpha1, kind: Mirror, metadata: {name: m}, "
           "spec: {source: {kind: Secret, namespace: p, name: s}}}",
       ""},
      // Lists.
      {"{apiVersion: v1, kind: list, items: [" + gate("a", exists("m"), inverted).substr(4) + "]}",
       "a"},
      {gate("a", exists("m")) +
           "---\n{apiVersion: v1, kind: ConfigMapList, items: [metadata: {name: m}]}",
       "a"},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(open_gates(text), expected) << text;
}

TEST(Explain, DrawsTheWayToEachCause) {
  const std::pair<std::string, std::string_view> cases[] = {
      {gate("a", opened("b") + exists("m") + opened("c")) + gate("b", opened("d")) +
           gate("c", opened("d")) + gate("d", exists("x")) + config_map("m"),
       R"(Gate a is Closed
├─ b: Gate b is Closed
│  └─ d: Gate d is Closed
│     └─ x: ConfigMap x not found
└─ c: Gate c is Closed
   └─ d: Gate d is Closed (see above)

Blocked by:
  ConfigMap x not found
)"},
      {gate("a", opened("b")) + gate("b", opened("a")), R"(Gate a is Closed
└─ b: Gate b is Closed
   └─ a: Gate a is Closed
      └─ waits for itself, in the cycle Gate a -> Gate b -> Gate a

Blocked by:
  Gate a: waits for itself, in the cycle Gate a -> Gate b -> Gate a
)"},
      {gate("a", exists("m") + exists("x") + exists("z"), "expression: '!m && !x && (z || m)'") +
           config_map("m"),
       R"(Gate a is Closed
├─ needs !m && !x && (z || m)
└─ m: ConfigMap m: exists, and must not

Blocked by:
  ConfigMap m: exists, and must not
)"},
      {gate("a", exists("m"), "windows: [{schedule: '0 9 * * *', duration: 1h}]") + config_map("m"),
       R"(Gate a is Closed
└─ closed by its windows; the next opening is at 2030-01-02T09:00:00Z

Blocked by:
  Gate a: closed by its windows; the next opening is at 2030-01-02T09:00:00Z
)"},
      {gate("a", exists("x"), "", "annotations: {gate.sh/override: Opened}"), R"(Gate a is Opened
├─ opened by an override; to end it: kubectl gate release a
├─ otherwise it would wait for:
└─ x: ConfigMap x not found
)"},
  };
  for (const auto& [text, expected] : cases) {
    EXPECT_EQ(render(explanation_of_first(text), {}, noon), expected);
  }
}

TEST(Explain, StaysSmallOnDiamondsChainsAndLargeSelectors) {
  std::string diamonds, chain;
  std::string crowd = gate(
      "a",
      "{selector: {apiVersion: v1, kind: ConfigMap, labelSelector: "
      "{matchLabels: {k: v}}}, validators: [jsonPointer: {pointer: /data, operator: Exists}]}");
  for (int i = 0; i < 25; ++i) {
    const std::string both = opened(fmt::format("l{}", i + 1)) + opened(fmt::format("r{}", i + 1));
    diamonds += gate(fmt::format("l{}", i), both) + gate(fmt::format("r{}", i), both);
  }
  for (int i = 0; i < 250; ++i) {
    chain += gate(fmt::format("g{}", i), opened(fmt::format("g{}", i + 1)));
    crowd += config_map(fmt::format("m{}", 999 - i), "labels: {k: v}");
  }
  EXPECT_LT(std::ranges::count(render(explanation_of_first(diamonds), {}, noon), '\n'), 110);
  EXPECT_EQ(explain::causes_in(explanation_of_first(chain)),
            std::vector<std::string>{"Gate g32: to go on from here: kubectl gate why g32"});
  const explain::Node target = explanation_of_first(crowd).children.at(0);
  ASSERT_EQ(target.children.size(), 6U);
  EXPECT_EQ(target.children[0].name, "m750");
  EXPECT_EQ(target.children[5].message, "and 245 more");
}

TEST(Lint, NamesEachMistake) {
  const std::string ok = exists("m");
  const std::pair<std::string, std::string_view> cases[] = {
      {gate("Web", ok), "f:2: error: Gate Web: metadata.name: \"Web\" is not a name"},
      {gate("a", ok, "", "labels: {v: 1}"),
       "f:2: error: Gate a: metadata.labels.v: must be a string"},
      {gate("a", ok, "", "annotations: {gate.sh/override: open}"),
       "f:2: error: Gate a: metadata.annotations.gate.sh/override: would close the gate"},
      {gate("a", ok, "", "annotations: {gate.sh/overide: Closed}"),
       "f:2: warning: Gate a: metadata.annotations.gate.sh/overide: has no effect; did you mean"},
      {gate("a", ok) + gate("a", ok), "f:4: warning: Gate a: replaces the one at f:2"},
      {gate("a", ok + opened("b")) + gate("b", opened("a")),
       "f:2: warning: Gate a: spec.targets[1]: is part of a cycle: Gate a -> Gate b -> Gate a"},
      {"kind: ClusterGate\napiVersion: gate.sh/v1alpha1\nmetadata: {name: a}\nspec:\n  targets:\n"
       "  - selector: {apiVersion: v1, kind: Node, name: k}\n"
       "  - selector: {apiVersion: v1, kind: Pod, name: p}\n",
       "f:7: error: ClusterGate a: spec.targets[1].selector: needs a namespace"},
      {"kind: Gate\napiVersion: gate.sh/v1/alpha1\nmetadata: {name: a}\nspec: {targets: [" + ok +
           "]}",
       "f:2: error: Gate a: apiVersion: \"gate.sh/v1/alpha1\" is not gate.sh/v1alpha1"},
      {"replicas: 3", "f:1: error: this is not a Kubernetes object"},
      {"kind: List\nitems:\n- {apiVersion: v1, kind: Pod}\n- {kind: Pod}\n",
       "f:4: error: Pod: apiVersion: is required"},
  };
  for (const auto& [text, expected] : cases) {
    const Findings findings = lint_manifests(manifests_of(text));
    ASSERT_EQ(findings.size(), 1U) << text;
    EXPECT_EQ(findings[0].text().substr(0, expected.size()), expected);
  }
  EXPECT_TRUE(
      lint_manifests(manifests_of("{apiVersion: other.io/v1, kind: Gate, spec: {}}")).empty());
}

}  // namespace
}  // namespace cli::test
