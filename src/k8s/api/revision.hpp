#pragma once

#include <charconv>
#include <chrono>
#include <cstdint>
#include <string_view>

namespace k8s {

/// A resourceVersion as a number, which orders the writes to one kind. Zero stands for a version
/// that is no number, as an aggregated API's may be.
using Revision = std::uint64_t;

/// A restore of etcd takes revisions back. None is over sooner than this.
inline constexpr std::chrono::seconds shortest_restore{10};

inline Revision to_revision(std::string_view resource_version) {
  const char* const end = resource_version.data() + resource_version.size();
  Revision revision = 0;
  return std::from_chars(resource_version.data(), end, revision).ptr == end ? revision : 0;
}

}  // namespace k8s
