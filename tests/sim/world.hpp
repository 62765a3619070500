#pragma once

#include <optional>

#include "process.hpp"
#include "scenario.hpp"

namespace sim {

/// What any scenario starts from: a cluster with the kinds that the operator itself reads and
/// writes, a network, and a place for the operator.
struct World {
  static constexpr std::chrono::sys_days midnight{std::chrono::year(2026) / 1 / 1};

  /// The clock starts shortly before a whole minute, on which windows can begin.
  World(std::uint64_t seed, bool trace)
      : loop({midnight + std::chrono::seconds(56), seed}), dice(~seed), journal(loop, trace) {}

  reactor::Loop loop;
  Dice dice;
  Journal journal;
  Database database{loop};
  ApiServer server{database, dice};
  Network network{loop, server, dice, journal};
  Witness witness{loop, database, journal};

  Table& gates = database.define({{"gate.sh/v1alpha1", "Gate"}, "gates", true});
  Table& cluster_gates = database.define({{"gate.sh/v1alpha1", "ClusterGate"}, "clustergates"});
  Table& pods = database.define({{"v1", "Pod"}, "pods", true});
  Table& events = database.define({{"events.k8s.io/v1", "Event"}, "events", true});
  Table& services = database.define({{"apiregistration.k8s.io/v1", "APIService"}, "apiservices"});
  Table& definitions = database.define(
      {{"apiextensions.k8s.io/v1", "CustomResourceDefinition"}, "customresourcedefinitions"});

  /// Absent while the operator is down.
  std::optional<Process> process;
  /// A second operator, which also believes that it leads.
  std::optional<Process> rival;

  /// Kills the operator in that place, if any, and starts another.
  void start(std::optional<Process>& place, Process::Options options) {
    journal.note(&place == &rival ? "a second operator starts" : "operator starts");
    place.reset();
    place.emplace(loop, network, witness, options);
  }

  /// Runs until `done` holds, for about `span` at most, and returns whether it does.
  bool run_for(reactor::Duration span, const std::function<bool()>& done) {
    const reactor::Instant end = loop.now() + span;
    loop.run_until([&] { return loop.now() >= end || done(); });
    return done();
  }

  /// Writes as a user or another controller would.
  const Version& put(Table& table, json::value object) {
    const Version& stored = database.put(table, std::move(object));
    journal.note("user puts", stored.text);
    return stored;
  }

  void remove(Table& table, std::string_view ns, std::string_view name) {
    if (journal.tracing()) journal.print("user deletes", table.resource.path(ns, name));
    database.remove(table, ns, name);
  }

  /// Kills the operators, and says how the run went.
  Outcome finish(std::size_t writes, std::size_t openings) {
    rival.reset();
    process.reset();
    return {journal.failure(), journal.digest(), network.requests(), writes, openings};
  }
};

}  // namespace sim
