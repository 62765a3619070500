#include <boost/json/parse.hpp>
#include <gtest/gtest.h>

#include "oracle.hpp"
#include "world.hpp"

namespace sim {
namespace {

using namespace std::chrono_literals;

TEST(Restore, WatchesThatSleptThroughItAreNotResumedFromLostVersions) {
  World world(1, false);
  Table& widgets = world.database.define({{"a.test/v1", "Widget"}, "widgets", true});
  world.put(world.gates, json::parse(R"({"metadata": {"namespace": "a", "name": "g"}, "spec":
      {"targets": [{"selector": {"apiVersion": "a.test/v1", "kind": "Widget", "name": "w"}}]}})"));
  const auto is_open = [&] { return says_opened(*world.gates.find("a", "g")); };
  const json::value widget = json::parse(R"({"metadata": {"namespace": "a", "name": "w"}})");
  world.start(world.process, {});
  world.loop.advance(1s);
  const Revision backup = world.database.revision();
  for (int i = 0; i < 10; ++i) {
    world.put(widgets, widget);
    world.remove(widgets, "a", "w");
  }
  world.loop.advance(1s);

  world.network.black_hole();
  world.network.restore(backup, 15s);
  world.loop.advance(16s);
  world.network.reset_stranded();
  ASSERT_FALSE(is_open());
  world.put(widgets, widget);
  EXPECT_TRUE(world.run_for(5s, is_open));
  EXPECT_EQ(world.finish(0, 0).failure, "");
}

}  // namespace
}  // namespace sim
