#include <fmt/core.h>

#include "targets/judge/ready/rule.hpp"

namespace targets::judging {
namespace {

/// Not "Running": that is as often said of unfinished work as of a service that is up.
bool plainly_means_ready(std::string_view word) {
  for (const std::string_view plain :
       {"Ready", "Available", "Healthy", "Active", "Bound", "Established", "Succeeded",
        "Successful", "Complete", "Completed"}) {
    if (equal_ignoring_case(word, plain)) return true;
  }
  return false;
}

Verdict judge_signal(const Subject& subject) {
  for (const std::string_view type :
       {"Ready", "Available", "Healthy", "Succeeded", "Complete", "Established", "Programmed"}) {
    if (subject.conditions.has(type)) return subject.conditions.need(type);
  }
  bool ready = false;
  for (const std::string_view key : {"phase", "state"}) {
    const std::string_view word = k8s::string_at(subject.status, {key});
    if (word.empty()) continue;
    ready = plainly_means_ready(word);
    if (ready) continue;
    return not_yet(fmt::format(
        "status.{0} is {1}, which does not plainly mean ready; to wait for a particular {0}, use "
        "a jsonPointer validator on /status/{0}",
        key, abbreviate(word)));
  }
  if (ready) return passes();
  return not_yet(
      "it reports no readiness: no Ready condition, phase or state; if this kind never does, use "
      "a matchCondition or jsonPointer validator instead of ready");
}

}  // namespace

Verdict judge_custom(const Subject& subject) {
  const Conditions& conditions = subject.conditions;
  return first_not_passing({
      check_not_set(subject, "suspend"),
      check_not_set(subject, "suspended"),
      check_not_set(subject, "paused"),
      conditions.wait_while("Suspended"),
      conditions.wait_while("Paused"),
      conditions.wait_while("Reconciling"),
      conditions.fail_on("Stalled"),
      conditions.fail_on("Failed"),
      conditions.wait_while("Degraded"),
      // Crossplane's kinds are in any group. Their Ready outlives an update that was refused or
      // not yet tried, which only these two show.
      conditions.need_if_present("Synced"),
      conditions.wait_while("LastAsyncOperation", "False"),
      judge_signal(subject),
  });
}

Rule custom_rule(std::string_view group, std::vector<std::string_view> kinds,
                 Verdict (*judge)(const Subject&), k8s::Fields more) {
  more.insert(more.end(), {"/spec/suspend", "/spec/suspended", "/spec/paused", "/status/phase",
                           "/status/state"});
  return {group, std::move(kinds), judge, custom_conditions, std::move(more)};
}

}  // namespace targets::judging
