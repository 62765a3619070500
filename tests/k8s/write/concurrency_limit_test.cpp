#include "k8s/write/concurrency_limit.hpp"

#include <gtest/gtest.h>

namespace k8s {
namespace {

using namespace std::chrono_literals;

/// A server that works on one write at a time, for 4 ms, and is kept as busy as the limit allows.
struct ConcurrencyLimitTest : testing::Test {
  void run(reactor::Duration span, reactor::Duration distance) {
    for (const reactor::Instant end = now + span; now < end;) {
      const std::size_t count = limit.value();
      const reactor::Instant sent = now;
      now += std::max<reactor::Duration>(distance + 4ms, 4ms * static_cast<int>(count));
      for (std::size_t i = 0; i < count; ++i) limit.succeeded({sent, now, count});
    }
  }

  ConcurrencyLimit limit{112};
  reactor::Instant now;
};

TEST_F(ConcurrencyLimitTest, ANearServerThatIsBusyKeepsItNearEight) {
  limit.succeeded({now, now + 4ms, 1});
  run(50s, 0ms);
  EXPECT_EQ(limit.value(), 9);
}

TEST_F(ConcurrencyLimitTest, ItDoesNotCreepUpWhenEveryWriteHasWaited) {
  for (int i = 0; i < 100; ++i) {
    run(10s, 0ms);
    ASSERT_LE(limit.value(), 8 + 15);
  }
}

TEST_F(ConcurrencyLimitTest, ItCoversTheWayToADistantServerUpToItsCeiling) {
  run(1s, 200ms);
  EXPECT_GE(limit.value(), 32);
  run(5s, 200ms);
  EXPECT_EQ(limit.value(), 8 + 2 * 51 - 1);
  run(100s, 2s);
  EXPECT_EQ(limit.value(), 112);
  limit.succeeded({now, now + 4ms, 1});
  run(2s, 0ms);
  EXPECT_EQ(limit.value(), 9);
}

TEST_F(ConcurrencyLimitTest, AFewWritesThatHangChangeNothing) {
  run(5s, 100ms);
  const std::size_t before = limit.value();
  for (int i = 0; i < 500; ++i) {
    limit.succeeded({now - (i % 4 == 0 ? 10s : 4ms * static_cast<int>(before)), now, before});
  }
  EXPECT_EQ(limit.value(), before);
}

TEST_F(ConcurrencyLimitTest, TooManyRequestsHalvesItOnceForEachRoundAndItRecoversSlowly) {
  run(5s, 156ms);
  ASSERT_EQ(limit.value(), 87);
  for (int i = 0; i < 87; ++i) limit.throttled({now, now + 1ms, 87});
  EXPECT_EQ(limit.value(), 43);
  for (int i = 0; i < 10; ++i) {
    now += 1s;
    limit.throttled({now, now + 1ms, 1});
  }
  EXPECT_EQ(limit.value(), 2);
  run(1600ms, 156ms);
  EXPECT_EQ(limit.value(), 12);
  run(30s, 156ms);
  EXPECT_EQ(limit.value(), 87);
}

}  // namespace
}  // namespace k8s
