#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <string_view>

#include "reactor/time.hpp"

namespace reactor {

/// Tells which lanes have lately taken more than their share of the loop's time.
class TimeShares {
 public:
  /// A lane may take `burst` at once, and then one part in `parts` of the time that passes.
  TimeShares(Duration burst, int parts) : burst_(burst), parts_(parts) {}

  bool is_over(std::string_view lane, Instant now) const {
    const auto found = within_at_.find(lane);
    return found != within_at_.end() && now < found->second;
  }

  void charge(std::string_view lane, Duration spent, Instant now) {
    const Instant rested = now - burst_ * parts_;
    if (now >= next_pruning_) {
      std::erase_if(within_at_, [&](const auto& entry) { return entry.second <= rested; });
      next_pruning_ = now + std::chrono::seconds(1);
    }
    auto found = within_at_.find(lane);
    if (found == within_at_.end()) found = within_at_.emplace(lane, rested).first;
    found->second = std::min(std::max(found->second, rested) + spent * parts_, now + max_debt);
  }

 private:
  /// A lane that stops is within its share again after this long, whatever it took.
  static constexpr Duration max_debt = std::chrono::milliseconds(250);

  Duration burst_;
  int parts_;
  /// When each lane is within its share again.
  std::map<std::string, Instant, std::less<>> within_at_;
  Instant next_pruning_ = Instant::min();
};

}  // namespace reactor
