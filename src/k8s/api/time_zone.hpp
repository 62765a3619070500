#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include <cctz/time_zone.h>

namespace k8s {

inline constexpr std::size_t max_zone_bytes = 64;

/// The zone with this IANA name. No name reaches a file outside the zone database.
std::optional<cctz::time_zone> find_zone(std::string_view name);

}  // namespace k8s
