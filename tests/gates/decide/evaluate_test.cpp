#include "gates/decide/evaluate.hpp"

#include <gtest/gtest.h>

#include "gates/decide/views.hpp"
#include "gates/spec/random_expression.hpp"

namespace gates {
namespace {

using namespace std::chrono_literals;

/// A gate with the targets A, B and so on, whose status is stored and read back between steps.
struct GateRun {
  explicit GateRun(const std::string& fields, std::size_t targets = 1,
                   const targets::Policy& policy = {}, bool is_cluster_scoped = false)
      : cluster_scoped(is_cluster_scoped) {
    std::string list;
    for (std::size_t i = 0; i < targets; ++i) {
      list += "{selector: {apiVersion: v1, kind: Pod, name: x}, name: ";
      list += std::string(sample_names[i]) + "},";
    }
    const std::string head = cluster_scoped ? "kind: ClusterGate" : "metadata: {namespace: shop}";
    spec =
        parse_spec(flow_yaml(head + ", spec: {targets: [" + list + "], " + fields + "}"), policy);
  }

  void annotate(const std::string& annotations) {
    override_ = parse_override(flow_yaml("metadata: {annotations: {" + annotations + "}}"));
  }

  /// Gives the state, the reason and any reason for a stall; after a `?` if it awaits a sync.
  std::string step(std::string_view letters, reactor::Duration true_for = {}) {
    std::vector<targets::TargetView> views;
    for (const char letter : letters) views.push_back(view_for(letter));
    return step_with(views, true_for);
  }

  std::string step_with(std::span<const targets::TargetView> views,
                        reactor::Duration true_for = {}) {
    last = evaluate({spec, cluster_scoped, generation, override_, views, stored, now, true_for});
    const Status& status = last.status;
    if (!last.awaits_sync) {
      stored = parse_status(boost::json::object{{"status", to_json(status)}});
      EXPECT_TRUE(stored == status) << "the status does not survive being stored";
      EXPECT_TRUE(StatusSummary(stored).describes(status));
      const Situation again{spec,  cluster_scoped, generation, override_,
                            views, stored,         now,        true_for};
      EXPECT_TRUE(evaluate(again).status == stored) << "a restart would rewrite the status";
    }
    return (last.awaits_sync ? "?" : "") + std::string(to_string(status.state)) + ' ' +
           status.reason + (is_stalled(status) ? ' ' + status.stalled[0].reason : "");
  }

  Spec spec;
  bool cluster_scoped;
  std::int64_t generation = 1;
  Override override_;
  reactor::WallTime now = noon;
  Status stored;
  Evaluation last;
};

const std::string met = "Opened GateConditionMet";
const std::string not_met = "Closed GateConditionNotMet";
const std::string invalid = "Closed InvalidSpec InvalidSpec";
const std::string consolidating = "Closed NotEnoughConsecutiveValidEvaluations";
const std::string in_freeze = "windows: [{schedule: 0 11 * * *, duration: 2h, deny: true}]";

TEST(Combine, AppliesTheExpressionAndIsUnknownWithoutOne) {
  const Spec spec = GateRun("expression: A && !B", 2).spec;
  EXPECT_TRUE(combine(spec, std::array{Truth::True, Truth::False}) == Truth::True);
  EXPECT_TRUE(combine(Spec{}, {}) == Truth::Unknown);
}

TEST(Evaluate, DecidesFromTheTargets) {
  const std::string failed = not_met + " TargetFailed";
  const std::string rows[][3] = {
      {"", "TT", met},
      {"", "TF", not_met},
      {"operation: {operator: Or}", "ET", met},
      {"operation: {invert: true}", "E", not_met},
      {"operation: {invert: true}", "N", met},
      {"", "EX", failed},
      {"operation: {operator: Or}", "FX", not_met},
      {"operation: {operator: Or}", "XX", failed},
      {"expression: '!A'", "X", met},
      {"expression: '!A && B'", "XF", not_met},
      {"expression: (A || B) && !B", "XF", failed},
      {"expression: A && B || !B", "XT", not_met},
      {in_freeze, "T", "Closed WindowClosed"},
      {in_freeze, "X", "Closed WindowClosed TargetFailed"},
      {"timeout: soon", "T", invalid},
  };
  for (const auto& [fields, letters, want] : rows) {
    EXPECT_EQ(GateRun(fields, letters.size()).step(letters), want) << fields << ' ' << letters;
  }
}

TEST(Evaluate, WritesDuringASyncOnlyWhatTheSyncCannotUndo) {
  const std::string rows[][4] = {
      {"", "", "FS", "?" + not_met},
      {"", "TT", "TS", "?" + not_met},
      {"", "TT", "FS", not_met},
      {"", "TT", "ES", not_met},
      {"", "FT", "FS", "?" + not_met},
      {"operation: {operator: Or}", "FF", "TS", met},
      {"operation: {operator: Or}", "TF", "TS", "?" + met},
      {"expression: A && !B", "TF", "TS", "?" + not_met},
  };
  for (const auto& [fields, before, after, want] : rows) {
    GateRun gate(fields, 2);
    if (!before.empty()) gate.step(before);
    EXPECT_EQ(gate.step(after), want) << fields << ' ' << before << ' ' << after;
  }
}

TEST(Evaluate, RefusesATargetOfTheWrongScopeAndTellsNothingOfIt) {
  GateRun cluster("operation: {operator: Or}", 2, {}, true);
  EXPECT_EQ(cluster.step("FF"), invalid);
  EXPECT_EQ(cluster.step("CS"), "?" + met);
  EXPECT_EQ(cluster.step("CE"), invalid);
  EXPECT_EQ(cluster.step("CN"), met);
  EXPECT_EQ(cluster.step("CE"), met);

  GateRun confined("", 1, {.cross_namespace_refs = false});
  EXPECT_EQ(confined.step("T"), met);
  EXPECT_EQ(confined.step("C"), invalid);
  EXPECT_TRUE(confined.stored.message.starts_with("spec.targets[0].selector: names a cluster-"));
  confined.annotate("gate.sh/override: Opened");
  EXPECT_EQ(confined.step("C"), "Opened Overridden");
  EXPECT_TRUE(confined.stored.targets.empty());
  EXPECT_EQ(confined.stored.consecutive_valid_evaluations, 0);
}

TEST(Evaluate, RanksAnOverrideFirst) {
  const std::string until = "gate.sh/override: Opened, gate.sh/override-until: ";
  const std::string rows[][5] = {
      {in_freeze, "X", "gate.sh/override: Opened, gate.sh/override-reason: \"a\\nb\"",
       "Opened Overridden", "opened by an override: a\\nb"},
      {"latch: 1", "T", "gate.sh/override: Opened", "Opened Overridden", "the spec is invalid"},
      {"latch: 1", "T", "gate.sh/override: Closed", "Closed Overridden InvalidSpec", "closed by"},
      {"", "T", "gate.sh/override: open", "Closed Overridden", "\"open\", not Opened or Closed"},
      {"", "T", "gate.sh/override: true", "Closed Overridden", "cannot be read"},
      {"", "T", until + "tomorrow", "Closed Overridden", "not an RFC 3339 time"},
      {"", "F", until + "'2026-06-01T14:00:01+02:00'", "Opened Overridden", "06-01T12:00:01Z"},
      {"", "F", until + "'2026-06-01T12:00:00Z'", not_met, "waiting"},
      {"", "T", "gate.sh/override-until: never", met, "met"},
  };
  for (const auto& [fields, letters, annotations, want, message] : rows) {
    GateRun gate(fields);
    gate.annotate(annotations);
    EXPECT_EQ(gate.step(letters), want) << annotations;
    EXPECT_NE(gate.stored.message.find(message), std::string::npos) << gate.stored.message;
  }
}

TEST(Evaluate, WakesWhenAnOverrideOrAWindowEnds) {
  GateRun gate(in_freeze);
  gate.annotate("gate.sh/override: Opened, gate.sh/override-until: '2026-06-01T12:30:00Z'");
  gate.step("T");
  gate.now = gate.last.wake_at.value();
  EXPECT_TRUE(gate.now == noon + 30min);
  EXPECT_EQ(gate.step("T"), "Closed WindowClosed");
  EXPECT_TRUE(gate.stored.message.ends_with("the next opening is at 2026-06-01T13:00:00Z"));
  gate.now = gate.last.wake_at.value();
  EXPECT_EQ(gate.step("T"), met);
  EXPECT_TRUE(gate.now == noon + 1h && gate.last.wake_at == noon + 23h);
}

TEST(Evaluate, ClosesWhenAnOverrideEndsEvenIfAKindIsStillSyncing) {
  GateRun gate("");
  gate.annotate("gate.sh/override: Opened");
  EXPECT_EQ(gate.step("F"), "Opened Overridden");
  gate.annotate("");
  EXPECT_EQ(gate.step("S"), not_met);
}

TEST(Evaluate, LatchesOnlyOnItsMeritsAndOnlyForOneGeneration) {
  GateRun gate("latch: true, " + in_freeze);
  gate.now -= 2h;
  gate.annotate("gate.sh/override: Opened");
  gate.step("T");
  gate.annotate("");
  EXPECT_EQ(gate.step("F"), not_met);
  EXPECT_EQ(gate.step("T"), met);
  gate.now = noon;
  EXPECT_EQ(gate.step("X"), met);
  gate.annotate("gate.sh/override: Closed");
  EXPECT_EQ(gate.step("X"), "Closed Overridden");
  gate.annotate("");
  EXPECT_EQ(gate.step("F"), met);
  gate.now += 2h;
  ++gate.generation;
  EXPECT_EQ(gate.step("F"), not_met);
  EXPECT_FALSE(gate.stored.latched);
}

TEST(Evaluate, TimesOutFromTheLaterOfClosingAndTheLastSpecChange) {
  GateRun gate("timeout: 10m");
  gate.now += 300ms;
  gate.step("F");
  EXPECT_TRUE(gate.last.wake_at == noon + 10min + 1s);
  gate.now = noon + 9min;
  ++gate.generation;
  gate.step("F");
  gate.now = noon + 19min - 1us;
  EXPECT_EQ(gate.step("E"), not_met);
  gate.now = gate.last.wake_at.value();
  EXPECT_EQ(gate.step("F"), not_met + " Timeout");
  EXPECT_TRUE(gate.stored.since == noon && gate.stored.stalled.at(0).since == noon + 19min);
  gate.now -= 5min;
  EXPECT_EQ(gate.step("F"), not_met + " Timeout");
  EXPECT_EQ(gate.step("T"), met);
  EXPECT_FALSE(gate.stored.waiting_since || gate.last.wake_at);
  EXPECT_EQ(gate.step("F"), not_met);
  EXPECT_TRUE(gate.last.wake_at == gate.now + 10min);
}

TEST(Evaluate, ConsolidatesInABoundedNumberOfSteps) {
  const std::tuple<std::string, reactor::Duration, int> rows[] = {
      {"count: 3, delay: 5s", 10s, 2},
      {"count: 9, delay: 0s", 0s, 0},
      {"count: 2000000001, delay: 1ns", 2s, 16},
      {"count: 18, delay: 1s", 17s, 9},
  };
  for (const auto& [fields, total, want_steps] : rows) {
    GateRun gate("consolidation: {" + fields + "}");
    reactor::Duration held{};
    int steps = 0;
    for (; steps < 99 && gate.step("T", held) == consolidating; ++steps) {
      EXPECT_FALSE(served_consolidation(gate.spec, gate.stored, 1));
      held += gate.last.wake_after.value();
    }
    EXPECT_EQ(steps, want_steps) << fields;
    EXPECT_TRUE(held == total && is_open(gate.stored) && !gate.last.wake_after) << fields;
  }
  GateRun endless("consolidation: {count: 2147483647, delay: 2000000h}");
  EXPECT_EQ(endless.step("T", 1h), consolidating);
  EXPECT_EQ(endless.step("T", reactor::Duration::max()), met);
}

TEST(Evaluate, CountsConsolidationAsServedOnlyIfTheStoredStatusShowsIt) {
  GateRun gate("consolidation: {count: 2}, " + in_freeze);
  gate.step("T", 5s);
  EXPECT_TRUE(served_consolidation(gate.spec, gate.stored, 1));
  EXPECT_FALSE(served_consolidation(gate.spec, gate.stored, 2));
  gate.annotate("gate.sh/override: Opened");
  gate.step("F");
  EXPECT_FALSE(served_consolidation(gate.spec, gate.stored, 1));
  EXPECT_FALSE(served_consolidation(gate.spec, Status{}, 1));
}

TEST(Evaluate, TakesOverTheOriginalOperatorsStatus) {
  GateRun gate("latch: true");
  gate.stored = parse_status(flow_yaml(
      "status: {state: Opened, consecutiveValidEvaluations: 1, conditions: [{type: Opened, status: "
      "'True', reason: GateConditionMet, lastTransitionTime: '2026-06-01T11:00:00Z'}]}"));
  EXPECT_TRUE(gate.stored.foreign && served_consolidation(gate.spec, gate.stored, 1));
  EXPECT_EQ(GateRun(gate).step("F"), not_met);
  EXPECT_EQ(gate.step("T"), met);
  EXPECT_TRUE(gate.stored.since == noon - 1h);
}

TEST(Status, HasTheFixedShapeAndMovesTimesOnlyWithTruth) {
  GateRun gate("timeout: 1h");
  gate.step("F");
  gate.now += 1min;
  gate.step("X");
  const std::string common = "observedGeneration: 1, lastTransitionTime: '2026-06-01T12:00:00Z', ";
  const std::string why =
      common + "reason: GateConditionNotMet, message: 'waiting for A: Pod shop/x: it broke'}, ";
  EXPECT_TRUE(
      to_json(gate.stored) ==
      flow_yaml(
          "state: Closed, observedGeneration: 1, consecutiveValidEvaluations: 0, "
          "waitingSince: '2026-06-01T12:00:00Z', conditions: [{type: Opened, status: 'False', " +
          why + "{type: Closed, status: 'True', " + why + "{type: Ready, status: 'False', " + why +
          "{type: Stalled, status: 'True', reason: TargetFailed, observedGeneration: 1, "
          "lastTransitionTime: '2026-06-01T12:01:00Z', "
          "message: 'a target has failed; waiting for A: Pod shop/x: it broke'}], "
          "targetConditions: [{type: A, status: 'False', reason: Failed, " +
          common + "message: 'Pod shop/x: it broke'}]"));

  boost::json::value edited{{"status", to_json(gate.stored)}};
  edited.at("status").at("conditions").at(2).at("status") = "True";
  EXPECT_FALSE(parse_status(edited) == gate.stored);
}

TEST(Message, SaysWhatIsAwaited) {
  GateRun gate("expression: A && !B && C && D", 4);
  gate.step("FTNE");
  EXPECT_EQ(gate.stored.message,
            "waiting for A: Pod shop/x not found; and for B to be False: Pod shop/x exists; and "
            "for C: the cluster does not serve Pod in v1; and for D: cannot read Pod in v1: "
            "forbidden");
  std::string said;
  for (const auto& target : gate.stored.targets) said += target.reason + ' ';
  EXPECT_EQ(said, "ConditionNotMet ConditionMet KindNotServed ErrorWhileFetching ");
}

TEST(Message, NamesAtMostFiveObjectsInOneKiB) {
  for (const std::size_t detail : {1, 5000}) {
    for (const std::size_t count : {1, 2, 64}) {
      GateRun gate("");
      targets::Target target = gate.spec.targets.at(0);
      target.selection = {"shop", "", {{{.key = "app", .values = {"web"}}}}};
      gate.spec.targets.assign(count, target);
      gate.spec.expression = Expression::over(count, false, false);
      const targets::Blocker blocker{
          "shop", "@", {targets::Outcome::NotYet, std::string(detail, 'x')}};
      const targets::TargetView view{
          k8s::Availability::Synced, "", true, {9, 1, 0}, std::vector(5, blocker)};
      gate.step_with(std::vector(count, view));
      for (const std::string& message : {gate.stored.message, gate.stored.targets[0].message}) {
        const auto named = std::ranges::count(message, '@');
        EXPECT_TRUE(message.size() <= 1024 && named >= 1 && named <= 5) << message;
      }
      EXPECT_TRUE(gate.stored.targets[0].message.starts_with(
          "1 of 9 Pod objects with app=web in shop pass, 9 must (shop/@: x"));
      EXPECT_TRUE(gate.stored.targets[0].message.ends_with("; and 3 more)"));
    }
  }
}

TEST(EvaluateProperty, MakingATargetUnknownNeverOpensAClosedGate) {
  std::mt19937 random(4);
  int closed = 0;
  for (int round = 0; round < 200; ++round) {
    const std::string text = random_expression(random);
    GateRun gate("expression: '" + text + "', latch: " + (round % 2 == 0 ? "true" : "false"), 4);
    std::string letters;
    for (int i = 0; i < 4; ++i) letters += "TTFXN"[random() % 5];
    if (gate.step(letters) == met) continue;
    ++closed;
    for (int i = 0; i < 4; ++i) {
      letters[random() % 4] = "SE"[random() % 2];
      gate.step(letters);
      ASSERT_FALSE(is_open(gate.last.status)) << text << ' ' << letters;
    }
  }
  EXPECT_GT(closed, 50);
}

}  // namespace
}  // namespace gates
