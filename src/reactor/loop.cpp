#include "reactor/loop.hpp"

#include <algorithm>
#include <ctime>
#include <random>
#include <utility>
#include <vector>

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

namespace reactor {

using namespace std::chrono_literals;
using std::chrono::microseconds;

struct Loop::Parts {
  boost::asio::io_context io{1};
  boost::asio::steady_timer timer{io};
  Instant armed_for = never;
  std::mt19937_64 random;
  std::optional<Instant> simulated_now;
  /// What the wall clock read at the steady clock's zero. It moves only when the wall clock steps.
  WallTime wall_origin;
  WallTime simulated_origin;
  Duration longest_turn{};
};

namespace {

WallTime origin_of(WallTime wall, Instant steady) {
  return wall - std::chrono::floor<microseconds>(steady.time_since_epoch());
}

/// Unlike the steady clock, it leaves out the wait for work, and for the CPU.
Duration thread_cpu_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

Loop::Loop() : parts_(std::make_unique<Parts>()) {
  std::random_device device;
  parts_->random.seed(std::uint64_t{device()} << 32U | device());
  parts_->wall_origin = origin_of(wall_now(), now());
}

Loop::Loop(Simulated simulated) : parts_(std::make_unique<Parts>()) {
  parts_->random.seed(simulated.seed);
  parts_->simulated_now = Instant(24h);
  parts_->wall_origin = parts_->simulated_origin = origin_of(simulated.start, now());
}

// Coroutines that Asio still holds may own alarms, so they go before the list of alarms does.
Loop::~Loop() { parts_.reset(); }

boost::asio::io_context& Loop::io() { return parts_->io; }

Instant Loop::now() const {
  return parts_->simulated_now ? *parts_->simulated_now : std::chrono::steady_clock::now();
}

WallTime Loop::wall_now() const {
  using std::chrono::floor;
  if (!parts_->simulated_now) return floor<microseconds>(std::chrono::system_clock::now());
  return parts_->simulated_origin + floor<microseconds>(now().time_since_epoch());
}

std::uint64_t Loop::random() { return parts_->random(); }

void Loop::post(std::function<void()> work) { boost::asio::post(parts_->io, std::move(work)); }

Duration Loop::jitter(Duration least, Duration most) {
  const auto span = static_cast<std::uint64_t>((most - least).count()) + 1;
  return least + Duration(random() % span);
}

void Loop::run_until(const std::function<bool()>& done) {
  Duration used = parts_->simulated_now ? Duration() : thread_cpu_time();
  while (!done()) {
    if (parts_->io.stopped()) parts_->io.restart();
    if (!parts_->simulated_now) {
      if (parts_->io.run_one() == 0) return;
      const Duration before = std::exchange(used, thread_cpu_time());
      parts_->longest_turn = std::max(parts_->longest_turn, used - before);
    } else if (parts_->io.poll_one() == 0) {
      if (alarms_.empty()) return;
      parts_->simulated_now = std::max(now(), alarms_.begin()->first);
      ring_due();
    }
  }
}

Duration Loop::longest_turn() const { return parts_->longest_turn; }

void Loop::advance(Duration span) {
  const Instant end = now() + span;
  for (drain(); !alarms_.empty() && alarms_.begin()->first <= end; drain()) {
    parts_->simulated_now = std::max(now(), alarms_.begin()->first);
    ring_due();
  }
  parts_->simulated_now = end;
}

void Loop::step_wall_clock(Duration step) {
  parts_->simulated_origin += std::chrono::floor<microseconds>(step);
  ring_if_wall_clock_stepped();
}

void Loop::drain() {
  parts_->io.restart();
  parts_->io.poll();
}

void Loop::ring_due() {
  const Instant due = now();
  while (!alarms_.empty() && alarms_.begin()->first <= due) {
    Alarm* alarm = alarms_.begin()->second;
    alarm->clear();
    // A copy, because ringing may destroy the alarm.
    const auto ring = alarm->ring_;
    ring();
  }
}

void Loop::ring_if_wall_clock_stepped() {
  const WallTime origin = origin_of(wall_now(), now());
  if (std::chrono::abs(origin - parts_->wall_origin) < 100ms) return;
  parts_->wall_origin = origin;
  std::vector<Alarm*> affected;
  for (const auto& [when, alarm] : alarms_) {
    if (alarm->follows_wall_) affected.push_back(alarm);
  }
  for (Alarm* alarm : affected) alarm->set(now());
}

void Loop::rearm() {
  if (parts_->simulated_now || alarms_.empty()) return;
  Instant next = alarms_.begin()->first;
  // Nothing announces a step in the wall clock, so look for one while it matters.
  if (wall_alarms_ > 0) next = std::min(next, now() + 1s);
  if (next >= parts_->armed_for) return;

  parts_->armed_for = next;
  parts_->timer.expires_at(next);
  parts_->timer.async_wait([this](const boost::system::error_code& replaced) {
    if (replaced) return;
    parts_->armed_for = never;
    ring_if_wall_clock_stepped();
    ring_due();
    rearm();
  });
}

void Alarm::set(Instant when) {
  clear();
  if (when == never) return;
  entry_ = loop_.alarms_.emplace(when, this);
  loop_.rearm();
}

void Alarm::set(Instant when, WallTime or_when) {
  // The cap keeps a far date within what nanoseconds can hold.
  const auto left = std::clamp<microseconds>(or_when - loop_.wall_now(), 0h, 24h * 365);
  set(std::min(when, loop_.now() + left));
  follows_wall_ = true;
  ++loop_.wall_alarms_;
  loop_.rearm();
}

void Alarm::clear() {
  if (entry_) loop_.alarms_.erase(*entry_);
  entry_.reset();
  if (std::exchange(follows_wall_, false)) --loop_.wall_alarms_;
}

}  // namespace reactor
