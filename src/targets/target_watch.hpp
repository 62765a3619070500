#pragma once

#include <optional>
#include <set>

#include "k8s/api/condition.hpp"
#include "k8s/cache/cache.hpp"
#include "targets/view.hpp"

namespace targets {

class TargetSet;

/// Keeps the tally of one of a TargetSet's targets. Each event judges only its own object.
class TargetWatch final : k8s::Subscriber {
 public:
  const Target& target() const { return *target_; }
  const k8s::Subscription& subscription() const { return *subscription_; }
  k8s::Availability availability() const { return subscription_->availability(); }
  k8s::Truth truth() const;
  TargetView view() const;

  /// Whether it names one object, which exists and is watched. Equal versions of that object in
  /// the cache and on the server then prove that no change was missed. An object that is absent, or
  /// one of many, may have come and gone in between.
  bool is_pinned() const;

  /// The last change that a confirmation must not span.
  reactor::Tick changed_at() const { return changed_at_; }

 private:
  friend class TargetSet;

  /// An object that does not pass, ordered as a view names them.
  struct Blocking {
    Outcome outcome;
    const k8s::Object* object;

    bool operator<(const Blocking& other) const {
      return outcome != other.outcome ? outcome > other.outcome
                                      : object->key() < other.object->key();
    }
  };

  void start(TargetSet& set, const Target& target, reactor::Duration poll_period);
  void on_object(const k8s::Object& object, bool was_selected, bool is_selected) override;
  void on_availability() override;
  bool count(const k8s::Object& object, bool was_selected, bool is_selected);
  Verdict verdict_on(const k8s::Object& object) const;

  TargetSet* set_ = nullptr;
  const Target* target_ = nullptr;
  Tally tally_;
  reactor::Tick changed_at_ = 0;
  std::set<Blocking> blocking_;
  std::optional<k8s::Subscription> subscription_;
};

}  // namespace targets
