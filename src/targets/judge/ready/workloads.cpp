#include <algorithm>
#include <limits>

#include <fmt/core.h>

#include "k8s/api/timestamp.hpp"
#include "targets/judge/ready/rule.hpp"

namespace targets::judging {
namespace {

/// A number of pods that the status must reach.
struct Wanted {
  std::int64_t count = 0;
  /// Otherwise it is from the status, which may always be quoted.
  bool from_spec = true;
};

Wanted wanted_replicas(const Subject& subject) {
  return {k8s::integer_at(subject.spec, {"replicas"}).value_or(1)};
}

std::int64_t status_count(const Subject& subject, std::string_view key) {
  return k8s::integer_at(subject.status, {key}).value_or(0);
}

std::optional<std::int64_t> if_shown(const Subject& subject, Wanted wanted) {
  const bool shown = !wanted.from_spec || subject.disclosure == Disclosure::Everything;
  return shown ? std::optional(wanted.count) : std::nullopt;
}

/// Quotes only the count that falls short: one that is right would give away the spec's.
Verdict need_counts(const Subject& subject, Words keys, Wanted wanted) {
  for (const std::string_view key : keys) {
    if (const std::int64_t count = status_count(subject, key); count < wanted.count) {
      return too_few(key, count, if_shown(subject, wanted));
    }
  }
  return passes();
}

Verdict check_no_surplus(const Subject& subject, Wanted wanted) {
  const std::int64_t count = status_count(subject, "replicas");
  if (count <= wanted.count) return passes();
  const auto shown = if_shown(subject, wanted);
  return not_yet(
      fmt::format("status.replicas is {}, {}: old or surplus pods remain", count,
                  shown ? fmt::format("expected {}", *shown) : "more than its spec asks for"));
}

/// Whoever waits for a workload to scale to zero is waiting for its pods to be gone.
Verdict check_none_terminating(const Subject& subject) {
  const std::int64_t count = status_count(subject, "terminatingReplicas");
  if (count <= 0 || wanted_replicas(subject).count != 0) return passes();
  return not_yet(fmt::format("status.terminatingReplicas is {}", count));
}

/// Every wanted replica is counted under each of `keys`, and there are no others.
Verdict judge_replicas(const Subject& subject, Words keys) {
  const Wanted wanted = wanted_replicas(subject);
  return first_not_passing({
      need_counts(subject, keys, wanted),
      need_counts(subject, {"replicas"}, wanted),
      check_no_surplus(subject, wanted),
      // An unwritten status also has counts of zero, so wait until a controller has seen it.
      wanted.count == 0 ? check_observed(subject) : passes(),
  });
}

Verdict check_rollout_ended(const Subject& subject) {
  constexpr std::int64_t no_deadline = std::numeric_limits<std::int32_t>::max();
  const auto deadline = k8s::integer_at(subject.spec, {"progressDeadlineSeconds"});
  if (deadline.value_or(no_deadline) == no_deadline) return passes();
  // While it is paused the controller reports no progress, so only the counts can tell.
  if (subject.conditions.reason("Progressing") == "DeploymentPaused") return passes();
  const bool ended = subject.conditions.reason("Progressing") == "NewReplicaSetAvailable";
  return first_not_passing({subject.conditions.need("Progressing"),
                            ended ? passes() : subject.conditions.wait_while("Progressing")});
}

/// After a rollback the controller keeps ProgressDeadlineExceeded for a moment, at the new
/// generation, while it removes the bad pods. The counts then look just like those of a failed
/// rollout of one replica. Only the order of the timeout and the last edit tells them apart.
bool was_rolled_back(const Subject& subject) {
  const std::int64_t wanted = wanted_replicas(subject).count;
  if (status_count(subject, "updatedReplicas") < wanted) return false;
  if (status_count(subject, "availableReplicas") < wanted) return false;
  const auto timed_out = k8s::parse_time(subject.conditions.text("Progressing", "lastUpdateTime"));
  const auto edited_since = [&](const boost::json::value& entry) {
    return k8s::string_at(entry, {"subresource"}).empty() &&
           k8s::parse_time(k8s::string_at(entry, {"time"})) >= timed_out;
  };
  return timed_out &&
         std::ranges::any_of(k8s::array_at(subject.object, {"metadata", "managedFields"}),
                             edited_since);
}

Verdict judge_deployment(const Subject& subject) {
  const Conditions& conditions = subject.conditions;
  if (conditions.reason("Progressing") == "ProgressDeadlineExceeded") {
    if (was_rolled_back(subject)) return not_yet("it has been edited since its rollout timed out");
    return failed("its rollout has timed out (ProgressDeadlineExceeded)");
  }
  Verdict replicas =
      judge_replicas(subject, {"updatedReplicas", "readyReplicas", "availableReplicas"});
  if (replicas.outcome != Outcome::Passes) {
    return first_not_passing({conditions.wait_while("ReplicaFailure"), replicas});
  }
  return first_not_passing({check_none_terminating(subject), check_rollout_ended(subject),
                            conditions.need("Available")});
}

Verdict check_stateful_set_updated(const Subject& subject) {
  const boost::json::value& strategy = k8s::value_at(subject.spec, {"updateStrategy"});
  if (k8s::string_at(strategy, {"type"}) == "OnDelete") return passes();
  const Wanted wanted = wanted_replicas(subject);
  if (const auto partition = k8s::integer_at(strategy, {"rollingUpdate", "partition"})) {
    const std::int64_t all = std::max<std::int64_t>(wanted.count, 0);
    return need_counts(subject, {"updatedReplicas"},
                       {all - std::clamp<std::int64_t>(*partition, 0, all)});
  }
  const std::string_view current = k8s::string_at(subject.status, {"currentRevision"});
  const std::string_view update = k8s::string_at(subject.status, {"updateRevision"});
  if (current == update) return need_counts(subject, {"currentReplicas"}, wanted);
  return not_yet(fmt::format("it is updating from revision {} to {}", abbreviate(current),
                             abbreviate(update)));
}

Verdict judge_stateful_set(const Subject& subject) {
  const bool settles = k8s::integer_at(subject.spec, {"minReadySeconds"}).value_or(0) > 0;
  return first_not_passing({
      judge_replicas(subject, {"readyReplicas"}),
      check_stateful_set_updated(subject),
      settles ? need_counts(subject, {"availableReplicas"}, wanted_replicas(subject)) : passes(),
  });
}

Verdict judge_daemon_set(const Subject& subject) {
  const auto desired = k8s::integer_at(subject.status, {"desiredNumberScheduled"});
  return first_not_passing({
      check_observed(subject),
      desired ? passes() : not_yet("status.desiredNumberScheduled is missing"),
      need_counts(
          subject,
          {"currentNumberScheduled", "updatedNumberScheduled", "numberReady", "numberAvailable"},
          {desired.value_or(0), false}),
  });
}

Verdict judge_replica_set(const Subject& subject) {
  return first_not_passing(
      {subject.conditions.wait_while("ReplicaFailure"),
       judge_replicas(subject, {"readyReplicas", "availableReplicas", "fullyLabeledReplicas"}),
       check_none_terminating(subject)});
}

Verdict judge_job(const Subject& subject) {
  const Conditions& conditions = subject.conditions;
  return first_not_passing({
      conditions.fail_on("Failed"),
      // Set as soon as the failure is certain, while the last pods are still ending.
      conditions.fail_on("FailureTarget"),
      conditions.has("Complete") ? passes() : conditions.wait_while("Suspended"),
      conditions.has("Complete")
          ? conditions.need("Complete")
          : not_yet(fmt::format("it is not Complete (pods: {} active, {} succeeded, {} failed)",
                                status_count(subject, "active"), status_count(subject, "succeeded"),
                                status_count(subject, "failed"))),
  });
}

Verdict check_no_container_waits(const Subject& subject) {
  for (const std::string_view list : {"initContainerStatuses", "containerStatuses"}) {
    for (const boost::json::value& container : k8s::array_at(subject.status, {list})) {
      const std::string_view reason = k8s::string_at(container, {"state", "waiting", "reason"});
      if (reason.empty() || reason == "PodInitializing") continue;
      return not_yet(fmt::format("container {} is waiting{}",
                                 abbreviate(k8s::string_at(container, {"name"})),
                                 in_parentheses(reason)));
    }
  }
  return passes();
}

Verdict judge_pod(const Subject& subject) {
  if (k8s::string_at(subject.status, {"phase"}) == "Succeeded") return passes();
  Verdict phase = judge_word(subject, "phase", {"Running"}, {"Failed"},
                             k8s::string_at(subject.status, {"reason"}));
  if (phase.outcome == Outcome::Failed) return phase;
  Verdict running = first_not_passing({phase, subject.conditions.need("Ready")});
  if (running.outcome == Outcome::Passes) return running;
  return first_not_passing({subject.conditions.wait_while("PodScheduled", "False"),
                            check_no_container_waits(subject),
                            subject.conditions.wait_while("Initialized", "False"), running});
}

}  // namespace

Rules workload_rules() {
  const k8s::Fields replica_set = {"/spec/replicas",
                                   "/status/replicas",
                                   "/status/readyReplicas",
                                   "/status/availableReplicas",
                                   "/status/fullyLabeledReplicas",
                                   "/status/terminatingReplicas"};
  return {
      {"apps",
       {"Deployment"},
       judge_deployment,
       built_in_conditions,
       {"/spec/replicas", "/spec/progressDeadlineSeconds", "/status/replicas",
        "/status/updatedReplicas", "/status/readyReplicas", "/status/availableReplicas",
        "/status/terminatingReplicas", "/status/conditions/~*/lastUpdateTime",
        "/metadata/managedFields/~*/time", "/metadata/managedFields/~*/subresource"}},
      {"apps",
       {"StatefulSet"},
       judge_stateful_set,
       std::nullopt,
       {"/spec/replicas", "/spec/minReadySeconds", "/spec/updateStrategy/type",
        "/spec/updateStrategy/rollingUpdate/partition", "/status/replicas", "/status/readyReplicas",
        "/status/availableReplicas", "/status/updatedReplicas", "/status/currentReplicas",
        "/status/currentRevision", "/status/updateRevision"}},
      {"apps",
       {"DaemonSet"},
       judge_daemon_set,
       std::nullopt,
       {"/status/desiredNumberScheduled", "/status/currentNumberScheduled",
        "/status/updatedNumberScheduled", "/status/numberReady", "/status/numberAvailable"}},
      {"apps", {"ReplicaSet"}, judge_replica_set, built_in_conditions, replica_set},
      {"", {"ReplicationController"}, judge_replica_set, built_in_conditions, replica_set},
      {"batch",
       {"Job"},
       judge_job,
       built_in_conditions,
       {"/status/active", "/status/succeeded", "/status/failed"}},
      {"",
       {"Pod"},
       judge_pod,
       explained_conditions,
       {"/status/phase", "/status/reason", "/status/containerStatuses/~*/name",
        "/status/containerStatuses/~*/state/waiting/reason",
        "/status/initContainerStatuses/~*/name",
        "/status/initContainerStatuses/~*/state/waiting/reason"}},
  };
}

}  // namespace targets::judging
