#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "k8s/api/json.hpp"

/// Reading the conditions of any kind, whose controller may bend the conventions.
namespace k8s {

bool equal_ignoring_case(std::string_view left, std::string_view right);

/// A generation written as a number, or as a string of one.
std::optional<std::int64_t> generation_in(const json::value& value);

/// An entry's `status`, with a boolean as True or False.
std::string_view condition_status(const json::value& entry);

struct FoundCondition {
  /// The first entry of the type; null if there is none.
  const json::value* entry = nullptr;
  /// The type is listed again with another status.
  bool contradicted = false;
};

FoundCondition find_condition(const json::array& list, std::string_view type);

}  // namespace k8s
