#include "targets/spec/field.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "k8s/api/duration.hpp"
#include "reactor/text.hpp"

namespace targets {
namespace {

constexpr std::size_t max_unknown_fields_named = 32;

std::string_view type_in_words(const boost::json::value& value) {
  if (value.is_object()) return "a map";
  if (value.is_array()) return "a list";
  if (value.is_string()) return "a string";
  if (value.is_bool()) return "a boolean";
  return value.is_null() ? "null" : "a number";
}

/// How many insertions, deletions, replacements and swaps apart they are, ignoring letter case.
std::size_t spelling_distance(std::string_view a, std::string_view b) {
  const auto same = [&](std::size_t i, std::size_t j) {
    return (a[i - 1] | ' ') == (b[j - 1] | ' ');
  };
  std::vector<std::size_t> table((a.size() + 1) * (b.size() + 1));
  const auto at = [&](std::size_t i, std::size_t j) -> std::size_t& {
    return table[i * (b.size() + 1) + j];
  };
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      at(i, j) = i + j;
      if (i == 0 || j == 0) continue;
      at(i, j) = std::min(std::min(at(i - 1, j), at(i, j - 1)) + 1,
                          at(i - 1, j - 1) + (same(i, j) ? 0 : 1));
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
        at(i, j) = std::min(at(i, j), at(i - 2, j - 2) + 1);
      }
    }
  }
  return table.back();
}

/// `a, b or c`.
std::string alternatives(Field::Names options) {
  std::string out;
  for (const std::string_view& option : options) {
    if (!out.empty()) out += &option + 1 == options.end() ? " or " : ", ";
    out += option;
  }
  return out;
}

/// `/spec/targets/0/name` as `spec.targets[0].name`.
std::string path_of_pointer(std::string_view pointer) {
  std::string out;
  while (!pointer.empty()) {
    const std::string_view token = pointer.substr(1, pointer.find('/', 1) - 1);
    pointer.remove_prefix(token.size() + 1);
    if (!token.empty() && token.find_first_not_of("0123456789") == std::string_view::npos) {
      out += fmt::format("[{}]", token);
      continue;
    }
    if (!out.empty()) out += '.';
    for (std::size_t i = 0; i < token.size(); ++i) {
      const bool escaped = token[i] == '~' && i + 1 < token.size();
      out += escaped && token[++i] == '1' ? '/' : token[escaped ? i - 1 : i];
    }
  }
  return reactor::shorten(reactor::printable(out), 200);
}

}  // namespace

Field::Field(const boost::json::value& root, Problems& problems)
    : value_(&root), problems_(&problems) {}

Field::Field(const Field& parent, const boost::json::value* value, std::string_view key,
             std::optional<std::size_t> index)
    : value_(value), problems_(parent.problems_), parent_(&parent), key_(key), index_(index) {}

Field Field::operator[](std::string_view key) const& {
  const auto* members = value().if_object();
  return {*this, members != nullptr ? members->if_contains(key) : nullptr, key, std::nullopt};
}

Field Field::operator[](std::size_t index) const& {
  const auto* items = value().if_array();
  return {*this, items != nullptr ? items->if_contains(index) : nullptr, {}, index};
}

const boost::json::value& Field::value() const {
  static const boost::json::value missing;
  return value_ != nullptr ? *value_ : missing;
}

// The API server drops a null field, but refuses a null item.
bool Field::present() const { return value_ != nullptr && (index_ || !value_->is_null()); }

bool Field::is_null() const { return value_ != nullptr && value_->is_null(); }

bool Field::blank() const {
  return !present() || (value_->is_string() && value_->get_string().empty());
}

std::string Field::pointer() const {
  if (parent_ == nullptr) return {};
  std::string out = parent_->pointer() + '/';
  if (index_) return out + std::to_string(*index_);
  for (const char c : key_) {
    if (c == '~' || c == '/') {
      out += c == '~' ? "~0" : "~1";
    } else {
      out += c;
    }
  }
  return out;
}

void Field::error(std::string message) const {
  problems_->push_back({pointer(), std::move(message), false});
}

void Field::warn(std::string message) const {
  problems_->push_back({pointer(), std::move(message), true});
}

void Field::wrong_type(std::string_view expected) const {
  if (present()) error(fmt::format("must be {}, not {}", expected, type_in_words(*value_)));
}

bool Field::require() const {
  if (!present()) error("is required");
  return present();
}

bool Field::object(Names known) const {
  if (!value().is_object()) {
    wrong_type("a map");
    return false;
  }
  std::size_t unknown = 0;
  for (const auto& member : value_->get_object()) {
    const std::string_view key = member.key();
    if (std::ranges::find(known, key) != known.end()) continue;
    if (++unknown > max_unknown_fields_named) {
      error("has still more unknown fields");
      break;
    }
    std::string hint = suggestion(key, known);
    if (hint.empty() && known.size() != 0) hint = "; expected " + alternatives(known);
    (*this)[key].error(fmt::format("unknown field {}{}", quote(key), hint));
  }
  return true;
}

bool Field::map(std::size_t limit) const {
  if (!value().is_object()) {
    wrong_type("a map");
    return false;
  }
  const std::size_t size = value_->get_object().size();
  if (size > limit) error(fmt::format("has {} entries; the limit is {}", size, limit));
  return size <= limit;
}

std::size_t Field::list(std::size_t limit) const {
  if (!value().is_array()) {
    wrong_type("a list");
    return 0;
  }
  const std::size_t size = value_->get_array().size();
  if (size > limit) error(fmt::format("has {} items; the limit is {}", size, limit));
  return std::min(size, limit);
}

std::optional<std::string_view> Field::string(std::size_t max_bytes) const {
  if (value().is_bool() || value().is_number()) {
    error(fmt::format("must be a string, not {}: put it in quotes", type_in_words(*value_)));
    return std::nullopt;
  }
  if (!value().is_string()) {
    wrong_type("a string");
    return std::nullopt;
  }
  const std::string_view text = value_->get_string();
  if (text.size() <= max_bytes) return text;
  error(fmt::format("is {} bytes long; the limit is {}", text.size(), max_bytes));
  return std::nullopt;
}

std::optional<std::string_view> Field::name(bool (*valid)(std::string_view),
                                            std::string_view expected) const {
  const auto text = string(std::string_view::npos);
  if (!text || valid(*text)) return text;
  error(fmt::format("{} is not {}", quote(*text), expected));
  return std::nullopt;
}

std::optional<std::size_t> Field::choice(Names options) const {
  const auto text = string(std::string_view::npos);
  if (!text) return std::nullopt;
  const auto* found = std::ranges::find(options, *text);
  if (found != options.end()) return found - options.begin();
  error(fmt::format("{} is not {}{}", quote(*text), alternatives(options),
                    suggestion(*text, options)));
  return std::nullopt;
}

std::optional<std::int64_t> Field::integer(std::int64_t least, std::int64_t most) const {
  if (!value().is_number()) {
    wrong_type("a whole number");
    return std::nullopt;
  }
  const auto number = value_->to_number<double>();
  if (number >= static_cast<double>(least) && number <= static_cast<double>(most) &&
      std::floor(number) == number) {
    return static_cast<std::int64_t>(number);
  }
  error(fmt::format("must be a whole number from {} to {}", least, most));
  return std::nullopt;
}

std::optional<reactor::Duration> Field::duration(reactor::Duration least) const {
  if (!value().is_string()) {
    wrong_type("a duration such as 90s");
    return std::nullopt;
  }
  const auto text = string(64);
  if (!text) return std::nullopt;
  const auto length = k8s::parse_duration(*text);
  if (!length) {
    error(quote(*text) + " is not a duration such as 90s or 1h30m (units: ns, us, ms, s, m, h)");
  } else if (*length < least) {
    error("must be at least " + k8s::format_duration(least));
    return std::nullopt;
  }
  return length;
}

bool Field::boolean() const {
  if (value().is_bool()) return value_->get_bool();
  wrong_type("true or false");
  return false;
}

std::string quote(std::string_view text) {
  return '"' + reactor::printable(reactor::shorten(text, 80)) + '"';
}

std::string suggestion(std::string_view text, std::span<const std::string_view> options) {
  if (text.size() > 64) return {};
  std::string_view best;
  std::size_t least = std::clamp<std::size_t>(text.size() / 3, 1, 3) + 1;
  for (const std::string_view option : options) {
    if (option.size() >= text.size() + least) continue;
    const std::size_t distance = spelling_distance(text, option);
    if (distance >= least) continue;
    least = distance;
    best = option;
  }
  return best.empty() ? std::string() : fmt::format("; did you mean {}?", quote(best));
}

bool has_errors(const Problems& problems) {
  return !std::ranges::all_of(problems, &Problem::warning);
}

std::string describe_errors(const Problems& problems, std::size_t max_bytes) {
  constexpr std::size_t room_for_count = 24;
  std::string out;
  std::size_t left_out = 0;
  for (const Problem& problem : problems) {
    if (problem.warning) continue;
    const std::string one = path_of_pointer(problem.pointer) + ": " + problem.message;
    if (out.empty()) {
      out = one;
    } else if (left_out == 0 && out.size() + one.size() + room_for_count <= max_bytes) {
      out += "; " + one;
    } else {
      ++left_out;
    }
  }
  if (left_out > 0) out += fmt::format("; and {} more", left_out);
  return reactor::shorten(out, max_bytes);
}

}  // namespace targets
