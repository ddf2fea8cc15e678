// The match, its level, and what prediction collides with.
#nullable enable
using System;
using static Tidepool.Native;

namespace Tidepool
{
    public readonly unsafe struct Match
    {
        internal Match(in tp_client_status raw) =>
            (Number, Level, Asset, NewLevel) = (raw.match, Text(raw.level), Text(raw.level_asset), raw.new_level != 0);

        public uint Number { get; }
        /// <summary>Empty in a game that has no levels.</summary>
        public string Level { get; }
        public string Asset { get; }
        /// <summary>False if the match before was in the same level.</summary>
        public bool NewLevel { get; }
    }

    /// <summary>In Tidepool's axes. A triangle is three corners, anticlockwise from its front.</summary>
    public sealed unsafe class LevelMesh
    {
        public LevelMesh(Vec3[] vertices, uint[] corners) => (Vertices, Corners) = (vertices, corners);

        internal LevelMesh(in tp_mesh raw) : this(new Vec3[(int)raw.vertex_count], new uint[3 * (int)raw.triangle_count])
        {
            for (var i = 0; i < Vertices.Length; i++) Vertices[i] = raw.vertices[i];
            for (var i = 0; i < Corners.Length; i++) Corners[i] = raw.corners[i];
        }

        public Vec3[] Vertices { get; }
        public uint[] Corners { get; }
    }

    public sealed unsafe partial class Client
    {
        public Match Match => new(Status);
        /// <summary>Whether the server waits for LevelLoaded.</summary>
        public bool Loading => Status.loading != 0;

        /// <summary>With ClientOptions.LoadsLevels. A level that another has overtaken is ignored.</summary>
        public void LevelLoaded(string level) => Check(tp_client_level_loaded(Handle, level));

        /// <summary>It is empty unless the server sends it.</summary>
        public LevelMesh GetLevelMesh()
        {
            var raw = new tp_mesh { size = (nuint)sizeof(tp_mesh) };
            Check(tp_client_get_mesh(Handle, &raw));
            return new LevelMesh(raw);
        }

        /// <summary>The mesh of an actor of the pool "Mover", such as a door or a lift, about its position.</summary>
        public LevelMesh GetMoverMesh(ActorView mover)
        {
            var raw = new tp_mesh { size = (nuint)sizeof(tp_mesh) };
            Check(tp_client_get_shape(Handle, (nuint)mover["shape"].AsInt(), &raw));
            return new LevelMesh(raw);
        }

        /// <summary>Sets what prediction collides with until the next new level, in place of the server's mesh.</summary>
        public void SetGeometry(LevelMesh mesh)
        {
            if (mesh.Corners.Length % 3 != 0) throw new ArgumentException("a mesh has three corners for each triangle", nameof(mesh));
            using var call = new NativeScope();
            var raw = new tp_mesh
            {
                size = (nuint)sizeof(tp_mesh),
                vertices = (Vec3*)call.Pin(mesh.Vertices),
                vertex_count = (nuint)mesh.Vertices.Length,
                corners = (uint*)call.Pin(mesh.Corners),
                triangle_count = (nuint)(mesh.Corners.Length / 3),
            };
            Check(tp_client_set_mesh(Handle, &raw));
        }

        /// <summary>The same with the game's own physics, which must answer as the server's does.</summary>
        public void SetGeometry(ICollision collision) =>
            Check(tp_client_set_geometry(Handle, NativeSystem.SweepPointer, kept.Keep(collision)));
    }
}
