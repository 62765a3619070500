#include "gates/spec/window.hpp"

#include <cstdlib>
#include <filesystem>
#include <string>

#include "k8s/api/duration.hpp"

namespace gates {
namespace {

constexpr std::size_t max_schedule_bytes = 512;
constexpr std::size_t max_zone_bytes = 64;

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

Cron parse_window_schedule(const targets::Field& field) {
  const auto text = field.require() ? field.string(max_schedule_bytes) : std::nullopt;
  if (!text) return {};
  const auto cron = parse_cron(*text);
  if (!cron) {
    field.error(cron.error().message);
    return {};
  }
  if (cron->either_day) {
    field.warn("sets both day fields, so a day needs to match only one of them, not both");
  }
  return *cron;
}

std::chrono::seconds parse_window_duration(const targets::Field& field) {
  const auto length = field.require() ? field.duration(std::chrono::seconds(1)) : std::nullopt;
  if (!length) return {};
  const auto seconds = std::chrono::floor<std::chrono::seconds>(*length);
  if (seconds != *length) field.error("must be a whole number of seconds");
  if (seconds > max_window_duration) {
    field.error("must be at most " + k8s::format_duration(max_window_duration));
  }
  return seconds;
}

cctz::time_zone parse_window_zone(const targets::Field& field) {
  const auto name = field.blank() ? std::nullopt : field.string(max_zone_bytes);
  if (!name) return cctz::utc_time_zone();
  const auto zone = find_zone(*name);
  if (!zone) field.error(targets::quote(*name) + " is not an IANA time zone such as Europe/London");
  return zone.value_or(cctz::utc_time_zone());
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

std::vector<Window> parse_windows(const targets::Field& list) {
  std::vector<Window> windows(list.list(max_windows));
  for (std::size_t i = 0; i < windows.size(); ++i) {
    const targets::Field item = list[i];
    if (!item.object({"schedule", "duration", "timeZone", "deny"})) continue;
    windows[i] = {
        .schedule = parse_window_schedule(item["schedule"]),
        .duration = parse_window_duration(item["duration"]),
        .zone = parse_window_zone(item["timeZone"]),
        .deny = item["deny"].boolean(),
    };
  }
  return windows;
}

}  // namespace gates
