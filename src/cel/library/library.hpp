#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cel/context.hpp"
#include "cel/syntax/tree.hpp"

namespace cel {

/// With the receiver.
inline constexpr std::size_t max_arguments = 4;

/// One use of a function. No argument is an error.
struct Call {
  Context& context;
  const Node& node;
  std::span<const Value> args;

  const Value& operator[](std::size_t index) const { return args[index]; }
};

/// A function for arguments of certain types. It charges for any work that grows with them.
struct Overload {
  /// A method's name starts with a dot, and its receiver is its first parameter.
  std::string_view name;
  std::vector<Type> parameters;
  Value (*run)(const Call&) = nullptr;
};

using Overloads = std::vector<Overload>;

/// The parts of the library, a file each.
Overloads operator_functions();
Overloads conversion_functions();
Overloads string_functions();
Overloads format_functions();
Overloads pattern_functions();
Overloads time_functions();
Overloads collection_functions();
Overloads kubernetes_functions();

/// The overloads that a Call node may mean, going by its name and number of arguments.
std::span<const Overload* const> overloads_for(const Node& call);

/// Runs the overload that takes the arguments' types.
Value invoke(const Call& call);

/// The error for arguments of types that the function does not take.
Value no_such_overload(const Call& call);

}  // namespace cel
