#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <unordered_map>

#include "gates/decide/status.hpp"
#include "gates/spec/spec.hpp"
#include "k8s/cache/cache.hpp"
#include "k8s/write/services.hpp"
#include "k8s/write/status_writer.hpp"

namespace gates {

class GateRunner;

/// Runs a coroutine for each Gate and ClusterGate of its shard. A ClusterGate's namespace is empty.
class Controller {
 public:
  using Services = k8s::Services;

  struct Options {
    targets::Policy policy;
    k8s::LabelSelector shard;
  };

  /// Whether something may go ahead on a gate's word.
  enum class Standing {
    Open,
    Closed,
    /// Its status may be about to change; ask again shortly.
    Unsure,
    Missing,
    OtherShard,
  };

  /// How many times this process has written each state over the other.
  struct Transitions {
    std::uint64_t opened = 0;
    std::uint64_t closed = 0;
  };

  using GateCallback = std::function<void(const std::string& key)>;

  Controller(Services services, Options options);
  ~Controller();

  /// Ends every coroutine. Call it from outside the loop, before destroying the controller.
  void stop();

  /// Whether every gate has been listed, now or earlier.
  bool has_synced() const { return has_synced_; }

  /// `key` is as `k8s::object_key` makes it.
  Standing standing(const std::string& key) const;

  /// Has `callback` told whenever a gate's standing may have changed.
  void on_standing(GateCallback callback) { on_standing_ = std::move(callback); }

  void each_gate(const std::function<void(const k8s::Identity&, const Status&)>& visit) const;
  const Transitions& transitions() const { return transitions_; }

 private:
  friend class GateRunner;
  class Feed;

  void update(const k8s::Projected& object);
  void remove(const std::string& key);
  void announce(const std::string& key) const;
  const GateRunner* find(const std::string& key) const;

  Services services_;
  Options options_;
  /// Each coroutine owns its runner. The entry is null for a gate of another shard.
  std::unordered_map<std::string, GateRunner*> gates_;
  std::unique_ptr<reactor::TaskGroup> tasks_;
  std::unique_ptr<Feed> namespaced_;
  std::unique_ptr<Feed> cluster_scoped_;
  GateCallback on_standing_;
  Transitions transitions_;
  bool has_synced_ = false;
};

}  // namespace gates
