#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "reactor/time.hpp"

namespace boost::asio {
class io_context;
}

namespace reactor {

class Alarm;

/// The one thread's event loop, with its clocks and its randomness.
class Loop {
 public:
  /// Starts a loop whose time passes only in `advance`, and whose randomness repeats.
  struct Simulated {
    WallTime start;
    std::uint64_t seed = 1;
  };

  Loop();
  explicit Loop(Simulated simulated);
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;
  ~Loop();

  boost::asio::io_context& io();
  Instant now() const;
  WallTime wall_now() const;
  std::uint64_t random();

  /// Greater than every earlier result.
  Tick tick() { return ++ticks_; }

  /// Calls `work` after the work that is ready now.
  void post(std::function<void()> work);

  /// A random duration from `least` to `most`.
  Duration jitter(Duration least, Duration most);

  /// Runs ready work until `done` holds. A simulated loop skips to each alarm, and returns early
  /// when it has none left.
  void run_until(const std::function<bool()>& done);

  /// The most CPU time that one piece of ready work has taken. Nothing else runs meanwhile.
  Duration longest_turn() const;

  /// Simulated only: runs everything that is due within `span`.
  void advance(Duration span);

  /// Simulated only: steps the wall clock, as an administrator or NTP might.
  void step_wall_clock(Duration step);

 private:
  friend class Alarm;
  using Alarms = std::multimap<Instant, Alarm*>;
  struct Parts;

  void drain();
  void ring_due();
  void ring_if_wall_clock_stepped();
  void rearm();

  std::unique_ptr<Parts> parts_;
  Alarms alarms_;
  std::size_t wall_alarms_ = 0;
  Tick ticks_ = 0;
};

/// Calls a function once at a set time, unless it is cleared or destroyed first.
class Alarm {
 public:
  Alarm(Loop& loop, std::function<void()> ring) : loop_(loop), ring_(std::move(ring)) {}
  Alarm(const Alarm&) = delete;
  Alarm& operator=(const Alarm&) = delete;
  ~Alarm() { clear(); }

  /// Replaces the earlier setting; `never` clears it.
  void set(Instant when);

  /// Rings at the sooner of the two, and also within a second of a step in the wall clock.
  void set(Instant when, WallTime or_when);

  void clear();
  bool is_set() const { return entry_.has_value(); }

 private:
  friend class Loop;

  Loop& loop_;
  std::function<void()> ring_;
  std::optional<Loop::Alarms::iterator> entry_;
  bool follows_wall_ = false;
};

}  // namespace reactor
