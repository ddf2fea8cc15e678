// Positions and rotations, as the library lays them out. Copy them into your engine's own types.
#nullable enable
using static Tidepool.Native;

namespace Tidepool
{
    /// <summary>Whose units and axes. Tidepool's are metres, with X forward, Y left and Z up.</summary>
    public enum EngineSpace
    {
        Tidepool = 0,
        Unreal = TP_SPACE_UNREAL,
        Unity = TP_SPACE_UNITY,
        /// <summary>Also that of Stride and MonoGame: right-handed, with Y up and -Z forward.</summary>
        Godot = TP_SPACE_GODOT,
    }

    public struct Vec3
    {
        public float X, Y, Z;

        public Vec3(float x, float y, float z) => (X, Y, Z) = (x, y, z);

        public readonly Vec3 ToEngine(EngineSpace space) => new Placement(this).ToEngine(space).Position;
        public readonly Vec3 FromEngine(EngineSpace space) => new Placement(this).FromEngine(space).Position;
        public override readonly string ToString() => System.FormattableString.Invariant($"({X}, {Y}, {Z})");
    }

    public struct Quat
    {
        public float X, Y, Z, W;

        public Quat(float x, float y, float z, float w) => (X, Y, Z, W) = (x, y, z, w);

        public static Quat Identity => new(0, 0, 0, 1);
    }

    /// <summary>A transform. It has another name, since most engines have a type of that one.</summary>
    public unsafe struct Placement
    {
        public Vec3 Position;
        public Quat Rotation;
        public Vec3 Scale;

        public Placement(Vec3 position, Quat? rotation = null, Vec3? scale = null) =>
            (Position, Rotation, Scale) = (position, rotation ?? Quat.Identity, scale ?? new Vec3(1, 1, 1));

        public readonly Placement ToEngine(EngineSpace space)
        {
            var copy = this;
            if (space != EngineSpace.Tidepool) Check(tp_to_engine((int)space, &copy));
            return copy;
        }

        public readonly Placement FromEngine(EngineSpace space)
        {
            var copy = this;
            if (space != EngineSpace.Tidepool) Check(tp_from_engine((int)space, &copy));
            return copy;
        }
    }

    /// <summary>They give the same bits as the server's, which a predicted step needs.</summary>
    public static class ExactMath
    {
        public static float Sin(float angle) => tp_exact_sin(angle);
        public static float Cos(float angle) => tp_exact_cos(angle);
        public static float Atan2(float y, float x) => tp_exact_atan2(y, x);
    }
}
