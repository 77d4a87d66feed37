#include "injection/witness/capture.hpp"

#include <cstdlib>
#include <span>
#include "cuperturb/trace_format.hpp"
#include "injection/witness/symbols.hpp"

namespace cuperturb::witness {
namespace {

constinit DriverCall stream_is_capturing("cuStreamIsCapturing");
constinit DriverCall graph_get_nodes("cuGraphGetNodes");
constinit DriverCall node_get_type("cuGraphNodeGetType");
constinit DriverCall node_get_graph("cuGraphChildGraphNodeGetGraph");

}  // namespace

void note_capture_begun() {
  ++capture_detail::open_captures;
}

void note_capture_ended() {
  --capture_detail::open_captures;
}

bool is_capturing(Word stream) {
  if (!is_any_capture_open() || stream == 0 || stream == format::legacy_stream ||
      stream == format::every_stream) {
    return false;
  }
  int status = 0;  // Stays zero only if there is no capture, not even an invalidated one.
  return stream_is_capturing(stream, &status) == Result::success && status != 0;
}

Word kernel_nodes_in(Word graph) {  // NOLINT(misc-no-recursion)
  enum class NodeType { kernel = 0, child_graph = 4, unknown = -1 };
  Word count = 0;
  graph_get_nodes(graph, Word{0}, &count);
  auto* const nodes = count == 0 ? nullptr : static_cast<Word*>(std::calloc(count, sizeof(Word)));
  Word kernels = 0;
  if (nodes != nullptr && graph_get_nodes(graph, nodes, &count) == Result::success) {
    for (const Word node : std::span(nodes, count)) {
      NodeType type = NodeType::unknown;
      node_get_type(node, &type);
      if (Word child = 0;
          type == NodeType::child_graph && node_get_graph(node, &child) == Result::success) {
        kernels += kernel_nodes_in(child);
      }
      kernels += type == NodeType::kernel ? 1 : 0;
    }
  }
  std::free(nodes);
  return kernels;
}

}  // namespace cuperturb::witness
