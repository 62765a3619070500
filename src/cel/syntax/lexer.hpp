#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "cel/value.hpp"

namespace cel {

/// Something wrong at a byte of an expression. The lexer and the parser throw it.
struct SyntaxError {
  std::size_t offset = 0;
  std::string message;
};

struct Token {
  enum class Kind { End, Symbol, Name, QuotedName, Int, Uint, Double, String, Bytes };

  Kind kind = Kind::End;
  Range range;
  /// As written, but without quotes, escapes and a number's `u`.
  std::string text;
};

/// The tokens of `source`, the last of which is End.
std::vector<Token> tokenize(std::string_view source);

}  // namespace cel
