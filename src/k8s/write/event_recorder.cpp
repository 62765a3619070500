#include "k8s/write/event_recorder.hpp"

#include <boost/json/serialize.hpp>
#include <fmt/core.h>

#include "k8s/api/timestamp.hpp"
#include "reactor/backoff.hpp"
#include "reactor/log.hpp"
#include "reactor/text.hpp"

namespace k8s {

using namespace std::chrono_literals;

namespace {

/// A change often sets off another, and an Event in between would slow that down.
constexpr reactor::Duration event_lull = 200ms;
/// After this long, an Event gives way only to writes that are actually waiting.
constexpr reactor::Duration event_patience = 3s;
constexpr unsigned max_event_attempts = 8;

}  // namespace

EventRecorder::EventRecorder(reactor::Loop& loop, Client& client, const Writer& writer,
                             std::string instance)
    : loop_(loop),
      client_(client),
      writer_(writer),
      instance_(reactor::shorten(instance, 128)),
      wake_(loop),
      tasks_(loop) {
  tasks_.spawn(run());
}

void EventRecorder::record(Event event) {
  if (queue_.size() >= max_queued) {
    queue_.pop_front();
    ++dropped_;
  }
  const Identity& about = event.regarding;
  std::string text = fmt::format("{1}{0}{2}{0}{3}{0}{4}", '\0', about.ns, about.name, about.uid,
                                 reactor::shorten(event.note, 1024));
  queue_.push_back({event.kind, event.action, event.reason, std::move(text), event.warning,
                    loop_.wall_now(), loop_.now(), loop_.random()});
  wake_.notify();
}

void EventRecorder::stop(reactor::Duration grace) {
  stopping_ = true;
  reactor::Alarm deadline(loop_, [] {});
  deadline.set(loop_.now() + grace);
  loop_.run_until([&] { return queue_.empty() || grace <= 0s || !deadline.is_set(); });
  tasks_.stop();
}

reactor::Task<> EventRecorder::run() {
  for (unsigned failures = 0;;) {
    while (queue_.empty()) co_await wake_.wait();
    while (should_wait()) co_await sleep_for(loop_, event_lull / 2);

    if (!stopping_ && !writer_.may_write()) {
      dropped_ += std::exchange(queue_, {}).size();
      continue;
    }

    const std::uint64_t id = queue_.front().id;
    const Reply reply = co_await client_.send(to_request(queue_.front()));
    const bool passing = reply.code == 0 || reply.code == 429 || reply.code >= 500;
    if (passing && ++failures < max_event_attempts) {
      co_await sleep_for(loop_, backoff(loop_, failures, 1s, 10s));
      continue;
    }
    failures = 0;
    if (queue_.front().id == id) queue_.pop_front();
    // AlreadyExists means that an earlier attempt landed.
    if (!reply.ok() && reply.code != 409) {
      ++dropped_;
      reactor::log::warn("cannot record an Event", {{"cause", reply.message}});
    }
  }
}

bool EventRecorder::should_wait() const {
  if (stopping_) return false;
  // Writes that wait while none is in flight are backing off, and may do so for ever.
  if (writer_.queued() > 0 && writer_.in_flight() > 0) return true;
  const bool busy = writer_.in_flight() > 0 || loop_.now() - writer_.last_active() < event_lull;
  return busy && loop_.now() - queue_.front().since < event_patience;
}

Request EventRecorder::to_request(const Queued& queued) const {
  static const Resource events{{"events.k8s.io/v1", "Event"}, "events", true};
  std::string_view note = queued.text;
  Identity about;
  for (std::string* part : {&about.ns, &about.name, &about.uid}) {
    *part = note.substr(0, note.find('\0'));
    note.remove_prefix(part->size() + 1);
  }
  // Events about cluster-scoped objects are accepted only here.
  const std::string ns = about.ns.empty() ? "default" : about.ns;
  std::string stem = about.name.substr(0, 230);
  stem.erase(stem.find_last_not_of(".-") + 1);

  boost::json::object body{{"apiVersion", events.kind.api_version},
                           {"kind", events.kind.name},
                           {"eventTime", format_micro_time(queued.at)},
                           {"type", queued.warning ? "Warning" : "Normal"},
                           {"action", queued.action},
                           {"reason", queued.reason},
                           {"note", note},
                           {"reportingController", "gate.sh/gate-operator"},
                           {"reportingInstance", instance_}};
  body["metadata"] = {{"name", fmt::format("{}.{:016x}", stem, queued.id)}, {"namespace", ns}};
  body["regarding"] = {{"apiVersion", queued.kind->api_version},
                       {"kind", queued.kind->name},
                       {"namespace", about.ns},
                       {"name", about.name},
                       {"uid", about.uid}};
  return {.method = "POST",
          .target = events.path(ns),
          .headers = {{"Content-Type", "application/json"}},
          .body = boost::json::serialize(body),
          .timeout = 10s,
          .repeatable = true};
}

}  // namespace k8s
