#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "targets/judge/conditions.hpp"

namespace targets::judging {

/// The object that a rule judges.
struct Subject {
  const boost::json::value& object;
  const boost::json::value& spec;
  const boost::json::value& status;
  Conditions conditions;
  Disclosure disclosure;
};

/// What `ready` means for some kinds of one API group.
struct Rule {
  std::string_view group;
  /// Empty for every kind of the group that no earlier rule names.
  std::vector<std::string_view> kinds;
  Verdict (*judge)(const Subject&) = nullptr;
  /// Set if `judge` asks the subject's conditions.
  std::optional<ConditionParts> conditions;
  /// Whatever else it reads. The operator keeps no other field.
  k8s::Fields fields;
  /// Whether a `status.observedGeneration` that lags means "not yet" before `judge` is asked.
  bool tracks_generation = true;
};

using Rules = std::vector<Rule>;

/// Built-in controllers do not keep each condition's generation up to date.
inline constexpr ConditionParts built_in_conditions{};
inline constexpr ConditionParts explained_conditions{.message = true};
inline constexpr ConditionParts custom_conditions{.generation = true, .message = true};

/// The families of rules that are plainer in C++, a file each. The rest are in the catalogue.
Rules workload_rules();
Rules cluster_rules();
Rules argo_rules();
Rules gateway_rules();
Rules flux_rules();
Rules own_rules();

/// A rule for kinds that have no readiness of their own.
Rule existence_rule(std::string_view group, std::vector<std::string_view> kinds = {});

/// The conventions that most custom kinds follow.
Verdict judge_custom(const Subject& subject);

/// Judges a policy of the Gateway API's style by its `status.ancestors`.
Verdict judge_policy(const Subject& subject);

/// A rule whose `judge` builds on `judge_custom` and reads `more` as well.
Rule custom_rule(std::string_view group, std::vector<std::string_view> kinds,
                 Verdict (*judge)(const Subject&), k8s::Fields more = {});

/// NotYet if `status.observedGeneration` lags.
Verdict check_status_fresh(const Subject& subject);

/// NotYet if `status.observedGeneration` is missing.
Verdict check_observed(const Subject& subject);

/// NotYet if the spec has this flag, such as `suspend`, set.
Verdict check_not_set(const Subject& subject, std::string_view flag);

/// NotYet, as a count in the status falls short. `wanted` is absent if it may not be shown.
Verdict too_few(std::string_view key, std::int64_t count, std::optional<std::int64_t> wanted);

using Words = std::initializer_list<std::string_view>;

/// Judges by the word at `key` of the status, whatever its case. `why` explains a refusal.
Verdict judge_word(const Subject& subject, std::string_view key, Words ready, Words failures = {},
                   std::string_view why = {});

}  // namespace targets::judging
