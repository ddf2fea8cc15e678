#include "tests/playtest/raw_socket.hpp"

#include <arpa/inet.h>
#include <gtest/gtest.h>
#include <poll.h>
#include <unistd.h>

#include <array>

namespace tidepool::testing {
namespace {

int patient_socket() {
  const int made = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const timeval patience{20, 0};
  for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO}) setsockopt(made, SOL_SOCKET, option, &patience, sizeof patience);
  return made;
}

sockaddr_in loopback_at(std::uint16_t port) { return {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}}; }

}  // namespace

RawCall::RawCall(std::uint16_t port, const std::string& text) : socket_(patient_socket()) {
  const sockaddr_in address = loopback_at(port);
  EXPECT_EQ(connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
  (void)say(text);
}

RawCall::RawCall(int socket) : socket_(socket) {}
RawCall::~RawCall() { close(socket_); }

bool RawCall::say(const std::string& text) const {
  return send(socket_, text.data(), text.size(), MSG_NOSIGNAL) == std::ssize(text);
}

std::string RawCall::answer() const {
  std::string all;
  std::array<char, 4096> piece{};
  for (ssize_t count = 0; (count = recv(socket_, piece.data(), piece.size(), 0)) > 0;)
    all.append(piece.data(), static_cast<std::size_t>(count));
  return all;
}

bool RawCall::closes_within(std::chrono::milliseconds most) const {
  pollfd watched{socket_, POLLIN, 0};
  return poll(&watched, 1, static_cast<int>(most.count())) == 1;
}

HeldPort::HeldPort() : socket_(patient_socket()) {
  const int yes = 1;
  setsockopt(socket_, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  sockaddr_in address = loopback_at(0);
  socklen_t size = sizeof address;
  EXPECT_EQ(bind(socket_, reinterpret_cast<sockaddr*>(&address), size), 0);
  EXPECT_EQ(getsockname(socket_, reinterpret_cast<sockaddr*>(&address), &size), 0);
  port_ = ntohs(address.sin_port);
}

HeldPort::~HeldPort() { close(socket_); }
void HeldPort::listen() const { EXPECT_EQ(::listen(socket_, 1), 0); }
RawCall HeldPort::accept() const { return RawCall(accept4(socket_, nullptr, nullptr, SOCK_CLOEXEC)); }

}  // namespace tidepool::testing
