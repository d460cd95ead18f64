using System.Runtime.CompilerServices;

// The package's other assemblies are named in the source, and not in the project file, so that Unity sees them too.
[assembly: InternalsVisibleTo("Packhouse.Kit")]
[assembly: InternalsVisibleTo("Packhouse.Play")]
[assembly: InternalsVisibleTo("Packhouse.Unity")]
