#include <algorithm>

#include <fmt/core.h>

#include "targets/judge/ready/rule.hpp"

// The rule for kinds that have none of their own. An object is ready if something in its status
// says so, and nothing says otherwise.
namespace targets::judging {
namespace {

namespace json = boost::json;

/// The first of these that an object has says whether it is ready.
const Words signal_conditions{"Ready",       "Available",  "Healthy",
                              "Succeeded",   "Complete",   "Completed",
                              "Established", "Programmed", "ACK.ResourceSynced"};

/// These must be True if present, but are not enough alone. A Crossplane resource, in any group,
/// is Synced long before it is Ready, and stays Ready through an update that was refused.
const Words supporting_conditions{"Synced", "Reconciled", "Accepted", "ResolvedRefs", "UpToDate"};

/// The keys of a status that hold one word for its state.
const Words state_keys{"phase", "state", "status"};

/// Not "Running": that is as often said of unfinished work as of a service that is up.
const Words ready_words{"Ready",     "Available",  "Healthy", "Active",   "Bound",    "Established",
                        "Succeeded", "Successful", "Success", "Complete", "Completed"};

/// Not "Error", which many controllers say between retries.
const Words failed_words{"Failed", "Failure"};

/// A word or a condition's type that ends in one of these is about trouble, or work under way.
const Words unready_endings{
    "Error",       "Errors",      "ErrorOccurred", "Failed",       "Failure",       "Degraded",
    "Unhealthy",   "Unavailable", "Invalid",       "NotReady",     "Stalled",       "Recoverable",
    "Mismatch",    "Suspended",   "Paused",        "Stopped",      "Hibernated",    "Pending",
    "InProgress",  "Reconciling", "Creating",      "Initializing", "Provisioning",  "Deploying",
    "Updating",    "Upgrading",   "Restarting",    "RollingOut",   "RollingUpdate", "ScalingUp",
    "ScalingDown", "Deleting",    "Terminating"};

bool is_one_of(std::string_view word, Words words) {
  return std::ranges::any_of(words, [&](auto other) { return equal_ignoring_case(word, other); });
}

/// As in NoErrors and NotDegraded, but not NodeError.
bool is_negated(std::string_view word) {
  for (const std::string_view prefix : {"No", "Not"}) {
    const std::string_view rest = word.starts_with(prefix) ? word.substr(prefix.size()) : "";
    if (!rest.empty() && rest[0] >= 'A' && rest[0] <= 'Z') return true;
  }
  return false;
}

bool ends_in(std::string_view word, Words endings) {
  return std::ranges::any_of(endings, [&](std::string_view ending) {
    if (word.size() < ending.size()) return false;
    const std::size_t start = word.size() - ending.size();
    if (start == 0) return equal_ignoring_case(word, ending);
    // The capital shows where a word starts: Installed does not end in Stalled.
    return word.ends_with(ending) && !is_negated(word);
  });
}

/// As in Deployments, Progressing may stay True after the end, with a reason that says so.
Verdict check_not_progressing(const Conditions& conditions) {
  const std::string_view reason = conditions.reason("Progressing");
  if (reason == "ProgressDeadlineExceeded") return conditions.fail_on("Progressing", "False");
  const bool ended = ends_in(reason, ready_words) && !ends_in(reason, unready_endings) &&
                     !ends_in(reason, {"Incomplete", "Inactive", "Unsuccessful"});
  return ended ? passes() : conditions.wait_while("Progressing");
}

Verdict check_no_unready_condition(const Subject& subject) {
  for (const json::value& entry : k8s::array_at(subject.status, {"conditions"})) {
    const std::string_view type = k8s::string_at(entry, {"type"});
    if (!equal_ignoring_case(k8s::condition_status(entry), "True")) continue;
    if (ends_in(type, unready_endings)) return subject.conditions.wait_while(type);
  }
  return passes();
}

Verdict check_wanted_conditions(const Conditions& conditions) {
  for (const Words types : {supporting_conditions, signal_conditions}) {
    for (const std::string_view type : types) {
      Verdict verdict = conditions.need_if_present(type);
      if (verdict.outcome != Outcome::Passes) return verdict;
    }
  }
  return passes();
}

/// Some controllers set Complete when a job has ended, however it ended.
Verdict check_not_failed(const Subject& subject) {
  const Conditions& conditions = subject.conditions;
  const bool ended_badly = ends_in(conditions.reason("Complete"), failed_words);
  return first_not_passing({conditions.fail_on("Stalled"), conditions.fail_on("Failed"),
                            conditions.fail_on("ACK.Terminal"),
                            ended_badly ? conditions.fail_on("Complete") : passes()});
}

std::string describe_word(std::string_view key, std::string_view word) {
  return fmt::format("status.{} is {}", key, abbreviate(word));
}

Verdict check_state_words(const Subject& subject, bool failures) {
  for (const std::string_view key : state_keys) {
    const std::string_view word = k8s::string_at(subject.status, {key});
    if (failures ? is_one_of(word, failed_words)
                 : ends_in(word, unready_endings) || is_one_of(word, {"Progressing", "Unknown"})) {
      const std::string detail =
          describe_word(key, word) + in_parentheses(k8s::string_at(subject.status, {"message"}));
      return failures ? failed(detail) : not_yet(detail);
    }
  }
  return passes();
}

std::string_view health_word(const Subject& subject) {
  const std::string_view word = k8s::string_at(subject.status, {"health"});
  return word.empty() ? k8s::string_at(subject.status, {"health", "status"}) : word;
}

Verdict check_health(const Subject& subject) {
  const std::string_view word = health_word(subject);
  if (word.empty() || is_one_of(word, {"green", "ok", "good"}) || is_one_of(word, ready_words)) {
    return passes();
  }
  return not_yet(describe_word("health", word));
}

Verdict check_replica_counts(const Subject& subject) {
  const auto in_spec = k8s::integer_at(subject.spec, {"replicas"});
  const auto wanted = in_spec ? in_spec : k8s::integer_at(subject.status, {"replicas"});
  for (const std::string_view key : {"readyReplicas", "availableReplicas", "updatedReplicas"}) {
    const auto count = k8s::integer_at(subject.status, {key});
    if (!count || !wanted || *count >= *wanted) continue;
    const bool shown = !in_spec || subject.disclosure == Disclosure::Everything;
    return too_few(key, *count, shown ? wanted : std::nullopt);
  }
  const auto unavailable = k8s::integer_at(subject.status, {"unavailableReplicas"}).value_or(0);
  if (unavailable <= 0) return passes();
  return not_yet(fmt::format("status.unavailableReplicas is {}", unavailable));
}

/// Nothing in the status objects. This looks for something that says it is ready.
Verdict judge_signal(const Subject& subject) {
  const auto is_present = [&](std::string_view type) { return subject.conditions.has(type); };
  if (std::ranges::any_of(signal_conditions, is_present)) return passes();
  if (!k8s::array_at(subject.status, {"ancestors"}).empty()) return judge_policy(subject);

  // Ready replicas show that "Running" is said of a service.
  const bool serves = k8s::integer_at(subject.status, {"readyReplicas"}) > 0 &&
                      k8s::integer_at(subject.spec, {"replicas"}).has_value();
  const bool flagged = k8s::true_at(subject.status, {"ready"});
  bool ready = flagged || !health_word(subject).empty();
  for (const std::string_view key : state_keys) {
    const std::string_view word = k8s::string_at(subject.status, {key});
    if (word.empty()) continue;
    ready = is_one_of(word, ready_words) ||
            ((serves || flagged) && equal_ignoring_case(word, "Running"));
    if (ready) continue;
    return not_yet(
        fmt::format("{}, which does not plainly mean ready; to wait for a particular "
                    "{}, use a cel or jsonPointer validator on /status/{}",
                    describe_word(key, word), key, key));
  }
  if (ready) return passes();
  return not_yet(
      "it reports no readiness: no Ready condition, phase or state; if this kind never does, use "
      "a matchCondition or jsonPointer validator instead of ready, or cel");
}

}  // namespace

Verdict judge_custom(const Subject& subject) {
  const Conditions& conditions = subject.conditions;
  const bool unready = k8s::value_at(subject.status, {"ready"}) == json::value(false);
  return first_not_passing({
      check_not_set(subject, "suspend"),
      check_not_set(subject, "suspended"),
      check_not_set(subject, "paused"),
      conditions.wait_while("Suspended"),
      conditions.wait_while("Paused"),
      conditions.wait_while("Reconciling"),
      check_not_failed(subject),
      check_not_progressing(conditions),
      check_state_words(subject, true),
      check_no_unready_condition(subject),
      conditions.wait_while("LastAsyncOperation", "False"),
      conditions.wait_while("AsyncOperation", "False"),
      check_wanted_conditions(conditions),
      check_state_words(subject, false),
      unready ? not_yet("status.ready is false") : passes(),
      check_health(subject),
      check_replica_counts(subject),
      judge_signal(subject),
  });
}

Rule custom_rule(std::string_view group, std::vector<std::string_view> kinds,
                 Verdict (*judge)(const Subject&), k8s::Fields more) {
  more.insert(more.end(),
              {"/spec/suspend", "/spec/suspended", "/spec/paused", "/spec/replicas",
               "/status/phase", "/status/state", "/status/status", "/status/message",
               "/status/ready", "/status/health", "/status/replicas", "/status/readyReplicas",
               "/status/availableReplicas", "/status/updatedReplicas",
               "/status/unavailableReplicas", "/status/ancestors/~*/ancestorRef/name"});
  add_condition_fields(more, "/status/ancestors/~*", custom_conditions);
  return {group, std::move(kinds), judge, custom_conditions, std::move(more)};
}

}  // namespace targets::judging
