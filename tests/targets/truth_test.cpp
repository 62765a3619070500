#include "targets/truth.hpp"

#include <gtest/gtest.h>

namespace targets {
namespace {

TEST(Truth, CountsAgainstTheThreshold) {
  const struct {
    std::optional<AtLeast> at_least;
    Tally tally;
    bool holds;
    bool failed;
  } rows[] = {
      {{}, {0, 0, 0}, false, false},        {{}, {3, 3, 0}, true, false},
      {{}, {3, 2, 0}, false, false},        {{}, {3, 2, 1}, false, true},
      {{{0, 50}}, {0, 0, 0}, false, false}, {{{0, 50}}, {3, 1, 1}, false, false},
      {{{0, 50}}, {3, 2, 1}, true, false},  {{{0, 50}}, {3, 1, 2}, false, true},
      {{{3, 50}}, {4, 2, 0}, false, false}, {{{3, 0}}, {2, 1, 1}, false, false},
  };
  for (const auto& row : rows) {
    const Target target{.at_least = row.at_least};
    const auto synced = k8s::Availability::Synced;
    EXPECT_EQ(truth_of(target, synced, row.tally) == Truth::True, row.holds) << &row - rows;
    EXPECT_EQ(has_failed(target, synced, row.tally), row.failed) << &row - rows;
  }
}

}  // namespace
}  // namespace targets
