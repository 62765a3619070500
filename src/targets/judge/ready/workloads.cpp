#include <algorithm>
#include <limits>

#include <fmt/core.h>

#include "targets/judge/ready/rule.hpp"

namespace targets::judging {
namespace {

/// A number of pods that the status must reach.
struct Wanted {
  std::int64_t count = 0;
  /// Where it comes from; empty if that is the status, which may always be quoted.
  std::string_view source;
};

Wanted wanted_replicas(const Subject& subject) {
  return {k8s::integer_at(subject.spec, {"replicas"}).value_or(1), "spec.replicas"};
}

std::int64_t status_count(const Subject& subject, std::string_view key) {
  return k8s::integer_at(subject.status, {key}).value_or(0);
}

std::string show_wanted(const Subject& subject, Wanted wanted) {
  const bool shown = wanted.source.empty() || subject.disclosure == Disclosure::Everything;
  return shown ? std::to_string(wanted.count) : std::string(wanted.source);
}

/// Quotes only the count that falls short: one that is right would give away the spec's.
Verdict need_counts(const Subject& subject, Words keys, Wanted wanted) {
  for (const std::string_view key : keys) {
    if (const std::int64_t count = status_count(subject, key); count < wanted.count) {
      return not_yet(
          fmt::format("status.{} is {}, expected {}", key, count, show_wanted(subject, wanted)));
    }
  }
  return passes();
}

Verdict check_no_surplus(const Subject& subject, Wanted wanted) {
  const std::int64_t count = status_count(subject, "replicas");
  if (count <= wanted.count) return passes();
  return not_yet(fmt::format("status.replicas is {}, expected {}: old or surplus pods remain",
                             count, show_wanted(subject, wanted)));
}

Verdict check_observed(const Subject& subject) {
  if (generation_in(k8s::value_at(subject.status, {"observedGeneration"}))) return passes();
  return not_yet("its controller has not reported on it: status.observedGeneration is missing");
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
  const bool ended = subject.conditions.reason("Progressing") == "NewReplicaSetAvailable";
  return first_not_passing({subject.conditions.need("Progressing"),
                            ended ? passes() : subject.conditions.wait_while("Progressing")});
}

Verdict judge_deployment(const Subject& subject) {
  const Conditions& conditions = subject.conditions;
  if (conditions.reason("Progressing") == "ProgressDeadlineExceeded") {
    return failed("its rollout has timed out (ProgressDeadlineExceeded)");
  }
  Verdict replicas =
      judge_replicas(subject, {"updatedReplicas", "readyReplicas", "availableReplicas"});
  if (replicas.outcome != Outcome::Passes) {
    return first_not_passing({conditions.wait_while("ReplicaFailure"), replicas});
  }
  return first_not_passing({check_rollout_ended(subject), conditions.need("Available")});
}

Verdict check_stateful_set_updated(const Subject& subject) {
  const boost::json::value& strategy = k8s::value_at(subject.spec, {"updateStrategy"});
  if (k8s::string_at(strategy, {"type"}) == "OnDelete") return passes();
  const Wanted wanted = wanted_replicas(subject);
  if (const auto partition = k8s::integer_at(strategy, {"rollingUpdate", "partition"})) {
    const std::int64_t all = std::max<std::int64_t>(wanted.count, 0);
    return need_counts(
        subject, {"updatedReplicas"},
        {all - std::clamp<std::int64_t>(*partition, 0, all), "spec.replicas less any partition"});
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
          {desired.value_or(0), {}}),
  });
}

Verdict judge_replica_set(const Subject& subject) {
  return first_not_passing(
      {subject.conditions.wait_while("ReplicaFailure"),
       judge_replicas(subject, {"readyReplicas", "availableReplicas", "fullyLabeledReplicas"})});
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
  const k8s::Fields replica_set = {"/spec/replicas", "/status/replicas", "/status/readyReplicas",
                                   "/status/availableReplicas", "/status/fullyLabeledReplicas"};
  return {
      {"apps",
       {"Deployment"},
       judge_deployment,
       built_in_conditions,
       {"/spec/replicas", "/spec/progressDeadlineSeconds", "/status/replicas",
        "/status/updatedReplicas", "/status/readyReplicas", "/status/availableReplicas"}},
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
