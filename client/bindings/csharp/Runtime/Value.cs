// The value of a field or a member, whatever its type.
#nullable enable
using System;
using static Tidepool.Native;

namespace Tidepool
{
    /// <summary>Ids are the same on the server and on every client, and never name a later use of a slot.</summary>
    public enum ActorId : ulong { None }

    public enum PlayerId : ulong { None }

    public enum ItemId : ulong { None }

    /// <summary>Some of the game's tags, by their numbers. Game.HasTag and Game.MakeTags work with their names.</summary>
    public unsafe struct TagSet
    {
        internal fixed ulong Words[4];

        internal TagSet(ulong* words)
        {
            for (var i = 0; i < 4; i++) Words[i] = words[i];
        }

        public bool Contains(byte tag) => ((Words[tag / 64] >> (tag % 64)) & 1) != 0;
        public void Add(byte tag) => Words[tag / 64] |= 1UL << (tag % 64);
    }

    /// <summary>Each getter throws InvalidCastException for a value of another type. It may be kept.</summary>
    public readonly unsafe struct Value
    {
        private readonly tp_value raw;
        private readonly TextCache? text;

        internal Value(in tp_value given)
        {
            raw = given;
            text = given.holds == TP_TEXT ? TextCache.Find(given.text, (int)given.length) : null;
        }

        public bool AsBool() => AsLong() != 0;
        /// <summary>Of an int, or the number of an enum's value.</summary>
        public int AsInt() => checked((int)AsLong());
        /// <summary>The same, or the tick of a timestamp.</summary>
        public long AsLong() => Holding(TP_INTEGER).integer;
        /// <summary>Of a float, or an angle in radians.</summary>
        public float AsFloat() => Holding(TP_REAL).real;
        public Vec3 AsVector() => Holding(TP_VECTOR).vector;
        public ulong AsId() => Holding(TP_ID).id;
        public ActorId AsActor() => (ActorId)AsId();
        public PlayerId AsPlayer() => (PlayerId)AsId();
        public string AsString() => text?.Text ?? throw Mistaken(TP_TEXT);
        public byte[] AsBytes() => (byte[])(text ?? throw Mistaken(TP_TEXT)).Bytes.Clone();

        public TagSet AsTags()
        {
            var copy = Holding(TP_TAGS);
            return new TagSet(copy.tags);
        }

        public override string ToString() => raw.holds switch
        {
            TP_INTEGER => FormattableString.Invariant($"{raw.integer}"),
            TP_ID => FormattableString.Invariant($"{raw.id}"),
            TP_REAL => FormattableString.Invariant($"{raw.real}"),
            TP_VECTOR => raw.vector.ToString(),
            _ => text?.Text ?? NameOf(raw.holds),
        };

        private static string NameOf(int holds) =>
            new[] { "nothing", "an integer", "an id", "a float", "a vector", "tags", "text" }[holds];

        private tp_value Holding(int holds) => raw.holds == holds ? raw : throw Mistaken(holds);
        private InvalidCastException Mistaken(int holds) => new($"the value is {NameOf(raw.holds)}, not {NameOf(holds)}");
    }
}
