#pragma once

#include <functional>
#include <span>

#include "promotion/rules/freshness.hpp"
#include "promotion/rules/plan.hpp"
#include "targets/target_set.hpp"

namespace promotion {

/// Assesses one list of targets, and discounts what dates from before a Passage's changes.
class Monitor final : targets::TargetSet::Owner {
 public:
  struct Spec {
    Checks checks;
    std::vector<Mark> marks;
    bool verifying = false;
    /// An object that was there and has gone counts as failed.
    bool must_stay = false;
    /// If set, why there is nothing to watch; the assessment is then Unknown.
    std::string obstacle;
  };

  /// `context` and `policy` must outlive it.
  Monitor(const targets::Context& context, const targets::Policy& policy, std::string ns, Spec spec,
          std::function<void()> on_change);

  /// As the cache has it.
  Assessment assess();

  /// As `assess`, but Holds and Failed come only with a proof, of an instant later than both
  /// `since` and the start of the monitor.
  Assessment confirm(reactor::Tick since);

  targets::TargetSet& target_set() { return set_; }

 private:
  void on_targets_changed() override { on_change_(); }
  void on_confirmation() override { on_change_(); }
  std::string_view lane(const targets::Target& /*target*/) const override { return ns_; }
  k8s::Fields fields_to_review(const targets::Target& target) const override;
  std::string_view review(const targets::Target& target, const json::value& object) const override;

  std::span<const targets::Target> targets() const { return spec_.checks.targets; }
  Assessment survey();
  Assessment limit_patience(Assessment assessment, reactor::Instant also_wake = reactor::never);

  k8s::Runtime& runtime_;
  const targets::Policy& policy_;
  std::string ns_;
  Spec spec_;
  std::function<void()> on_change_;
  std::vector<Freshness> freshness_;
  reactor::Tick started_;
  bool seen_ = false;
  /// The target that made the last survey Failed.
  std::size_t failed_ = 0;
  reactor::Instant patient_until_ = reactor::never;
  reactor::Alarm alarm_;
  targets::TargetSet set_;
};

}  // namespace promotion
