#pragma once

#include <memory>
#include <string_view>

#include "cel/syntax/tree.hpp"
#include "reactor/result.hpp"

namespace cel {

/// Compiles a regular expression within the limits. The error does not quote it.
reactor::Result<std::shared_ptr<const re2::RE2>> compile_pattern(std::string_view pattern);

}  // namespace cel
