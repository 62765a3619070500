#pragma once

#include <string_view>

#include "cel/syntax/lexer.hpp"
#include "cel/syntax/tree.hpp"

namespace cel {

/// The syntax tree of an expression of at most `max_expression_bytes`, with its macros expanded and
/// its calls not yet bound to the library. Throws SyntaxError.
Node parse(std::string_view source);

}  // namespace cel
