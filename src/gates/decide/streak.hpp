#pragma once

#include "gates/spec/spec.hpp"
#include "k8s/api/condition.hpp"

namespace gates {

/// How long a gate's expression has been True without a break.
class Streak {
 public:
  /// Counts consolidation as served, until the next break.
  void inherit() {
    since_ = served;
    inherited_ = true;
  }

  /// Call after every change, however brief. `in_outage` says that the expression is Unknown only
  /// for want of a sync, on a gate whose status shows consolidation served: an outage alone must
  /// not close that. Any other gate counts again, since a break may have gone unseen.
  void observe(const Spec& spec, k8s::Truth truth, bool in_outage, reactor::Instant now) {
    if (truth == k8s::Truth::True) {
      if (!running()) since_ = now;
    } else if (in_outage && is_served(spec, now)) {
      inherited_ = true;
    } else {
      *this = {};
    }
  }

  /// Whether the count rests on the stored status: after a restart, or across an outage.
  bool is_inherited() const { return inherited_; }

  bool running() const { return since_ != reactor::never; }

  reactor::Duration length(reactor::Instant now) const {
    if (since_ == served) return reactor::Duration::max();
    return running() ? now - since_ : reactor::Duration::zero();
  }

 private:
  static constexpr reactor::Instant served = reactor::Instant::min();

  bool is_served(const Spec& spec, reactor::Instant now) const {
    const std::int64_t steps = spec.consolidation_count - 1;
    return running() && (steps < 1 || length(now) / steps >= spec.consolidation_delay);
  }

  reactor::Instant since_ = reactor::never;
  bool inherited_ = false;
};

}  // namespace gates
