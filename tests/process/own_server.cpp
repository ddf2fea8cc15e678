// A user's server, with no game file. Its rules can be made to overrun or throw in every tick, or to freeze until
// SIGUSR1, in a tick or while the game loads. After SIGUSR2 they throw when they are set up.
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <stdexcept>
#include <thread>

#include "tidepool/launcher.hpp"

namespace {

std::atomic<bool> thawed = false, broken = false;

class OwnRules : public tp::Rules {
 public:
  OwnRules() {
    while (std::getenv("FREEZE_WHILE_LOADING") != nullptr && !thawed)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }

  [[nodiscard]] tp::Schema schema() const override { return schema_; }
  tp::Leaves leaves() override {
    if (broken) throw std::runtime_error("no leaves");
    return {};
  }

  tp::Result<void> admit(tp::World& /*world*/, const tp::JoinRequest& request) override {
    if (std::string(request.payload.begin(), request.payload.end()) == "sesame") return {};
    return tp::refuse("that is not the password");
  }

  void on_tick(tp::World& world) override {
    if (const auto spark = world.activate(spark_)) spark->set(heat_, 11);
    if (world.manifest().game == "slow") std::this_thread::sleep_for(std::chrono::milliseconds(100));
    if (world.manifest().game == "throwing") throw std::runtime_error("no tick " + std::to_string(world.tick()));
    const auto ice = world.pool_stats(tp::PoolId("Ice"));
    while (ice && ice->active > 0 && !thawed) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }

 private:
  tp::Schema schema_;
  tp::PoolId spark_ = schema_.pool(R"(Spark "{}" \ 불꽃)", {.size = 2, .max = 2, .lifespan = 0.3});
  tp::Field<int> heat_ = schema_.field<int>(spark_, "heat", {.max = 10});
};

}  // namespace

int main(int argc, char** argv) {
  std::signal(SIGUSR1, [](int /*number*/) { thawed = true; });
  std::signal(SIGUSR2, [](int /*number*/) { broken = true; });
  return tp::run_server<OwnRules>(argc, argv);
}
