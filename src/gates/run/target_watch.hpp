#pragma once

#include <optional>
#include <set>

#include "k8s/api/condition.hpp"
#include "k8s/cache/cache.hpp"
#include "targets/view.hpp"

namespace gates {

/// Keeps one target's tally current. Each event judges only the object that it is about.
class TargetWatch final : k8s::Listener {
 public:
  /// Hears, after every single event, that the target's view may have changed.
  class Owner {
   public:
    virtual void on_target_changed() = 0;

    /// Why an object counts as "not yet" whatever the validators say, if it does, and the fields
    /// that this reads.
    virtual std::string_view review(const targets::Target&, const boost::json::value&) const {
      return {};
    }
    virtual k8s::Fields fields_to_review(const targets::Target&) const { return {}; }

   protected:
    ~Owner() = default;
  };

  /// The owner hears nothing during the call. `target` must outlive the watch.
  void start(k8s::Cache& cache, const targets::Target& target, reactor::Duration poll_period,
             Owner& owner);

  const targets::Target& target() const { return *target_; }
  k8s::Availability availability() const { return subscription_->availability(); }
  k8s::Truth truth() const;
  targets::TargetView view() const;

  void each_object(const std::function<void(const k8s::Object&)>& visit) const {
    subscription_->each_object(visit);
  }

 private:
  /// An object that does not pass, ordered as a view names them.
  struct Blocking {
    targets::Outcome outcome;
    const k8s::Object* object;

    bool operator<(const Blocking& other) const {
      return outcome != other.outcome ? outcome > other.outcome
                                      : object->key() < other.object->key();
    }
  };

  void on_object(const k8s::Object& object, bool was_selected, bool is_selected) override;
  void on_availability() override;
  targets::Verdict verdict_on(const k8s::Object& object) const;

  const targets::Target* target_ = nullptr;
  Owner* owner_ = nullptr;
  targets::Tally tally_;
  std::set<Blocking> blocking_;
  std::optional<k8s::Subscription> subscription_;
};

}  // namespace gates
