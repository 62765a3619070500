// The parts of GateRunner that only gates which watch gates need.

#include <algorithm>
#include <unordered_set>

#include "gates/run/gate_runner.hpp"
#include "gates/run/kinds.hpp"
#include "reactor/text.hpp"
#include "targets/message.hpp"

namespace gates {

using namespace std::chrono_literals;

namespace {

constexpr std::size_t max_inspected_gates = 10'000;

/// Openings past this rate have the gate looked at for a cycle.
constexpr reactor::Budget::Rate opening_rate{.burst = 4, .refill = 3s};
/// An opening and a closing in each, which makes one write a second.
constexpr reactor::Duration damped_period = 2s;
constexpr std::string_view damped_note =
    " (damped: this gate depends on itself and keeps changing, so it opens at most every 2s)";

}  // namespace

/// A stored Opened may be left from before a restart or an outage, and about to be taken back. So
/// a target whose gates are in doubt counts as syncing for an opening. Returns when to look again.
reactor::Instant GateRunner::defer_opening(Evaluation& evaluation,
                                           std::vector<targets::TargetView>& views) {
  bool doubted = false;
  for (std::size_t i = 0; i < views.size() && is_opening(evaluation.status); ++i) {
    if (!inspect(watches().subspan(i, 1)).in_doubt) continue;
    views[i] = {};
    doubted = true;
  }
  if (doubted) {
    if (Evaluation cautious = evaluate_with(views); !is_open(cautious.status)) {
      evaluation = std::move(cautious);
      const reactor::Instant now = loop().now();
      nesting_->deferred_since = std::min(nesting_->deferred_since, now);
      return now + std::clamp<reactor::Duration>((now - nesting_->deferred_since) / 4, 5ms, 500ms);
    }
  }
  nesting_->deferred_since = reactor::never;
  return reactor::never;
}

/// Spaces out the openings of a gate that keeps itself changing. Returns when to look again.
reactor::Instant GateRunner::damp(Evaluation& evaluation) const {
  const reactor::Instant now = loop().now();
  if (now >= nesting_->damped_until) return reactor::never;
  std::string& message = evaluation.status.message;
  message = reactor::shorten(message, targets::max_message_bytes - damped_note.size())
                .append(damped_note);
  // The other gates of the cycle keep changing this one's message too.
  if (evaluation.status.state == stored_.state && stored_.message.ends_with(damped_note)) {
    evaluation.provisional = true;
  }
  if (!is_opening(evaluation.status) || now >= nesting_->next_opening) {
    return nesting_->damped_until;
  }
  evaluation.provisional = true;
  return nesting_->next_opening;
}

void GateRunner::note_opening() {
  const reactor::Instant now = loop().now();
  const bool frequent = now < nesting_->openings.next();
  nesting_->openings.spend(now, opening_rate);
  if (!frequent || !inspect(watches()).cyclic) return;
  nesting_->next_opening = now + damped_period;
  nesting_->damped_until = now + 2 * damped_period;
}

GateRunner::Upstream GateRunner::inspect(std::span<const TargetWatch> watches) const {
  std::unordered_set<const GateRunner*> seen;
  std::vector<const GateRunner*> unvisited;
  const auto follow = [&](std::span<const TargetWatch> from) {
    for (const TargetWatch& watch : from) {
      if (!is_gate_kind(watch.target().kind)) continue;
      watch.each_object([&](const k8s::Object& object) {
        const GateRunner* gate = controller_.find(object.key());
        if (gate != nullptr && seen.insert(gate).second) unvisited.push_back(gate);
      });
    }
  };

  const reactor::WallTime wall_now = loop().wall_now();
  Upstream upstream;
  bool one_is_opening = false;
  for (follow(watches); !unvisited.empty();) {
    const GateRunner* gate = unvisited.back();
    unvisited.pop_back();
    if (gate == this) continue;
    if (wall_now >= gate->expires_at_) upstream.in_doubt = true;
    if (gate->in_doubt()) {
      (gate->wanted_ == State::Opened ? one_is_opening : upstream.in_doubt) = true;
    }
    if (seen.size() < max_inspected_gates) follow(gate->watches());
  }
  upstream.cyclic = seen.contains(this);
  // Gates in a cycle that each waited for the other to open would wait for ever.
  upstream.in_doubt = upstream.in_doubt || (one_is_opening && !upstream.cyclic);
  return upstream;
}

bool GateRunner::in_doubt() const {
  return wanted_ != streamed_ || (provisional_ && wanted_ != State::Opened);
}

}  // namespace gates
