#include "gates/decide/calendar.hpp"

#include <algorithm>
#include <random>

#include <gtest/gtest.h>

#include "k8s/api/time_zone.hpp"
#include "k8s/api/timestamp.hpp"

namespace gates {
namespace {

using namespace std::chrono_literals;

Window allow(std::string_view schedule, std::chrono::seconds duration, const char* zone = "UTC") {
  const auto cron = parse_cron(schedule);
  EXPECT_TRUE(cron) << schedule;
  return {*cron, duration, k8s::find_zone(zone).value()};
}

Window deny(std::string_view schedule, std::chrono::seconds duration, const char* zone = "UTC") {
  Window window = allow(schedule, duration, zone);
  window.deny = true;
  return window;
}

std::chrono::sys_seconds utc_minute(const std::string& text) {
  return std::chrono::floor<std::chrono::seconds>(k8s::parse_time(text + ":00Z").value());
}

TEST(Windows, AreOpenOrClosedUntilTheNextBoundary) {
  const char* const york = "America/New_York";
  const struct {
    std::vector<Window> windows;
    const char* now;
    bool open;
    const char* until;
  } rows[] = {
      {{allow("0 10 * * *", 2h, york)}, "2026-07-01T14:30", true, "2026-07-01T16:00"},
      {{allow("0 10 * * *", 2h, york)}, "2026-01-15T14:30", false, "2026-01-15T15:00"},
      {{deny("0 18 * * *", 1h)}, "2026-07-01T18:13", false, "2026-07-01T19:00"},
      {{allow("0 9 * * MON-THU", 8h), allow("0 9 * * FRI", 5h)},
       "2024-06-04T10:00",
       true,
       "2024-06-04T17:00"},
      {{allow("0 9 * * *", 8h), deny("0 15 * * *", 1h)},
       "2024-06-04T15:30",
       false,
       "2024-06-04T16:00"},
      {{deny("0 15 * * *", 1h)}, "2024-06-04T16:00", true, "2024-06-05T15:00"},
      {{allow("0 18 1-7 * TUE", 1h)}, "2024-06-03T18:00", true, "2024-06-03T19:00"},
      // The opening is the first moment that all windows allow, not the end of the freeze.
      {{allow("0 9 * * MON-FRI", 8h), deny("0 0 20 12 *", 336h)},
       "2026-12-21T10:00",
       false,
       "2027-01-04T09:00"},
      {{deny("* * * 12 *", 1min)}, "2026-12-01T00:00", false, "2027-01-01T00:00"},
      {{allow("0 0 29 2 *", 1h, york)}, "2096-03-01T00:00", false, "2104-02-29T05:00"},
      // 02:30 is skipped, so it starts at 03:00; 01:30 is repeated, so it starts twice.
      {{allow("30 2 * * *", 10min, york)}, "2026-03-08T06:00", false, "2026-03-08T07:00"},
      {{allow("30 2 * * *", 10min, york)}, "2026-03-08T07:00", true, "2026-03-08T07:10"},
      {{allow("30 1 * * *", 10min, york)}, "2026-11-01T05:40", false, "2026-11-01T06:30"},
      {{allow("@daily", 1h, "America/Sao_Paulo")}, "2018-11-03T12:00", false, "2018-11-04T03:00"},
  };
  for (const auto& row : rows) {
    const WindowState state = windows_at(row.windows, utc_minute(row.now));
    EXPECT_EQ(state.open, row.open) << row.now;
    EXPECT_TRUE(state.changes) << row.now;
    EXPECT_EQ(k8s::format_time(*state.until), std::string(row.until) + ":00Z");
  }
}

TEST(Windows, ThatNeverChangeEndTheSearchAndAskToBeLookedAtLater) {
  const auto now = utc_minute("2026-01-01T12:00");
  const std::pair<std::vector<Window>, bool> rows[] = {
      {std::vector(max_windows, allow("* * * * *", max_window_duration, "Europe/Berlin")), true},
      {std::vector(max_windows, deny("* * * * *", 1min)), false},
      {{allow("0 9 * * *", 1h), deny("0 9 * * *", 1h)}, false},
  };
  for (const auto& [windows, open] : rows) {
    const WindowState state = windows_at(windows, now);
    EXPECT_TRUE(state.open == open && !state.changes && *state.until > now + 24h * 20);
  }
}

/// Whether it starts at this minute, from nothing but the zone's clock.
bool starts_at_minute(const Window& window, std::chrono::sys_seconds time) {
  const Cron& cron = window.schedule;
  const cctz::civil_minute shown(cctz::convert(time, window.zone));
  const cctz::civil_minute before(cctz::convert(time - 1min, window.zone));
  for (auto at = std::min(shown, before + 1); at <= shown; ++at) {
    const auto has = [](std::uint64_t bits, int n) { return (bits >> n & 1U) != 0; };
    if (!has(cron.minutes, at.minute()) || !has(cron.hours, at.hour())) continue;
    const bool date = has(cron.days, at.day());
    const bool weekday =
        has(cron.weekdays, (static_cast<int>(cctz::get_weekday(cctz::civil_day(at))) + 1) % 7);
    if (has(cron.months, at.month()) && (cron.either_day ? date || weekday : date && weekday)) {
      return true;
    }
  }
  return false;
}

/// For each of `count` minutes from `from`: whether the windows are open.
std::vector<bool> open_by_minute(const std::vector<Window>& windows, std::chrono::sys_seconds from,
                                 int count) {
  std::vector<bool> allowed(count, std::ranges::all_of(windows, &Window::deny));
  std::vector<bool> denied(count);
  for (const Window& window : windows) {
    const auto length = static_cast<int>(window.duration / 1min);
    for (int i = -length, left = 0; i < count; ++i, --left) {
      if (starts_at_minute(window, from + i * 1min)) left = length;
      if (i >= 0 && left > 0) (window.deny ? denied : allowed)[i] = true;
    }
  }
  for (int i = 0; i < count; ++i) allowed[i] = allowed[i] && !denied[i];
  return allowed;
}

TEST(WindowsProperty, TheNextBoundaryAgreesWithAMinuteByMinuteSearch) {
  // The clocks change on each of these days: by half an hour on Lord Howe, a whole day on Samoa.
  const char* const changes[][2] = {
      {"America/New_York", "2026-03-08"},    {"America/New_York", "2026-11-01"},
      {"Europe/Berlin", "2026-03-29"},       {"Europe/Berlin", "2050-10-30"},
      {"Australia/Lord_Howe", "2026-04-04"}, {"Australia/Lord_Howe", "2026-10-03"},
      {"America/Sao_Paulo", "2018-02-18"},   {"America/Sao_Paulo", "2018-11-04"},
      {"Pacific/Apia", "2011-12-30"},
  };
  std::mt19937 random(3);
  const auto any = [&](std::initializer_list<const char*> options) {
    return std::string(options.begin()[random() % options.size()]) + ' ';
  };
  constexpr int minutes = 2 * 24 * 60;
  int boundaries = 0;
  for (int round = 0; round < 180; ++round) {
    const auto& [zone, day] = changes[round % std::size(changes)];
    std::vector<Window> windows;
    for (auto count = random() % 3 + 1; count > 0; --count) {
      std::string schedule = any({"*", "0", "30", "*/20", "15-45", "0,59"});
      schedule += any({"*", "0", "1", "2", "3", "1-3", "23", "*/2", "0,2,23"});
      schedule += any({"* * *", "* * *", "* * SUN", "*/2 * *", "1,4,30 * SAT"});
      const int lengths[] = {1, 10, 20, 30, 59, 60, 61, 120, 1440};
      windows.push_back(allow(schedule, lengths[random() % std::size(lengths)] * 1min, zone));
      windows.back().deny = random() % 3 == 0;
    }
    const auto from = utc_minute(std::string(day) + "T00:00") - 12h;
    const std::vector<bool> open = open_by_minute(windows, from, minutes);
    for (int at = 0; at < minutes; at += static_cast<int>(random() % 90) + 1) {
      int change = at;
      while (change < minutes && open[change] == open[at]) ++change;
      const WindowState state = windows_at(windows, from + at * 1min + (at % 60) * 1s);
      ASSERT_EQ(state.open, open[at]) << "round " << round << ", minute " << at;
      ASSERT_EQ(std::min<std::int64_t>((*state.until - from) / 1min, minutes), change)
          << "round " << round << ", minute " << at;
      if (change == minutes) break;
      ASSERT_TRUE(state.changes);
      ++boundaries;
    }
  }
  EXPECT_GT(boundaries, 3000);
}

}  // namespace
}  // namespace gates
