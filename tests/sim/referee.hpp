#pragma once

#include <set>

#include "oracle.hpp"
#include "world.hpp"

namespace sim {

/// Holds the operator to Safety as each write to a gate or pod lands, and to Liveness when asked.
class Referee {
 public:
  explicit Referee(World& world) : world_(world) {}

  /// Call when a request has changed an object. Kinds other than gates and pods are ignored.
  void check_write(const Request& request, const Table& table, const Version& version);

  /// Every gate and held pod must be right, except those that a restless cycle keeps changing.
  /// Returns whether there were none of those.
  bool check_settled();

  /// Once the gates have been settled for longer than any `timeout`, those that wait are Stalled.
  void check_stalled();

  /// Every Gate and ClusterGate.
  std::vector<const Version*> gates() const;

  /// How many writes have changed a gate or a pod.
  std::size_t writes() const { return writes_; }

  /// How many of them opened a gate.
  std::size_t openings() const { return openings_; }

 private:
  void check_status(const Table& table, const Version& gate, const Sending& sending);
  void check_opening(const Table& table, const Version& gate, const Sending& sending);
  void check_consolidation(const Version& gate, const Sending& sending);
  void check_timeout(const Version& gate, const Sending& sending);
  void check_release(const Version& pod, const Sending& sending);
  void check_pods();
  Oracle present() const;
  bool is_restless(const Oracle& oracle, const Version& gate, std::set<const Version*>& path) const;
  void fail(std::string_view invariant, const Version& about, std::string_view what);

  World& world_;
  std::size_t writes_ = 0;
  std::size_t openings_ = 0;
};

}  // namespace sim
