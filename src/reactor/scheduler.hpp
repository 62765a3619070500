#pragma once

#include <memory>
#include <string_view>

#include "reactor/fair_queue.hpp"
#include "reactor/loop.hpp"

namespace reactor {

/// Runs jobs in slices, with lanes taking turns. Between slices the loop does its I/O, so a long
/// queue delays neither watches nor probes.
class Scheduler {
 public:
  static constexpr Duration slice = std::chrono::milliseconds(5);

  /// Destroying a job takes it out of the queue.
  class Job : public Linked {
   public:
    virtual void run() = 0;

   protected:
    ~Job() = default;
  };

  explicit Scheduler(Loop& loop) : loop_(loop) {}
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;

  /// Has the job run once, soon, but never inside this call. Repeats coalesce until it has.
  void submit(std::string_view lane, Job& job);

 private:
  void post_slice();
  void run_slice();

  Loop& loop_;
  FairQueue<Job> jobs_;
  bool posted_ = false;
  /// A slice that was posted may outlive the scheduler.
  std::shared_ptr<Scheduler*> alive_ = std::make_shared<Scheduler*>(this);
};

}  // namespace reactor
