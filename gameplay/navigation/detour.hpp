// Adapters for Recast and Detour: conversion to their axes, and smart pointers for their objects.
#pragma once

#include <DetourNavMesh.h>

#include <array>
#include <memory>

#include "tidepool/math.hpp"

namespace tidepool::detail {

/// Recast has Y up. The axes are rotated and not mirrored, so triangles keep their winding.
using RecastPoint = std::array<float, 3>;
constexpr RecastPoint to_recast(Vec3 point) { return {point.y, point.z, point.x}; }
constexpr Vec3 from_recast(const float* point) { return {point[2], point[0], point[1]}; }

template <auto Free>
struct FreeWith {
  void operator()(auto* thing) const { Free(thing); }
};
template <class T, auto Free>
using RecastOwned = std::unique_ptr<T, FreeWith<Free>>;
using NavMeshPointer = RecastOwned<dtNavMesh, dtFreeNavMesh>;

/// Queries pass over polygons with no flag.
inline constexpr unsigned short kWalkableFlag = 1;

}  // namespace tidepool::detail
