#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "targets/spec/target.hpp"

namespace targets::judging {

/// What a target's `jsonPointer` validators may still spend on one object. A step is one
/// instruction of a regular expression on one byte, or as much other work: up to 16 ns.
struct Steps {
  static constexpr std::int64_t limit = 2'000'000;

  /// False if that was more than there was left.
  bool spend(std::size_t count) { return (left -= static_cast<std::int64_t>(count)) >= 0; }

  std::int64_t left = limit;
};

/// Whether the pattern matches a part of the text. Nothing if that takes more steps than are left,
/// which depends on these arguments alone.
std::optional<bool> match_within(const re2::RE2& pattern, std::string_view text, Steps& steps);

}  // namespace targets::judging
