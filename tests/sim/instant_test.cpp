#include <boost/json/parse.hpp>
#include <gtest/gtest.h>

#include "oracle.hpp"
#include "world.hpp"

namespace sim {
namespace {

using namespace std::chrono_literals;

/// Two objects hand over every millisecond, so that one always exists. The watches see none of it,
/// and two reads a moment apart can each find their object absent.
TEST(Instant, ObjectsThatAreNeverAbsentTogetherOpenNoGateThatNeedsBothAbsent) {
  const json::value object = json::parse(R"({"metadata": {"namespace": "a", "name": "x"}})");
  const json::value gate = json::parse(R"({"metadata": {"namespace": "a", "name": "g"}, "spec": {
      "latch": true, "expression": "!Target1 && !Target2", "targets": [
        {"selector": {"apiVersion": "a.test/v1", "kind": "Widget", "name": "x"}},
        {"selector": {"apiVersion": "a.test/v1", "kind": "Gadget", "name": "x"}}]}})");
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    World world(seed, false);
    Table* present = &world.database.define({{"a.test/v1", "Widget"}, "widgets", true});
    Table* absent = &world.database.define({{"a.test/v1", "Gadget"}, "gadgets", true});
    const auto is_open = [&] { return says_opened(*world.gates.find("a", "g")); };
    world.put(world.gates, gate);
    world.start(world.process, {});
    ASSERT_TRUE(world.run_for(5s, is_open));

    world.network.faults.lag = {{present, 1min}, {absent, 1min}};
    world.put(*present, object);
    world.remove(world.gates, "a", "g");
    world.put(world.gates, gate);
    for (int i = 0; i < 200; ++i) {
      world.put(*absent, object);
      world.remove(*present, "a", "x");
      std::swap(present, absent);
      world.loop.advance(1ms);
    }
    EXPECT_FALSE(is_open()) << "seed " << seed;
    EXPECT_EQ(world.finish(0, 0).failure, "");
  }
}

}  // namespace
}  // namespace sim
