#include "reactor/scheduler.hpp"

#include <utility>

namespace reactor {

using namespace std::chrono_literals;

namespace {

/// A job is mostly followed by a request and its answer, which take many turns of the loop. Each
/// would wait for a slice, so heavy lanes pause after a light lane's job, for at most half the
/// time.
constexpr Duration pause_length = 10ms;
constexpr Budget::Rate pause_rate{.burst = 4, .refill = 2 * pause_length};

}  // namespace

Scheduler::Scheduler(Loop& loop)
    : loop_(loop),
      all_time_(10ms, 4),
      step_time_(10ms, 4),
      unscheduled_time_(15ms, 2),
      pause_(loop, [this] { post_slice(); }) {}

void Scheduler::submit(std::string_view lane, Job& job) {
  if (job.is_linked()) return;
  jobs_.push(lane, job);
  post_slice();
}

bool Scheduler::has_time(std::string_view lane, Instant now) const {
  if (job_deadline_ != never) return now < job_deadline_;
  return !step_time_.is_over(lane, now) && !unscheduled_time_.is_over("", now);
}

void Scheduler::charge(std::string_view lane, Duration spent) {
  const Instant now = loop_.now();
  step_time_.charge(lane, spent, now);
  if (job_deadline_ != never) return;
  all_time_.charge(lane, spent, now);
  // One long step must not use up the time of the other lanes as well.
  unscheduled_time_.charge("", std::min(spent, 5 * slice), now);
}

void Scheduler::post_slice() {
  if (std::exchange(posted_, true)) return;
  loop_.post([alive = std::weak_ptr(alive_)] {
    if (const auto self = alive.lock()) (*self)->run_slice();
  });
}

void Scheduler::run_slice() {
  if (run_light_jobs() && heavy_jobs_.peek() != nullptr && loop_.now() >= paused_until_ &&
      pauses_.try_spend(loop_.now(), pause_rate)) {
    paused_until_ = loop_.now() + pause_length;
    pause_.set(paused_until_);
  }
  if (!pause_.is_set()) run_heavy_jobs();
  posted_ = false;
  if (jobs_.peek() != nullptr || (!pause_.is_set() && heavy_jobs_.peek() != nullptr)) post_slice();
}

void Scheduler::run_heavy_jobs() {
  const Instant began = loop_.now();
  while (Job* job = heavy_jobs_.pop()) {
    run_job(heavy_jobs_.last_lane(), *job);
    const Duration spent = loop_.now() - began;
    // A step cannot be cut short, so a long one is followed by as long a pause.
    if (spent > 3 * slice) pause_.set(loop_.now() + std::min(spent, 2 * pause_length));
    if (spent >= slice) return;
  }
}

/// Returns whether any ran. It sets the jobs of heavy lanes aside.
bool Scheduler::run_light_jobs() {
  const Instant end = loop_.now() + slice;
  bool ran = false;
  while (Job* job = jobs_.pop()) {
    if (all_time_.is_over(jobs_.last_lane(), loop_.now())) {
      heavy_jobs_.push(jobs_.last_lane(), *job);
    } else {
      run_job(jobs_.last_lane(), *job);
      ran = true;
    }
    if (loop_.now() >= end) break;
  }
  return ran;
}

void Scheduler::run_job(const std::string& lane, Job& job) {
  const Instant began = loop_.now();
  job_deadline_ = began + slice;
  job.run();
  job_deadline_ = never;
  const Instant now = loop_.now();
  all_time_.charge(lane, now - began, now);
}

}  // namespace reactor
