#include <boost/json/parse.hpp>
#include <gtest/gtest.h>

#include "oracle.hpp"
#include "world.hpp"

namespace sim {
namespace {

using namespace std::chrono_literals;

/// An operator, and a gate that waits for a Widget to exist.
struct Restore : testing::Test {
  Restore() {
    world.put(world.gates, json::parse(R"({"metadata": {"namespace": "a", "name": "g"}, "spec":
      {"targets": [{"selector": {"apiVersion": "a.test/v1", "kind": "Widget", "name": "w"}}]}})"));
    world.start(world.process, {});
    world.loop.advance(1s);
  }

  /// No connection hears of it.
  void restore_silently(Revision backup) {
    world.loop.advance(1s);
    world.network.black_hole();
    world.network.restore(backup, 15s);
    world.loop.advance(16s);
  }

  bool opens() {
    return world.run_for(5s, [this] { return says_opened(*world.gates.find("a", "g")); });
  }

  World world{1, false};
  Table& widgets = world.database.define({{"a.test/v1", "Widget"}, "widgets", true});
  const json::value widget = json::parse(R"({"metadata": {"namespace": "a", "name": "w"}})");
};

TEST_F(Restore, WatchesThatSleptThroughItAreNotResumedFromLostVersions) {
  const Revision backup = world.database.revision();
  for (int i = 0; i < 10; ++i) {
    world.put(widgets, widget);
    world.remove(widgets, "a", "w");
  }
  restore_silently(backup);
  world.network.reset_stranded();
  ASSERT_FALSE(says_opened(*world.gates.find("a", "g")));
  world.put(widgets, widget);
  EXPECT_TRUE(opens());
}

TEST_F(Restore, AStandbyThatSleptThroughItOpensNothingOnWhatWasLost) {
  world.process->lead(false);
  const Revision backup = world.database.revision();
  world.put(widgets, widget);
  restore_silently(backup);
  world.process->lead(true);
  EXPECT_FALSE(opens());
}

}  // namespace
}  // namespace sim
