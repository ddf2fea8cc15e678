// A stand-in on loopback for the path between a client and a real server.
#pragma once

#include <gtest/gtest.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <functional>

namespace tidepool::testing {

/// Forwards another port of loopback to a server's, as a container's host does, for one client.
class MappedPort {
 public:
  explicit MappedPort(const std::string& target) : socket_(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0)) {
    server_.sin_family = AF_INET;
    server_.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    sockaddr_in local = server_;
    server_.sin_port = htons(static_cast<std::uint16_t>(std::stoi(target.substr(target.find(':') + 1))));
    socklen_t size = sizeof local;
    EXPECT_EQ(bind(socket_, reinterpret_cast<sockaddr*>(&local), size), 0);
    getsockname(socket_, reinterpret_cast<sockaddr*>(&local), &size);
    address = "127.0.0.1:" + std::to_string(ntohs(local.sin_port));
  }
  MappedPort(const MappedPort&) = delete;
  MappedPort& operator=(const MappedPort&) = delete;
  ~MappedPort() { close(socket_); }

  void pump() {
    std::array<std::uint8_t, 2048> datagram{};
    sockaddr_in from{};
    socklen_t size = sizeof from;
    while (true) {
      const ssize_t got =
          recvfrom(socket_, datagram.data(), datagram.size(), MSG_DONTWAIT, reinterpret_cast<sockaddr*>(&from), &size);
      if (got < 0) return;
      carried.insert(carried.end(), datagram.begin(), datagram.begin() + got);
      const bool inward = from.sin_port != server_.sin_port;
      if (loses && loses(inward, static_cast<std::size_t>(got))) continue;
      if (inward) client_ = from;
      sendto(socket_, datagram.data(), static_cast<std::size_t>(got), 0,
             reinterpret_cast<sockaddr*>(inward ? &server_ : &client_), size);
    }
  }

  std::string address;
  std::vector<std::uint8_t> carried;
  std::function<bool(bool to_server, std::size_t bytes)> loses;

 private:
  int socket_;
  sockaddr_in server_{}, client_{};
};

}  // namespace tidepool::testing
