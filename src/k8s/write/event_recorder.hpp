#pragma once

#include <cstdint>
#include <deque>
#include <string>

#include "k8s/client/client.hpp"
#include "k8s/write/event.hpp"
#include "k8s/write/writer.hpp"
#include "reactor/signal.hpp"
#include "reactor/task_group.hpp"

namespace k8s {

/// Sends Events, one at a time, in the gaps between status writes. They are best effort: past
/// `max_queued` the oldest is dropped, and so is one that the server refuses.
class EventRecorder {
 public:
  static constexpr std::size_t max_queued = 10'000;

  /// `instance` names this process.
  EventRecorder(reactor::Loop& loop, Client& client, const Writer& writer, std::string instance);

  void record(Event event);

  /// Sends what it can of the queue within `grace`. Call it from outside the loop, before
  /// destroying the recorder.
  void stop(reactor::Duration grace = {});

  std::size_t queued() const { return queue_.size(); }
  std::uint64_t dropped() const { return dropped_; }

 private:
  struct Queued {
    const Kind* kind;
    std::string_view action;
    std::string_view reason;
    /// The namespace, name, uid and note, each but the last ended by a zero byte. A first start
    /// fills the queue, and one string takes half the memory of four.
    std::string text;
    bool warning;
    reactor::WallTime at;
    reactor::Instant since;
    std::uint64_t id;
  };

  reactor::Task<> run();
  bool should_wait() const;
  Request to_request(const Queued& queued) const;

  reactor::Loop& loop_;
  Client& client_;
  const Writer& writer_;
  std::string instance_;
  std::deque<Queued> queue_;
  std::uint64_t dropped_ = 0;
  bool stopping_ = false;
  reactor::Signal wake_;
  reactor::TaskGroup tasks_;
};

}  // namespace k8s
