#include "server/config/table_writer.hpp"

#include "common/base/text.hpp"
#include "common/base/wording.hpp"
#include "server/config/table_cells.hpp"

namespace tidepool::detail {
namespace {

std::string quoted_cell(std::string_view text) {
  std::string cell = "\"";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

std::string_view asset_for_table(std::string_view asset) {
  const bool fits =
      !may_be_formula(asset) && object_path(asset) == asset && !is_placeholder(asset) && folded(asset) != "none";
  return fits ? asset : "";
}

}  // namespace

std::string write_pool_table(std::span<const PoolDesc> pools) {
  std::string table = "Name,Kind,Asset,PoolSize,MaxSize,Lifespan\r\n";
  for (const PoolDesc& pool : pools) {
    table += quoted_cell((may_be_formula(pool.name) ? "'" : "") + pool.name) + ",";
    table += pool.effect_system != EffectSystem::none ? to_string(pool.effect_system) : to_string(pool.kind);
    table += "," + quoted_cell(asset_for_table(pool.asset)) + "," + number(pool.size) + "," + number(pool.max_slots()) +
             "," + number(std::max(pool.lifespan, 0.0)) + "\r\n";
  }
  return table;
}

}  // namespace tidepool::detail
