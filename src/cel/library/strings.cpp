#include <cstring>

#include "cel/library/library.hpp"
#include "cel/utf8.hpp"

namespace cel {
namespace {

constexpr std::size_t not_found = std::string_view::npos;

Value bad_index() { return Value::error("index out of range"); }

/// As `text.find(part, from)`, which can take quadratic time where memmem does not.
std::size_t search(Context& context, std::string_view text, std::string_view part,
                   std::size_t from = 0) {
  if (part.empty()) return from;
  if (part.size() > text.size() - from) return not_found;
  const void* found = memmem(text.data() + from, text.size() - from, part.data(), part.size());
  const std::size_t at =
      found != nullptr ? static_cast<const char*>(found) - text.data() : not_found;
  context.charge(2 + part.size() / 2 + (std::min(at, text.size()) - from) / 4);
  return at;
}

/// The byte at which the receiver's code point `index` starts. The end counts as one.
std::optional<std::size_t> byte_offset(const Call& call, Value index) {
  const std::string_view text = call[0].text();
  call.context.charge(text.size() / 4);
  if (index.integer() < 0 || index.natural() > utf8::length(text)) return std::nullopt;
  return utf8::offset(text, index.natural());
}

Value position(const Call& call, std::size_t byte) {
  if (byte == not_found) return Value::of_int(-1);
  return Value::of_int(static_cast<std::int64_t>(utf8::length(call[0].text().substr(0, byte))));
}

Value string_size(const Call& call) {
  call.context.charge_bytes(call[0].size());
  return position(call, call[0].size());
}

Value string_contains(const Call& call) {
  return Value::of_bool(search(call.context, call[0].text(), call[1].text()) != not_found);
}

Value starts_with(const Call& call) {
  call.context.charge_bytes(call[1].size());
  return Value::of_bool(call[0].text().starts_with(call[1].text()));
}

Value ends_with(const Call& call) {
  call.context.charge_bytes(call[1].size());
  return Value::of_bool(call[0].text().ends_with(call[1].text()));
}

Value char_at(const Call& call) {
  const auto at = byte_offset(call, call[1]);
  if (!at) return bad_index();
  const std::string_view rest = call[0].text().substr(*at);
  return Value::of_text(rest.substr(0, utf8::offset(rest, 1)));
}

Value index_of(const Call& call) {
  const auto from = call.args.size() > 2 ? byte_offset(call, call[2]) : 0;
  if (!from) return bad_index();
  return position(call, search(call.context, call[0].text(), call[1].text(), *from));
}

Value last_index_of(const Call& call) {
  const auto from = call.args.size() > 2 ? byte_offset(call, call[2]) : call[0].size();
  if (!from) return bad_index();
  call.context.charge((1 + *from / 2) * (1 + call[1].size() / 64));
  return position(call, call[0].text().rfind(call[1].text(), *from));
}

Value substring(const Call& call) {
  const auto from = byte_offset(call, call[1]);
  const auto to = call.args.size() > 2 ? byte_offset(call, call[2]) : call[0].size();
  if (!from || !to || *from > *to) return bad_index();
  return Value::of_text(call[0].text().substr(*from, *to - *from));
}

/// Changes the case of the 26 letters from `first` on.
template <char first>
Value change_case(const Call& call) {
  std::string text(call[0].text());
  for (char& byte : text) {
    if (byte >= first && byte < first + 26) byte ^= 0x20;
  }
  return call.context.keep(text);
}

/// The optional last argument of `split` and `replace`. A negative one is no limit.
std::uint64_t limit_in(const Call& call) {
  return call.args.back().is(Type::Int) ? call.args.back().natural() : not_found;
}

/// Cuts `text` at up to `cuts` separators. An empty separator is between any two code points.
std::vector<std::string_view> cut(Context& context, std::string_view text,
                                  std::string_view separator, std::uint64_t cuts) {
  std::vector<std::string_view> pieces;
  for (; cuts > 0; --cuts) {
    context.charge(1);
    const std::size_t at =
        separator.empty() ? utf8::offset(text, 1) : search(context, text, separator);
    if (at >= text.size()) break;
    pieces.push_back(text.substr(0, at));
    text.remove_prefix(at + separator.size());
  }
  pieces.push_back(text);
  return pieces;
}

Value split(const Call& call) {
  if (limit_in(call) == 0 || call[0].size() + call[1].size() == 0) return Value::of_list({});
  const auto pieces = cut(call.context, call[0].text(), call[1].text(), limit_in(call) - 1);
  const std::span<Value> items = call.context.allocate(pieces.size());
  for (std::size_t i = 0; i < items.size(); ++i) items[i] = Value::of_text(pieces[i]);
  return Value::of_list(items);
}

Value joined(Context& context, std::span<const std::string_view> pieces, std::string_view glue) {
  std::string text;
  for (const std::string_view& piece : pieces) {
    context.charge(1 + (piece.size() + glue.size()) / 8);
    text.append(&piece == pieces.data() ? "" : glue).append(piece);
  }
  return context.keep(text);
}

Value replace(const Call& call) {
  const std::uint64_t limit = limit_in(call);
  if (limit == 0) return call[0];
  // The empty string is also found at both ends.
  const bool ends = call[1].size() == 0;
  auto pieces = cut(call.context, call[0].text(), call[1].text(), limit - (ends ? 1 : 0));
  if (ends && call[0].size() > 0 && pieces.size() < limit) pieces.emplace_back();
  if (ends) pieces.emplace(pieces.begin());
  return joined(call.context, pieces, call[2].text());
}

Value join(const Call& call) {
  call.context.charge(call[0].size());
  std::vector<std::string_view> pieces;
  for (std::size_t i = 0; i < call[0].size(); ++i) {
    if (!call[0].item(i).is(Type::String)) return Value::error("join takes a list of strings");
    pieces.push_back(call[0].item(i).text());
  }
  return joined(call.context, pieces, call.args.size() > 1 ? call[1].text() : "");
}

Value reverse(const Call& call) {
  auto pieces = cut(call.context, call[0].text(), "", not_found);
  std::ranges::reverse(pieces);
  return joined(call.context, pieces, "");
}

Value trim(const Call& call) {
  // Unicode's White_Space.
  static constexpr auto spaces = std::to_array<std::string_view>(
      {" ",      "\t",     "\n",     "\v",     "\f",     "\r",     "\u0085", "\u00a0", "\u1680",
       "\u2000", "\u2001", "\u2002", "\u2003", "\u2004", "\u2005", "\u2006", "\u2007", "\u2008",
       "\u2009", "\u200a", "\u2028", "\u2029", "\u202f", "\u205f", "\u3000"});
  std::string_view text = call[0].text();
  for (std::size_t before = not_found; text.size() != before;) {
    call.context.charge(10);
    before = text.size();
    for (const std::string_view space : spaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return Value::of_text(text);
}

Value quote(const Call& call) {
  constexpr std::string_view special = "\a\b\f\n\r\t\v\\\"";
  call.context.charge(call[0].size() / 2);
  std::string text = "\"";
  for (const char byte : call[0].text()) {
    const std::size_t at = special.find(byte);
    if (at != not_found) text += '\\';
    text += at != not_found ? "abfnrtv\\\""[at] : byte;
  }
  return call.context.keep(text + '"');
}

}  // namespace

Overloads string_functions() {
  using enum Type;
  return {
      {"size", {String}, string_size},
      {".size", {String}, string_size},
      {".contains", {String, String}, string_contains},
      {".startsWith", {String, String}, starts_with},
      {".endsWith", {String, String}, ends_with},
      {".charAt", {String, Int}, char_at},
      {".indexOf", {String, String}, index_of},
      {".indexOf", {String, String, Int}, index_of},
      {".lastIndexOf", {String, String}, last_index_of},
      {".lastIndexOf", {String, String, Int}, last_index_of},
      {".substring", {String, Int}, substring},
      {".substring", {String, Int, Int}, substring},
      {".lowerAscii", {String}, change_case<'A'>},
      {".upperAscii", {String}, change_case<'a'>},
      {".split", {String, String}, split},
      {".split", {String, String, Int}, split},
      {".replace", {String, String, String}, replace},
      {".replace", {String, String, String, Int}, replace},
      {".join", {List}, join},
      {".join", {List, String}, join},
      {".reverse", {String}, reverse},
      {".trim", {String}, trim},
      {"strings.quote", {String}, quote},
  };
}

}  // namespace cel
