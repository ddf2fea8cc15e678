// What a client expects of the server, and its own predicted steps.
#nullable enable
using System;
using System.Collections.Generic;
using static Tidepool.Native;

namespace Tidepool
{
    /// <summary>It must do just what the server's function for that step does, and depend on nothing but the step.</summary>
    public delegate void StepFunction(PawnStep pawn);

    /// <summary>A client disconnects with SchemaMismatch from a server that lacks any of it.</summary>
    public sealed unsafe class Schema
    {
        private static readonly IntPtr StepPointer = PointerTo<tp_step_function>(RunStep);

        private readonly List<Func<ulong, NativeScope, int>> calls = new();

        /// <summary>For generated code. The parent counts the calls of this method from zero, or is -1.</summary>
        public Schema Expect(DeclarationKind kind, int parent, string name, FieldType type = default)
        {
            calls.Add((schema, _) => tp_schema_expect(schema, (int)kind, parent, name, (int)type));
            return this;
        }

        /// <summary>Gives the function for one of the game's own steps. A client predicts only if it has all of them.</summary>
        public Schema Step(string name, StepFunction function)
        {
            calls.Add((schema, kept) => tp_schema_step(schema, name, StepPointer, kept.Keep(function)));
            return this;
        }

        internal void Fill(ulong schema, NativeScope kept)
        {
            foreach (var call in calls) Check(call(schema, kept));
        }

        [MonoPInvokeCallback(typeof(tp_step_function))]
        private static void RunStep(void* user, tp_step* step) =>
            Guard(user, (IntPtr)step, (StepFunction function, IntPtr raw) => function(new PawnStep((tp_step*)raw)));
    }
}
