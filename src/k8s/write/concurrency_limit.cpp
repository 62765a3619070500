#include "k8s/write/concurrency_limit.hpp"

#include <algorithm>
#include <cmath>

namespace k8s {

namespace {

/// The way to the server may get longer, so the quickest write is forgotten after this long.
constexpr reactor::Duration quickest_lifetime = std::chrono::minutes(1);
constexpr std::size_t least_when_throttled = 2;

}  // namespace

std::size_t ConcurrencyLimit::value() const { return std::min({wanted_, tolerated_, most_}); }

void ConcurrencyLimit::succeeded(const Sample& write) {
  if (write.answered >= measuring_since_ + quickest_lifetime) {
    // Measured under the present load, it would include the queue, and the limit would creep up.
    wanted_ = backlog;
    quickest_ = reactor::Duration::max();
    measuring_since_ = write.answered;
    round_.clear();
  }
  if (write.sent < measuring_since_ && write.in_flight > backlog) return;
  quickest_ = std::min(quickest_, write.answered - write.sent);
  round_.push_back(write);
  if (round_.size() < value()) return;

  const auto under_way = [this](const Sample& one) {
    const std::chrono::duration<double> took = one.answered - one.sent;
    return static_cast<double>(one.in_flight) * (took > quickest_ ? quickest_ / took : 1.0);
  };
  // The median, so that a few writes behind a slow webhook change nothing.
  const auto middle = round_.begin() + std::ssize(round_) / 2;
  std::ranges::nth_element(round_, middle, {}, under_way);
  // Twice that, because writes come back in bunches, and the server would idle between them. A near
  // server has about one under way, and needs no such margin.
  const double cover = std::max(2 * under_way(*middle) - 1, 0.0);
  wanted_ = backlog + static_cast<std::size_t>(std::lround(cover));
  tolerated_ = std::min(tolerated_ + 1, most_);
  round_.clear();
}

void ConcurrencyLimit::throttled(const Sample& write) {
  // Those that were in flight together are one sign, not many.
  if (write.sent <= halved_at_) return;
  halved_at_ = write.answered;
  tolerated_ = std::max(value() / 2, least_when_throttled);
  round_.clear();
}

}  // namespace k8s
