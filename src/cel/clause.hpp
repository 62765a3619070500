#pragma once

#include <string>
#include <vector>

#include "cel/program.hpp"

namespace cel {

/// A part of the object that a clause names.
struct Reading {
  /// As people write it: `status.phase`.
  std::string name;
  /// As in k8s::Fields, so with `~*` for an index.
  std::string pointer;
  /// Null if it is missing.
  const boost::json::value* value = nullptr;
  /// If set, the clause has `condition(TYPE)` with this type, and the rest means nothing.
  std::string condition;
};

/// The smallest part of an expression that accounts for its result.
struct Clause {
  /// On one line, with each field as its `Reading::name`.
  std::string text;
  /// It differs from the whole expression's under a `!`.
  bool value = false;
  std::vector<Reading> readings;
  /// It only compares one field with constants, so that field's value tells the whole story.
  bool plain = false;
  /// It shows that two values are equal.
  bool equates = false;
  /// If it is `field == X` or `field in X`, the text of the constant X.
  std::string wanted;
};

/// Why `program.test(self)` gave `result`. Finding out spends a part of what is `left`, but does
/// not take it from later evaluations.
Clause deciding_clause(const Program& program, const boost::json::value& self, bool result,
                       Budget left = {});

}  // namespace cel
