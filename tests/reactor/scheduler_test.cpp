#include "reactor/scheduler.hpp"

#include <gtest/gtest.h>

namespace reactor {
namespace {

using namespace std::chrono_literals;

struct CallJob final : Scheduler::Job {
  explicit CallJob(std::function<void()> work) : call(std::move(work)) {}
  void run() override { call(); }
  std::function<void()> call;
};

TEST(Scheduler, ALaneOverItsShareTakesStepsOnlyInItsJobsUntilItHasRested) {
  Loop loop(Loop::Simulated{});
  Scheduler scheduler(loop);
  int steps = 0;
  const auto step_in = [&](const char* lane) { return scheduler.try_step(lane, [&] { ++steps; }); };
  scheduler.charge("noisy", 1h);
  EXPECT_FALSE(step_in("noisy"));
  EXPECT_TRUE(step_in("quiet"));

  CallJob job([&] { step_in("noisy"); });
  scheduler.submit("noisy", job);
  loop.advance(250ms);
  EXPECT_TRUE(step_in("noisy"));
  EXPECT_EQ(steps, 3);
}

TEST(Scheduler, ManyLanesWithinTheirSharesCannotFillOneTurn) {
  Loop loop(Loop::Simulated{});
  Scheduler scheduler(loop);
  for (int lane = 0; lane < 20; ++lane) scheduler.charge(std::to_string(lane), 1ms);
  EXPECT_FALSE(scheduler.try_step("another", [] {}));
}

TEST(Scheduler, AHeavyLaneGivesWayButIsNotStarved) {
  Loop loop(Loop::Simulated{});
  Scheduler scheduler(loop);
  int heavy_runs = 0;
  int light_runs = 0;
  CallJob heavy([&] { ++heavy_runs; });
  CallJob light([&] { ++light_runs; });
  for (int round = 1; round <= 1000; ++round) {
    scheduler.charge("noisy", 1s);
    scheduler.submit("noisy", heavy);
    scheduler.submit("quiet", light);
    loop.advance(1ms);
    ASSERT_EQ(light_runs, round);
    if (round == 5) EXPECT_EQ(heavy_runs, 0);
  }
  EXPECT_GT(heavy_runs, 400);
}

}  // namespace
}  // namespace reactor
