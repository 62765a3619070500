#include "gates/spec/spec.hpp"

#include <fstream>
#include <sstream>

#include <gtest/gtest.h>

#include "k8s/api/json.hpp"
#include "k8s/yaml/documents.hpp"
#include "targets/spec/field.hpp"

namespace gates {
namespace {

using namespace std::chrono_literals;

std::vector<k8s::Document> corpus(const std::string& name) {
  std::ostringstream text;
  text << std::ifstream("tests/support/corpus/" + name + ".yaml").rdbuf();
  auto reading = k8s::read_each_document(text.str());
  EXPECT_TRUE(reading.errors.empty() && !reading.documents.empty()) << name;
  return std::move(reading.documents);
}

Spec spec_of(const std::string& fields, const targets::Policy& policy = {},
             const std::string& head = "kind: Gate, metadata: {namespace: shop}") {
  const auto reading = k8s::read_each_document("{" + head + ", spec: {" + fields + "}}");
  return parse_spec(reading.documents.at(0).value, policy);
}

/// `targets` with one target, which has these fields beside its selector.
std::string one_target(const std::string& fields = "", const std::string& selector = "name: a",
                       const std::string& kind = "apiVersion: v1, kind: Pod") {
  return "targets: [{selector: {" + kind + ", " + selector + "}, " + fields + "}]";
}

std::string times(std::size_t count, const std::string& text) {
  std::string out;
  while (count-- > 0) out += text;
  return out;
}

std::string pointers_of(const Spec& spec) {
  std::string out;
  for (const targets::Problem& problem : spec.problems) {
    out += (problem.warning ? "warning " : "") + problem.pointer + ";";
  }
  return out;
}

TEST(Spec, AcceptsTheGoodCorpusWithoutAWarning) {
  for (const auto& document : corpus("good")) {
    const Spec spec = parse_spec(document.value, {});
    EXPECT_TRUE(spec.valid()) << targets::describe_errors(spec.problems, 1000);
    EXPECT_EQ(pointers_of(spec), "") << k8s::string_at(document.value, {"metadata", "name"});
  }
}

TEST(Spec, FindsExactlyTheMistakeOfEachBadGateInTheCorpus) {
  for (const char* file : {"refused", "invalid"}) {
    for (const auto& document : corpus(file)) {
      const auto& notes = k8s::value_at(document.value, {"metadata", "annotations"});
      const Spec spec = parse_spec(document.value, {});
      const std::string said = targets::describe_errors(spec.problems, 1000);
      EXPECT_FALSE(spec.valid());
      EXPECT_EQ(pointers_of(spec), std::string(k8s::string_at(notes, {"at"})) + ";") << said;
      EXPECT_NE(said.find(k8s::string_at(notes, {"says"})), std::string::npos) << said;
    }
  }
}

TEST(Spec, FillsInDefaults) {
  const Spec spec = spec_of(one_target("validators: [{matchCondition: {type: A}, atLeast: {}}]"));
  const targets::Target& target = spec.targets.at(0);
  EXPECT_EQ(target.name, "Target1");
  EXPECT_EQ(target.selection.ns, "shop");
  EXPECT_FALSE(target.at_least);
  EXPECT_EQ(std::get<targets::MatchCondition>(target.validators.at(0)).status, "True");
  EXPECT_EQ(expression_text(spec), "Target1");
  EXPECT_TRUE(spec.consolidation_count == 1 && spec.consolidation_delay == 5s);
  EXPECT_TRUE(spec.evaluation_period == 60s && spec.timeout == 0s && !spec.latch);
  EXPECT_TRUE(spec_of(one_target() + ", evaluationPeriod: 1ms").evaluation_period == 1s);
  const auto cluster = spec_of(one_target(), {}, "kind: ClusterGate, metadata: {namespace: shop}");
  EXPECT_EQ(cluster.targets.at(0).selection.ns, "");
}

TEST(Spec, KeepsTheGreatestThresholdsAndEveryTest) {
  const Spec spec = spec_of(one_target(
      "validators: [{atLeast: {count: 3, percent: 10}, ready: {}}, {atLeast: {percent: 50}}, "
      "{jsonPointer: {pointer: /a, operator: NotIn, values: [b, c]}}]",
      "labelSelector: {matchLabels: {b: c}, matchExpressions: [{key: d, operator: "
      "DoesNotExist}]}"));
  const targets::Target& target = spec.targets.at(0);
  EXPECT_EQ(target.selection.labels.to_string(), "b=c,!d");
  EXPECT_TRUE(target.at_least->count == 3 && target.at_least->percent == 50);
  EXPECT_TRUE(std::holds_alternative<targets::Ready>(target.validators.at(0)));
  const auto& pointer = std::get<targets::JsonPointer>(target.validators.at(1));
  EXPECT_TRUE(pointer.op == targets::JsonPointer::Operator::NotIn && pointer.values.size() == 2);
}

TEST(Spec, ReportsEveryMistakeAndWarning) {
  const std::string rows[][2] = {
      {one_target("nmae: A, validators: [{}]", "name: 7") +
           ", expression: X || Y, latch: 1, windows: [{}]",
       "/spec/targets/0/nmae;/spec/targets/0/selector/name;/spec/targets/0/validators/0;"
       "/spec/expression;/spec/expression;/spec/windows/0/schedule;/spec/windows/0/duration;"
       "/spec/latch;"},
      {one_target("validators: [{atLeast: {count: 1}, ready: null}]"),
       "/spec/targets/0/validators/0/ready;"},
      {one_target() + ", windows: [{schedule: 0 18 1-7 * TUE, duration: 1h}]",
       "warning /spec/windows/0/schedule;"},
      {"expression: Target2, targets: [&t {selector: {apiVersion: v1, kind: Pod, name: a}}, *t]",
       "warning /spec/targets/0;"},
      {one_target("validators: [{atLeast: {count: 2}}]"), "warning /spec/targets/0/validators;"},
      {one_target("", "name: a", "apiVersion: v1, kind: pod"),
       "warning /spec/targets/0/selector/kind;"},
      {one_target("validators: [{matchCondition: {type: A, status: Ture}}]"),
       "warning /spec/targets/0/validators/0/matchCondition/status;"},
  };
  for (const auto& [fields, want] : rows) {
    const Spec spec = spec_of(fields);
    EXPECT_EQ(pointers_of(spec), want);
    EXPECT_EQ(spec.valid(), want.starts_with("warning")) << want;
  }
}

TEST(Spec, AcceptsUpToEachLimitAndNamesItBeyond) {
  using Make = std::string (*)(std::size_t);
  static constexpr auto pointer = [](const std::string& fields) {
    return one_target("validators: [{jsonPointer: {" + fields + "}}]");
  };
  static const std::string pod = "{selector: {apiVersion: v1, kind: Pod, name: a}";
  const std::pair<std::size_t, Make> rows[] = {
      {64, [](std::size_t n) { return "targets: [" + times(n, pod + "},") + "]"; }},
      {32,
       [](std::size_t n) { return one_target("validators: [" + times(n, "{ready: {}},") + "]"); }},
      {32,
       [](std::size_t n) {
         return one_target() + ", windows: [" + times(n, "{schedule: '@daily', duration: 1h},") +
                "]";
       }},
      {64,
       [](std::size_t n) {
         return one_target("", "labelSelector: {matchExpressions: [" +
                                   times(n, "{key: a, operator: Exists},") + "]}");
       }},
      {4096,
       [](std::size_t n) {
         return one_target() + ", expression: 'Target1" + times(n - 7, " ") + "'";
       }},
      {32,
       [](std::size_t n) { return one_target() + ", expression: '" + times(n, "!") + "Target1'"; }},
      {1024, [](std::size_t n) { return pointer("value: a, pointer: /" + times(n - 1, "a")); }},
      {32, [](std::size_t n) { return pointer("value: a, pointer: " + times(n, "/a")); }},
      {16384, [](std::size_t n) { return pointer("pointer: /a, value: " + times(n, "a")); }},
      {256,
       [](std::size_t n) {
         return pointer("pointer: /a, operator: In, values: [" + times(n, "a,") + "]");
       }},
      {1024,
       [](std::size_t n) {
         return pointer("pointer: /a, operator: Matches, value: " + times(n, "a"));
       }},
      {64,
       [](std::size_t n) {
         const auto with = [](std::size_t count) {
           return pod + ", validators: [" +
                  times(count, "{jsonPointer: {pointer: /a, operator: Matches, value: a}},") +
                  "]},";
         };
         return "targets: [" + with(32) + with(32) + with(n - 64) + "]";
       }},
  };
  for (const auto& [limit, make] : rows) {
    EXPECT_EQ(targets::describe_errors(spec_of(make(limit)).problems, 1000), "");
    const std::string said = targets::describe_errors(spec_of(make(limit + 1)).problems, 1000);
    EXPECT_TRUE(said.find("limit is " + std::to_string(limit)) != std::string::npos ||
                said.find("limit of " + std::to_string(limit)) != std::string::npos)
        << limit << ": " << said;
  }
}

TEST(Spec, FollowsThePolicyOnOtherNamespaces) {
  const std::string secret =
      one_target("validators: [{jsonPointer: {pointer: /metadata/labelsX, value: a}}]",
                 "name: a, namespace: certs", "apiVersion: v1, kind: Secret");
  const std::string content = "/spec/targets/0/validators/0/jsonPointer/pointer;";
  EXPECT_EQ(pointers_of(spec_of(secret)), content);
  EXPECT_EQ(pointers_of(spec_of(secret, {.cross_namespace_secrets = true})), "");
  EXPECT_EQ(pointers_of(spec_of(secret, {}, "kind: Gate")), "warning " + content);

  const targets::Policy confined{.cross_namespace_refs = false};
  const std::string abroad = one_target("", "name: a, namespace: db");
  EXPECT_EQ(pointers_of(spec_of(abroad, confined)), "/spec/targets/0/selector/namespace;");
  EXPECT_TRUE(spec_of(abroad, confined, "kind: ClusterGate").valid());
  EXPECT_TRUE(spec_of(one_target("", "name: a, namespace: shop"), confined).valid());
  EXPECT_TRUE(spec_of(one_target("", "name: a, namespace: db",
                                 "apiVersion: gate.sh/v1alpha1, kind: ClusterGate"),
                      confined)
                  .valid());
}

void collect_values(boost::json::value& value, std::vector<boost::json::value*>& out) {
  out.push_back(&value);
  if (auto* members = value.if_object()) {
    for (auto& member : *members) collect_values(member.value(), out);
  } else if (auto* items = value.if_array()) {
    for (auto& item : *items) collect_values(item, out);
  }
}

TEST(Spec, IsValidOrSaysWhyWhateverIsPutInAnyField) {
  const boost::json::array oddities{nullptr,
                                    true,
                                    -1,
                                    1e300,
                                    "",
                                    "\x1b[2J",
                                    boost::json::array{1},
                                    boost::json::object{{"~/\n", 1}}};
  for (auto& document : corpus("good")) {
    std::vector<boost::json::value*> places;
    collect_values(document.value, places);
    for (boost::json::value* place : places) {
      for (boost::json::value oddity : oddities) {
        place->swap(oddity);
        const Spec spec = parse_spec(document.value, {});
        place->swap(oddity);
        const std::string said = targets::describe_errors(spec.problems, 200);
        ASSERT_EQ(spec.valid(), said.empty());
        ASSERT_TRUE(said.size() <= 200 && said.find_first_of("\x1b\n") == std::string::npos);
      }
    }
  }
}

}  // namespace
}  // namespace gates
