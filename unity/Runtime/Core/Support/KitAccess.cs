// The conformance kit's runner is an assembly of its own in Unity. It checks the buckets, and builds JSON to compare.
[assembly: System.Runtime.CompilerServices.InternalsVisibleTo("Packhouse.Kit")]
