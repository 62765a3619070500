#pragma once

#include <chrono>
#include <cstdint>

namespace reactor {

using Duration = std::chrono::nanoseconds;

/// A moment on the clock that never steps: for timeouts, back-off and debounce.
using Instant = std::chrono::steady_clock::time_point;

/// A moment on the calendar. Microseconds reach past the year 9999; nanoseconds end in 2262.
using WallTime = std::chrono::sys_time<std::chrono::microseconds>;

/// A place in the order of what this process has done. No two are equal, as two Instants can be.
using Tick = std::uint64_t;

inline constexpr Instant never = Instant::max();

/// `from + delay`, or `never` where that would overflow.
constexpr Instant after(Instant from, Duration delay) {
  return delay >= never - from ? never : from + delay;
}

}  // namespace reactor
