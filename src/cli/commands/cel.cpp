#include <boost/json/serialize.hpp>
#include <fmt/core.h>

#include "cel/program.hpp"
#include "cli/commands/commands.hpp"
#include "cli/files/inputs.hpp"
#include "cli/json.hpp"
#include "cli/output/terminal.hpp"
#include "k8s/yaml/documents.hpp"
#include "reactor/text.hpp"

namespace cli {
namespace {

/// The one object in the file that `-f` names; an empty one without `-f`.
reactor::Result<json::value> read_self(const Options& options) {
  if (options.files.empty()) return json::value(json::object());
  if (options.files.size() > 1) return reactor::Error{"give -f once"};
  const std::string& file = options.files[0];
  const auto bytes = read_input(file);
  if (!bytes) return bytes.error();
  auto documents = k8s::read_documents(*bytes);
  if (!documents) return reactor::Error{fmt::format("{}: {}", file, documents.error().message)};
  if (documents->size() != 1 || !documents->front().value.is_object()) {
    return reactor::Error{file + " must hold exactly one object"};
  }
  return std::move(documents->front().value);
}

}  // namespace

Exit run_cel(const Options& options) {
  const auto program = cel::Program::compile(options.operands.at(0));
  if (!program) return fail(program.error().message);
  for (const std::string& mistake : (*program)->mistakes()) remark("warning: " + mistake);
  const auto self = read_self(options);
  if (!self) return fail(self.error().message);

  cel::Budget budget;
  const auto output = (*program)->evaluate(*self, budget);
  if (!output) return fail(output.error().message);
  if (!options.output.empty()) {
    print_document(json::object{{"type", output->type}, {"value", output->value}}, options.output);
  } else if (output->value.is_double()) {
    print(fmt::format("{}\n", output->value.get_double()));
  } else {
    print(reactor::printable(json::serialize(output->value)) + '\n');
  }
  return output->value == json::value(false) && output->type == "bool" ? Exit::No : Exit::Yes;
}

}  // namespace cli
