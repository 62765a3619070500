#include "reactor/scheduler.hpp"

#include <utility>

namespace reactor {

void Scheduler::submit(std::string_view lane, Job& job) {
  if (job.is_linked()) return;
  jobs_.push(lane, job);
  post_slice();
}

void Scheduler::post_slice() {
  if (std::exchange(posted_, true)) return;
  loop_.post([alive = std::weak_ptr(alive_)] {
    if (const auto self = alive.lock()) (*self)->run_slice();
  });
}

void Scheduler::run_slice() {
  const Instant end = loop_.now() + slice;
  while (Job* job = jobs_.pop()) {
    job->run();
    if (loop_.now() >= end) break;
  }
  posted_ = false;
  if (jobs_.peek() != nullptr) post_slice();
}

}  // namespace reactor
