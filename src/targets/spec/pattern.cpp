#include "targets/spec/pattern.hpp"

#include <unordered_map>

#include <fmt/core.h>
#include <re2/re2.h>

#include "reactor/text.hpp"

namespace targets {
namespace {

using SharedPattern = std::shared_ptr<const re2::RE2>;

/// Reading a class such as `\pL` takes as long as compiling this many instructions, even where it
/// adds none to the program.
constexpr std::size_t unicode_class_size = 500;

std::size_t size_of_classes(std::string_view text) {
  std::size_t size = 0;
  for (std::size_t i = 0; i + 1 < text.size(); ++i) {
    if (text[i] == '\\' && (text[++i] | ' ') == 'p') size += unicode_class_size;
  }
  return size;
}

SharedPattern compile_once(std::string_view text) {
  // It is never destroyed, because static objects may hold patterns.
  static auto& in_use = *new std::unordered_map<std::string_view, std::weak_ptr<const re2::RE2>>;
  if (const auto found = in_use.find(text); found != in_use.end()) return found->second.lock();
  re2::RE2::Options options(re2::RE2::Quiet);
  options.set_max_mem(max_pattern_memory);
  SharedPattern pattern(new re2::RE2(std::string(text), options), [](const re2::RE2* unused) {
    in_use.erase(unused->pattern());
    delete unused;
  });
  in_use.emplace(pattern->pattern(), pattern);
  return pattern;
}

}  // namespace

std::shared_ptr<const re2::RE2> parse_pattern(const Field& field, Compiled& compiled) {
  const auto text = field.string(max_pattern_bytes);
  if (!text) return nullptr;
  if (++compiled.patterns > max_patterns) {
    field.error(fmt::format("is past the limit of {} regular expressions", max_patterns));
    return nullptr;
  }
  // Past the limit the spec is invalid already, and compiling more would only take time.
  if (compiled.pattern_size > max_pattern_size) return nullptr;
  const bool is_repeat = !compiled.distinct_patterns.insert(*text).second;
  const std::size_t least = is_repeat ? 0 : size_of_classes(*text);
  if (!add_pattern_size(field, compiled, least)) return nullptr;

  SharedPattern pattern = compile_once(*text);
  if (pattern->error_code() == re2::RE2::ErrorPatternTooLarge) {
    field.error(fmt::format("compiles to more than the limit of {} KiB", max_pattern_memory >> 10));
    // It took as long as the largest that is allowed.
    compiled.pattern_size += max_pattern_size / 3;
  } else if (!pattern->ok()) {
    field.error("is not an RE2 regular expression: " +
                reactor::printable(reactor::shorten(pattern->error(), 120)));
  } else if (!is_repeat) {
    const auto size = static_cast<std::size_t>(pattern->ProgramSize());
    add_pattern_size(field, compiled, size - std::min(size, least));
  }
  return pattern->ok() ? pattern : nullptr;
}

}  // namespace targets
