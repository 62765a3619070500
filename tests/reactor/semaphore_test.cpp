#include "reactor/semaphore.hpp"

#include <list>

#include <gtest/gtest.h>

namespace reactor {
namespace {

using namespace std::chrono_literals;

struct SemaphoreTest : testing::Test {
  /// Asks for one permit for each letter, which is its lane.
  void ask(std::string_view lanes, std::size_t weight = 1) {
    for (const char lane : lanes) {
      const auto note = [this, lane] { granted += lane; };
      if (permits.emplace_back(semaphore, std::string(1, lane), weight, note).is_held()) note();
    }
  }

  Loop loop{Loop::Simulated{}};
  Semaphore semaphore{loop, {.limit = 2, .ceiling = 6, .reserve = 2, .patience = 1s}};
  std::list<Semaphore::Permit> permits;
  std::string granted;
};

TEST_F(SemaphoreTest, OneLaneMayTakeTheLimitAndThenLanesTakeTurns) {
  ask("aaaabb");
  for (int i = 0; i < 3; ++i) {
    permits.pop_front();
    loop.advance(1ms);
  }
  EXPECT_EQ(granted, "aaaba");
}

TEST_F(SemaphoreTest, SlowLanesMakeWayUpToTheCeilingWhoseLastPermitsGoToNewLanes) {
  ask("aaaa");
  loop.advance(500ms);
  ask("bbbb");
  loop.advance(499ms);
  EXPECT_EQ(granted, "aa");
  loop.advance(1min);
  EXPECT_EQ(granted, "aabb");
  ask("ccddee");
  loop.advance(1min);
  EXPECT_EQ(granted, "aabbcd");
}

TEST_F(SemaphoreTest, AHeavyPermitFillsTheLimitUntilItsWeightIsCorrected) {
  ask("ab", 5);
  loop.advance(1ms);
  EXPECT_EQ(granted, "a");
  permits.front().set_weight(1);
  loop.advance(1ms);
  EXPECT_EQ(granted, "ab");
}

TEST_F(SemaphoreTest, OneThatGivesUpWaitingIsPassedOver) {
  ask("aacb");
  permits.pop_back();
  permits.pop_front();
  loop.advance(1min);
  EXPECT_EQ(granted, "aac");
}

}  // namespace
}  // namespace reactor
