#pragma once

#include <memory>
#include <string>

#include "k8s/cache/cache.hpp"
#include "k8s/write/writer.hpp"
#include "reactor/budget.hpp"
#include "reactor/scheduler.hpp"

namespace k8s {

class EventRecorder;

/// What every controller in a process shares. Controllers must be gone before it is.
class Runtime {
 public:
  struct Options {
    /// Names this process in Events.
    std::string instance;
    /// The labels of the objects that this process serves.
    LabelSelector shard;
    Writer::Options writes;
    std::size_t max_watched_kinds = Cache::default_max_watched_kinds;
  };

  Runtime(reactor::Loop& loop, Client& client, Options options);
  ~Runtime();

  /// Abandons the writes in flight, and sends what Events it can within `grace`.
  void stop_writing(reactor::Duration grace = {});

  /// Ends all I/O. Call it from outside the loop, before destroying the controllers.
  void stop();

  reactor::Loop& loop() const { return loop_; }
  Client& client() const { return client_; }
  Cache& cache() { return cache_; }
  Writer& writer() { return writer_; }
  EventRecorder& events() { return *events_; }
  reactor::Scheduler& scheduler() { return cache_.scheduler(); }

  bool is_in_shard(const Projected& object) const { return Labels(object.labels).match(shard_); }

  /// Counts a status that somebody else wrote. One now and then is no sign of a rival, because the
  /// last leader's write may land late.
  bool tolerates_foreign_write();

 private:
  reactor::Loop& loop_;
  Client& client_;
  LabelSelector shard_;
  Cache cache_;
  Writer writer_;
  std::unique_ptr<EventRecorder> events_;
  reactor::Budget foreign_writes_;
};

}  // namespace k8s
