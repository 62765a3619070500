#include "targets/spec/field.hpp"

#include <gtest/gtest.h>

namespace targets {
namespace {

TEST(Field, DescribesMistakesByPathAndCountsThoseLeftOut) {
  const Problems problems{{"/spec/targets/0/a~1b~0", "is wrong"},
                          {"/spec/x", "is odd", true},
                          {"/spec/latch", std::string(60, 'x')}};
  EXPECT_EQ(describe_errors(problems, 80), "spec.targets[0].a/b~: is wrong; and 1 more");
}

}  // namespace
}  // namespace targets
