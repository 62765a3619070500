#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <boost/json/fwd.hpp>

namespace cel {

enum class Type : std::uint8_t {
  Null,
  Bool,
  Int,
  Uint,
  Double,
  String,
  Bytes,
  List,
  Map,
  Timestamp,
  Duration,
  Optional,
  Quantity,
  Semver,
  /// The value is itself a type, as `type(1)` is.
  TypeName,
  Error,
  /// No value has this type. It is for a parameter that takes them all.
  Any,
};

/// The name that CEL gives a type, such as `int` or `google.protobuf.Duration`.
std::string_view name_of(Type type);

/// Billionths: of a second, or of a quantity's unit.
__extension__ using Nanos = __int128;
inline constexpr std::int64_t billion = 1'000'000'000;
/// The start of the year 1, which is also the zero value of a timestamp.
inline constexpr Nanos first_timestamp = Nanos{-62'135'596'800} * billion;

/// A range of bytes in an expression's text.
struct Range {
  std::uint16_t begin = 0;
  std::uint16_t end = 0;
};

/// A CEL value. It owns nothing: text and elements stay in the JSON object, the syntax tree or the
/// evaluation's Context, so reading an object copies none of it.
class Value {
 public:
  /// Null.
  Value() = default;

  static Value of_bool(bool value) { return {Type::Bool, {.integer = value ? 1 : 0}}; }
  static Value of_int(std::int64_t value) { return {Type::Int, {.integer = value}}; }
  static Value of_uint(std::uint64_t value) {
    return {Type::Uint, {.integer = static_cast<std::int64_t>(value)}};
  }
  static Value of_double(double value) { return {Type::Double, {.real = value}}; }
  static Value of_type(Type type) {
    return {Type::TypeName, {.integer = static_cast<std::int64_t>(type)}};
  }
  /// A String, Bytes or Semver.
  static Value of_text(std::string_view text, Type type = Type::String) {
    return {type, {.address = text.data()}, text.size()};
  }
  /// A Timestamp, Duration or Quantity. Its whole part must fit in 64 bits.
  static Value of_nanos(Nanos nanos, Type type);
  static Value of_list(std::span<const Value> items) {
    return {Type::List, {.address = items.data()}, items.size()};
  }
  /// Keys and values alternate in `entries`.
  static Value of_map(std::span<const Value> entries) {
    return {Type::Map, {.address = entries.data()}, entries.size() / 2};
  }
  /// Null for an optional with no value.
  static Value of_optional(const Value* content) { return {Type::Optional, {.address = content}}; }
  static Value of_json(const boost::json::value& json);
  /// `cause` must never quote a value: it is shown to people who may not read the object.
  static Value error(const char* cause) { return {Type::Error, {.address = cause}}; }

  Type type() const { return type_; }
  bool is(Type type) const { return type_ == type; }
  bool is_number() const { return is(Type::Int) || is(Type::Uint) || is(Type::Double); }
  /// Whether it is a list or map of the JSON object.
  bool is_json() const { return json_; }

  bool boolean() const { return data_.integer != 0; }
  std::int64_t integer() const { return data_.integer; }
  std::uint64_t natural() const { return static_cast<std::uint64_t>(data_.integer); }
  /// Any number, as a double.
  double real() const;
  Nanos nanos() const { return Nanos{data_.integer} * billion + size_; }
  Type named_type() const { return static_cast<Type>(data_.integer); }
  std::string_view text() const { return {static_cast<const char*>(data_.address), size_}; }
  const Value* content() const { return static_cast<const Value*>(data_.address); }
  const boost::json::object& json_object() const {
    return *static_cast<const boost::json::object*>(data_.address);
  }

  /// Of a list or map. Of text, in bytes.
  std::size_t size() const { return size_; }
  /// A list's element, or a map's key.
  Value item(std::size_t index) const;
  /// The value under a map's `item(index)`.
  Value mapped(std::size_t index) const;

  const char* cause() const { return static_cast<const char*>(data_.address); }
  /// The part of the expression where an error arose.
  Range origin() const {
    return {static_cast<std::uint16_t>(size_ >> 16U), static_cast<std::uint16_t>(size_)};
  }
  /// Gives an error its origin, unless it has one.
  void blame(Range range) {
    if (is(Type::Error) && size_ == 0) size_ = std::uint32_t{range.begin} << 16U | range.end;
  }

 private:
  union Data {
    std::int64_t integer;
    double real;
    const void* address;
  };

  Value(Type type, Data data, std::size_t size = 0, bool json = false)
      : type_(type), json_(json), size_(static_cast<std::uint32_t>(size)), data_(data) {}

  Type type_ = Type::Null;
  bool json_ = false;
  /// A length, the fraction of `nanos`, or an error's origin.
  std::uint32_t size_ = 0;
  Data data_{};
};

}  // namespace cel
