#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "cel/value.hpp"

namespace re2 {
class RE2;
}

namespace cel {

struct Overload;

/// What a node does. The comments give its `args`.
enum class Op : std::uint8_t {
  Constant,
  /// String or bytes, held in `text`.
  Text,
  Self,
  /// The object's top-level field `text`.
  Variable,
  /// The variable of the comprehension that is `depth` levels further out.
  Local,
  /// Operand and key: `a.b`, `a[b]`, and with `optional`, `a.?b` and `a[?b]`.
  Index,
  /// Operand and key.
  Has,
  /// The elements.
  List,
  /// Keys and values in turn.
  Map,
  /// Two or more terms.
  And,
  Or,
  /// Condition, then and else.
  Conditional,
  /// The function `text` of the library, which includes the operators. A receiver comes first.
  Call,
  /// An optional, and for the last two its alternative.
  HasValue,
  GetValue,
  OrOptional,
  OrValue,
  /// Comprehensions: the range and the body. `map` may have a filter between them.
  All,
  Exists,
  ExistsOne,
  Filter,
  Transform,
  OptMap,
  OptFlatMap,
};

struct Node {
  Op op = Op::Constant;
  /// Index: a missing key gives an empty optional.
  bool optional = false;
  /// Index: it was written with a dot.
  bool dotted = false;
  /// In a List or Map: it was marked with `?`, so it is an optional and is left out if empty.
  bool omissible = false;
  /// Call: it was written `receiver.text(...)`.
  bool method = false;
  /// A comprehension: its body indexes the variable, which therefore cannot be a map's key.
  bool indexes_variable = false;
  std::uint8_t height = 1;
  std::uint8_t depth = 0;
  Range range;
  /// For Text, only its type.
  Value constant;
  std::string text;
  std::vector<Node> args;
  /// Call: every function of that name.
  std::span<const Overload* const> overloads;
  /// Call of `matches`: its pattern, if that is written out.
  std::shared_ptr<const re2::RE2> pattern;

  bool is_string() const { return op == Op::Text && constant.is(Type::String); }
  bool calls(std::string_view name) const { return op == Op::Call && text == name; }
  bool is_comprehension() const { return op >= Op::All; }
};

}  // namespace cel
