// What the code from `tidepool-ctl generate csharp` is made of.
#nullable enable
using System;
using static Tidepool.Native;

namespace Tidepool
{
    /// <summary>A struct that stands for a list's item, an input or an event.</summary>
    public interface IRecord
    {
        string Name { get; }
        void Read(Record record);
        void Write(Members members);
    }

    public interface IInput : IRecord { }

    public interface IServerEvent : IRecord { }

    public interface IClientEvent : IRecord { }

    public interface IRequest<TReply> : IRecord where TReply : struct, IRecord { }

    /// <summary>The members of an event, an answer, an item or a step's input. It lasts for the call that gets it.</summary>
    public readonly unsafe ref struct Record
    {
        private readonly Source source;
        private readonly ulong owner, which;

        internal Record(Source source, ulong owner, ulong which) => (this.source, this.owner, this.which) = (source, owner, which);

        internal enum Source { Event, Item, Step }

        public Value this[string member]
        {
            get
            {
                tp_value value;
                Check(source switch
                {
                    Source.Event => tp_event_member(owner, (nuint)which, member, &value),
                    Source.Item => tp_field_get(owner, which, member, &value),
                    _ => tp_step_input((tp_step*)owner, member, &value),
                });
                return new Value(value);
            }
        }

        public T As<T>() where T : struct, IRecord
        {
            var record = default(T);
            record.Read(this);
            return record;
        }
    }

    /// <summary>A field or a list, by its holder's pool and its own name.</summary>
    public abstract class Handle
    {
        private protected Handle(string pool, string name) => (Pool, Name) = (pool, name);

        public string Pool { get; }
        public string Name { get; }
    }

    public abstract class Field<T> : Handle
    {
        private protected Field(string pool, string name, Func<Value, T> read) : base(pool, name) => Read = read;

        internal Func<Value, T> Read { get; }
    }

    public sealed class ActorField<T> : Field<T>
    {
        public ActorField(string pool, string name, Func<Value, T> read) : base(pool, name, read) { }
    }

    public sealed class PlayerField<T> : Field<T>
    {
        public PlayerField(string name, Func<Value, T> read) : base("$players", name, read) { }
    }

    public sealed class WorldField<T> : Field<T>
    {
        public WorldField(string name, Func<Value, T> read) : base("$world", name, read) { }
    }

    public abstract class ReplicatedList<T> : Handle where T : struct, IRecord
    {
        private protected ReplicatedList(string pool, string name) : base(pool, name) { }
    }

    public sealed class ActorList<T> : ReplicatedList<T> where T : struct, IRecord
    {
        public ActorList(string pool, string name) : base(pool, name) { }
    }

    public sealed class PlayerList<T> : ReplicatedList<T> where T : struct, IRecord
    {
        public PlayerList(string name) : base("$players", name) { }
    }

    public sealed class WorldList<T> : ReplicatedList<T> where T : struct, IRecord
    {
        public WorldList(string name) : base("$world", name) { }
    }
}
