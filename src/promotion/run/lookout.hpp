#pragma once

#include <functional>
#include <memory>
#include <span>

#include "gates/run/target_watch.hpp"
#include "promotion/rules/freshness.hpp"
#include "promotion/rules/plan.hpp"
#include "reactor/loop.hpp"

namespace promotion {

/// Watches one list of targets, and discounts what dates from before a Passage's changes.
class Lookout final : gates::TargetWatch::Owner {
 public:
  struct Surroundings {
    reactor::Loop& loop;
    k8s::Cache& cache;
    const targets::Policy& policy;
    std::function<void()> on_change;
  };

  struct Brief {
    Checks checks;
    std::vector<Mark> marks;
    bool verifying = false;
    /// An object that was there and has gone counts as failed.
    bool must_stay = false;
    /// If set, why there is nothing to watch; the sighting is then Unknown.
    std::string obstacle;
  };

  /// `surroundings` must outlive it.
  Lookout(const Surroundings& surroundings, Brief brief);

  Sighting sighting();

 private:
  void on_target_changed() override;
  k8s::Fields fields_to_review(const targets::Target& target) const override;
  std::string_view review(const targets::Target& target, const json::value& object) const override;

  std::span<const targets::Target> targets() const { return brief_.checks.targets; }
  Sighting survey();

  const Surroundings& surroundings_;
  Brief brief_;
  std::vector<Freshness> freshness_;
  bool seen_ = false;
  reactor::Instant patient_until_ = reactor::never;
  reactor::Alarm patience_;
  std::unique_ptr<gates::TargetWatch[]> watches_;
};

}  // namespace promotion
