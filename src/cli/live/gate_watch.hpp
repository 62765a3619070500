#pragma once

#include <map>
#include <set>

#include "cli/live/cluster.hpp"
#include "k8s/cache/cache.hpp"

namespace cli {

/// Keeps the gates that `scope` covers up to date, across restarts of the API server. With a name
/// in the scope, it needs the right to list and watch only that gate.
class GateWatch final : k8s::Observer {
 public:
  GateWatch(Cluster& cluster, const explain::GateId& scope);
  ~GateWatch();

  k8s::Availability availability() const { return observation_->availability(); }
  const std::string& error() const { return observation_->error(); }

  /// Complete while the watch is Synced.
  const std::map<explain::GateId, explain::Gate>& gates() const { return gates_; }

  /// Whether anything happened since `take_changes`.
  bool has_news() const { return news_; }

  /// The gates that came, changed or went since the last call.
  std::set<explain::GateId> take_changes();

 private:
  void on_object(const k8s::Projected& object, bool listed) override;
  void on_removed(std::string_view ns, std::string_view name) override;
  void on_availability() override { news_ = true; }

  bool cluster_scoped_;
  std::map<explain::GateId, explain::Gate> gates_;
  std::set<explain::GateId> changes_;
  bool news_ = false;
  k8s::Cache cache_;
  std::optional<k8s::Observation> observation_;
};

}  // namespace cli
