#include "k8s/api/condition_list.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace k8s {

bool equal_ignoring_case(std::string_view left, std::string_view right) {
  const auto lower = [](char byte) { return byte >= 'A' && byte <= 'Z' ? byte + 32 : +byte; };
  return std::ranges::equal(left, right, {}, lower, lower);
}

std::optional<std::int64_t> generation_in(const json::value& value) {
  if (value.is_int64()) return value.get_int64();
  if (value.is_double() && std::abs(value.get_double()) < 1e18) {
    return static_cast<std::int64_t>(std::floor(value.get_double()));
  }
  const std::string_view text = string_at(value, {});
  if (text.empty() || text.size() > 20) return std::nullopt;
  std::int64_t number = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

std::string_view condition_status(const json::value& entry) {
  const bool* flag = value_at(entry, {"status"}).if_bool();
  if (flag != nullptr) return *flag ? "True" : "False";
  // No true status is longer, and the cut keeps comparisons cheap.
  return string_at(entry, {"status"}).substr(0, 128);
}

FoundCondition find_condition(const json::array& list, std::string_view type) {
  FoundCondition found;
  for (const json::value& entry : list) {
    if (type.empty() || string_at(entry, {"type"}) != type) continue;
    if (found.entry == nullptr) {
      found.entry = &entry;
    } else if (!equal_ignoring_case(condition_status(entry), condition_status(*found.entry))) {
      found.contradicted = true;
    }
  }
  return found;
}

}  // namespace k8s
