#pragma once

#include <map>
#include <string>
#include <string_view>

namespace k8s {

/// Counts the kinds that are watched for each tenant, since each takes a connection. A tenant may
/// start one more only while it has fewer than are left. So the first can take half, the next half
/// of the rest, and so on: no tenant can leave the others with nothing.
class WatchQuota {
 public:
  explicit WatchQuota(std::size_t most) : left_(most) {}

  bool try_take(std::string_view tenant) {
    const auto found = taken_.find(tenant);
    if ((found == taken_.end() ? 0 : found->second) >= left_) return false;
    ++taken_[std::string(tenant)];
    --left_;
    return true;
  }

  void give_back(const std::string& tenant) {
    if (--taken_.at(tenant) == 0) taken_.erase(tenant);
    ++left_;
  }

 private:
  std::size_t left_;
  std::map<std::string, std::size_t, std::less<>> taken_;
};

}  // namespace k8s
