// The members of an input, an event or a request, on their way to the library.
#nullable enable
using System;
using System.Text;
using static Tidepool.Native;

namespace Tidepool
{
    /// <summary>
    /// Keep one, and set its members again in each frame: that makes no garbage. Members that are never set have their
    /// initial values.
    /// </summary>
    public sealed unsafe class Members
    {
        [ThreadStatic] private static Members? scratch;

        private Entry[] entries = new Entry[8];
        private int count;
        private tp_member[] native = Array.Empty<tp_member>();
        private byte[] texts = Array.Empty<byte>();

        internal delegate int Call<T>(T target, string name, tp_member* members, nuint count);

        public Members Set(string name, bool value) => Set(name, value ? 1 : 0);
        public Members Set(string name, long value) => Put(name, new tp_value { holds = TP_INTEGER, integer = value });
        public Members Set(string name, int value) => Set(name, (long)value);
        public Members Set(string name, float value) => Put(name, new tp_value { holds = TP_REAL, real = value });
        public Members Set(string name, Vec3 value) => Put(name, new tp_value { holds = TP_VECTOR, vector = value });
        public Members Set(string name, ulong value) => Put(name, new tp_value { holds = TP_ID, id = value });
        public Members Set(string name, ActorId value) => Set(name, (ulong)value);
        public Members Set(string name, PlayerId value) => Set(name, (ulong)value);
        /// <summary>For a string, or the name of an enum's value.</summary>
        public Members Set(string name, string? value) => Put(name, new tp_value { holds = TP_TEXT }, value);
        public Members Set(string name, byte[]? value) => Put(name, new tp_value { holds = TP_TEXT }, value);

        public Members Set(string name, TagSet value)
        {
            var raw = new tp_value { holds = TP_TAGS };
            for (var i = 0; i < 4; i++) raw.tags[i] = value.Words[i];
            return Put(name, raw);
        }

        public Members Clear()
        {
            count = 0;
            return this;
        }

        /// <summary>It lasts until this thread's next call.</summary>
        internal static Members Of<T>(T record) where T : IRecord
        {
            record.Write((scratch ??= new Members()).Clear());
            return scratch;
        }

        internal int Send<T>(T target, string name, Call<T> call)
        {
            var size = 1;
            for (var i = 0; i < count; i++) size += SizeOf(entries[i].Name) + 1 + SizeOf(entries[i].Text);
            if (texts.Length < size) texts = new byte[size * 2];
            if (native.Length < count) native = new tp_member[entries.Length];
            fixed (byte* start = texts)
            fixed (tp_member* members = native)
            {
                for (int i = 0, at = 0; i < count; i++)
                {
                    members[i].name = start + at;
                    at += Write(entries[i].Name, at);
                    texts[at++] = 0;
                    members[i].value = entries[i].Value;
                    members[i].value.text = start + at;
                    members[i].value.length = (nuint)Write(entries[i].Text, at);
                    at += (int)members[i].value.length;
                }
                return call(target, name, members, (nuint)count);
            }
        }

        private static int SizeOf(object? text) =>
            text is string words ? Encoding.UTF8.GetByteCount(words) : (text as byte[])?.Length ?? 0;

        private int Write(object? text, int at)
        {
            if (text is string words) return Encoding.UTF8.GetBytes(words, 0, words.Length, texts, at);
            (text as byte[])?.CopyTo(texts, at);
            return SizeOf(text);
        }

        private Members Put(string name, in tp_value value, object? text = null)
        {
            var index = 0;
            while (index < count && entries[index].Name != name) index++;
            if (index == entries.Length) Array.Resize(ref entries, index * 2);
            entries[index] = new Entry { Name = name, Value = value, Text = text };
            count = Math.Max(count, index + 1);
            return this;
        }

        private struct Entry
        {
            public string Name;
            public tp_value Value;
            public object? Text;
        }
    }
}
