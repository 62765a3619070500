#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "cel/library/library.hpp"
#include "cel/library/text.hpp"
#include "cel/utf8.hpp"

namespace cel {
namespace {

constexpr int max_precision = 100;

/// Nothing where the value does not suit the verb.
using Formatted = std::optional<std::string>;

/// With no `precision`, as few digits as tell the number from its neighbours.
std::string real_text(double real, std::chars_format style, std::optional<int> precision = {}) {
  if (std::isnan(real)) return "NaN";
  if (std::isinf(real)) return real > 0 ? "Infinity" : "-Infinity";
  std::array<char, 512> text;
  return {text.data(), precision
                           ? std::to_chars(text.begin(), text.end(), real, style, *precision).ptr
                           : std::to_chars(text.begin(), text.end(), real, style).ptr};
}

Formatted plain_text(Context& context, Value value);

Formatted collection_text(Context& context, Value collection) {
  const bool map = collection.is(Type::Map);
  std::vector<std::pair<std::string, std::string>> entries;
  for (std::size_t i = 0; i < collection.size(); ++i) {
    Formatted item = plain_text(context, collection.item(i));
    Formatted mapped = map ? plain_text(context, collection.mapped(i)) : "";
    if (!item || !mapped) return std::nullopt;
    context.charge_bytes(item->size() + mapped->size());
    entries.emplace_back(std::move(*item), std::move(*mapped));
  }
  if (map) std::ranges::sort(entries);
  std::string text = map ? "{" : "[";
  for (const auto& entry : entries) {
    text.append(&entry == entries.data() ? "" : ", ").append(entry.first);
    if (map) text.append(": ").append(entry.second);
  }
  return text + (map ? "}" : "]");
}

Formatted plain_text(Context& context, Value value) {
  context.charge(20);
  if (value.is(Type::Optional)) return std::nullopt;
  if (value.is(Type::Bytes) && !utf8::is_valid(value.text())) return std::nullopt;
  if (value.is(Type::List) || value.is(Type::Map)) return collection_text(context, value);
  std::string text =
      value.is(Type::Double) ? real_text(value.real(), std::chars_format::fixed) : text_of(value);
  context.charge_bytes(text.size());
  return text;
}

Formatted digits_in_base(Context& context, Value value, int base) {
  if (base == 2 && value.is(Type::Bool)) return value.boolean() ? "1" : "0";
  if (base == 16 && (value.is(Type::String) || value.is(Type::Bytes))) {
    context.charge(2 * value.size());
    std::string hex;
    for (const char byte : value.text()) {
      hex += fmt::format("{:02x}", static_cast<unsigned char>(byte));
    }
    return hex;
  }
  if (!value.is(Type::Int) && !value.is(Type::Uint)) return std::nullopt;
  std::array<char, 72> text;
  return std::string(text.data(),
                     value.is(Type::Int)
                         ? std::to_chars(text.begin(), text.end(), value.integer(), base).ptr
                         : std::to_chars(text.begin(), text.end(), value.natural(), base).ptr);
}

Formatted apply_verb(Context& context, char verb, int precision, Value value) {
  context.charge(20 + precision);
  switch (verb) {
    case 's':
      return plain_text(context, value);
    case 'd':
      return value.is_number() ? plain_text(context, value) : std::nullopt;
    case 'f':
    case 'e':
      if (!value.is_number()) return std::nullopt;
      return real_text(value.real(),
                       verb == 'f' ? std::chars_format::fixed : std::chars_format::scientific,
                       precision);
    case 'b':
      return digits_in_base(context, value, 2);
    case 'o':
      return digits_in_base(context, value, 8);
    case 'x':
      return digits_in_base(context, value, 16);
    case 'X': {
      Formatted hex = digits_in_base(context, value, 16);
      if (!hex) return hex;
      for (char& digit : *hex) digit = digit >= 'a' ? static_cast<char>(digit ^ 0x20) : digit;
      return hex;
    }
    default:
      return std::nullopt;
  }
}

Value format_string(const Call& call) {
  call.context.charge(call[0].size() / 2);
  const std::string_view pattern = call[0].text();
  std::string text;
  std::size_t used = 0;
  for (const char* at = pattern.begin(); at != pattern.end(); ++at) {
    if (*at != '%' || (++at != pattern.end() && *at == '%')) {
      text += *at;
      continue;
    }
    int precision = 6;
    if (at != pattern.end() && *at == '.') {
      precision = -1;
      at = std::from_chars(at + 1, pattern.end(), precision).ptr;
    }
    if (at == pattern.end() || precision < 0 || precision > max_precision) {
      return Value::error("the format is malformed");
    }
    if (used == call[1].size()) return Value::error("the format needs more values");
    const Formatted piece = apply_verb(call.context, *at, precision, call[1].item(used++));
    if (!piece) return Value::error("a value does not suit its place in the format");
    text += *piece;
  }
  return call.context.keep(text);
}

}  // namespace

Overloads format_functions() { return {{".format", {Type::String, Type::List}, format_string}}; }

}  // namespace cel
