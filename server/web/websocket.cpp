#include "tidepool/websocket.hpp"

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/v6_only.hpp>
#include <unordered_map>

#include "common/net/connection_limiter.hpp"
#include "common/net/crypto/encrypted_transport.hpp"
#include "common/net/limits.hpp"
#include "common/net/udp/plain_udp.hpp"
#include "server/http/url.hpp"
#include "server/web/transport_pair.hpp"
#include "server/web/web_connection.hpp"

namespace tidepool {
namespace detail {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using Tcp = asio::ip::tcp;
using Phase = WebConnection::Phase;
using Slots = std::vector<std::shared_ptr<WebConnection>>;

/// Plain HTTP requests under way. They have slots of their own, so that downloads keep no player out.
constexpr std::size_t kMostRequests = 256;
constexpr int kMostAcceptsPerPoll = 64;
constexpr Time kHandlerTime = std::chrono::milliseconds(2), kHandlerTimePerPeer = std::chrono::microseconds(50);
constexpr Time kMostDownloadTime = std::chrono::seconds(60), kMostClosingTime = std::chrono::seconds(5);

Tcp::endpoint endpoint_of(const SocketAddress& address) {
  const asio::ip::address_v6 six(address.ip, address.scope);
  if (address.is_ipv4()) return {asio::ip::make_address_v4(asio::ip::v4_mapped, six), address.port};
  return {six, address.port};
}

SocketAddress address_of(const Tcp::endpoint& endpoint) {
  if (endpoint.address().is_v4()) return SocketAddress::ipv4(endpoint.address().to_v4().to_bytes(), endpoint.port());
  return {.ip = endpoint.address().to_v6().to_bytes(), .port = endpoint.port()};
}

/// Every line of that header, with commas between.
std::string header_of(const WebConnection::Request& request, const char* name) {
  std::string joined;
  for (auto [line, end] = request.equal_range(name); line != end; ++line)
    joined += (joined.empty() ? "" : ",") + std::string(line->value());
  return joined;
}

/// It has no thread. Its sockets are served inside `poll` and `flush`.
class WebSocketTransport final : public Transport {
 public:
  WebSocketTransport(const TransportOptions& options, WebPolicy policy)
      : options_(options), policy_(std::move(policy)), slots_(options.max_peers) {}
  WebSocketTransport(const WebSocketTransport&) = delete;
  WebSocketTransport& operator=(const WebSocketTransport&) = delete;
  ~WebSocketTransport() override {
    while (!peers_.empty()) close(peers_.begin()->first);
    flush();
  }

  /// Returns the port. Throws `system_error`.
  std::uint16_t listen(const SocketAddress& address) {
    const Tcp::endpoint endpoint = endpoint_of(address);
    acceptor_.open(endpoint.protocol());
    if (!address.is_ipv4()) acceptor_.set_option(asio::ip::v6_only(false));
    acceptor_.set_option(Tcp::acceptor::reuse_address(true));
    acceptor_.bind(endpoint);
    acceptor_.listen();
    acceptor_.non_blocking(true);
    requests_.resize(kMostRequests);
    return acceptor_.local_endpoint().port();
  }

  void dial(const std::vector<SocketAddress>& servers) {
    std::vector<Tcp::endpoint> endpoints(servers.size());
    std::ranges::transform(servers, endpoints.begin(), endpoint_of);
    slots_ = {std::make_shared<WebConnection>(Tcp::socket(context_), servers.front(), options_)};
    slots_[0]->dial(endpoints, servers.front().text());
  }

  void poll(Time /*now*/, TransportListener& listener) override {
    if (listens()) accept_sockets();
    run_handlers();
    now_ = steady_now();
    for (auto& request : requests_) {
      if (request) serve_request(request);
    }
    for (auto& slot : slots_) {
      if (slot) serve(*slot, listener);
      if (slot && slot->ended && !peers_.contains(slot->peer)) slot.reset();
    }
    for (const PeerId peer : std::exchange(evicted_, {})) listener.on_close(peer, CloseReason::overloaded);
  }

  void send(PeerId peer, Channel channel, std::span<const std::uint8_t> bytes) override {
    WebConnection* connection = find(peer);
    if (connection == nullptr || connection->ended) return;
    connection->stream.send(channel, bytes, steady_now());
    if (connection->stream.backlog() > options_.max_backlog_bytes) connection->end(CloseReason::overloaded);
  }

  void flush() override {
    for (const auto& slot : slots_) {
      if (slot) slot->write();
    }
    run_handlers();
  }

  void close(PeerId peer) override {
    if (WebConnection* connection = find(peer)) connection->enter(Phase::closing);
    peers_.erase(peer);
  }

  [[nodiscard]] bool closing() const override {
    return std::ranges::any_of(slots_,
                               [](const auto& one) { return one && one->phase == Phase::closing && !one->ended; });
  }
  [[nodiscard]] std::size_t max_datagram(PeerId peer) const override {
    return find(peer) != nullptr ? kMaxDatagram : 0;
  }
  [[nodiscard]] std::string address(PeerId peer) const override {
    return find(peer) != nullptr ? find(peer)->address.text() : "";
  }
  [[nodiscard]] Time silence(PeerId peer) const override {
    return find(peer) != nullptr ? std::max(now_ - find(peer)->heard, Time()) : Time();
  }

 private:
  [[nodiscard]] bool listens() const { return acceptor_.is_open(); }
  [[nodiscard]] WebConnection* find(PeerId peer) const {
    const auto found = peers_.find(peer);
    return found != peers_.end() ? found->second : nullptr;
  }

  /// The bound is for a flood. What is left waits for the next call.
  void run_handlers() {
    const Time deadline = steady_now() + kHandlerTime + kHandlerTimePerPeer * static_cast<int>(peers_.size());
    while (context_.poll_one() > 0 && steady_now() < deadline) {
    }
  }

  /// False if the limits leave it no slot.
  bool take_slot(Slots& slots, const std::shared_ptr<WebConnection>& connection, const TransportOptions& limits) {
    const auto [accepted, evicted] = decide_connect(slots, connection->address, limits, steady_now());
    if (!accepted) return false;
    if (evicted != nullptr) evicted->end(CloseReason::overloaded);
    if (evicted != nullptr && peers_.erase(evicted->peer) > 0) evicted_.push_back(evicted->peer);
    *std::ranges::find(slots, evicted, &Slots::value_type::get) = connection;
    return true;
  }

  void accept_sockets() {
    for (int count = 0; count < kMostAcceptsPerPoll; ++count) {
      boost::system::error_code error;
      Tcp::endpoint from;
      Tcp::socket socket(context_);
      acceptor_.accept(socket, from, error);
      if (error) return;
      const auto connection = std::make_shared<WebConnection>(std::move(socket), address_of(from), options_);
      if (take_slot(requests_, connection, {.max_pending_per_address = kMostRequests})) connection->read_request();
    }
  }

  void serve_request(std::shared_ptr<WebConnection>& slot) {
    if (slot->phase == Phase::has_request && boost::beast::websocket::is_upgrade(slot->request())) {
      upgrade(slot);
    } else if (slot->phase == Phase::has_request) {
      send_file(*slot);
    } else if (now_ - slot->since > (slot->phase == Phase::answering ? kMostDownloadTime : options_.connect_timeout)) {
      slot->end(CloseReason::timed_out);
    }
    if (slot && slot->ended) slot.reset();
  }

  void send_file(WebConnection& connection) const {
    const WebConnection::Request& request = connection.request();
    const auto file =
        policy_.find_file(url_unescaped(std::string(request.target())), header_of(request, "Accept-Encoding"));
    if (file && (request.method() == http::verb::get || request.method() == http::verb::head)) {
      connection.answer(http::status::ok, *file);
    } else {
      connection.answer(http::status::not_found, {"This Tidepool server has no such page.\n", "text/plain"});
    }
  }

  void upgrade(std::shared_ptr<WebConnection>& slot) {
    const WebConnection::Request& request = slot->request();
    slot->address = policy_.client_of(slot->address, header_of(request, "X-Forwarded-For"));
    if (!policy_.admits(header_of(request, "Origin"), header_of(request, "Host"))) {
      slot->answer(http::status::forbidden, {"This server does not admit pages of that origin.\n", "text/plain"});
    } else if (take_slot(slots_, slot, options_)) {
      std::exchange(slot, nullptr)->accept();
    } else {
      slot->answer(http::status::service_unavailable, {"This server has too many connections.\n", "text/plain"});
    }
  }

  void serve(WebConnection& connection, TransportListener& listener) {
    if (connection.phase == Phase::opening) {
      if (now_ - connection.since > options_.connect_timeout) connection.end(CloseReason::unreachable);
      if (connection.ended && !listens()) listener.on_close(++last_peer_, CloseReason::unreachable);
      return;
    }
    if (connection.peer == 0) {
      peers_[connection.peer = ++last_peer_] = &connection;
      listener.on_open(connection.peer);
    }
    deliver(connection, listener);
    if (connection.phase == Phase::closing && now_ - connection.since > kMostClosingTime)
      connection.end(CloseReason::closed);
    if (!connection.ended || !peers_.contains(connection.peer)) return;
    // As over UDP, a client whose link has broken is only silent until its time is up, so that it can come back.
    const bool may_return = listens() && connection.spoke && connection.ended == CloseReason::timed_out;
    if (may_return && now_ - connection.heard < options_.timeout) return;
    peers_.erase(connection.peer);
    listener.on_close(connection.peer, *connection.ended);
  }

  void deliver(WebConnection& connection, TransportListener& listener) const {
    for (; !connection.inbox.empty(); connection.inbox.pop_front()) {
      const auto message = connection.stream.receive(connection.inbox.front(), now_);
      if (!message) {
        connection.end(CloseReason::closed);
        connection.inbox.clear();
        break;
      }
      connection.spoke |= message->channel == Channel::control;
      if (message->channel && connection.phase == Phase::open)
        listener.on_message(connection.peer, *message->channel, message->bytes);
    }
    connection.inbox_bytes = 0;
    connection.read();
  }

  TransportOptions options_;
  WebPolicy policy_;
  asio::io_context context_{1};
  asio::executor_work_guard<asio::io_context::executor_type> never_stops_{context_.get_executor()};
  Tcp::acceptor acceptor_{context_};
  Slots requests_, slots_;
  std::unordered_map<PeerId, WebConnection*> peers_;  ///< Those that the listener takes to be open.
  std::vector<PeerId> evicted_;
  PeerId last_peer_ = 0;
  Time now_{};
};

}  // namespace
}  // namespace detail

Result<WebListener> listen_udp_and_websocket(std::string_view udp_address, std::string_view web_address,
                                             const TransportOptions& options, WebOptions web) try {
  const auto roomy = detail::with_room_for_tags(options);
  if (!roomy) return roomy.error();
  auto policy = detail::WebPolicy::create(std::move(web), options.loopback_only);
  if (!policy) return policy.error();
  const auto locals = detail::resolve_address(web_address);
  if (!locals) return locals.error();
  if (options.loopback_only && !locals->front().is_loopback())
    return Error{ErrorCode::refused, std::string(web_address) + " is not a loopback address"};
  auto udp = detail::listen_plain_udp(udp_address, *roomy);
  if (!udp) return udp.error();

  auto sockets = std::make_unique<detail::WebSocketTransport>(*roomy, std::move(*policy));
  WebListener both{std::move(*udp), sockets->listen(locals->front())};
  both.transport =
      detail::encrypt_sockets(std::make_unique<detail::TransportPair>(std::move(both.transport), std::move(sockets)),
                              detail::EncryptedTransport::Side::listener, options);
  return both;
} catch (const boost::system::system_error& failure) {
  return Error{ErrorCode::network, "cannot listen on " + std::string(web_address) + ": " + failure.code().message()};
}

Result<std::unique_ptr<Transport>> dial_websocket(std::string_view address, const TransportOptions& options) try {
  const auto roomy = detail::with_room_for_tags(options);
  if (!roomy) return roomy.error();
  const auto servers = detail::resolve_server(address);
  if (!servers) return servers.error();
  auto socket = std::make_unique<detail::WebSocketTransport>(*roomy, detail::WebPolicy());
  socket->dial(*servers);
  return detail::encrypt_sockets(std::move(socket), detail::EncryptedTransport::Side::dialer, options);
} catch (const boost::system::system_error& failure) {
  return Error{ErrorCode::network, "cannot connect to " + std::string(address) + ": " + failure.code().message()};
}

}  // namespace tidepool
