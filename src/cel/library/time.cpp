#include <charconv>

#include "cel/library/library.hpp"
#include "cel/library/text.hpp"
#include "k8s/api/duration.hpp"
#include "k8s/api/time_zone.hpp"
#include "k8s/api/timestamp.hpp"

namespace cel {
namespace {

Value timestamp_at(Nanos nanos) {
  // The years 1 to 9999.
  if (nanos < first_timestamp || nanos >= Nanos{253'402'300'800} * billion) {
    return Value::error("the timestamp is out of range");
  }
  return Value::of_nanos(nanos, Type::Timestamp);
}

Value duration_of(Nanos nanos) {
  if (nanos != static_cast<std::int64_t>(nanos))
    return Value::error("the duration is out of range");
  return Value::of_nanos(nanos, Type::Duration);
}

/// The nanoseconds past the last whole second.
std::int64_t fraction_of(Value timestamp) {
  return static_cast<std::int64_t>((timestamp.nanos() % billion + billion) % billion);
}

cctz::time_point<cctz::seconds> second_of(Value timestamp) {
  return cctz::time_point<cctz::seconds>(cctz::seconds(timestamp.integer()));
}

Value parse_timestamp(const Call& call) {
  const std::string_view text = call[0].text();
  call.context.charge(50 + text.size());
  const auto time = k8s::parse_time(text);
  if (!time) return Value::error("the string is not an RFC 3339 time");
  // `time` stops at microseconds, so the fraction is read again. It follows the 19th byte.
  Nanos nanos = Nanos{floor<std::chrono::seconds>(*time).time_since_epoch().count()} * billion;
  std::int64_t place = billion;
  for (std::size_t at = 20; text[19] == '.' && text[at] >= '0' && text[at] <= '9'; ++at) {
    nanos += (text[at] - '0') * (place /= 10);
  }
  return timestamp_at(nanos);
}

Value parse_duration(const Call& call) {
  call.context.charge(5 + 2 * call[0].size());
  const auto length = k8s::parse_duration(call[0].text());
  return length ? duration_of(length->count()) : Value::error("the string is no duration");
}

/// The seconds in an offset such as `+05:30`.
std::optional<int> parse_offset(std::string_view text) {
  const int sign = text.starts_with('-') ? -1 : 1;
  if (sign < 0 || text.starts_with('+')) text.remove_prefix(1);
  unsigned hours = 0;
  unsigned minutes = 0;
  const char* colon = std::from_chars(text.begin(), text.end(), hours).ptr;
  if (text.size() > 5 || colon == text.begin() || text.end() - colon != 3 || *colon != ':' ||
      std::from_chars(colon + 1, text.end(), minutes).ptr != text.end() || hours > 23 ||
      minutes > 59) {
    return std::nullopt;
  }
  return sign * static_cast<int>(hours * 3600 + minutes * 60);
}

/// The receiver on the clocks of the zone that the call names, or of UTC.
std::optional<cctz::civil_second> civil_time(const Call& call) {
  call.context.charge(10);
  const std::string_view name =
      call.args.size() > 1 && call[1].size() > 0 ? call[1].text() : "+00:00";
  if (name.size() > k8s::max_zone_bytes) return std::nullopt;
  if (const auto offset = parse_offset(name)) {
    return cctz::convert(second_of(call[0]), cctz::utc_time_zone()) + *offset;
  }
  // Finding a zone looks at a file, and the first time reads it.
  call.context.charge(2'000);
  const auto zone = k8s::find_zone(name);
  return zone ? std::optional(cctz::convert(second_of(call[0]), *zone)) : std::nullopt;
}

using Civil = const cctz::civil_second&;

/// Adds a method that gives a part of a timestamp, with and without a zone.
template <auto part>
void add_getter(Overloads& all, std::string_view name) {
  const auto get = [](const Call& call) {
    const auto time = civil_time(call);
    return time ? Value::of_int(part(*time)) : Value::error("no such time zone");
  };
  all.push_back({name, {Type::Timestamp}, get});
  all.push_back({name, {Type::Timestamp, Type::String}, get});
}

Value timestamp_milliseconds(const Call& call) {
  if (!civil_time(call)) return Value::error("no such time zone");
  return Value::of_int(fraction_of(call[0]) / 1'000'000);
}

template <std::int64_t unit>
Value whole_units(const Call& call) {
  return Value::of_int(static_cast<std::int64_t>(call[0].nanos() / unit));
}

template <Value (*make)(Nanos), int sign>
Value add_times(const Call& call) {
  return make(call[0].nanos() + sign * call[1].nanos());
}

}  // namespace

std::string timestamp_text(Value timestamp) {
  std::string fraction = std::to_string(billion + fraction_of(timestamp));
  fraction.front() = '.';
  fraction.erase(fraction.find_last_not_of(".0") + 1);
  return cctz::format("%E4Y-%m-%dT%H:%M:%S", second_of(timestamp), cctz::utc_time_zone()) +
         fraction + "Z";
}

Overloads time_functions() {
  using enum Type;
  Overloads all{
      {"timestamp", {String}, parse_timestamp},
      {"timestamp", {Int}, [](const Call& call) { return timestamp_at(call[0].nanos()); }},
      {"duration", {String}, parse_duration},
      {"int", {Timestamp}, [](const Call& call) { return Value::of_int(call[0].integer()); }},
      {"int", {Duration}, whole_units<1>},
      {"+", {Timestamp, Duration}, add_times<timestamp_at, 1>},
      {"+", {Duration, Timestamp}, add_times<timestamp_at, 1>},
      {"+", {Duration, Duration}, add_times<duration_of, 1>},
      {"-", {Timestamp, Duration}, add_times<timestamp_at, -1>},
      {"-", {Timestamp, Timestamp}, add_times<duration_of, -1>},
      {"-", {Duration, Duration}, add_times<duration_of, -1>},
      {".getHours", {Duration}, whole_units<3600 * billion>},
      {".getMinutes", {Duration}, whole_units<60 * billion>},
      {".getSeconds", {Duration}, whole_units<billion>},
      {".getMilliseconds", {Duration}, whole_units<1'000'000>},
      {".getMilliseconds", {Timestamp}, timestamp_milliseconds},
      {".getMilliseconds", {Timestamp, String}, timestamp_milliseconds},
  };
  add_getter<[](Civil time) { return time.year(); }>(all, ".getFullYear");
  add_getter<[](Civil time) { return time.month() - 1; }>(all, ".getMonth");
  add_getter<[](Civil time) { return time.day(); }>(all, ".getDate");
  add_getter<[](Civil time) { return time.day() - 1; }>(all, ".getDayOfMonth");
  add_getter<[](Civil time) { return cctz::get_yearday(cctz::civil_day(time)) - 1; }>(
      all, ".getDayOfYear");
  // cctz starts the week on Monday, and CEL on Sunday.
  add_getter<[](Civil time) {
    return (static_cast<int>(cctz::get_weekday(cctz::civil_day(time))) + 1) % 7;
  }>(all, ".getDayOfWeek");
  add_getter<[](Civil time) { return time.hour(); }>(all, ".getHours");
  add_getter<[](Civil time) { return time.minute(); }>(all, ".getMinutes");
  add_getter<[](Civil time) { return time.second(); }>(all, ".getSeconds");
  return all;
}

}  // namespace cel
