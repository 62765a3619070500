#pragma once

#include <compare>
#include <optional>

#include "cel/context.hpp"

namespace cel {

/// Numbers of any type compare by value. Other values of different types are unequal.
bool equal(Context& context, Value left, Value right);

/// Unordered if the types have no common order, or a number is NaN.
std::partial_ordering order(Context& context, Value left, Value right);

/// The value under `key` in a map.
std::optional<Value> find(Context& context, Value map, Value key);

/// Whether a list has this element, or a map this key.
bool contains(Context& context, Value collection, Value item);

}  // namespace cel
