#include <gtest/gtest.h>

#include <cstdlib>
#include <new>
#include <vector>

#include "tidepool/memory_link.hpp"

namespace {
std::size_t allocations = 0;
}

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ++allocations;
  return std::malloc(size + 1);
}
void* operator new(std::size_t size) {
  void* memory = operator new(size, std::nothrow);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

namespace tidepool {
namespace {

using namespace std::chrono_literals;

struct Counter : TransportListener {
  void on_open(PeerId /*peer*/) override {}
  void on_message(PeerId /*peer*/, Channel /*channel*/, std::span<const std::uint8_t> /*bytes*/) override {
    ++messages;
  }
  void on_close(PeerId /*peer*/, CloseReason /*reason*/) override { ADD_FAILURE() << "a connection closed"; }

  std::size_t messages = 0;
};

TEST(MemoryLink, AWarmLinkDoesNotAllocate) {
  constexpr std::size_t kClients = 50;
  MemoryLink link(1);
  const auto server = link.listen({.timeout = 1s});
  std::vector<MemoryLink::ClientEnd> clients(kClients);
  for (auto& client : clients) client = link.dial({.delay = 50ms}, {.timeout = 1s});
  const std::vector<std::uint8_t> packet(1172);
  Counter counter;
  Time now{};
  const auto run = [&](int ticks) {
    for (int tick = 0; tick < ticks; ++tick, now += 33ms) {
      server->poll(now, counter);
      for (const auto& client : clients) server->send(client.peer, Channel::state, packet);
      server->flush();
      for (const auto& client : clients) {
        client.transport->poll(now, counter);
        client.transport->send(client.peer, Channel::control, std::span(packet).first(20));
      }
    }
  };

  run(50);
  EXPECT_GT(allocations, 0);
  allocations = counter.messages = 0;
  run(100);
  EXPECT_EQ(allocations, 0);
  EXPECT_EQ(counter.messages, 2 * kClients * 100);
}

}  // namespace
}  // namespace tidepool
