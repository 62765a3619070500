#include "promotion_scenario.hpp"

#include <boost/json/parse.hpp>

#include "objects.hpp"
#include "pipeline.hpp"

namespace sim {
namespace {

using namespace std::chrono_literals;

/// Changes what Passages wait for. Most changes let them on, so that Bundles keep moving.
void change_conditions(Pipeline& world, const std::string& bundle, bool may_withdraw) {
  Dice& dice = world.dice;
  switch (dice.below(5)) {
    case 0:
      return world.suspend(dice.among({"dev", "staging", "prod"}), dice.percent(25));
    case 1:
      if (!may_withdraw) return;
      world.withdraw_approvals();
      if (dice.percent(60)) world.ask(world.approvals, "prod", bundle);
      return;
    default:
      world.set_flag(dice.among({"direct", "nested", "wait"}), dice.percent(70));
  }
}

/// Takes away something that a Passage needs, and at once supplies the last thing that it lacked.
void race(Pipeline& world, const std::string& bundle, bool may_withdraw) {
  Dice& dice = world.dice;
  const char* gate = dice.among({"dev", "staging", "prod"});
  world.suspend(gate, true);
  world.loop.advance(dice.between(0s, 4s));
  if (dice.percent(60)) {
    for (const Table* kind : {&world.flags, &world.approvals}) world.network.faults.lag[kind] = 1s;
  }
  if (may_withdraw && dice.percent(40)) {
    world.withdraw_approvals();
  } else {
    world.set_flag(dice.among({"direct", "nested"}), false);
  }
  if (dice.percent(25)) world.start(world.process);
  world.suspend(gate, false);
  world.loop.advance(dice.between(0s, 1s));
  world.allow_everything();
  if (world.approvals.list().empty()) world.ask(world.approvals, "prod", bundle);
}

void break_network(Pipeline& world) {
  Dice& dice = world.dice;
  Network::Faults& faults = world.network.faults;
  faults = {.flakiness = dice.among<std::size_t>({0, 5, 20}),
            .jitter = dice.among<reactor::Duration>({0s, 0s, 300ms, 3s})};
  const Table* kind = dice.among({&world.flags, &world.flags, &world.gates, &world.approvals,
                                  &world.environments, &world.apps});
  faults.lag[kind] = dice.among<reactor::Duration>({50ms, 1s, 10s});
  faults.slow_lists[kind] = dice.among<reactor::Duration>({0s, 2s});
}

void disturb(Pipeline& world, const std::string& bundle, bool may_withdraw) {
  Dice& dice = world.dice;
  switch (dice.below(14)) {
    case 0:
      return break_network(world);
    case 1:
      return world.network.cut_watches();
    case 2:
      if (dice.percent(30)) world.network.restart_server(dice.between(100ms, 3s));
      return;
    case 3:
      if (world.rival) return world.rival.reset();
      return world.start(world.rival);
    case 4:
    case 5:
    case 6: {
      // Straight after a write has landed, and before its reply has come.
      const std::size_t wanted = world.outcome.writes + 1 + dice.below(3);
      world.run_for(3s, [&] { return world.outcome.writes >= wanted; });
      return world.start(world.process);
    }
    case 7:
    case 8:
      return change_conditions(world, bundle, may_withdraw);
    case 9:
      return race(world, bundle, may_withdraw);
    default:
      world.loop.advance(dice.between(100ms, 2s));
  }
}

}  // namespace

Outcome run_promotion(std::uint64_t seed, bool trace) {
  Pipeline world(seed, trace);
  world.add_environment("dev", R"([{"source": "shop"}])");
  world.add_environment("staging", R"([{"source": "shop", "after": ["dev"], "soak": "2s"}])");
  world.add_environment("prod", R"([{"source": "shop", "after": ["staging"], "approvals": 1}])");
  world.start(world.process);
  world.apps_flap = true;
  std::string newest;
  // Names fall, so that sorting by name would strand the later of two.
  for (int number = 9; number >= 5; --number) {
    const std::string before = std::exchange(newest, fmt::format("v{}", number));
    if (number > 5 && world.dice.percent(25)) world.broken.insert(newest);
    if (number > 6 && !before.empty() && world.dice.percent(30)) {
      world.ask(world.passages, "dev", before);
    }
    if (number == 5) {
      // A rollback that was asked for earlier must not come after the last Bundle.
      world.network.heal();
      world.allow_everything();
      world.loop.advance(60s);
    }
    world.publish(newest);
    world.ask(world.approvals, "prod", newest);
    // A Passage that is refused for want of an Approval is not tried again, so the last keeps its.
    for (std::size_t left = world.dice.below(40); left > 0; --left) {
      disturb(world, newest, number > 5);
    }
  }
  world.rival.reset();
  world.apps_flap = false;
  world.allow_everything();
  world.network.heal();
  const bool arrived = world.run_for(5min, [&] { return world.holds("prod", newest); });
  world.require(arrived, "the newest Bundle arrives", newest);
  world.loop.advance(30s);
  const std::size_t writes = world.outcome.writes;
  world.start(world.process);
  world.loop.advance(30s);
  world.require(world.outcome.writes == writes, "a restart writes nothing", "");
  world.require(array_at(world.status_of(world.bundles, newest), {"cleared"}).size() == 3,
                "the Bundle records each clearance", newest);
  return world.finish();
}

Outcome run_busy_crossing(std::uint64_t seed, bool trace) {
  Pipeline world(seed, trace);
  world.add_environment("dev", R"([{"source": "shop"}])");
  json::value gate = draft(world.environments, "shop", "dev");
  member(gate, "spec")["health"] = json::parse(R"([{
      "selector": {"apiVersion": "sim.test/v1", "kind": "Flag", "name": "noise"},
      "validators": [{"jsonPointer": {"pointer": "/status/count", "value": "0"}}]}])");
  world.put(world.environments, std::move(gate));
  world.start(world.process);
  // An empty environment has no health.
  world.publish("v0");
  world.require(world.run_for(1min, [&] { return world.holds("dev", "v0"); }), "a Bundle crosses",
                "v0");
  world.network.faults.slow_writes = 150ms;
  const auto chatter_for = [&](reactor::Duration span) {
    const reactor::Instant end = world.loop.now() + span;
    while (world.loop.now() < end && !world.holds("dev", "v1")) {
      json::value noise = blank("shop", "noise");
      member(noise, "status")["count"] = std::to_string(world.database.revision());
      world.put(world.flags, std::move(noise));
      world.loop.advance(world.dice.between(50ms, 150ms));
    }
  };
  chatter_for(2s);
  world.publish("v1");
  chatter_for(30s);
  world.require(world.holds("dev", "v1"), "a Bundle crosses while health keeps changing", "v1");
  return world.finish();
}

Outcome run_failed_crossings(std::size_t count) {
  constexpr std::size_t good = 12;
  Pipeline world(1, false);
  world.add_environment("dev", R"([{"source": "shop"}])");
  world.start(world.process);
  for (std::size_t number = 0; number < good + count && world.journal.failure().empty(); ++number) {
    // With no App to patch, the first step is refused.
    if (number == good) world.database.remove(world.apps, "shop", "dev");
    const std::string name = fmt::format("v{}", number);
    if (number >= good) world.broken.insert(name);
    world.publish(name);
    const bool ended = world.run_for(1min, [&] {
      const json::value& status = world.status_of(world.bundles, name);
      return !array_at(status, {number < good ? "cleared" : "blocked"}).empty();
    });
    world.require(ended, "each crossing ends", name);
  }
  world.loop.advance(10s);
  const json::value& status = world.status_of(world.environments, "dev");
  for (const auto& [list, size] :
       {std::pair("history", 10U), {"eligible", 20U}, {"candidates", 20U}}) {
    world.require(array_at(status, {list}).size() == size, "lists are bounded", list);
  }
  // The two that `retain` keeps, and those that `current` and `history` name.
  world.require(world.passages.list().size() == 2 + 1 + 10, "Passages are bounded", "");
  return world.finish();
}

}  // namespace sim
