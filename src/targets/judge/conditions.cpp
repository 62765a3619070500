#include "targets/judge/conditions.hpp"

#include <fmt/core.h>

namespace targets::judging {

Verdict check_fresh(std::string_view what, std::optional<std::int64_t> observed,
                    const boost::json::value& object, Disclosure disclosure) {
  const auto generation = generation_in(k8s::value_at(object, {"metadata", "generation"}));
  if (!observed || !generation || *observed >= *generation) return passes();
  // CRDs default it to 0 or -1 on an object that no controller has seen.
  if (*observed < 1) {
    return not_yet(fmt::format("{} is stale: no controller has seen it yet", abbreviate(what)));
  }
  return not_yet(fmt::format(
      "{} is stale: its controller has observed generation {}, not yet {}", abbreviate(what),
      *observed,
      disclosure == Disclosure::Everything ? std::to_string(*generation) : "the latest"));
}

Verdict check_not_deleting(const boost::json::value& object) {
  const bool deleting = !k8s::value_at(object, {"metadata", "deletionTimestamp"}).is_null();
  return deleting ? not_yet("it is being deleted") : passes();
}

void add_condition_fields(k8s::Fields& fields, std::string_view holder, ConditionParts parts) {
  const auto add = [&](std::string_view key) {
    fields.push_back(fmt::format("{}/conditions/~*/{}", holder, key));
  };
  for (const std::string_view key : {"type", "status", "reason"}) add(key);
  if (parts.message) add("message");
  if (parts.generation) {
    add("observedGeneration");
    fields.emplace_back("/status/observedGeneration");
  }
}

Conditions::Conditions(const boost::json::value& object, const boost::json::value& holder,
                       ConditionParts parts, Disclosure disclosure)
    : object_(object),
      list_(k8s::array_at(holder, {"conditions"})),
      parts_(parts),
      disclosure_(disclosure) {}

std::string_view Conditions::text(std::string_view type, std::string_view key) const {
  const Found found = find(type);
  return found.entry != nullptr ? k8s::string_at(*found.entry, {key}) : std::string_view();
}

Verdict Conditions::need(std::string_view type, std::string_view status) const {
  const Found found = find(type);
  if (found.entry == nullptr) return not_yet(describe_absence(type));
  const std::string_view seen = k8s::condition_status(*found.entry);
  Verdict trust = check_trusted(type, found);
  if (trust.outcome != Outcome::Passes) return trust;
  if (!seen.empty() && equal_ignoring_case(seen, status)) return passes();
  return not_yet(fmt::format("{}, expected {}", describe(type, *found.entry), abbreviate(status)));
}

Verdict Conditions::need_if_present(std::string_view type) const {
  return has(type) ? need(type) : passes();
}

Verdict Conditions::wait_while(std::string_view type, std::string_view status) const {
  Verdict verdict = fail_on(type, status);
  if (verdict.outcome == Outcome::Failed) verdict.outcome = Outcome::NotYet;
  return verdict;
}

Verdict Conditions::fail_on(std::string_view type, std::string_view status) const {
  const Found found = find(type);
  if (found.entry == nullptr) return passes();
  if (!found.contradicted && !equal_ignoring_case(k8s::condition_status(*found.entry), status))
    return passes();
  return first_not_passing({check_trusted(type, found), failed(describe(type, *found.entry))});
}

std::string Conditions::describe(std::string_view type) const {
  const Found found = find(type);
  if (found.entry == nullptr) return describe_absence(type);
  Verdict trust = check_trusted(type, found);
  return trust.outcome != Outcome::Passes ? std::move(trust.detail) : describe(type, *found.entry);
}

Verdict Conditions::check_trusted(std::string_view type, const Found& found) const {
  if (found.contradicted) {
    return not_yet(
        fmt::format("condition {} is listed twice with different statuses", abbreviate(type)));
  }
  if (!parts_.generation) return passes();
  auto observed = generation_in(k8s::value_at(*found.entry, {"observedGeneration"}));
  if (!observed) observed = generation_in(k8s::value_at(object_, {"status", "observedGeneration"}));
  return check_fresh("condition " + std::string(type), observed, object_, disclosure_);
}

std::string Conditions::describe(std::string_view type, const boost::json::value& entry) const {
  std::string cause = abbreviate(k8s::string_at(entry, {"reason"}));
  if (const auto message = k8s::string_at(entry, {"message"}); parts_.message && !message.empty()) {
    cause.append(cause.empty() ? "" : ": ").append(message);
  }
  const std::string_view status = k8s::condition_status(entry);
  return fmt::format("condition {} is {}{}", abbreviate(type),
                     status.empty() ? "unset" : abbreviate(status), in_parentheses(cause));
}

std::string Conditions::describe_absence(std::string_view type) const {
  std::string others;
  for (const boost::json::value& entry : list_) {
    const std::string_view other = k8s::string_at(entry, {"type"});
    if (other.empty() || others.size() > max_detail_bytes) continue;
    others.append(others.empty() ? "it has " : ", ").append(other);
  }
  return fmt::format("condition {} is missing{}", abbreviate(type), in_parentheses(others));
}

}  // namespace targets::judging
