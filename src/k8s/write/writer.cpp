#include "k8s/write/writer.hpp"

#include <algorithm>
#include <deque>

#include <boost/json/serialize.hpp>

#include "k8s/client/client.hpp"
#include "reactor/backoff.hpp"
#include "reactor/signal.hpp"
#include "reactor/task_group.hpp"

namespace k8s {

using namespace std::chrono_literals;

namespace {

/// Changes of state may never end. So a change of message that has waited this long gets one turn
/// after this many of them.
constexpr reactor::Duration message_patience = 10s;
constexpr unsigned states_per_overdue_message = 15;

}  // namespace

Request status_update(const Resource& resource, const Identity& id,
                      const boost::json::object& status) {
  // A PUT would have to repeat every label and annotation, or their owners would lose them in
  // managedFields. A merge patch would leave behind the fields that the new status lacks.
  return {.method = "PATCH",
          .target = resource.path(id.ns, id.name) + "/status",
          .headers = {{"Content-Type", "application/json-patch+json"}},
          .body = R"([{"op":"replace","path":"/metadata/resourceVersion","value":)" +
                  boost::json::serialize(boost::json::string_view(id.resource_version)) +
                  R"(},{"op":"add","path":"/status","value":)" + boost::json::serialize(status) +
                  "}]",
          .timeout = 10s,
          .repeatable = true};
}

struct Writer::Workers {
  struct Worker {
    explicit Worker(reactor::Loop& loop) : wake(loop) {}

    reactor::Signal wake;
    /// Null once the slot is destroyed, even if its write is still on the way.
    Slot* slot = nullptr;
  };

  Workers(Writer& owner, Client& api) : writer(owner), client(api), tasks(owner.loop_) {}

  void wake_one() {
    if (!idle.empty()) {
      idle.back()->wake.notify();
      idle.pop_back();
    } else if (all.size() < writer.options_.concurrency) {
      tasks.spawn(work(all.emplace_back(writer.loop_)));
    }
  }

  reactor::Task<> work(Worker& worker) {
    for (;;) {
      Slot* slot = writer.next_slot();
      if (slot == nullptr) {
        idle.push_back(&worker);
        co_await worker.wake.wait();
        continue;
      }
      const Priority priority = *std::exchange(slot->wanted_, std::nullopt);
      const reactor::Instant requested_at = slot->requested_at_;
      std::optional<Request> request = slot->source_.next_write();
      if (!request) {
        slot->failures_ = 0;
        continue;
      }
      slot->in_flight_ = true;
      worker.slot = slot;
      writer.last_active_ = writer.loop_.now();
      const Reply reply = co_await client.send(std::move(*request));
      writer.note_outcome(reply);
      if (Slot* alive = std::exchange(worker.slot, nullptr)) {
        writer.finish(*alive, priority, requested_at, reply);
      }
    }
  }

  Writer& writer;
  Client& client;
  std::deque<Worker> all;
  std::vector<Worker*> idle;
  reactor::TaskGroup tasks;
};

Writer::Slot::Slot(Writer& writer, Source& source, const std::string& ns)
    : writer_(writer), source_(source), ns_(ns) {}

Writer::Slot::~Slot() {
  dequeue();
  if (!in_flight_) return;
  for (Workers::Worker& worker : writer_.workers_->all) {
    if (worker.slot == this) worker.slot = nullptr;
  }
}

void Writer::Slot::request(Priority priority) {
  if (wanted_ && *wanted_ <= priority) return;
  if (!wanted_) requested_at_ = writer_.loop_.now();
  wanted_ = priority;
  schedule();
}

void Writer::Slot::reset_backoff() {
  if (std::exchange(failures_, 0) == 0) return;
  not_before_ = std::min(not_before_, writer_.loop_.now() + writer_.options_.debounce);
  schedule();
}

void Writer::Slot::schedule() {
  dequeue();
  pause_.reset();
  if (!wanted_ || in_flight_) return;
  if (writer_.loop_.now() < not_before_) {
    pause_ = std::make_unique<reactor::Alarm>(writer_.loop_, [this] { schedule(); });
    pause_->set(not_before_);
    return;
  }
  Tier& tier = writer_.tier(*wanted_);
  (failures_ > 0 ? tier.retries : tier.first_tries).push(ns_, *this);
  ++writer_.queued_;
  writer_.workers_->wake_one();
}

void Writer::Slot::dequeue() {
  if (!is_linked()) return;
  unlink();
  --writer_.queued_;
}

Writer::Writer(reactor::Loop& loop, Client& client, Options options)
    : loop_(loop),
      options_(std::move(options)),
      unpause_(loop, [this] { resume(); }),
      workers_(std::make_unique<Workers>(*this, client)) {}

Writer::~Writer() = default;

void Writer::resume() {
  for (std::size_t i = std::min(queued_, options_.concurrency); i > 0; --i) workers_->wake_one();
}

void Writer::stop() {
  options_.may_write = [] { return false; };
  workers_->tasks.stop();
}

std::size_t Writer::in_flight() const {
  return std::ranges::count_if(workers_->all, [](const auto& worker) { return worker.slot; });
}

Writer::Slot* Writer::next_slot() {
  if (queued_ == 0 || !may_write()) return nullptr;
  const reactor::Instant now = loop_.now();
  if (now < all_paused_until_) {
    unpause_.set(all_paused_until_);
    return nullptr;
  }
  reactor::FairQueue<Slot>* const states = due_queue(tier(Priority::State));
  reactor::FairQueue<Slot>* const messages = due_queue(tier(Priority::Message));
  if (now < retries_paused_until_) unpause_.set(retries_paused_until_);
  if (states == nullptr && messages == nullptr) return nullptr;

  const bool message_is_next =
      states == nullptr || (messages != nullptr && states_in_a_row_ >= states_per_overdue_message &&
                            now - messages->peek()->requested_at_ >= message_patience);
  states_in_a_row_ = message_is_next ? 0 : states_in_a_row_ + 1;
  Slot* slot = (message_is_next ? messages : states)->pop();
  Tier& served = tier(*slot->wanted_);
  served.retry_is_next = slot->failures_ == 0 && served.retries.peek() != nullptr;
  --queued_;
  return slot;
}

/// First tries and retries take turns. Null if neither has anything due.
reactor::FairQueue<Writer::Slot>* Writer::due_queue(Tier& tier) {
  const bool first_try = tier.first_tries.peek() != nullptr;
  const bool retry = loop_.now() >= retries_paused_until_ && tier.retries.peek() != nullptr;
  if (retry && (tier.retry_is_next || !first_try)) return &tier.retries;
  return first_try ? &tier.first_tries : nullptr;
}

void Writer::finish(Slot& slot, Priority priority, reactor::Instant requested_at,
                    const Reply& reply) {
  slot.in_flight_ = false;
  slot.not_before_ = loop_.now() + options_.debounce;
  if (reply.ok()) {
    slot.failures_ = 0;
    if (options_.on_written) options_.on_written(loop_.now() - requested_at);
  } else {
    if (slot.failures_ < 32) ++slot.failures_;
    slot.not_before_ += backoff(loop_, slot.failures_, 100ms, 4s);
    slot.wanted_ = std::min(priority, slot.wanted_.value_or(priority));
    slot.requested_at_ = requested_at;
  }
  slot.schedule();
  slot.source_.written(reply);
}

/// When everything fails, as in an outage, retries trickle whatever the number of objects.
void Writer::note_outcome(const Reply& reply) {
  last_active_ = loop_.now();
  if (reply.ok() || reply.code == 409) {
    failures_ = 0;
    retries_paused_until_ = {};
    return;
  }
  if (reply.code == 0 || failures_ > 0) last_outage_ = loop_.tick();
  const reactor::Duration pause = backoff(loop_, ++failures_, 20ms, 2s);
  retries_paused_until_ = loop_.now() + pause;
  if (reply.code == 429) {
    const reactor::Duration asked =
        std::min<reactor::Duration>(reply.retry_after.value_or(1s), 30s);
    all_paused_until_ = loop_.now() + asked + pause / 8;
  }
}

}  // namespace k8s
