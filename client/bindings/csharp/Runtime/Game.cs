// The game, as its server describes it.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using static Tidepool.Native;

namespace Tidepool
{
    /// <summary>A pool, a field, a list, an event or the like. tp_declaration in tidepool.h explains the members.</summary>
    public sealed unsafe class Declaration
    {
        private readonly tp_declaration raw;

        internal Declaration(in tp_declaration given)
        {
            raw = given;
            (Name, Asset, Text) = (Native.Text(given.name), Native.Text(given.asset), Native.Text(given.text));
            Initial = new Value(given.initial);
        }

        public DeclarationKind Kind => (DeclarationKind)raw.declares;
        public string Name { get; }
        public IReadOnlyList<Declaration> Children => ChildList;
        public string Asset { get; }
        public ObjectKind ObjectKind => (ObjectKind)raw.type;
        public float Radius => raw.radius;
        public float Height => raw.height;
        public double Lifespan => raw.lifespan;
        public FieldType FieldType => (FieldType)raw.type;
        public double Min => raw.min;
        public double Max => raw.max;
        public Value Initial { get; }
        public bool OwnerOnly => raw.owner_only != 0;
        public bool ServerOnly => raw.server_only != 0;
        public Placement Offset => raw.offset;
        public string Text { get; }
        public double Number => raw.number;
        internal List<Declaration> ChildList { get; } = new();
    }

    public sealed unsafe class Game
    {
        private readonly List<Declaration> roots = new();
        private readonly string[] tags;

        internal Game(ulong client, in tp_client_status status)
        {
            (Name, TickRate, BoundsMin, BoundsMax) = (Text(status.game), status.tick_rate, status.bounds_min, status.bounds_max);
            nuint count;
            Check(tp_declaration_count(client, &count));
            var all = new Declaration[(int)count];
            for (var i = 0; i < all.Length; i++)
            {
                var raw = new tp_declaration { size = (nuint)sizeof(tp_declaration) };
                Check(tp_declaration_get(client, (nuint)i, &raw));
                (raw.parent < 0 ? roots : all[raw.parent].ChildList).Add(all[i] = new Declaration(raw));
            }
            tags = roots.Where(one => one.Kind == DeclarationKind.Tag).Select(one => one.Name).ToArray();
        }

        public string Name { get; }
        public int TickRate { get; }
        public Vec3 BoundsMin { get; }
        public Vec3 BoundsMax { get; }
        /// <summary>Those that belong to no other. The pools "$world" and "$players" come first.</summary>
        public IReadOnlyList<Declaration> Declarations => roots;

        public Declaration? Find(DeclarationKind kind, string name) => roots.Find(one => one.Kind == kind && one.Name == name);

        /// <summary>Whether the set has that tag, or one below it: "Outfit.Scout" matches "Outfit".</summary>
        public bool HasTag(TagSet set, string name)
        {
            for (var i = 0; i < tags.Length; i++)
            {
                var below = tags[i].StartsWith(name, StringComparison.Ordinal) && (tags[i].Length == name.Length || tags[i][name.Length] == '.');
                if (below && set.Contains((byte)i)) return true;
            }
            return false;
        }

        public TagSet MakeTags(params string[] names)
        {
            var set = default(TagSet);
            foreach (var name in names)
            {
                var index = Array.IndexOf(tags, name);
                set.Add(index >= 0 ? (byte)index : throw new ArgumentException($"the game has no tag \"{name}\"", nameof(names)));
            }
            return set;
        }
    }
}
