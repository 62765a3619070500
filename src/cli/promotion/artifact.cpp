#include "cli/promotion/artifact.hpp"

#include "targets/spec/field.hpp"

namespace cli {

reactor::Result<promotion::Artifact> parse_artifact(std::string_view text) {
  constexpr std::size_t none = std::string_view::npos;
  const reactor::Error mistake{targets::quote(text) +
                               " is not NAME=[REPO:]VERSION[@DIGEST] or NAME=REPO@DIGEST"};
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == none) return mistake;
  promotion::Artifact artifact{std::string(text.substr(0, equals))};
  std::string_view rest = text.substr(equals + 1);
  // Any other @ belongs to the repository, as in git@host:path.
  for (const std::string_view algorithm : {"@sha256:", "@sha512:"}) {
    if (const std::size_t at = rest.rfind(algorithm); at != none) {
      if (rest.ends_with(':')) return mistake;
      artifact.digest = rest.substr(at + 1);
      rest = rest.substr(0, at);
    }
  }
  const std::size_t colon = rest.rfind(':');
  if (colon != none && rest.find('/', colon) == none) {
    artifact.repo = rest.substr(0, colon);
    artifact.version = rest.substr(colon + 1);
    // As when a pipeline's variable for the tag is not set.
    if (artifact.version.empty()) return mistake;
  } else if (!artifact.digest.empty() || rest.find('/') != none) {
    artifact.repo = rest;
  } else {
    artifact.version = rest;
  }
  if (artifact.version.empty() && artifact.digest.empty()) return mistake;
  return artifact;
}

}  // namespace cli
