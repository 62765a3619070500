#include <boost/json/parse.hpp>

#include "objects.hpp"
#include "referee.hpp"
#include "scenario.hpp"

namespace sim {
namespace {

using namespace std::chrono_literals;

constexpr int chattering_gates = 8;

/// Keeps the writer's queue full of changes of message, and times one change of state through it.
class BusyCluster : public World {
 public:
  BusyCluster(std::uint64_t seed, bool trace) : World(seed, trace) {
    server.on_write = std::bind_front(&Referee::check_write, &referee_);
  }

  Outcome run() {
    const bool opens = dice.percent(50);
    const bool of_pod = opens && dice.percent(50);
    set("switch", opens ? "off" : "on");
    add_gate("a", "victim", "switch");
    json::value pod = blank("a", "pod");
    member(pod, "spec")["schedulingGates"] =
        json::parse(R"([{"name":"other.test/hold"},{"name":"gate.sh/victim"}])");
    if (of_pod) put(pods, std::move(pod));
    const char* crowded = dice.among({"a", "b"});
    for (int i = 0; i < chattering_gates; ++i) add_gate(crowded, fmt::format("c{}", i), "counter");
    start(process, {.concurrent_writes = dice.among<std::size_t>({1, 2}), .pods = true});
    loop.advance(1s);

    network.faults.slow_writes = dice.between(100ms, 150ms);
    chatter();
    loop.advance(dice.between(500ms, 1s));
    network.faults.refuse_once = of_pod ? "pod" : "victim";
    set("switch", opens ? "on" : "off");
    const bool landed = run_for(3s, [&] {
      if (of_pod) return pods.find("a", "pod")->previous != nullptr;
      return says_opened(*gates.find("a", "victim")) == opens;
    });
    if (!network.faults.refuse_once.empty()) {
      journal.fail("Liveness", "a change of state was never tried");
    } else if (!landed) {
      journal.fail("Liveness", "a change of state that failed once waits behind messages");
    }
    return finish(referee_.writes(), referee_.openings());
  }

 private:
  void set(std::string_view name, const std::string& value) {
    json::value widget = blank("a", name);
    member(widget, "status")["f"] = value;
    put(widgets_, std::move(widget));
  }

  void add_gate(std::string_view ns, std::string_view name, std::string_view widget) {
    json::value gate = blank(ns, name);
    member(gate, "spec")["targets"] = json::parse(fmt::format(
        R"([{{"selector":{{"apiVersion":"a.test/v1","kind":"Widget","namespace":"a","name":"{}"}},
              "validators":[{{"jsonPointer":{{"pointer":"/status/f","value":"on"}}}}]}}])",
        widget));
    put(gates, std::move(gate));
  }

  /// A closed gate's message quotes the value.
  void chatter() {
    set("counter", std::to_string(database.revision()));
    network.later(200ms, [this] { chatter(); });
  }

  Table& widgets_ = database.define({{"a.test/v1", "Widget"}, "widgets", true});
  Referee referee_{*this};
};

}  // namespace

Outcome run_busy_writer(std::uint64_t seed, bool trace) { return BusyCluster(seed, trace).run(); }

}  // namespace sim
