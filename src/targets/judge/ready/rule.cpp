#include "targets/judge/ready/rule.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace targets::judging {

Rule existence_rule(std::string_view group, std::vector<std::string_view> kinds) {
  return {.group = group,
          .kinds = std::move(kinds),
          .judge = [](const Subject&) { return passes(); },
          .tracks_generation = false};
}

Verdict check_status_fresh(const Subject& subject) {
  return check_fresh("status", generation_in(k8s::value_at(subject.status, {"observedGeneration"})),
                     subject.object, subject.disclosure);
}

Verdict check_observed(const Subject& subject) {
  if (generation_in(k8s::value_at(subject.status, {"observedGeneration"}))) return passes();
  return not_yet("its controller has not reported on it: status.observedGeneration is missing");
}

Verdict check_not_set(const Subject& subject, std::string_view flag) {
  if (!k8s::true_at(subject.spec, {flag})) return passes();
  return not_yet(fmt::format("it is {}", flag == "suspend" ? "suspended" : flag));
}

Verdict too_few(std::string_view key, std::int64_t count, std::optional<std::int64_t> wanted) {
  return not_yet(
      fmt::format("status.{} is {}, {}", key, count,
                  wanted ? fmt::format("expected {}", *wanted) : "fewer than its spec asks for"));
}

Verdict judge_word(const Subject& subject, std::string_view key, Words ready, Words failures,
                   std::string_view why) {
  const std::string_view word = k8s::string_at(subject.status, {key});
  const auto is_among = [&](Words words) {
    return std::any_of(words.begin(), words.end(),
                       [&](std::string_view other) { return equal_ignoring_case(word, other); });
  };
  if (is_among(ready)) return passes();
  const std::string seen = fmt::format(
      "status.{} is {}{}", key, word.empty() ? "missing" : abbreviate(word), in_parentheses(why));
  if (is_among(failures)) return failed(seen);
  std::string wanted;
  for (const std::string_view one : ready) wanted.append(wanted.empty() ? "" : " or ").append(one);
  return not_yet(fmt::format("{}, expected {}", seen, wanted));
}

}  // namespace targets::judging
