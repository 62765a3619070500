#pragma once

#include <chrono>
#include <vector>

#include <cctz/time_zone.h>

#include "gates/spec/cron.hpp"
#include "targets/spec/field.hpp"

namespace gates {

inline constexpr std::size_t max_windows = 32;
inline constexpr std::chrono::hours max_window_duration{366 * 24};

/// A stretch of time that begins at each time of a schedule.
struct Window {
  Cron schedule;
  std::chrono::seconds duration{};
  cctz::time_zone zone;
  bool deny = false;
};

/// Reads a list of windows, which may be absent. The result is usable only if it had no mistake.
std::vector<Window> parse_windows(const targets::Field& list);

}  // namespace gates
