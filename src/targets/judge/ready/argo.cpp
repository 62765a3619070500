#include <algorithm>

#include <fmt/core.h>

#include "targets/judge/ready/rule.hpp"

namespace targets::judging {
namespace {

namespace json = boost::json;

/// Helm's `valuesObject` is copied as it is, and in it false differs from absent.
bool holds_helm_values(std::string_view key, const json::value& value) {
  return key == "valuesObject" && value.is_object() && !value.get_object().empty();
}

bool is_zero_value(const json::value& value) {
  if (const json::object* members = value.if_object()) {
    return std::ranges::all_of(*members, [](const auto& member) {
      return !holds_helm_values(member.key(), member.value()) && is_zero_value(member.value());
    });
  }
  if (value.is_array()) return value.get_array().empty();
  if (value.is_string()) return value.get_string().empty();
  return value.is_null() || (value.is_bool() && !value.get_bool());
}

/// Argo CD copies a source through Go structs, which drop empty fields unless they are `verbatim`.
bool same_source(const json::value& left, const json::value& right, bool verbatim = false) {
  if (!verbatim && is_zero_value(left) && is_zero_value(right)) return true;
  if (left.is_array() && right.is_array()) {
    return std::ranges::equal(left.get_array(), right.get_array(), [&](auto& one, auto& other) {
      return same_source(one, other, verbatim);
    });
  }
  // Go's JSON makes every number a double, which rounds long integers.
  if (left.is_number() && right.is_number()) {
    return left.to_number<double>() == right.to_number<double>();
  }
  if (!left.is_object() || !right.is_object()) return left == right;
  const auto agrees = [&](const json::key_value_pair& member, const json::value& other) {
    const json::value& twin = k8s::value_at(other, {member.key()});
    const bool values =
        holds_helm_values(member.key(), member.value()) || holds_helm_values(member.key(), twin);
    return same_source(member.value(), twin, verbatim || values);
  };
  for (const json::key_value_pair& member : left.get_object()) {
    if (!agrees(member, right)) return false;
  }
  // Comparing the shared keys again would be exponential in the depth.
  return std::ranges::all_of(right.get_object(), [&](const auto& member) {
    return left.get_object().contains(member.key()) || agrees(member, left);
  });
}

bool compared_to_current_source(const json::value& spec, const json::value& compared) {
  if (!k8s::array_at(spec, {"sources"}).empty()) {
    return same_source(k8s::value_at(spec, {"sources"}), k8s::value_at(compared, {"sources"}));
  }
  const json::value& source = k8s::value_at(compared, {"source"});
  const json::value& hydrated = k8s::value_at(spec, {"sourceHydrator", "syncSource"});
  if (hydrated.is_null()) return same_source(k8s::value_at(spec, {"source"}), source);
  std::string_view repository = k8s::string_at(hydrated, {"repoURL"});
  if (repository.empty()) {
    repository = k8s::string_at(spec, {"sourceHydrator", "drySource", "repoURL"});
  }
  return repository == k8s::string_at(source, {"repoURL"}) &&
         k8s::string_at(hydrated, {"path"}) == k8s::string_at(source, {"path"}) &&
         k8s::string_at(hydrated, {"targetBranch"}) == k8s::string_at(source, {"targetRevision"});
}

/// An Application has no observedGeneration; `comparedTo` says which spec its status is about.
Verdict check_compared(const Subject& subject) {
  const json::value& compared = k8s::value_at(subject.status, {"sync", "comparedTo"});
  if (compared.is_null()) return passes();
  if (!compared_to_current_source(subject.spec, compared)) {
    return not_yet("status is stale: Argo CD has not compared it with its current source");
  }
  for (const std::string_view key : {"server", "name", "namespace"}) {
    const std::string_view wanted = k8s::string_at(subject.spec, {"destination", key});
    const std::string_view seen = k8s::string_at(compared, {"destination", key});
    if (!wanted.empty() && !seen.empty() && wanted != seen) {
      return not_yet("status is stale: Argo CD has not compared it with its current destination");
    }
  }
  return passes();
}

Verdict check_no_operation(const Subject& subject) {
  const std::string_view phase = k8s::string_at(subject.status, {"operationState", "phase"});
  if (!phase.empty() && phase != "Succeeded" && phase != "Failed" && phase != "Error") {
    return not_yet(
        fmt::format("a sync operation is {}{}", abbreviate(phase),
                    in_parentheses(k8s::string_at(subject.status, {"operationState", "message"}))));
  }
  if (!k8s::value_at(subject.object, {"operation"}).is_null()) {
    return not_yet("a sync operation is pending");
  }
  const std::string_view hydration =
      k8s::string_at(subject.status, {"sourceHydrator", "currentOperation", "phase"});
  if (hydration.empty() || hydration == "Hydrated") return passes();
  return not_yet(fmt::format("source hydration is {}, expected Hydrated", abbreviate(hydration)));
}

/// The message of a ComparisonError, an InvalidSpecError or the like.
std::string_view application_error(const Subject& subject) {
  for (const json::value& condition : k8s::array_at(subject.status, {"conditions"})) {
    if (k8s::string_at(condition, {"type"}).ends_with("Error")) {
      return k8s::string_at(condition, {"message"});
    }
  }
  return {};
}

Verdict need_application_state(const Subject& subject, std::string_view aspect,
                               std::string_view wanted) {
  const std::string_view seen = k8s::string_at(subject.status, {aspect, "status"});
  if (seen == wanted) return passes();
  return not_yet(fmt::format("{} status is {}{}, expected {}", aspect,
                             seen.empty() ? "missing" : abbreviate(seen),
                             in_parentheses(application_error(subject)), wanted));
}

/// Whether the last operation is known to have synced another revision or source than the present.
bool operation_is_outdated(const Subject& subject) {
  const json::value& result = k8s::value_at(subject.status, {"operationState", "syncResult"});
  const json::value& sync = k8s::value_at(subject.status, {"sync"});
  const auto differs = [&](const json::value& present, std::string_view key) {
    const json::value& then = k8s::value_at(result, {key});
    const json::value& now = k8s::value_at(present, {key});
    return !is_zero_value(then) && !is_zero_value(now) && !same_source(then, now);
  };
  const json::value& compared = k8s::value_at(sync, {"comparedTo"});
  return differs(sync, "revision") || differs(sync, "revisions") || differs(compared, "source") ||
         differs(compared, "sources");
}

Verdict check_synced(const Subject& subject) {
  Verdict synced = need_application_state(subject, "sync", "Synced");
  const json::value& operation = k8s::value_at(subject.status, {"operationState"});
  const std::string_view phase = k8s::string_at(operation, {"phase"});
  if (phase != "Failed" && phase != "Error") return synced;
  const std::string why = in_parentheses(k8s::string_at(operation, {"message"}));
  if (synced.outcome != Outcome::Passes) {
    return failed("it is not Synced and its last sync operation failed" + why);
  }
  // A PostSync hook that fails leaves it Synced and Healthy.
  return operation_is_outdated(subject) ? synced : failed("the sync of this revision failed" + why);
}

Verdict judge_application(const Subject& subject) {
  return first_not_passing({check_no_operation(subject), check_compared(subject),
                            check_synced(subject),
                            need_application_state(subject, "health", "Healthy")});
}

}  // namespace

Rules argo_rules() {
  return {
      {.group = "argoproj.io",
       .kinds = {"Application"},
       .judge = judge_application,
       .fields = {"/operation/~?",
                  "/spec/source",
                  "/spec/sources",
                  "/spec/destination",
                  "/spec/sourceHydrator/syncSource",
                  "/spec/sourceHydrator/drySource/repoURL",
                  "/status/sync/status",
                  "/status/sync/comparedTo/~?",
                  "/status/sync/comparedTo/source",
                  "/status/sync/comparedTo/sources",
                  "/status/sync/comparedTo/destination",
                  "/status/health/status",
                  "/status/operationState/phase",
                  "/status/operationState/message",
                  "/status/sourceHydrator/currentOperation/phase",
                  "/status/conditions/~*/type",
                  "/status/conditions/~*/message",
                  "/status/sync/revision",
                  "/status/sync/revisions",
                  "/status/operationState/syncResult/revision",
                  "/status/operationState/syncResult/revisions",
                  "/status/operationState/syncResult/source",
                  "/status/operationState/syncResult/sources"},
       .tracks_generation = false},
  };
}

}  // namespace targets::judging
