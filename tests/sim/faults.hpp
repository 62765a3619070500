#pragma once

#include <vector>

#include "world.hpp"

namespace sim {

/// Breaks the network, the server and the operator. Each run has only a few sorts of fault, which
/// reaches states that all of them at once would keep breaking.
class FaultInjector {
 public:
  FaultInjector(World& world, Process::Options options);

  /// Strikes `kind`, if the fault is of a sort that strikes one. A restore takes 15 s or more.
  void inject(Table& kind);

  /// Makes the watches of one kind lag, briefly or for long.
  void lag(const Table& kind);

  /// Notes the present revision as one that etcd may be restored to.
  void back_up();

  /// Restores one of the backups, and waits until the servers are up again.
  void restore();

  /// Waits for the operator to give up the connections that a restore left silent.
  void await_reconnection();

  /// Ends every fault, and leaves an operator leading. A second one may stay.
  void heal();

  /// Called while the servers are down for a restore.
  std::function<void()> on_restore;

 private:
  enum class Fault;

  void strike_operator(Fault fault);

  World& world_;
  Dice& dice_;
  Network& network_;
  Process::Options options_;
  std::vector<Fault> faults_;
  std::vector<Revision> backups_;
};

}  // namespace sim
