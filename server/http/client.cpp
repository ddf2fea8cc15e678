#include "server/http/client.hpp"

#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>

namespace tidepool::detail {

namespace asio = boost::asio;
namespace http = boost::beast::http;

namespace {

/// How soon a call finds that it has been cancelled.
constexpr Time kCancelCheck = std::chrono::milliseconds(25);

/// Asio has timeouts only for asynchronous operations, so this starts each one and waits for it.
class Exchange {
 public:
  explicit Exchange(const HttpCall& call) : call_(call) {}

  Result<HttpResponse> run() {
    const auto addresses = asio::ip::tcp::resolver(context_).resolve(
        call_.server.host, std::to_string(call_.server.port), asio::ip::tcp::resolver::numeric_service, error_);
    if (error_) return failure(ErrorCode::not_connected);
    deadline_ = steady_now() + call_.connect_timeout;
    asio::async_connect(socket_, addresses, Done{this});
    if (!wait()) return failure(ErrorCode::not_connected);
    deadline_ = steady_now() + call_.answer_timeout;
    return call_.tls ? ask_over_tls() : ask(socket_);
  }

 private:
  struct Done {
    Exchange* exchange;

    template <class... Ignored>
    void operator()(const boost::system::error_code& error, const Ignored&... /*rest*/) const {
      exchange->error_ = error;
    }
  };

  /// After a failure nothing more may be started, since the operation may still be pending.
  bool wait() {
    error_ = asio::error::timed_out;
    context_.restart();
    while (!context_.stopped() && steady_now() < deadline_ && (call_.cancelled == nullptr || !*call_.cancelled))
      context_.run_for(kCancelCheck);
    return !error_;
  }

  [[nodiscard]] Error failure(ErrorCode code) const {
    if (error_ == http::error::body_limit)
      return {code, "the answer has over " + std::to_string(call_.max_answer_mib) + " MiB"};
    return {code, error_.message()};
  }

  Result<HttpResponse> ask_over_tls() {
    asio::ssl::context settings(asio::ssl::context::tls_client);
    settings.set_default_verify_paths();
    asio::ssl::stream<asio::ip::tcp::socket&> stream(socket_, settings);
    stream.set_verify_mode(asio::ssl::verify_peer);
    stream.set_verify_callback(asio::ssl::host_name_verification(call_.server.host));
    SSL_set_tlsext_host_name(stream.native_handle(), call_.server.host.c_str());
    stream.async_handshake(asio::ssl::stream_base::client, Done{this});
    if (!wait()) return failure(ErrorCode::not_connected);
    return ask(stream);
  }

  template <class Stream>
  Result<HttpResponse> ask(Stream& stream) {
    http::request<http::string_body> request;
    request.method_string(call_.method);
    request.target(call_.target);
    request.set(http::field::host, call_.server.text());
    request.keep_alive(false);
    for (const auto& [name, value] : call_.headers) request.set(name, value);
    request.body() = call_.body;
    request.prepare_payload();
    http::async_write(stream, request, Done{this});
    if (!wait()) return failure(ErrorCode::network);

    boost::beast::flat_buffer buffer(64 << 10);
    http::response_parser<http::string_body> parser;
    parser.body_limit(call_.max_answer_mib << 20);
    parser.skip(request.method() == http::verb::head);
    http::async_read(stream, buffer, parser, Done{this});
    if (!wait()) return failure(ErrorCode::network);

    auto& answer = parser.get();
    HttpResponse response{static_cast<int>(answer.result_int()), std::move(answer.body()),
                          std::string(answer[http::field::content_type])};
    for (const auto& field : answer) response.headers.emplace(field.name_string(), field.value());
    return response;
  }

  const HttpCall& call_;
  asio::io_context context_{1};
  asio::ip::tcp::socket socket_{context_};
  Time deadline_{};
  boost::system::error_code error_;
};

}  // namespace

Result<HttpResponse> http_call(const HttpCall& call) {
  try {
    return Exchange(call).run();
  } catch (const boost::system::system_error& failure) {
    return Error{ErrorCode::not_connected, failure.code().message()};
  }
}

}  // namespace tidepool::detail
