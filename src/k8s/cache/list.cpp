#include "k8s/cache/list.hpp"

#include "k8s/api/resource.hpp"

namespace k8s {

reactor::Task<Listed> list(Client& client, ListOptions options, TextSink on_item) {
  std::string token;
  for (;;) {
    const std::string_view version = token.empty() ? options.at_version : std::string_view();
    ListFramer framer(on_item);
    Request request{.target = with_query(
                        options.path, {{"limit", "500"},
                                       {"continue", token},
                                       {"resourceVersion", version},
                                       {"resourceVersionMatch", version.empty() ? "" : "Exact"}}),
                    .timeout = options.page_timeout,
                    .accept_gzip = true,
                    .sink = [&framer](std::string_view bytes) { return framer.feed(bytes); }};
    if (options.metadata_only) {
      request.headers.emplace_back(
          "Accept",
          "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json");
    }
    Reply reply = co_await client.send(std::move(request));

    if (reply.ok() && !framer.finish()) reply = {.message = "the list could not be read"};
    if (reply.ok() && !token.empty() && framer.continue_token() == token) {
      reply = {.message = "the list repeats a page"};
    }
    token = framer.continue_token();
    if (!reply.ok() || token.empty()) co_return Listed{std::move(reply), framer.resource_version()};
  }
}

}  // namespace k8s
