#include "tidepool/schema.hpp"

namespace tidepool {

PoolId Schema::pool(std::string name, Where where) {
  const PoolId id = pool(std::move(name), {}, where);
  declared_.pools.back().has_options = false;
  return id;
}

PoolId Schema::pool(std::string name, const PoolOptions& options, Where where) {
  const PoolId id(name);
  declared_.pools.push_back({PoolDesc{options, std::move(name), {}, detail::origin_of(where)}, true});
  return id;
}

}  // namespace tidepool
