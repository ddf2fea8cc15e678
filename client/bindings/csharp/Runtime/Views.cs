// Actors, players and list items in the mirror. Each view is only an id, and reads the mirror at each use.
#nullable enable
using System;
using static Tidepool.Native;

namespace Tidepool
{
    /// <summary>It throws StaleId after the poll that follows its removal. Keep its Id, and ask Client.Find.</summary>
    public readonly unsafe struct ActorView
    {
        private readonly Client client;

        internal ActorView(Client client, ulong id) => (this.client, Id) = (client, (ActorId)id);

        public ActorId Id { get; }
        public string Pool => Text(Raw.pool);
        public string Asset => Text(Raw.asset);
        /// <summary>False once it has been removed.</summary>
        public bool Active => client is { IsDisposed: false } && client.Find(Id) != null;
        /// <summary>True if this client saw it being activated, and false if it came into view later.</summary>
        public bool Spawned => Raw.spawned != 0;
        /// <summary>Seconds since its activation.</summary>
        public double Age => Raw.age;
        public long Born => Raw.born;
        public PlayerId Owner => (PlayerId)Raw.owner;
        public int Team => Raw.team;
        /// <summary>Not zero if this client predicted it, and so has shown it already.</summary>
        public ulong Prediction => Raw.prediction;

        /// <summary>Where to draw it in this frame.</summary>
        public Placement RenderPlacement => Raw.render_transform;
        /// <summary>At the newest tick.</summary>
        public Placement Placement => Raw.transform;
        public Vec3 Velocity => Raw.velocity;
        public ActorView? Parent => client.ViewOf(Raw.parent);
        public string Socket => Text(Raw.socket);
        /// <summary>The offset from its parent's socket that draws it at RenderPlacement.</summary>
        public Placement SocketOffset => Raw.socket_offset;

        /// <summary>Whether its lists and parts have all arrived.</summary>
        public bool ListsComplete => Raw.lists_complete != 0;
        public ViewList<ItemView> Parts => Items("$parts");
        public string BodyStyle => Text(Raw.body_style);
        public bool IsEffect => Raw.is_effect != 0;
        public bool Playing => Raw.playing != 0;
        public double EffectAge => Raw.effect_age;

        public TagSet PartTags
        {
            get
            {
                var raw = Raw;
                return new TagSet(raw.part_tags);
            }
        }

        private tp_actor Raw
        {
            get
            {
                var raw = new tp_actor { size = (nuint)sizeof(tp_actor) };
                Check(tp_actor_get(client.Handle, (ulong)Id, &raw));
                return raw;
            }
        }

        public Value this[string field] => client.FieldOf((ulong)Id, field);

        public T Get<T>(ActorField<T> field) => field.Read(this[NameIn(field)]);
        public ViewList<ItemView> Items(string list) => client.ItemsOf((ulong)Id, list, ItemView.Make);
        public ViewList<Item<T>> Items<T>(ActorList<T> list) where T : struct, IRecord => client.ItemsOf((ulong)Id, NameIn(list), Item<T>.Make);
        public override string ToString() => Active ? $"{Pool} {Id}" : $"removed actor {Id}";

        /// <summary>A field as it last arrived, even if the render time has not reached it. It is for prediction.</summary>
        public Value Newest(string field)
        {
            tp_value value;
            Check(tp_field_get_newest(client.Handle, (ulong)Id, field, &value));
            return new Value(value);
        }

        /// <summary>At any tick, or between two: in the world, or relative to its socket.</summary>
        public Placement PlacementAt(double tick, bool relative = false)
        {
            Placement at;
            Check(relative ? tp_actor_relative_at(client.Handle, (ulong)Id, tick, &at) : tp_actor_transform_at(client.Handle, (ulong)Id, tick, &at));
            return at;
        }

        private string NameIn(Handle handle) => handle.Pool == Pool ? handle.Name :
            throw new ArgumentException($"\"{handle.Name}\" is of pool \"{handle.Pool}\", and this actor of \"{Pool}\"");
    }

    /// <summary>It lasts as an ActorView does.</summary>
    public readonly unsafe struct PlayerView
    {
        private readonly Client client;

        internal PlayerView(Client client, ulong id) => (this.client, Id) = (client, (PlayerId)id);

        public PlayerId Id { get; }
        public string Name => Text(Raw.name);
        public int Team => Raw.team;
        /// <summary>Null unless it is in the mirror.</summary>
        public ActorView? Pawn => client.ViewOf(Raw.pawn);
        public bool IsBot => Raw.is_bot != 0;
        public bool Away => Raw.away != 0;
        /// <summary>Seconds.</summary>
        public double RoundTrip => Raw.round_trip;
        public float Loss => Raw.loss;
        public PlayerId Spectating => (PlayerId)Raw.spectating;

        private tp_player Raw
        {
            get
            {
                var raw = new tp_player { size = (nuint)sizeof(tp_player) };
                Check(tp_player_get(client.Handle, (ulong)Id, &raw));
                return raw;
            }
        }

        public Value this[string field] => client.FieldOf((ulong)Id, field);

        public T Get<T>(PlayerField<T> field) => field.Read(this[field.Name]);
        public ViewList<ItemView> Items(string list) => client.ItemsOf((ulong)Id, list, ItemView.Make);
        public ViewList<Item<T>> Items<T>(PlayerList<T> list) where T : struct, IRecord => client.ItemsOf((ulong)Id, list.Name, Item<T>.Make);
    }

    /// <summary>One item of a list. It lasts as an ActorView does.</summary>
    public readonly unsafe struct ItemView
    {
        internal static readonly Func<Client, ulong, ItemView> Make = (client, id) => new ItemView(client, id);

        private readonly Client client;

        internal ItemView(Client client, ulong id) => (this.client, Id) = (client, (ItemId)id);

        public ItemId Id { get; }
        /// <summary>Of an item of ActorView.Parts, like the next two.</summary>
        public string PartClass => Text(Part.part_class);
        public string PartAsset => Text(Part.asset);
        public string PartSocket => Text(Part.socket);

        private tp_part Part
        {
            get
            {
                var raw = new tp_part { size = (nuint)sizeof(tp_part) };
                Check(tp_part_get(client.Handle, (ulong)Id, &raw));
                return raw;
            }
        }

        public Value this[string member] => client.FieldOf((ulong)Id, member);

        public T As<T>() where T : struct, IRecord => new Record(Record.Source.Item, client.Handle, (ulong)Id).As<T>();
    }

    /// <summary>A copy of one item of a typed list.</summary>
    public readonly struct Item<T> where T : struct, IRecord
    {
        internal static readonly Func<Client, ulong, Item<T>> Make = (client, id) => new Item<T>(new ItemView(client, id));

        internal Item(ItemView view) => (Id, Value) = (view.Id, view.As<T>());

        public ItemId Id { get; }
        public T Value { get; }

        public void Deconstruct(out ItemId id, out T value) => (id, value) = (Id, Value);
    }
}
