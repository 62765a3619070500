#include "targets/judge/cel_rule.hpp"

#include "targets/judge/cel_detail.hpp"
#include "targets/judge/conditions.hpp"
#include "targets/judge/disclosure.hpp"

namespace targets::judging {

Verdict judge_cel(const CelRule& rule, const k8s::Kind& kind, const boost::json::value& object,
                  Disclosure disclosure, cel::Budget& budget) {
  const auto observed = generation_in(k8s::value_at(object, {"status", "observedGeneration"}));
  Verdict fresh = check_fresh("status", observed, object, disclosure);
  if (fresh.outcome != Outcome::Passes) return fresh;

  /// An expression, and the result of it that keeps the object from passing.
  struct Test {
    std::string_view name;
    const cel::Program* program;
    bool objects_if;
    Verdict (*verdict)(std::string_view detail);
  };
  const CelDetail detail{kind, object, disclosure, budget};
  for (const Test& test : {Test{"inProgress", rule.in_progress.get(), true, not_yet},
                           Test{"failed", rule.failed.get(), true, failed},
                           Test{"ready", rule.ready.get(), false, not_yet}}) {
    if (test.program == nullptr) continue;
    const auto result = test.program->test(object, budget);
    if (!result) return unknown(detail.of_error(test.name, *test.program, result.error().message));
    if (*result != test.objects_if) continue;
    return test.verdict(detail.of_result(test.name, *test.program, *result, rule.message.get()));
  }
  return rule.ready != nullptr ? passes() : unknown("the rule has no ready expression");
}

void add_cel_fields(k8s::Fields& fields, const CelRule& rule, const k8s::Kind& kind) {
  // A Secret has no status, and asking for one would stop the server from sending metadata alone.
  if (!is_secret(kind)) fields.emplace_back("/status/observedGeneration");
  for (const auto* program : {&rule.in_progress, &rule.failed, &rule.ready, &rule.message}) {
    if (*program == nullptr) continue;
    fields.insert(fields.end(), (*program)->fields().begin(), (*program)->fields().end());
    if ((*program)->calls_condition()) {
      add_condition_fields(fields, "/status", CelDetail::condition_parts(kind));
    }
  }
}

}  // namespace targets::judging
