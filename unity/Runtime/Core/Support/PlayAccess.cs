using System.Runtime.CompilerServices;

// This is in the source, and not in the project file, so that Unity sees it too.
[assembly: InternalsVisibleTo("Packhouse.Play")]
