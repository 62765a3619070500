#include "targets/judge/ready/rule.hpp"

namespace targets::judging {
namespace {

Verdict judge_passage(const Subject& subject) {
  return judge_word(subject, "phase", {"Succeeded"}, {"Failed", "Aborted"});
}

Verdict judge_own_kind(const Subject& subject) {
  return first_not_passing(
      {subject.conditions.fail_on("Stalled"), subject.conditions.need("Ready")});
}

}  // namespace

Rules own_rules() {
  return {
      {"gate.sh", {"Passage"}, judge_passage, std::nullopt, {"/status/phase"}},
      existence_rule("gate.sh", {"Bundle", "Approval"}),
      // No messages: gates that watch each other would quote each other without end.
      {"gate.sh", {}, judge_own_kind, ConditionParts{.generation = true}},
  };
}

}  // namespace targets::judging
