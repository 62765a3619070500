#include "gates/spec/cron.hpp"

#include <gtest/gtest.h>

#include "gates/spec/window.hpp"
#include "k8s/api/time_zone.hpp"
#include "k8s/api/timestamp.hpp"

namespace gates {
namespace {

TEST(Cron, GivesTheNextTimeOrSaysWhatIsWrong) {
  // From Monday 2024-06-03 at 10:30.
  const LocalMinute from =
      std::chrono::local_days(std::chrono::year(2024) / 6 / 3) + std::chrono::minutes(10 * 60 + 30);
  const char* const rows[][2] = {
      {"* * * * *", "2024-06-03T10:30"},
      {" 29\t10 ? * ? ", "2024-06-04T10:29"},
      {"5/20 * * * *", "2024-06-03T10:45"},
      {"10-25/7,3 9-17/4 * * *", "2024-06-03T13:03"},
      {"0 0 * * 0", "2024-06-09T00:00"},
      {"0 0 * * 7", "2024-06-09T00:00"},
      {"0 0 * * Fri-SUN/2", "2024-06-07T00:00"},
      {"0 0 * * 1/6", "2024-06-10T00:00"},
      {"0 0 */2 * sun", "2024-06-05T00:00"},
      {"0 0 */1 * sun", "2024-06-09T00:00"},
      {"0 0 31 * *", "2024-07-31T00:00"},
      {"0 0 29 FEB *", "2028-02-29T00:00"},
      {"0 0 30 2 mon", "2025-02-03T00:00"},
      {"@hourly", "2024-06-03T11:00"},
      {"@daily", "2024-06-04T00:00"},
      {"@weekly", "2024-06-09T00:00"},
      {"@monthly", "2024-07-01T00:00"},
      {"@yearly", "2025-01-01T00:00"},
      {"", "has 0 fields"},
      {"60 24 * * *", "the minute \"60\" is not within 0-59, and the hour \"24\" is not within"},
      {"0 0 0 * *", "the day of the month \"0\" is not within 1-31"},
      {"0 0 * * 8", "the day of the week \"8\" is not within 0-7"},
      {"1,,2 * * * *", "the minute \"\" is not within"},
      {"*/0 * * * *", "the minute \"*/0\" needs a step from 1 to 60"},
      {"*/90 * * * *", "the minute \"*/90\" needs a step"},
      {"0 22-2 * * *", "the hour \"22-2\" runs backwards"},
      {"0 0 30,31 2 *", "names a date that never occurs"},
      {"@every 1h", "\"@every 1h\" is not @yearly"},
      {"CRON_TZ=UTC 0 0 * * *", "give the zone in timeZone"},
  };
  for (const auto& [text, want] : rows) {
    const auto cron = parse_cron(text);
    const std::string got =
        cron ? k8s::format_time(reactor::WallTime(cron->next(from).time_since_epoch()))
             : cron.error().message;
    EXPECT_TRUE(got.starts_with(want)) << text << ": " << got;
  }
}

TEST(Zone, IsFoundOnlyByItsIanaName) {
  for (const char* name :
       {"UTC", "Etc/GMT+5", "America/Argentina/La_Rioja", "EST5EDT", "America/Port-au-Prince"}) {
    EXPECT_TRUE(k8s::find_zone(name)) << name;
  }
  for (const char* name :
       {"", "Local", "localtime", "Europe", "Europe/", "europe/berlin", "/usr/share/zoneinfo/UTC",
        "Europe/../UTC", "file:UTC", "right/UTC", "Fixed/UTC+01:00:00", "Europe//Berlin"}) {
    EXPECT_FALSE(k8s::find_zone(name)) << name;
  }
}

}  // namespace
}  // namespace gates
