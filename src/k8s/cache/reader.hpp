#pragma once

#include <map>
#include <memory>

#include "k8s/cache/stream.hpp"
#include "k8s/client/client.hpp"
#include "reactor/budget.hpp"
#include "reactor/task_group.hpp"

namespace k8s {

/// Sends the requests that one kind's Reads wait for.
class Reader {
 public:
  static constexpr std::size_t max_in_flight = 4;

  /// What keeps the stream in sync. Each request holds it, and with it the reader, alive.
  class Owner {
   public:
    virtual std::shared_ptr<void> keep_alive() = 0;

    /// The store does not follow the server as it should.
    virtual void relist(std::string_view cause) = 0;

    /// Discovery has found the kind that was not served.
    virtual void on_served() = 0;

   protected:
    ~Owner() = default;
  };

  Reader(reactor::Loop& loop, Client& client, reactor::TaskGroup& tasks, const Kind& kind,
         Stream& stream, Owner& owner);

  /// Call when a read has been added.
  void wake();

  /// Call when the watch has brought something new.
  void note_progress() { progress_at_ = loop_.now(); }

  /// Abandons the requests in flight. Call it when the stream's availability changes.
  void cancel();

 private:
  using BatchPtr = ReadQueue::BatchPtr;

  void dispatch();
  reactor::Task<> fetch(std::shared_ptr<void> alive, BatchPtr batch);
  reactor::Task<> confirm_not_served(std::shared_ptr<void> alive, BatchPtr token);
  std::string path_of(const Selection& selection) const;
  void on_answer(const BatchPtr& batch, const Reply& reply);
  void back_off();
  void check_watch();

  reactor::Loop& loop_;
  Client& client_;
  reactor::TaskGroup& tasks_;
  const Kind& kind_;
  Stream& stream_;
  Owner& owner_;

  /// A cancelled request may still get to finish, and finds that it is no longer here.
  std::map<BatchPtr, reactor::TaskGroup::Id> in_flight_;
  unsigned failures_ = 0;
  reactor::Instant paused_until_;
  /// The server has refused a selector, as an aggregated API may.
  bool without_selectors_ = false;
  reactor::Instant progress_at_;
  reactor::Budget relists_;
  reactor::Alarm dispatch_;
  reactor::Alarm watch_deadline_;
};

}  // namespace k8s
