// What the web port reads once Beast has parsed a request or a frame: headers, and then messages.
#include "common/net/limits.hpp"
#include "server/web/message_stream.hpp"
#include "server/web/web_policy.hpp"
#include "tests/fuzz/target.hpp"

namespace tidepool::fuzz {
namespace {

using detail::MessageStream;

void judge_headers(const std::string& text) {
  static const detail::SocketAddress proxy = *detail::read_ip_address("10.0.0.1"),
                                     other = *detail::read_ip_address("10.0.0.2");
  auto policy = *detail::WebPolicy::create({{"https://a.test"}, {"10.0.0.1"}, {{"/index.html", "page"}}}, true);
  if (policy.admits(text, text)) require(text.empty() || text.find("://") != std::string::npos, "an origin is a URL");
  require(policy.client_of(other, text) == other, "only a proxy is believed");
  require(policy.client_of(proxy, text + ",10.0.0.2") == other, "what the client wrote is not believed");
  (void)policy.client_of(proxy, text);
  require(!policy.find_file(text, text) || text.starts_with('/'), "only listed files are served");
}

/// Each piece of the input is its length, and a message that comes after one more has been sent. What a message holds
/// is also tried as each header.
bool run_websocket(Data input) {
  MessageStream stream;
  for (Time now{}; !input.empty(); now += std::chrono::milliseconds(33)) {
    const std::size_t length = std::min<std::size_t>(input[0], input.size() - 1);
    stream.send(length % 2 == 0 ? Channel::control : Channel::state, input.first(length), now);
    const std::size_t before = stream.backlog();
    (void)stream.next(now);
    const auto message = stream.receive(input.subspan(1, length), now);
    if (!message) return false;
    require(stream.backlog() <= before, "an ack adds nothing to the backlog");
    require(!message->channel || message->bytes.size() + MessageStream::kHeaderBytes == length, "a message is whole");
    judge_headers(text_of(message->bytes));
    input = input.subspan(1 + length);
  }
  return true;
}

std::vector<Bytes> websocket_seeds() {
  std::vector<Bytes> seeds{{4, 0, 0, 0, 7, 3, 2, 1, 0, 6, 1, 3, 0, 1, 2, 3}};
  for (const std::string_view text : {"http://localhost:5173", "https://[::1]:80", "1.2.3.4, ::1, 10.0.0.1", "/?a"}) {
    Bytes& seed = seeds.emplace_back(Bytes{static_cast<std::uint8_t>(text.size() + 3), 0, 0, 0});
    seed.insert(seed.end(), text.begin(), text.end());
  }
  return seeds;
}

const Registration kWebSocket({"websocket", run_websocket, websocket_seeds, 5'000});

}  // namespace
}  // namespace tidepool::fuzz
