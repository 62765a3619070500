#include "cel/library/library.hpp"

#include <map>

namespace cel {
namespace {

/// A name and a number of parameters.
using Signature = std::pair<std::string_view, std::size_t>;

struct Library {
  Library() {
    for (const auto part :
         {operator_functions, conversion_functions, string_functions, format_functions,
          pattern_functions, time_functions, collection_functions, kubernetes_functions}) {
      for (Overload& overload : part()) all.push_back(std::move(overload));
    }
    for (const Overload& overload : all) {
      by_signature[{overload.name, overload.parameters.size()}].push_back(&overload);
    }
  }

  Overloads all;
  std::map<Signature, std::vector<const Overload*>> by_signature;
};

}  // namespace

std::span<const Overload* const> overloads_for(const Node& call) {
  static const Library library;
  const std::string name = (call.method ? "." : "") + call.text;
  const auto found = library.by_signature.find({name, call.args.size()});
  if (found == library.by_signature.end()) return {};
  return found->second;
}

Value invoke(const Call& call) {
  const auto takes = [](Type parameter, Value arg) {
    return parameter == Type::Any || arg.is(parameter);
  };
  for (const Overload* overload : call.node.overloads) {
    if (std::ranges::equal(overload->parameters, call.args, takes)) return overload->run(call);
  }
  return no_such_overload(call);
}

Value no_such_overload(const Call& call) {
  call.context.charge(10);
  std::string cause = call.node.text + " does not take ";
  for (const Value& arg : call.args) {
    cause.append(&arg == call.args.data() ? "" : " and ").append(name_of(arg.type()));
  }
  return call.context.error(cause);
}

}  // namespace cel
