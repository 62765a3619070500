#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "gates/decide/evaluate.hpp"
#include "gates/run/controller.hpp"
#include "gates/run/streak.hpp"
#include "gates/run/target_watch.hpp"
#include "reactor/budget.hpp"
#include "reactor/signal.hpp"

namespace gates {

/// One gate's coroutine: it sleeps until a target changes or a deadline passes, evaluates, and asks
/// the writer for a turn if the stored status is no longer right.
class GateRunner final : TargetWatch::Owner, k8s::StatusWriter::Source {
 public:
  GateRunner(Controller& controller, const k8s::Identity& id);

  /// Ends once the runner is retired.
  static reactor::Task<> run(std::unique_ptr<GateRunner> self);

  /// Takes a version of the gate from the stream.
  void update(const k8s::Projected& object);

  /// Stops all watching and writing at once.
  void retire();

  /// The stream is starting over, so what it brings next is no echo of the past.
  void forget_own_writes() { overwritten_.clear(); }

  Controller::Standing standing() const;
  const k8s::Identity& identity() const { return id_; }
  const Status& status() const { return stored_; }

 private:
  /// A write in flight.
  struct Sent {
    Status status;
    std::string over_version;
    bool flips;
    bool stalls;
  };

  /// What is known of the gates that a target depends on, directly or not.
  struct Upstream {
    /// One may be about to change, so its stored status is not to be built on.
    bool in_doubt = false;
    /// They lead back to this gate.
    bool cyclic = false;
  };

  /// What only gates that watch gates need.
  struct Nesting {
    reactor::Instant deferred_since = reactor::never;
    reactor::Budget openings;
    reactor::Instant damped_until;
    reactor::Instant next_opening;
  };

  void on_target_changed() override;
  std::optional<reactor::http::Request> next_write() override;
  void written(const k8s::Reply& reply) override;

  void react();
  void load_spec(const boost::json::value& gate);
  void track_streak();
  std::optional<Status> decide();
  Evaluation evaluate_with(std::span<const targets::TargetView> views) const;
  bool is_opening(const Status& status) const;
  void report_transition(const Status& status);

  // In nesting.cpp.
  reactor::Instant defer_opening(Evaluation& evaluation, std::vector<targets::TargetView>& views);
  reactor::Instant damp(Evaluation& evaluation) const;
  void note_opening();
  Upstream inspect(std::span<const TargetWatch> watches) const;
  bool in_doubt() const;

  reactor::Loop& loop() const { return controller_.services_.loop; }
  std::span<TargetWatch> watches() const { return {watches_.get(), spec_.targets.size()}; }

  Controller& controller_;
  k8s::Identity id_;
  std::int64_t generation_ = -1;
  Spec spec_;
  Override override_;
  std::unique_ptr<TargetWatch[]> watches_;
  std::unique_ptr<Nesting> nesting_;
  Streak streak_;
  /// Until then, a new spec waits for its kinds to sync before it gets a status.
  reactor::Instant patient_until_;
  /// When the calendar ends the last evaluation. Another gate's alarm may ring a moment sooner.
  reactor::WallTime expires_at_ = reactor::WallTime::max();

  /// The status at `id_.resource_version`.
  Status stored_;
  /// Versions that our own writes have replaced, which the stream may have yet to bring.
  std::vector<std::string> overwritten_;
  std::unique_ptr<Sent> sent_;
  /// The state as other gates see it, and as the last evaluation would have it.
  State streamed_ = State::None;
  State wanted_ = State::None;
  bool provisional_ = true;
  bool deleting_ = false;
  int last_failure_ = -1;
  reactor::Budget events_;

  reactor::Signal wake_;
  reactor::Alarm deadline_;
  /// Absent once retired.
  std::optional<k8s::StatusWriter::Slot> slot_;
};

}  // namespace gates
