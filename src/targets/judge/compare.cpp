#include "targets/judge/compare.hpp"

#include <fmt/core.h>

#include "k8s/api/quantity.hpp"
#include "k8s/api/semver.hpp"
#include "targets/judge/verdict.hpp"

namespace targets::judging {
namespace {

namespace json = boost::json;

std::optional<k8s::Quantity> as_quantity(const json::value& value) {
  if (value.is_int64()) return k8s::parse_quantity(std::to_string(value.get_int64()));
  if (value.is_uint64()) return k8s::parse_quantity(std::to_string(value.get_uint64()));
  // The shortest digits that give the same double: 0.1 as its author wrote it.
  if (value.is_double()) return k8s::parse_quantity(fmt::format("{}", value.get_double()));
  return k8s::parse_quantity(k8s::string_at(value, {}));
}

std::optional<bool> as_boolean(const json::value& value) {
  if (value.is_bool()) return value.get_bool();
  if (equal_ignoring_case(k8s::string_at(value, {}), "true")) return true;
  if (equal_ignoring_case(k8s::string_at(value, {}), "false")) return false;
  return std::nullopt;
}

std::optional<k8s::Version> as_version(const json::value& value) {
  return k8s::parse_version(k8s::string_at(value, {}));
}

template <class T>
std::optional<bool> both_equal(const std::optional<T>& left, const std::optional<T>& right) {
  return left && right ? std::optional(*left == *right) : std::nullopt;
}

template <class T>
std::optional<bool> no_less(const std::optional<T>& left, const std::optional<T>& right) {
  return left && right ? std::optional(*left >= *right) : std::nullopt;
}

/// A string is read in the type of the other side.
std::optional<bool> equal_values(const json::value& left, const json::value& right) {
  if (left.is_number() || right.is_number()) {
    return both_equal(as_quantity(left), as_quantity(right));
  }
  if (left.is_bool() || right.is_bool()) return both_equal(as_boolean(left), as_boolean(right));
  return left.kind() == right.kind() ? std::optional(left == right) : std::nullopt;
}

}  // namespace

std::optional<bool> compare(const JsonPointer& validator, const json::value& field,
                            const json::value& operand, Steps& steps) {
  using enum JsonPointer::Operator;
  switch (validator.op) {
    case Equals:
    case In:
      return equal_values(field, operand);
    case NotEquals:
    case NotIn:
      return both_equal(equal_values(field, operand), std::optional(false));
    case GreaterOrEqual:
      return no_less(as_quantity(field), as_quantity(operand));
    case LessOrEqual:
      return no_less(as_quantity(operand), as_quantity(field));
    case VersionAtLeast:
      return no_less(as_version(field), as_version(operand));
    case Matches: {
      if (!field.is_string() || !validator.pattern) return std::nullopt;
      return match_within(*validator.pattern, field.get_string(), steps);
    }
    case Exists:
    case DoesNotExist:
      break;
  }
  return std::nullopt;
}

}  // namespace targets::judging
