#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "targets/spec/cel_parser.hpp"
#include "targets/spec/field.hpp"

namespace targets {

inline constexpr std::size_t max_pattern_bytes = 1024;
inline constexpr std::int64_t max_pattern_memory = 256 << 10;

/// Compiles the regular expression of Matches. Equal ones share a program while it is in use. Null
/// if it has a mistake, or its list of targets is past a limit.
std::shared_ptr<const re2::RE2> parse_pattern(const Field& field, Compiled& compiled);

}  // namespace targets
