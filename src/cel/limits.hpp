#pragma once

#include <cstddef>
#include <cstdint>

namespace cel {

inline constexpr std::size_t max_expression_bytes = 4096;
/// Of the syntax tree. A run of `&&` or of `||` counts as one level.
inline constexpr std::size_t max_depth = 100;

/// A unit is one step of evaluation, or as much work on text: some tens of nanoseconds.
inline constexpr std::int64_t max_cost = 250'000;

inline constexpr std::size_t max_pattern_bytes = 256;
inline constexpr std::int64_t max_pattern_memory = 32 << 10;
/// Classes such as `\pL` in one pattern. RE2 takes a quarter of a millisecond to parse each.
inline constexpr std::size_t max_unicode_classes = 2;
/// Regular expressions written out in one expression.
inline constexpr std::size_t max_patterns = 8;

/// The cost that may still be spent. Evaluations that share one are limited together.
struct Budget {
  std::int64_t left = max_cost;
};

}  // namespace cel
