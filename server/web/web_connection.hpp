// One TCP connection of the web port: an HTTP request, and then perhaps a WebSocket. Only websocket.cpp includes it,
// since Beast is slow to compile.
#pragma once

#include <boost/asio/connect.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/span_body.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "server/web/message_stream.hpp"
#include "server/web/web_policy.hpp"

namespace tidepool::detail {

/// Its handlers only note what has happened. The transport acts on that in its `poll`.
class WebConnection : public std::enable_shared_from_this<WebConnection> {
 public:
  using Tcp = boost::asio::ip::tcp;
  using Request = boost::beast::http::request<boost::beast::http::empty_body>;
  enum class Phase : std::uint8_t { reading_request, has_request, answering, opening, open, closing };

  WebConnection(Tcp::socket socket, const SocketAddress& remote, const TransportOptions& options)
      : address(remote), socket_(std::move(socket)) {
    // A browser answers pings even while its page is frozen, so such a page keeps its player.
    socket_.set_option(boost::beast::websocket::stream_base::timeout{options.timeout, options.timeout, true});
    socket_.read_message_max(options.max_message_bytes + MessageStream::kHeaderBytes);
    socket_.control_callback([this](auto /*kind*/, auto /*payload*/) { count_control_frame(); });
    socket_.auto_fragment(false);
    socket_.binary(true);
  }

  [[nodiscard]] const SocketAddress& remote() const { return address; }
  [[nodiscard]] bool pending() const { return phase != Phase::open || !spoke; }
  [[nodiscard]] const Request& request() const { return parser_.get(); }

  void enter(Phase next) {
    phase = next;
    since = steady_now();
  }

  /// No request here has a body, and Beast would not bound the chunks' lines and trailers of one.
  void read_request() {
    parser_.header_limit(kMaxRequestBytes);
    boost::beast::http::async_read_header(socket_.next_layer(), buffer_, parser_, then([](WebConnection& self) {
                                            self.parser_.is_done() ? self.enter(Phase::has_request)
                                                                   : self.end(CloseReason::closed);
                                          }));
  }

  /// `file` must outlive the connection.
  void answer(boost::beast::http::status status, const WebPolicy::File& file) {
    namespace http = boost::beast::http;
    enter(Phase::answering);
    response_.result(status);
    response_.keep_alive(false);
    response_.content_length(file.bytes.size());
    response_.set(http::field::content_type, std::string(file.type));
    if (file.gzipped) response_.set(http::field::content_encoding, "gzip");
    response_.set(http::field::vary, "Accept-Encoding");
    response_.set(http::field::cache_control, "no-cache");
    response_.set("X-Content-Type-Options", "nosniff");
    if (request().method() != http::verb::head) response_.body() = {file.bytes.data(), file.bytes.size()};
    http::async_write(socket_.next_layer(), response_,
                      then([](WebConnection& self) { self.end(CloseReason::closed); }));
  }

  void accept() {
    enter(Phase::opening);
    socket_.async_accept(request(), then([](WebConnection& self) { self.open(); }));
  }

  void dial(const std::vector<Tcp::endpoint>& servers, const std::string& host) {
    enter(Phase::opening);
    boost::asio::async_connect(socket_.next_layer(), servers, then([host](WebConnection& self) {
                                 self.socket_.async_handshake(host, "/",
                                                              self.then([](WebConnection& opened) { opened.open(); }));
                               }));
  }

  /// Reads on, unless too much waits in `inbox`.
  void read() {
    if (reading_ || ended || inbox.size() >= kMostWaitingMessages || inbox_bytes >= kMostWaitingBytes) return;
    reading_ = true;
    socket_.async_read(buffer_, then([](WebConnection& self) {
                         const auto* first = static_cast<const std::uint8_t*>(self.buffer_.data().data());
                         self.inbox_bytes += self.inbox.emplace_back(first, first + self.buffer_.size()).size();
                         self.buffer_.clear();
                         self.heard = steady_now();
                         self.reading_ = false;
                         self.read();
                       }));
  }

  /// Writes what is due. A connection that is closing says goodbye after its last control message.
  void write() {
    if (writing_ || ended || phase < Phase::open) return;
    if (phase == Phase::closing && !stream.has_control()) {
      writing_ = true;
      socket_.async_close(boost::beast::websocket::close_code::normal,
                          then([](WebConnection& self) { self.end(CloseReason::closed); }));
    } else if (std::optional<Bytes> next = stream.next(steady_now())) {
      writing_ = true;
      written_ = std::move(*next);
      socket_.async_write(boost::asio::buffer(written_), then([](WebConnection& self) {
                            self.writing_ = false;
                            self.write();
                          }));
    }
  }

  /// Drops the socket with no goodbye. The first reason stands.
  void end(CloseReason reason) {
    if (!ended) ended = reason;
    boost::system::error_code ignored;
    socket_.next_layer().close(ignored);
    // This stops its timer, which holds the stream's buffers.
    socket_.set_option(boost::beast::websocket::stream_base::timeout{kNever, kNever, false});
  }

  SocketAddress address;
  Phase phase = Phase::reading_request;
  Time since = steady_now();  ///< When the phase began.
  Time heard = since;
  PeerId peer = 0;     ///< Zero until the listener has heard of it.
  bool spoke = false;  ///< It has sent a control message.
  std::optional<CloseReason> ended;
  MessageStream stream;
  std::deque<Bytes> inbox;
  std::size_t inbox_bytes = 0;

 private:
  static constexpr std::uint32_t kMaxRequestBytes = 16 << 10;
  static constexpr std::size_t kMostWaitingMessages = 256, kMostWaitingBytes = 256 << 10;
  static constexpr Time kControlFrameSpacing = std::chrono::milliseconds(100);
  static constexpr int kMostControlFrames = 32;
  static constexpr auto kNever = std::chrono::steady_clock::duration::max();

  /// A handler that keeps the connection alive, and ends it at any error.
  template <class Work>
  struct Handler {
    std::shared_ptr<WebConnection> self;
    Work work;

    void operator()(const boost::system::error_code& error, const auto&... /*results*/) const {
      if (error) self->end(self->reason_for(error));
      if (!self->ended) work(*self);
    }
  };
  template <class Work>
  Handler<Work> then(Work work) {
    return {shared_from_this(), std::move(work)};
  }

  /// Only a normal goodbye is on purpose. A page that is refreshed says that it is going away, and may be back.
  [[nodiscard]] CloseReason reason_for(const boost::system::error_code& error) const {
    namespace websocket = boost::beast::websocket;
    if (error == websocket::error::message_too_big) return CloseReason::overloaded;
    return socket_.reason().code == websocket::close_code::normal ? CloseReason::closed : CloseReason::timed_out;
  }

  /// Pings and pongs never reach the inbox, so its limits do not hold them back.
  void count_control_frame() {
    const Time now = steady_now();
    control_frames_due_ = std::max(control_frames_due_, now) + kControlFrameSpacing;
    if (control_frames_due_ - now > kMostControlFrames * kControlFrameSpacing) end(CloseReason::overloaded);
  }

  void open() {
    boost::system::error_code ignored;
    socket_.next_layer().set_option(Tcp::no_delay(true), ignored);
    buffer_.clear();
    enter(Phase::open);
    heard = since;
    read();
  }

  boost::beast::websocket::stream<Tcp::socket, /*deflateSupported=*/false> socket_;
  boost::beast::flat_buffer buffer_;
  boost::beast::http::request_parser<boost::beast::http::empty_body> parser_;
  boost::beast::http::response<boost::beast::http::span_body<const char>> response_;
  Bytes written_;
  Time control_frames_due_{};
  bool reading_ = false, writing_ = false;
};

}  // namespace tidepool::detail
