#include "explain/why/target_summary.hpp"

#include <algorithm>

#include "k8s/api/json.hpp"
#include "targets/view_of.hpp"

namespace explain {
namespace {

targets::TargetView view_of_all(const targets::Target& target,
                                const std::vector<json::value>& objects) {
  std::vector<const json::value*> pointers;
  for (const json::value& object : objects) pointers.push_back(&object);
  return targets::view_of(target, pointers, targets::Disclosure::Everything);
}

/// Cuts `objects` down to those that a view would name, in its order, and returns their blockers.
std::vector<targets::Blocker> keep_first_blockers(const targets::Target& target,
                                                  std::vector<json::value>& objects) {
  std::vector<targets::Blocker> blockers = view_of_all(target, objects).blockers;
  std::vector<json::value> kept;
  for (const targets::Blocker& blocker : blockers) {
    kept.push_back(*std::ranges::find_if(objects, [&](const json::value& object) {
      return k8s::string_at(object, {"metadata", "name"}) == blocker.name &&
             k8s::string_at(object, {"metadata", "namespace"}) == blocker.ns;
    }));
  }
  objects = std::move(kept);
  return blockers;
}

}  // namespace

TargetSummary summarize_target(Source& source, const targets::Target& target) {
  constexpr std::size_t most_held = 100;
  TargetSummary seen;
  targets::Tally tally;
  seen.view = source.select(target, [&](const json::value& object) {
    const targets::Outcome outcome = judge(target, object, targets::Disclosure::Everything).outcome;
    tally.count(outcome);
    if (outcome != targets::Outcome::Passes) {
      seen.blocking.push_back(object);
      if (seen.blocking.size() == most_held) keep_first_blockers(target, seen.blocking);
    } else if (tally.passed <= targets::max_named_objects) {
      seen.passing.push_back(object);
    }
  });
  if (seen.view.availability != k8s::Availability::Synced) return {std::move(seen.view)};
  seen.view.tally = tally;
  seen.view.blockers = keep_first_blockers(target, seen.blocking);
  return seen;
}

std::vector<TargetSummary> summarize_targets(Source& source, const Gate& gate) {
  std::vector<TargetSummary> summaries;
  for (const targets::Target& target : gate.spec.targets)
    summaries.push_back(summarize_target(source, target));
  return summaries;
}

gates::Status expected_status(const Gate& gate, const std::vector<TargetSummary>& summaries,
                              reactor::WallTime now) {
  std::vector<targets::TargetView> views;
  for (const TargetSummary& summary : summaries) views.push_back(summary.view);
  return gate.decide(views, now);
}

}  // namespace explain
