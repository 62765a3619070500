#pragma once

#include <utility>
#include <vector>

#include "cli/json.hpp"
#include "cli/live/cluster.hpp"
#include "k8s/cache/cache.hpp"

namespace cli {

/// Brings each new version of the objects of one kind in `ns`, or of the one called `name`.
class ObjectWatch final : k8s::Observer {
 public:
  ObjectWatch(Cluster& cluster, const k8s::Resource& resource, const std::string& ns,
              const std::string& name)
      : cache_(cluster.loop(), cluster.client(), {ns, name, {resource}}) {
    observation_.emplace(cache_, resource.kind, static_cast<k8s::Observer&>(*this));
  }
  ~ObjectWatch() {
    cache_.stop();
    observation_.reset();
  }

  bool has_news() const { return !versions_.empty(); }

  /// The versions that came since the last call. A null one is a deletion.
  std::vector<json::value> take() { return std::exchange(versions_, {}); }

  /// Why the watch is failing, if it is.
  std::string trouble() const {
    return observation_->availability() == k8s::Availability::Failing ? observation_->error() : "";
  }

 private:
  void on_object(const k8s::Projected& object, bool /*listed*/) override {
    versions_.push_back(parse_object(object.text));
  }
  void on_removed(std::string_view /*ns*/, std::string_view /*name*/) override {
    versions_.emplace_back();
  }
  void on_availability() override {}

  std::vector<json::value> versions_;
  k8s::Cache cache_;
  std::optional<k8s::Observation> observation_;
};

}  // namespace cli
