using System.Reflection;
using System.Runtime.InteropServices;
using Tidepool;

namespace Tests;

/// <summary>Prints how this runtime lays out each native struct, as assertions for a C compiler.</summary>
internal static class Layout
{
    public static void Print()
    {
        var native = typeof(Client).Assembly.GetType("Tidepool.Native", throwOnError: true)!;
        // It finds each function in the library.
        Marshal.PrelinkAll(native);
        var structs = native.GetNestedTypes().Where(type => type.IsValueType).ToDictionary(type => type, type => type.Name);
        Program.Expect(structs.Count > 25, true, "whether the structs were found");
        (structs[typeof(Vec3)], structs[typeof(Quat)], structs[typeof(Placement)]) = ("tp_vec3", "tp_quat", "tp_transform");
        foreach (var type in structs.Keys)
        {
            Console.WriteLine($"_Static_assert(sizeof({structs[type]}) == {Marshal.SizeOf(type)}, \"\");");
            foreach (var field in type.GetFields(BindingFlags.Instance | BindingFlags.Public))
                Console.WriteLine($"_Static_assert(offsetof({structs[type]}, {field.Name.ToLowerInvariant()}) == {Marshal.OffsetOf(type, field.Name)}, \"\");");
        }
    }
}
