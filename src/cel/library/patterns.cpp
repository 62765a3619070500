#include "cel/library/patterns.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include "cel/library/library.hpp"

namespace cel {
namespace {

Value matches(const Call& call) {
  std::shared_ptr<const re2::RE2> pattern = call.node.pattern;
  if (pattern == nullptr) {
    // A few bytes, such as `\pL{4}`, can make a program as large as the limit allows.
    call.context.charge(20'000 + 500 * std::min(call[1].size(), max_pattern_bytes));
    auto compiled = compile_pattern(call[1].text());
    if (!compiled) return call.context.error(compiled.error().message);
    pattern = std::move(*compiled);
  }
  // At worst, RE2 runs every instruction on every byte.
  const std::string_view text = call[0].text();
  call.context.charge(10 +
                      (text.size() + 1) * static_cast<std::size_t>(pattern->ProgramSize()) / 2);
  return Value::of_bool(re2::RE2::PartialMatch({text.data(), text.size()}, *pattern));
}

}  // namespace

reactor::Result<std::shared_ptr<const re2::RE2>> compile_pattern(std::string_view pattern) {
  if (pattern.size() > max_pattern_bytes) {
    return reactor::Error{
        fmt::format("the pattern is longer than the limit of {} bytes", max_pattern_bytes)};
  }
  std::size_t classes = 0;
  for (std::size_t at = 0; at + 1 < pattern.size(); ++at) {
    if (pattern[at] == '\\' && (pattern[at + 1] == 'p' || pattern[at + 1] == 'P')) ++classes;
  }
  if (classes > max_unicode_classes) {
    return reactor::Error{
        fmt::format("the pattern is past the limit of {} Unicode classes", max_unicode_classes)};
  }
  re2::RE2::Options options(re2::RE2::Quiet);
  options.set_max_mem(max_pattern_memory);
  options.set_never_capture(true);
  auto compiled = std::make_shared<const re2::RE2>(std::string(pattern), options);
  if (compiled->error_code() == re2::RE2::ErrorPatternTooLarge) {
    return reactor::Error{fmt::format("the pattern compiles to more than the limit of {} KiB",
                                      max_pattern_memory >> 10)};
  }
  if (compiled->ok()) return compiled;
  // RE2 gives the kind of mistake, a colon, and the part of the pattern that has it.
  const std::string& mistake = compiled->error();
  return reactor::Error{"the pattern is not RE2: " + mistake.substr(0, mistake.find(':'))};
}

Overloads pattern_functions() {
  return {{"matches", {Type::String, Type::String}, matches},
          {".matches", {Type::String, Type::String}, matches}};
}

}  // namespace cel
