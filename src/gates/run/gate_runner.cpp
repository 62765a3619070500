#include "gates/run/gate_runner.hpp"

#include <algorithm>
#include <array>

#include <boost/container/small_vector.hpp>
#include <boost/json/monotonic_resource.hpp>

#include "gates/run/kinds.hpp"
#include "k8s/cache/reproject.hpp"
#include "k8s/write/event_recorder.hpp"
#include "reactor/log.hpp"
#include "targets/truth.hpp"

namespace gates {

using namespace std::chrono_literals;

namespace {

constexpr reactor::Duration sync_patience = 25s;
constexpr std::size_t max_overwritten = 16;

/// Leaves out managedFields and the last-applied annotation, which are most of a gate's bytes.
const k8s::Projection& gate_projection() {
  static const k8s::Projection projection({"/spec", "/status",
                                           "/metadata/annotations/gate.sh~1override",
                                           "/metadata/annotations/gate.sh~1override-until",
                                           "/metadata/annotations/gate.sh~1override-reason"});
  return projection;
}

}  // namespace

GateRunner::GateRunner(Controller& controller, const k8s::Identity& id)
    : controller_(controller),
      id_{id.ns, id.name, id.uid},
      wake_(loop()),
      deadline_(loop(), [this] { wake_.notify(); }) {
  k8s::StatusWriter::Source& self = *this;
  slot_.emplace(controller.services_.writer, self, id_.ns);
}

reactor::Task<> GateRunner::run(std::unique_ptr<GateRunner> self) {
  for (;;) {
    co_await self->wake_.wait();
    if (!self->slot_) co_return;
    self->react();
  }
}

/// Apart from `run`, so that a Status is not kept in every sleeping gate's coroutine frame.
void GateRunner::react() {
  using Priority = k8s::StatusWriter::Priority;
  if (!decide()) return;
  const bool urgent = wanted_ != stored_.state || !is_current(stored_, generation_);
  slot_->request(urgent ? Priority::State : Priority::Detail);
}

void GateRunner::update(const k8s::Projected& object) {
  const std::string& version = object.id.resource_version;
  if (std::ranges::find(overwritten_, version) != overwritten_.end()) {
    // Other gates now see a status that has been replaced, so they must not build on it.
    streamed_ = State::None;
    return;
  }
  overwritten_ = std::vector<std::string>();
  if (version == id_.resource_version) {
    streamed_ = stored_.state;
    return;
  }

  std::array<unsigned char, 8192> space;
  boost::json::monotonic_resource arena(space.data(), space.size());
  auto parsed = k8s::reproject(object, gate_projection(), &arena);
  // What cannot be parsed has no spec, and so is InvalidSpec.
  boost::json::value gate = parsed ? std::move(*parsed) : boost::json::object();
  gate.get_object()["kind"] = resource_of_gate(id_.ns).kind.name;

  const bool was_served = served_consolidation(spec_, stored_, generation_);
  id_.resource_version = version;
  stored_ = parse_status(gate);
  streamed_ = stored_.state;
  override_ = parse_override(gate);
  deleting_ = !k8s::value_at(gate, {"metadata", "deletionTimestamp"}).is_null();
  if (const auto generation = k8s::integer_at(gate, {"metadata", "generation"}).value_or(0);
      generation != generation_) {
    generation_ = generation;
    load_spec(gate);
  } else if (!was_served && served_consolidation(spec_, stored_, generation_) &&
             streak_.running() && !controller_.services_.writer.may_write()) {
    // The leader began to count before this standby did.
    streak_.inherit();
  } else if (was_served && !served_consolidation(spec_, stored_, generation_) &&
             streak_.length(loop().now()) == reactor::Duration::max()) {
    // The status that the count was inherited from has been taken back.
    streak_ = {};
    track_streak();
  }
  slot_->forgive();
  wake_.notify();
}

void GateRunner::retire() {
  slot_.reset();
  watches_.reset();
  deadline_.clear();
  wake_.notify();
}

Controller::Standing GateRunner::standing() const {
  using enum Controller::Standing;
  if (!is_open(stored_) || !is_current(stored_, generation_) || deleting_) return Closed;
  const bool unsure = in_doubt() || loop().wall_now() >= expires_at_ || inspect(watches()).in_doubt;
  return unsure ? Unsure : Open;
}

void GateRunner::load_spec(const boost::json::value& gate) {
  // The old watches point into the old spec.
  watches_.reset();
  spec_ = parse_spec(gate, controller_.options_.policy);
  watches_ = std::make_unique<TargetWatch[]>(spec_.targets.size());
  nesting_.reset();
  for (std::size_t i = 0; i < spec_.targets.size(); ++i) {
    const targets::Target& target = spec_.targets[i];
    watches_[i].start(controller_.services_.cache, target, spec_.evaluation_period, *this);
    if (is_gate_kind(target.kind) && !nesting_) nesting_ = std::make_unique<Nesting>();
  }
  patient_until_ = loop().now() + sync_patience;
  provisional_ = true;
  wanted_ = State::None;
  streak_ = {};
  if (served_consolidation(spec_, stored_, generation_)) streak_.inherit();
  track_streak();
}

void GateRunner::on_target_changed() {
  track_streak();
  wake_.notify();
}

void GateRunner::track_streak() {
  if (spec_.consolidation_count <= 1) return streak_.inherit();
  boost::container::small_vector<k8s::Truth, 64> truths;
  bool syncing = false;
  for (const TargetWatch& watch : watches()) {
    truths.push_back(watch.truth());
    syncing = syncing || watch.availability() == k8s::Availability::Syncing;
  }
  const k8s::Truth truth = combine(spec_, {truths.data(), truths.size()});
  const bool forgivable =
      syncing && truth == k8s::Truth::Unknown && served_consolidation(spec_, stored_, generation_);
  streak_.observe(spec_, truth, forgivable, loop().now());
}

/// Evaluates, sets the next deadline, and returns the status to write, if any.
std::optional<Status> GateRunner::decide() {
  std::vector<targets::TargetView> views;
  views.reserve(spec_.targets.size());
  for (const TargetWatch& watch : watches()) views.push_back(watch.view());
  Evaluation evaluation = evaluate_with(views);
  wanted_ = evaluation.status.state;
  provisional_ = evaluation.provisional;
  expires_at_ = evaluation.wake_at.value_or(reactor::WallTime::max());

  const reactor::Instant now = loop().now();
  reactor::Instant wake = reactor::never;
  if (nesting_) wake = defer_opening(evaluation, views);
  if (evaluation.wake_after) wake = std::min(wake, reactor::after(now, *evaluation.wake_after));

  // A status that speaks of this spec, or that the original operator left, outlasts any outage.
  const bool answered =
      stored_.state != State::None &&
      (stored_.observed_generation == generation_ || stored_.observed_generation < 0);
  if (evaluation.provisional && !answered) {
    evaluation.provisional = now < patient_until_;
    if (evaluation.provisional) wake = std::min(wake, patient_until_);
  }
  if (nesting_) wake = std::min(wake, damp(evaluation));

  if (evaluation.wake_at) {
    deadline_.set(wake, *evaluation.wake_at);
  } else {
    deadline_.set(wake);
  }
  if (evaluation.provisional || evaluation.status == stored_) return std::nullopt;
  return std::move(evaluation.status);
}

Evaluation GateRunner::evaluate_with(std::span<const targets::TargetView> views) const {
  return evaluate({spec_, id_.ns.empty(), generation_, override_, views, stored_, loop().wall_now(),
                   streak_.length(loop().now())});
}

bool GateRunner::is_opening(const Status& status) const {
  return is_open(status) && !(is_open(stored_) && is_current(stored_, generation_));
}

std::optional<reactor::http::Request> GateRunner::next_write() {
  std::optional<Status> status = decide();
  if (!status) return std::nullopt;
  auto request = k8s::status_update(resource_of_gate(id_.ns), id_, to_json(*status));
  // A gate is born closed.
  const bool flips = is_open(*status) != is_open(stored_);
  const bool stalls = is_stalled(*status) && !is_stalled(stored_);
  sent_ = std::make_unique<Sent>(std::move(*status), id_.resource_version, flips, stalls);
  return request;
}

void GateRunner::written(const k8s::Reply& reply) {
  const std::unique_ptr<Sent> sent = std::move(sent_);
  const bool overtaken = sent->over_version != id_.resource_version;
  if (!reply.ok()) {
    // A conflict or a deletion is routine: the stream is about to bring the news.
    const bool routine = reply.code == 409 || reply.code == 404;
    if (std::exchange(last_failure_, reply.code) != reply.code && !routine) {
      reactor::log::warn("cannot write a gate's status; retrying",
                         {{"namespace", id_.ns}, {"name", id_.name}, {"cause", reply.message}});
    }
    if (overtaken) slot_->forgive();
    return;
  }
  last_failure_ = -1;
  Controller::Transitions& transitions = controller_.transitions_;
  if (sent->flips) ++(is_open(sent->status) ? transitions.opened : transitions.closed);
  if (sent->flips || sent->stalls) report_transition(sent->status);
  if (sent->flips && nesting_ && is_open(sent->status)) note_opening();

  k8s::Projected stored;
  static const k8s::Projection identity_only;
  if (!overtaken && identity_only.read(reply.body, stored)) {
    if (stored.id.resource_version != id_.resource_version) {
      if (overwritten_.size() == max_overwritten) overwritten_.erase(overwritten_.begin());
      overwritten_.push_back(std::exchange(id_.resource_version, stored.id.resource_version));
    }
    stored_ = std::move(sent->status);
  }
  wake_.notify();
}

void GateRunner::report_transition(const Status& status) {
  const bool stalled = is_stalled(status);
  const std::string& reason = stalled ? status.stalled.front().reason : status.reason;
  const std::string& message = stalled ? status.stalled.front().message : status.message;
  const k8s::Kind& kind = resource_of_gate(id_.ns).kind;
  reactor::log::info(stalled           ? "gate stalled"
                     : is_open(status) ? "gate opened"
                                       : "gate closed",
                     {{"kind", kind.name},
                      {"namespace", id_.ns},
                      {"name", id_.name},
                      {"reason", reason},
                      {"message", message}});
  if (!events_.try_spend(loop().now(), k8s::event_rate)) return;
  controller_.services_.events.record({.kind = &kind,
                                       .regarding = id_,
                                       .action = "Evaluate",
                                       .reason = stalled ? "Stalled" : to_string(status.state),
                                       .note = reason + ": " + message,
                                       .warning = stalled});
}

}  // namespace gates
