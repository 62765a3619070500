#include "gates/decide/streak.hpp"

#include <gtest/gtest.h>

namespace gates {
namespace {

using namespace std::chrono_literals;

// One letter a second: True, False, Unknown, a forgivable Sync, or Inherited. Serving takes 2s.
TEST(Streak, CountsFromTheLastBreak) {
  const std::pair<std::string_view, reactor::Duration> cases[] = {
      {"F", 0s},    {"TTT", 3s},  {"TTTFT", 1s}, {"TTTUT", 1s},
      {"TST", 1s},  {"TTST", 4s}, {"SST", 1s},   {"IST", reactor::Duration::max()},
      {"ISFT", 1s}, {"IU", 0s},
  };
  const Spec spec{.consolidation_count = 3, .consolidation_delay = 1s};
  for (const auto& [script, expected] : cases) {
    Streak streak;
    reactor::Instant now;
    for (const char letter : script) {
      using enum k8s::Truth;
      if (letter == 'I') {
        streak.inherit();
      } else {
        const k8s::Truth truth = letter == 'T' ? True : letter == 'F' ? False : Unknown;
        streak.observe(spec, truth, letter == 'S', now);
      }
      now += 1s;
    }
    EXPECT_EQ(streak.length(now).count(), expected.count()) << script;
  }
}

}  // namespace
}  // namespace gates
