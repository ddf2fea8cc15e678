// A list of views over the library's own memory.
#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;

namespace Tidepool
{
    /// <summary>In no particular order. It lasts until the next poll, and foreach over it makes no garbage.</summary>
    public readonly unsafe struct ViewList<T> : IReadOnlyList<T>
    {
        private readonly Client client;
        private readonly long poll;
        private readonly ulong* ids;
        private readonly Func<Client, ulong, T> make;

        internal ViewList(Client client, ulong* ids, nuint count, Func<Client, ulong, T> make)
        {
            this.ids = ids;
            (this.client, poll, Count, this.make) = (client, client.Polls, (int)count, make);
        }

        public int Count { get; }

        public T this[int index]
        {
            get
            {
                if ((uint)index >= Count) throw new ArgumentOutOfRangeException(nameof(index));
                if (poll != client.Polls) throw new InvalidOperationException("a list lasts only until its client is polled or disposed of");
                return make(client, ids[index]);
            }
        }

        public Enumerator GetEnumerator() => new(this);
        IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();
        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        public struct Enumerator : IEnumerator<T>
        {
            private readonly ViewList<T> list;
            private int index;

            internal Enumerator(ViewList<T> list) => (this.list, index) = (list, -1);

            public readonly T Current => list[index];
            readonly object? IEnumerator.Current => Current;

            public bool MoveNext() => ++index < list.Count;
            public void Reset() => index = -1;
            public readonly void Dispose() { }
        }
    }
}
