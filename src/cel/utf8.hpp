#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include <boost/locale/utf.hpp>

/// CEL counts a string in code points, and strings are held as UTF-8.
namespace cel::utf8 {

using Traits = boost::locale::utf::utf_traits<char>;

inline std::size_t length(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, Traits::is_lead));
}

/// The bytes that the first `count` code points take.
inline std::size_t offset(std::string_view text, std::size_t count) {
  std::size_t at = 0;
  for (; at < text.size() && count > 0; --count) {
    ++at;
    while (at < text.size() && Traits::is_trail(text[at])) ++at;
  }
  return at;
}

inline bool is_valid(std::string_view text) {
  for (const char* at = text.begin(); at != text.end();) {
    if (!boost::locale::utf::is_valid_codepoint(Traits::decode(at, text.end()))) return false;
  }
  return true;
}

/// False if `code` is a surrogate or too large.
inline bool append(std::string& text, char32_t code) {
  if (!boost::locale::utf::is_valid_codepoint(code)) return false;
  Traits::encode(code, std::back_inserter(text));
  return true;
}

}  // namespace cel::utf8
