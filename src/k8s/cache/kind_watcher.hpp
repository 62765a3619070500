#pragma once

#include <optional>
#include <set>

#include "k8s/cache/cache.hpp"

namespace k8s {

/// Discovery cannot be watched, so while some kind is missing this watches what installs kinds,
/// CustomResourceDefinitions and APIServices, and has the streams of their group look again.
class KindWatcher final : Observer {
 public:
  explicit KindWatcher(Cache& cache) : cache_(cache) {}

  void set_missing(const Kind& kind, bool missing);

  /// False if a new kind could arrive unannounced, as when the watches are forbidden.
  bool is_reliable() const;

 private:
  void on_object(const Projected& object, bool listed) override;
  void on_removed(std::string_view /*ns*/, std::string_view /*name*/) override {}
  void on_availability() override;

  Cache& cache_;
  std::set<Kind> missing_;
  std::optional<Observation> definitions_;
  std::optional<Observation> services_;
};

}  // namespace k8s
