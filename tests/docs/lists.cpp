#include <iostream>

#include "tidepool/client.hpp"
#include "tidepool/world.hpp"

struct Stack {
  int item = 0, count = 0;
};

struct Shop {
  tp::Schema schema;
  tp::PoolId pawn = schema.pool("Pawn", {.size = 64});
  tp::Members<Stack> members{{&Stack::item, "item", {.max = 999}}, {&Stack::count, "count", {.min = 1, .max = 99}}};
  tp::List<Stack> bag = schema.list<Stack>(pawn, "bag", members, {.max = 40, .owner_only = true});
  tp::ClientEvent<Stack> buy = schema.client_event<Stack>("buy", members, {.rate = 2});
  tp::ServerEvent<Stack> bought = schema.server_event<Stack>("bought", members, {.reliable = false});
};

// On the server.
void open_shop(tp::World& world, const Shop& shop) {
  const auto sell = [&shop](tp::Player player, const Stack& stack) {
    auto pawn = player.pawn();
    if (pawn && pawn->list(shop.bag).add(stack)) (void)pawn->send(shop.bought, stack);
  };
  world.on_event(shop.buy, sell).keep();
}

// On a client.
void go_shopping(tp::Client& client, const Shop& shop) {
  const auto show = [&shop](const tp::Event& batch) {
    for (const tp::ItemView item : batch.items) std::cout << "got " << item.get(shop.bag).count << '\n';
  };
  client.on_list(shop.bag, {.added = show}).keep();
  client.on_event(shop.bought, [](tp::ActorView, const Stack&) { std::cout << "ka-ching\n"; }).keep();
  if (auto sent = client.send(shop.buy, {.item = 7, .count = 3}); !sent) std::cerr << sent.error().message << '\n';
}
