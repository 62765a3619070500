#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "targets/judge/verdict.hpp"

namespace targets::judging {

using k8s::generation_in;

/// NotYet if `what` was written for a generation before the object's own.
Verdict check_fresh(std::string_view what, std::optional<std::int64_t> observed,
                    const boost::json::value& object, Disclosure disclosure);

/// NotYet if the object is being deleted.
Verdict check_not_deleting(const boost::json::value& object);

/// What is read of a condition besides its type, status and reason.
struct ConditionParts {
  /// If set, a condition from an older generation can neither pass nor fail the object.
  bool generation = false;
  bool message = false;
};

/// Adds the fields that `Conditions` reads of the list under the pointer `holder`.
void add_condition_fields(k8s::Fields& fields, std::string_view holder, ConditionParts parts);

/// Questions about the `conditions` of `holder`, which is an object's status or a part of it.
class Conditions {
 public:
  Conditions(const boost::json::value& object, const boost::json::value& holder,
             ConditionParts parts, Disclosure disclosure);

  bool has(std::string_view type) const { return find(type).entry != nullptr; }

  /// Empty if there is no such condition.
  std::string_view reason(std::string_view type) const { return text(type, "reason"); }
  std::string_view message(std::string_view type) const { return text(type, "message"); }
  std::string_view text(std::string_view type, std::string_view key) const;

  /// Passes if the condition is there with this status.
  Verdict need(std::string_view type, std::string_view status = "True") const;

  /// Passes if the condition is True or absent.
  Verdict need_if_present(std::string_view type) const;

  /// Passes unless the condition has this status.
  Verdict wait_while(std::string_view type, std::string_view status = "True") const;

  /// As `wait_while`, but a fresh condition is a failure.
  Verdict fail_on(std::string_view type, std::string_view status = "True") const;

  /// How the condition stands, in words: missing, stale, or its status and cause.
  std::string describe(std::string_view type) const;

 private:
  using Found = k8s::FoundCondition;

  Found find(std::string_view type) const { return k8s::find_condition(list_, type); }
  Verdict check_trusted(std::string_view type, const Found& found) const;
  std::string describe(std::string_view type, const boost::json::value& entry) const;
  std::string describe_absence(std::string_view type) const;

  const boost::json::value& object_;
  const boost::json::array& list_;
  ConditionParts parts_;
  Disclosure disclosure_;
};

}  // namespace targets::judging
