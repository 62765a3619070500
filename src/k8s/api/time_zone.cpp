#include "k8s/api/time_zone.hpp"

#include <cstdlib>
#include <filesystem>
#include <string>

namespace k8s {
namespace {

/// Whether each part starts with a capital, as IANA's do. That rules out paths, cctz's own prefixes
/// such as `file:`, and `localtime`, whose meaning depends on the host.
bool looks_like_zone(std::string_view name) {
  char before = '/';
  for (const char c : name) {
    const bool later = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_' || c == '-' ||
                       c == '+' || c == '/';
    if ((c < 'A' || c > 'Z') && (before == '/' || !later)) return false;
    before = c;
  }
  return before != '/' && name.size() <= max_zone_bytes;
}

bool is_in_zone_database(std::string_view name) {
  const char* chosen = std::getenv("TZDIR");
  const std::filesystem::path database =
      chosen != nullptr && *chosen != '\0' ? chosen : "/usr/share/zoneinfo";
  std::error_code error;
  return std::filesystem::is_regular_file(database / name, error);
}

}  // namespace

std::optional<cctz::time_zone> find_zone(std::string_view name) {
  if (name == "UTC") return cctz::utc_time_zone();
  // cctz remembers for ever each name that it fails to load, so only real files get that far.
  if (!looks_like_zone(name) || !is_in_zone_database(name)) return std::nullopt;
  cctz::time_zone zone;
  if (!cctz::load_time_zone(std::string(name), &zone)) return std::nullopt;
  return zone;
}

}  // namespace k8s
