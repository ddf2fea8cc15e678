// A client's actors, effects and character parts as pooled objects of the engine.
#nullable enable
using System;
using System.Collections.Generic;
using static Tidepool.Native;

namespace Tidepool
{
    /// <summary>
    /// What an engine implements. An object is created, then placed, shown and hidden any number of times, and destroyed.
    /// These calls and the scene's events may read the client, but may not poll, control, update or dispose.
    /// </summary>
    public interface IEngine<T> where T : class
    {
        /// <summary>Makes a hidden object for a pool or a part class. Null leaves its actors without one.</summary>
        T? Create(ObjectDesc desc);
        void Show(T item);
        void Hide(T item);
        void Destroy(T item);
        /// <summary>Before it is shown and whenever it has moved: in the world, and relative to its parent's socket.</summary>
        void Place(T item, in Placement world, in Placement relative);
    }

    public readonly struct ObjectDesc
    {
        internal ObjectDesc(string name, ObjectKind kind, Declaration? declaration) => (Name, Kind, Declaration) = (name, kind, declaration);

        /// <summary>Of the pool or the part class.</summary>
        public string Name { get; }
        public ObjectKind Kind { get; }
        /// <summary>It has the asset and the shape. Null for a pool that only this client has.</summary>
        public Declaration? Declaration { get; }
    }

    /// <summary>Each activation takes an object from its pool, and each removal returns it. Dispose destroys them all.</summary>
    public sealed unsafe class Scene<T> : IDisposable, ISceneCallbacks where T : class
    {
        private readonly IEngine<T> engine;
        private readonly EngineSpace space;
        private readonly Dictionary<ulong, T> objects = new();
        private readonly NativeScope kept = new();
        private readonly ulong pools;
        private readonly uint maxWarm;
        private Client client;
        private ulong scene, created;

        /// <summary>Placements are in the given space. No pool is warmed in advance to more than maxWarm objects.</summary>
        public Scene(Client client, IEngine<T> engine, EngineSpace space = EngineSpace.Tidepool, uint maxWarm = 256)
        {
            (this.client, this.engine, this.space, this.maxWarm) = (client, engine, space, maxWarm);
            var table = NativeEngine.Table(this, kept);
            fixed (ulong* handle = &pools) Check(tp_pools_create(&table, handle));
            Follow(client);
        }

        /// <summary>An object now stands for an actor, or for a part of it. That of a prediction waits for the server's actor.</summary>
        public event Action<T, ActorView, ItemView?>? Bound;
        /// <summary>For an engine whose own sockets move: the object, its parent and the socket. A null parent detaches it.</summary>
        public event Action<T, T?, string>? Attached;
        /// <summary>An effect is to start so many seconds in.</summary>
        public event Action<T, double>? Played;
        /// <summary>An effect is to be rewound, before it is shown.</summary>
        public event Action<T>? Rewound;
        /// <summary>Before a part is shown: whether it collides.</summary>
        public event Action<T, bool>? CollisionSet;
        /// <summary>A pawn's parts, and so perhaps its BodyStyle, have changed.</summary>
        public event Action<ActorView>? PartsChanged;

        /// <summary>How many objects are shown, and how many the engine has created so far.</summary>
        public (ulong Active, ulong Created) Stats
        {
            get
            {
                var raw = new tp_pool_stats { size = (nuint)sizeof(tp_pool_stats) };
                Check(tp_pools_get_stats(pools, null, &raw));
                return (raw.active, raw.created);
            }
        }

        /// <summary>Moves on to another connection, which finds the pools warm.</summary>
        public void Follow(Client next)
        {
            CheckUnless(TP_BAD_HANDLE, tp_scene_destroy(scene));
            client = next;
            var options = new tp_scene_options { size = (nuint)sizeof(tp_scene_options), max_warm = maxWarm, by_name = 1 };
            fixed (ulong* handle = &scene) Check(tp_scene_create_with(client.Handle, pools, &options, handle));
        }

        /// <summary>Call it once a frame, after Poll and Control. With a tick, it places everything as of that one.</summary>
        public void Update(double? now = null, double? tick = null)
        {
            var time = now ?? Client.Now;
            if (client.IsDisposed) Check(tp_pools_update(pools, time));
            else Check(tick is { } at ? tp_scene_update_at(scene, time, at) : tp_scene_update(scene, time));
        }

        /// <summary>Null unless it is shown.</summary>
        public T? ObjectOf(ActorId actor)
        {
            ulong id = 0;
            CheckUnless(TP_BAD_HANDLE, tp_scene_object_of(scene, (ulong)actor, &id));
            return id != 0 ? objects[id] : null;
        }

        public T? ObjectOf(ItemId part) => ObjectOf((ActorId)part);

        /// <summary>
        /// Plays an effect on this client alone, and returns its id for Stop. With a parent, the placement is relative to the
        /// socket. The lifespan is by default the pool's, and zero is until Stop.
        /// </summary>
        public ulong Play(string pool, Placement? placement = null, ActorId parent = default, string? socket = null, double? lifespan = null)
        {
            using var call = socket != null ? new NativeScope() : null;
            var at = placement?.FromEngine(space) ?? new Placement(default);
            var options = new tp_effect_options
            {
                size = (nuint)sizeof(tp_effect_options),
                transform = &at,
                parent = (ulong)parent,
                socket = call != null ? call.Pin(socket) : null,
                lifespan = NativeOptions.Given(lifespan),
            };
            ulong effect;
            Check(tp_scene_play(scene, pool, &options, &effect));
            return effect;
        }

        /// <summary>False if it is over already.</summary>
        public bool Stop(ulong effect) => CheckUnless(TP_STALE_ID, tp_scene_stop(scene, effect));

        /// <summary>Sets how many objects a pool keeps warm, whatever the server says, or adds a pool of this client's own.</summary>
        public void Declare(string pool, ObjectKind kind, uint warm, uint max = 10_000_000)
        {
            var options = new tp_pool_options { size = (nuint)sizeof(tp_pool_options), kind = (int)kind, warm = warm, max = max };
            Check(tp_pools_declare(pools, pool, &options));
        }

        /// <summary>Creates every warm object now, as behind a loading screen. Otherwise each Update creates a few.</summary>
        public void Warm() => Check(tp_pools_warm(pools, int.MaxValue, null));

        /// <summary>Shows an object for the game's own use, until Release is given that use.</summary>
        public T Acquire(string pool, out ulong use)
        {
            ulong id;
            fixed (ulong* taken = &use) Check(tp_pools_acquire(pools, pool, taken, &id));
            return objects[id];
        }

        public bool Release(ulong use) => CheckUnless(TP_STALE_ID, tp_pools_release(pools, use));

        /// <summary>Hides and destroys every object, as before a level is unloaded.</summary>
        public void Clear() => Check(tp_pools_clear(pools));

        public void Dispose()
        {
            var result = tp_pools_destroy(pools);
            if (result == TP_OK) kept.Dispose();
            CheckUnless(TP_BAD_HANDLE, result);
        }

        ulong ISceneCallbacks.Create(string name, ObjectKind kind)
        {
            var declared = client.IsDisposed ? null : client.Game?.Find(kind == ObjectKind.Part ? DeclarationKind.PartClass : DeclarationKind.Pool, name);
            if (engine.Create(new ObjectDesc(name, kind, declared)) is not { } item) return 0;
            objects[++created] = item;
            return created;
        }

        void ISceneCallbacks.Destroy(ulong id)
        {
            var item = objects[id];
            objects.Remove(id);
            engine.Destroy(item);
        }

        void ISceneCallbacks.Show(ulong id) => engine.Show(objects[id]);
        void ISceneCallbacks.Hide(ulong id) => engine.Hide(objects[id]);
        void ISceneCallbacks.Place(ulong id, in Placement world, in Placement relative) => engine.Place(objects[id], world.ToEngine(space), relative.ToEngine(space));
        void ISceneCallbacks.Attach(ulong id, ulong parent, string socket) => Attached?.Invoke(objects[id], parent != 0 ? objects[parent] : null, socket);
        void ISceneCallbacks.SetCollision(ulong id, bool collides) => CollisionSet?.Invoke(objects[id], collides);
        void ISceneCallbacks.Rewind(ulong id) => Rewound?.Invoke(objects[id]);
        void ISceneCallbacks.Play(ulong id, double age) => Played?.Invoke(objects[id], age);
        void ISceneCallbacks.ChangeParts(ulong pawn) => PartsChanged?.Invoke(new ActorView(client, pawn));

        void ISceneCallbacks.Bind(ulong id, ulong actor, ulong part)
        {
            if (actor != 0) Bound?.Invoke(objects[id], new ActorView(client, actor), part != 0 ? new ItemView(client, part) : null);
        }
    }
}
