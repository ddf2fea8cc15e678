// Holds what the library is given pointers to.
#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Tidepool
{
    /// <summary>Each pointer lasts until the scope is disposed of.</summary>
    internal sealed unsafe class NativeScope : IDisposable
    {
        private readonly List<GCHandle> handles = new();

        /// <summary>Returns a callback's user pointer, from which Native.Guard finds the object.</summary>
        public void* Keep(object target)
        {
            handles.Add(GCHandle.Alloc(target));
            return (void*)GCHandle.ToIntPtr(handles[handles.Count - 1]);
        }

        public void* Pin(Array? array)
        {
            if (array == null) return null;
            handles.Add(GCHandle.Alloc(array, GCHandleType.Pinned));
            return (void*)handles[handles.Count - 1].AddrOfPinnedObject();
        }

        public byte* Pin(string? text) => text == null ? null : (byte*)Pin(Encoding.UTF8.GetBytes(text + "\0"));

        public byte** PinAll(IReadOnlyList<string> texts)
        {
            var pointers = new IntPtr[texts.Count];
            for (var i = 0; i < pointers.Length; i++) pointers[i] = (IntPtr)Pin(texts[i]);
            return (byte**)Pin(pointers);
        }

        public void Dispose()
        {
            foreach (var handle in handles) handle.Free();
            handles.Clear();
        }
    }
}
