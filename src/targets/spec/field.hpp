#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <boost/json/fwd.hpp>

#include "reactor/time.hpp"
#include "targets/spec/problem.hpp"

namespace targets {

/// A place in a manifest of any shape. Reading it as the wrong type records a Problem and gives
/// nothing, so a parser can carry on and report every mistake. Null counts as absent, as it does
/// for the API server. A Field must not outlive its parent.
class Field {
 public:
  using Names = std::initializer_list<std::string_view>;

  /// The root of a manifest.
  Field(const boost::json::value& root, Problems& problems);

  Field operator[](std::string_view key) const&;
  Field operator[](std::size_t index) const&;
  Field operator[](std::string_view key) const&& = delete;
  Field operator[](std::size_t index) const&& = delete;

  const boost::json::value& value() const;
  bool present() const;
  /// Whether it is written as null, as a YAML key with nothing after it is.
  bool is_null() const;
  /// Absent or an empty string, which is how Go programs leave a field out.
  bool blank() const;

  void error(std::string message) const;
  void warn(std::string message) const;
  /// Whether it is present; if not, that is a mistake.
  bool require() const;

  /// Whether it is an object. Keys other than `known` are mistakes.
  bool object(Names known) const;
  /// Whether it is an object, with any keys but at most `limit` of them.
  bool map(std::size_t limit) const;
  /// How many items to read: at most `limit`, past which it is a mistake.
  std::size_t list(std::size_t limit) const;
  std::optional<std::string_view> string(std::size_t max_bytes) const;
  /// A string that `valid` accepts; `expected` completes "... is not".
  std::optional<std::string_view> name(bool (*valid)(std::string_view),
                                       std::string_view expected) const;
  /// The index of its text among `options`.
  std::optional<std::size_t> choice(Names options) const;
  std::optional<std::int64_t> integer(std::int64_t least, std::int64_t most) const;
  std::optional<reactor::Duration> duration(reactor::Duration least) const;
  /// False if absent.
  bool boolean() const;

 private:
  Field(const Field& parent, const boost::json::value* value, std::string_view key,
        std::optional<std::size_t> index);

  std::string pointer() const;
  void wrong_type(std::string_view expected) const;

  /// Null if the key or index is missing.
  const boost::json::value* value_;
  Problems* problems_;
  const Field* parent_ = nullptr;
  std::string_view key_;
  std::optional<std::size_t> index_;
};

/// A user's text in quotes, printable and cut short, for a message.
std::string quote(std::string_view text);

/// `; did you mean "X"?` for the option that `text` nearly spells; empty if there is none.
std::string suggestion(std::string_view text, std::span<const std::string_view> options);

/// Whether any of them is more than a warning.
bool has_errors(const Problems& problems);

/// The mistakes on one line of at most `max_bytes`, each after its path: `spec.targets[0].name: `.
std::string describe_errors(const Problems& problems, std::size_t max_bytes);

}  // namespace targets
