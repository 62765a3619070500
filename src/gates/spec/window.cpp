#include "gates/spec/window.hpp"

#include <string>

#include "k8s/api/duration.hpp"
#include "k8s/api/time_zone.hpp"

namespace gates {
namespace {

constexpr std::size_t max_schedule_bytes = 512;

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
  const auto name = field.blank() ? std::nullopt : field.string(k8s::max_zone_bytes);
  if (!name) return cctz::utc_time_zone();
  const auto zone = k8s::find_zone(*name);
  if (!zone) field.error(targets::quote(*name) + " is not an IANA time zone such as Europe/London");
  return zone.value_or(cctz::utc_time_zone());
}

}  // namespace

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
