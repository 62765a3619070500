#include "targets/judge/matching.hpp"

#include <re2/re2.h>

namespace targets::judging {
namespace {

constexpr std::size_t steps_to_compile_instruction = 100;

/// RE2 does not start unless it has room for 20 states that each hold the whole program.
std::size_t automaton_memory(const re2::RE2& pattern) {
  return (768 << 10) + 700 * static_cast<std::size_t>(pattern.ProgramSize());
}

struct AutomatonFull {};

/// While it lives, a search throws where RE2 would go on at a much slower pace. RE2 has no other
/// way to stop one.
class StopWhenFull {
 public:
  StopWhenFull() {
    re2::hooks::SetDFAStateCacheResetHook([](const auto&) { throw AutomatonFull{}; });
    re2::hooks::SetDFASearchFailureHook([](const auto&) { throw AutomatonFull{}; });
  }
  StopWhenFull(const StopWhenFull&) = delete;
  StopWhenFull& operator=(const StopWhenFull&) = delete;
  ~StopWhenFull() {
    re2::hooks::SetDFAStateCacheResetHook([](const auto&) {});
    re2::hooks::SetDFASearchFailureHook([](const auto&) {});
  }
};

/// Matches in one pass, if the states that the text leads through fit in memory. It uses a copy of
/// the pattern, so that earlier texts cannot change the result and no states are kept.
std::optional<bool> match_by_automaton(const re2::RE2& pattern, re2::StringPiece text) {
  re2::RE2::Options options(re2::RE2::Quiet);
  options.set_max_mem(static_cast<std::int64_t>(automaton_memory(pattern)));
  const re2::RE2 copy(pattern.pattern(), options);
  // A pattern that ends in `$` is run backwards, and without this program it would be run slowly.
  if (copy.ReverseProgramSize() < 0) return std::nullopt;
  try {
    const StopWhenFull guard;
    return re2::RE2::PartialMatch(text, copy);
  } catch (const AutomatonFull&) {
    return std::nullopt;
  }
}

}  // namespace

std::optional<bool> match_within(const re2::RE2& pattern, std::string_view text, Steps& steps) {
  const re2::StringPiece piece(text.data(), text.size());
  const auto size = static_cast<std::size_t>(pattern.ProgramSize());
  // At worst, RE2 runs every instruction on every byte. Few patterns come near that, so a long text
  // is first tried in the way that cannot.
  const std::size_t at_worst = (text.size() + 1) * size;
  if (static_cast<std::int64_t>(at_worst) > steps.left / 8) {
    if (!steps.spend(text.size() / 8 + size * steps_to_compile_instruction)) return std::nullopt;
    if (const auto matches = match_by_automaton(pattern, piece)) return matches;
    // Filling that memory was work too.
    steps.spend(automaton_memory(pattern) / 4);
  }
  if (!steps.spend(at_worst)) return std::nullopt;
  return re2::RE2::PartialMatch(piece, pattern);
}

}  // namespace targets::judging
