#pragma once

#include <memory>
#include <string_view>

#include "reactor/budget.hpp"
#include "reactor/fair_queue.hpp"
#include "reactor/loop.hpp"
#include "reactor/time_shares.hpp"

namespace reactor {

/// Runs jobs in slices, with lanes taking turns. Between slices the loop does its I/O, so a long
/// queue delays neither watches nor probes. A lane that takes much time gives way to the others.
class Scheduler {
 public:
  static constexpr Duration slice = std::chrono::milliseconds(1);

  /// Destroying a job takes it out of the queue.
  class Job : public Linked {
   public:
    virtual void run() = 0;

   protected:
    ~Job() = default;
  };

  explicit Scheduler(Loop& loop);
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;

  /// Has the job run once, soon, but never inside this call. Repeats coalesce until it has.
  void submit(std::string_view lane, Job& job);

  /// Does one step of work inside this call, if there is time: within a job until it has run for a
  /// slice, and elsewhere while the lane is within its share. If not, the caller submits a job.
  template <class Step>
  bool try_step(std::string_view lane, Step step) {
    const Instant began = loop_.now();
    if (!has_time(lane, began)) return false;
    step();
    charge(lane, loop_.now() - began);
    return true;
  }

  /// Counts time that the lane has spent on steps.
  void charge(std::string_view lane, Duration spent);

 private:
  bool has_time(std::string_view lane, Instant now) const;
  void post_slice();
  void run_slice();
  bool run_light_jobs();
  void run_heavy_jobs();
  void run_job(const std::string& lane, Job& job);

  Loop& loop_;
  FairQueue<Job> jobs_;
  /// Those of lanes that were over their share of `all_time_` when their turn came.
  FairQueue<Job> heavy_jobs_;
  TimeShares all_time_;
  TimeShares step_time_;
  /// The steps of all lanes outside jobs, as one lane. It bounds a turn however many lanes it has.
  TimeShares unscheduled_time_;
  /// `never` outside a job.
  Instant job_deadline_ = never;
  /// These two are for the pauses that follow light jobs.
  Budget pauses_;
  Instant paused_until_ = Instant::min();
  /// While it is set, heavy jobs wait.
  Alarm pause_;
  bool posted_ = false;
  /// A slice that was posted may outlive the scheduler.
  std::shared_ptr<Scheduler*> alive_ = std::make_shared<Scheduler*>(this);
};

}  // namespace reactor
